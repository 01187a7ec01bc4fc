"""Follows the values that are kept from a file to every formula that they reach."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from hashlib import blake2b
from typing import TypeAlias

from engine.calc.places import Place, Range, split
from engine.sheet.formula import Saved
from engine.sheet.results import Doubt
from engine.sheet.values import Value

_Scale: TypeAlias = tuple[int, int]


class _Readers:
    """Finds the formulas that read a cell.

    A range is filed under the smallest aligned block, of a power of two each way, that holds it.
    """

    def __init__(self) -> None:
        self.ranges: dict[Place, Collection[Range]] = {}
        self._scales: set[_Scale] = set()
        self._blocks: dict[tuple[int, ...], dict[Range, set[Place]]] = defaultdict(dict)

    def put(self, reader: Place, ranges: Collection[Range]) -> None:
        for each in self.ranges.pop(reader, ()):
            block = self._block(each)
            block[each].remove(reader)
            if not block[each]:
                del block[each]
        if ranges:
            self.ranges[reader] = ranges
        for each in ranges:
            self._block(each).setdefault(each, set()).add(reader)

    def _block(self, cells: Range) -> dict[Range, set[Place]]:
        tab, box = cells
        down, across = (box.top ^ box.bottom).bit_length(), (box.left ^ box.right).bit_length()
        self._scales.add((down, across))
        return self._blocks[tab, down, across, box.top >> down, box.left >> across]

    def search(self) -> Callable[[Place], Iterator[Place]]:
        """Gives a cell's readers, passing over the ranges that an earlier cell lay in."""
        left: dict[tuple[int, ...], list[Range]] = {}

        def readers(place: Place) -> Iterator[Place]:
            tab, row, column = split(place)
            for down, across in self._scales:
                key = tab, down, across, row >> down, column >> across
                if block := self._blocks.get(key):
                    waiting, left[key] = left.get(key, block), []
                    for each in waiting:
                        if each.box.holds(row, column):
                            yield from block[each]
                        else:
                            left[key].append(each)

        return readers


class Doubts:
    def __init__(self) -> None:
        self.found: Mapping[Place, Doubt] = {}
        self._readers = _Readers()
        self._saved: dict[Place, Saved] = {}
        self._own: dict[Place, Doubt] = {}
        self._rewired = False

    def note(self, place: Place, ranges: Collection[Range], saved: Saved | None) -> None:
        """What a cell reads from now on, and the value that is kept for it, if one is."""
        self._rewired |= bool(ranges) or place in self.found
        self._readers.put(place, ranges)
        self._own.pop(place, None)
        self._saved.pop(place, None)
        if saved:
            self._saved[place] = saved

    def update(
        self, recalculated: Iterable[Place], values_in: Callable[[Range], Iterable[Value]]
    ) -> set[Place]:
        """Gives the cells whose doubt has changed.

        `values_in` gives those of a range's filled cells, in reading order.
        """
        digest, readers = cache(lambda cells: _digest(values_in(cells))), self._readers.search()
        touched = {reader for place in recalculated for reader in readers(place)}
        for place in (self._saved.keys() & touched) | (self._saved.keys() - self._own.keys()):
            inputs = _hashed(sorted(map(digest, self._readers.ranges.get(place, ()))))
            doubt = Doubt("saved", self._saved[place].inputs not in (None, inputs), inputs)
            self._rewired |= doubt != self._own.get(place)
            self._own[place] = doubt
        if not self._rewired:
            return set()
        outdated = self._reached(place for place, own in self._own.items() if own.outdated)
        found = {at: Doubt("dependent", at in outdated) for at in self._reached(self._own)}
        found |= {at: own._replace(outdated=at in outdated) for at, own in self._own.items()}
        old, self.found, self._rewired = self.found, found, False
        return {place for place, _ in old.items() ^ found.items()}

    def _reached(self, sources: Iterable[Place]) -> set[Place]:
        queue, readers = list(sources), self._readers.search()
        reached = set(queue)
        for place in queue:
            new = set(readers(place)) - reached
            reached |= new
            queue += new
        return reached


def _digest(values: Iterable[Value]) -> str:
    return _hashed(f"{each:.15g}" if isinstance(each, float) else repr(each) for each in values)


def _hashed(texts: Iterable[str]) -> str:
    return blake2b("\n".join(texts).encode(), digest_size=8).hexdigest()
