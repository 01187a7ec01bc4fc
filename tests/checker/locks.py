"""Who holds what. Where a lock has lost an edge, only what it surely still covers counts."""

from dataclasses import dataclass

from tests.checker.book import COLUMNS, ROWS, ids

_LASTS_S = 300
_LISTS = {"write": "writes", "format": "formats", "style": "styles"}


@dataclass
class _Lock:
    area: list
    holder: tuple
    """A participant, and the run if it is one's."""
    until: float


class Locks:
    def __init__(self, book):
        self._book, self._held = book, {}

    def take(self, version, area, holder, now):
        """Gives the others' locks that it overlaps."""
        live = {id_: self._held[id_] for id_, _ in self._live(now)}
        box = self._book.box(area)
        met = [
            id_
            for id_, held in self._live(now, area[0])
            if box and live[id_].holder != holder and _overlap(box, held)
        ]
        self._held = {id_: lock for id_, lock in live.items() if lock.area != area}
        self._held[version] = _Lock(area, holder, now + _LASTS_S)
        return met

    def release(self, id_):
        """Gives its holder, if it was still held."""
        lock = self._held.pop(id_, None)
        return lock and lock.holder

    def end_deleted(self):
        self._held = {id_: lock for id_, lock in self._held.items() if self._book.box(lock.area)}

    def broken_by(self, op, own, now):
        """The locks, of others than those in `own`, that the operation reaches into."""
        live = self._live(now, op["sheet"]) if self._held and "sheet" in op else ()
        theirs = [(id_, box) for id_, box in live if self._held[id_].holder not in own]
        reach = self._reach(op) if theirs else ()
        return [id_ for id_, box in theirs if any(_overlap(box, each) for each in reach)]

    def renew(self, op, holder, now):
        for id_, box in self._live(now, op["sheet"]) if self._held else ():
            lock = self._held[id_]
            if lock.holder == holder and any(_overlap(box, each) for each in self._reach(op)):
                lock.until = now + _LASTS_S

    def _live(self, now, sheet=None):
        return [
            (id_, box)
            for id_, lock in self._held.items()
            if now < lock.until and sheet in (None, lock.area[0])
            if (box := self._book.box(lock.area))
        ]

    def _reach(self, op):
        kind, sheet, layout = op["op"], op["sheet"], self._book.now
        if kind in _LISTS:
            places = (layout.position((sheet, *item[:2])) for item in op[_LISTS[kind]])
            return [(*at, *at) for at in places if at]
        if kind == "style_area" and not op.get("backdrop_only"):
            return list(filter(None, [self._book.box(op["area"])]))
        if kind == "delete":
            by_row = op["dimension"] == "rows"
            positions = filter(
                None, map(layout.lines(sheet)[not by_row].position, ids(op["lines"]))
            )
            return [(at, 1, at, COLUMNS) if by_row else (1, at, ROWS, at) for at in positions]
        return [(1, 1, ROWS, COLUMNS)] if kind == "drop_sheet" else []


def _overlap(one, other):
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]
