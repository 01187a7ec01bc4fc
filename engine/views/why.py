"""Why a result moved between two versions: which of the things that its formula reads changed."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.files.functions import VOLATILE
from engine.rules.feeds import feeding
from engine.rules.receipts import Data
from engine.sheet.address import Box
from engine.sheet.formula import Formula, same
from engine.sheet.layout import Area, CellId
from engine.sheet.results import value_of
from engine.sheet.values import Value
from engine.sheet.workbook import Name, Workbook
from engine.views import history, shapes
from engine.views.comparison import Calculated, Side, is_rewritten, label, side
from engine.views.tracing import sources

Caveat = Literal["untraced", "volatile", "reshaped", "sorted", "from_file"]


class Cause(Data):
    """A cell or a defined name, at two versions."""

    name: str | None = None
    """Set for a defined name. Its sides' `formula` is its definition."""
    label: str | None = None
    before: Side | None
    """Null if it did not exist."""
    after: Side | None
    via: str | None = None
    """The range, name or table through which the formula reads it."""
    spilled_from: str | None = None
    write: shapes.Write | None = None
    """What last changed or deleted it in that time. Null if it was only recalculated."""


class Why(Data):
    since: int
    until: int
    moved: bool
    cell: Cause
    inputs: list[Cause]
    """Those that changed: in the formula's order, and within a range the largest move first."""
    caveats: list[Caveat]
    total: int
    next: int | None
    """Pass this as `start` for the following inputs."""


class Found(NamedTuple):
    what: CellId | Name
    via: str | None = None


def home_of(room: Calculated, where: CellId) -> CellId:
    """The cell whose formula gives this one its value: itself, unless it is spilled into."""
    result = room.results.get(where)
    return (room.state.book.cell(where).content is None and result and result.anchor) or where


def value_in(room: Calculated, where: CellId) -> Value:
    book, where = room.state.book, room.place(where)
    return value_of(where, book, room.results) if book.layout.position(where) else None


def has_moved(old: Calculated, new: Calculated, where: CellId) -> bool:
    return not same(value_in(old, where), value_in(new, where))


def last_touched(room: Calculated, where: CellId) -> int:
    """The last version that wrote the cell, or wrote or reshaped anything that feeds it."""
    book, where = room.state.book, room.place(where)
    if not book.layout.position(where):
        return 0
    start = Area(where.sheet, *where[1:], *where[1:])
    latest, areas = 0, list[Area]()
    for source in feeding(book, book.layout, room.results, start):
        if isinstance(source, Area):
            areas.append(source)
        else:
            stamp = source.stamp if isinstance(source, Name) else book.cell(source).stamp
            latest = max(latest, stamp.version)
    return next(history.reshaped(book.layout, areas, latest), latest)


def changed_inputs(old: Calculated, new: Calculated, where: CellId) -> list[Found]:
    where = home_of(new, where)
    found: dict[CellId | Name, Found] = {}
    one, other = old.state.book, new.state.book
    went = {then: now for now, then in old.stood.items()}
    for source, name in sources(other, where):
        if isinstance(source, Name):
            was = one.names.get((source.scope, source.name.casefold()))
            if (was and was.formula) != source.formula:
                found[source] = Found(source)
        elif source != Area(source.sheet):
            via, box = name and name.name, other.layout.box(source)
            if table := next((t for t in other.tables.values() if t.area == source), None):
                via = via or table.name
            elif box and box.height * box.width > 1:
                via = via or other.layout.address(source)
            cells = set(_filled(new, source, where))
            for at in _filled(old, source, old.place(where)):
                to = went.get(at, at)  # Unless a sort has taken it out of the range.
                if to == at or _holds(other, source, to) or not other.layout.position(to):
                    cells.add(to)
            moved = [at for at in cells if has_moved(old, new, at)]
            for at in sorted(moved, key=lambda at: (-_size_of_move(old, new, at), at)):
                found.setdefault(at, Found(at, via))
    return list(found.values())


def _holds(book: Workbook, area: Area, where: CellId) -> bool:
    box, at = book.layout.box(area), book.layout.position(where)
    return bool(box and at and where.sheet == area.sheet and box.holds(*at))


def _filled(room: Calculated, area: Area, reader: CellId) -> Iterator[CellId]:
    book = room.state.book
    for box in _read_of(book, area, reader):
        for grid in (book.cells, room.results):
            yield from (at for _, _, at, _ in grid.within(book.layout.sheets[area.sheet], box))


def _read_of(book: Workbook, area: Area, reader: CellId) -> Iterator[Box]:
    """The stored references take in all of a table. These are the parts that the formula names."""
    box, formula = book.layout.box(area), book.cell(reader).content
    if not box:
        return
    table = next((each for each in book.tables.values() if each.area == area), None)
    if not (table and isinstance(formula, Formula)) or area in formula.areas:
        yield box
        return
    words = [(kind, text.casefold()) for kind, text in formula.other_tokens()]
    own = table.name.casefold()
    parts = [text for kind, text in words if kind == "table" and text.split("[")[0] in (own, "")]
    if not parts or ("name", own) in words:
        yield box
    axis, at = book.layout.sheets[area.sheet].columns, book.layout.position(reader)
    for text in parts:
        named = {each.strip() for each in re.split(r"[\[\]@]", text)}
        columns = [
            position
            for id_, heading in table.columns
            if heading.casefold() in named and (position := axis.position(id_))
        ]
        part = box._replace(left=min(columns), right=max(columns)) if columns else box
        is_own_row = "[@" in text or "#this row" in named
        yield part._replace(top=at[0], bottom=at[0]) if at and is_own_row else part


def _size_of_move(old: Calculated, new: Calculated, where: CellId) -> float:
    one, other = (value_in(room, where) for room in (old, new))
    return abs((one if type(one) is float else 0) - (other if type(other) is float else 0))


def caveats(old: Calculated, new: Calculated, where: CellId) -> list[Caveat]:
    """The ways in which its result can move with no input listed."""
    book, where = new.state.book, home_of(new, where)
    formula, result = book.cell(where).content, new.results.get(where)
    if not isinstance(formula, Formula):
        return []
    read = [source for source, _ in sources(book, where) if isinstance(source, Area)]
    was, now = (room.state.book.layout.extents(read) for room in (old, new))
    raised: dict[Caveat, object] = {
        "untraced": any(area == Area(area.sheet) for area in read),
        "volatile": any(text.upper() in VOLATILE for _, text in formula.other_tokens()),
        "reshaped": formula == old.state.book.cell(where).content and was != now,
        "sorted": any(_holds(book, area, at) for area in read for at in old.stood),
        "from_file": result and result.doubt and result.doubt.kind == "saved",
    }
    return [caveat for caveat, applies in raised.items() if applies]


def cause(old: Calculated, new: Calculated, found: Found) -> tuple[Cause, int]:
    """With the version that changed it, or 0 if it was only recalculated."""
    one, other, what = old.state.book, new.state.book, found.what
    if isinstance(what, Name):
        was = one.names.get((what.scope, what.name.casefold()))
        shown = Cause(name=what.name, before=_defined(one, was), after=_defined(other, what))
        return shown, what.stamp.version
    home, is_there = home_of(new, what), other.layout.position(what)
    shown = Cause(
        label=label(old, new, what),
        before=side(old, what),
        after=side(new, what),
        via=found.via,
        spilled_from=None if home == what else other.layout.address(home),
    )
    if not is_there:
        return shown, other.layout.deletion(what).version
    return shown, other.cell(home).stamp.version if is_rewritten(old, new, home) else 0


def _defined(book: Workbook, name: Name | None) -> Side | None:
    if not (name and name.formula):
        return None
    text = name.formula.text(book.layout, None)
    return Side(cell=name.name, value=None, formula=text, format=None, author=None)
