"""What differs between a room at two versions. Cells are matched by id, and through sorts."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from types import MappingProxyType
from typing import Literal, NamedTuple

from engine.rules.charts import named as named_chart
from engine.rules.displacement import unseen
from engine.rules.receipts import Author, Data
from engine.rules.state import State
from engine.sheet.axis import Lines
from engine.sheet.formula import Formula, same
from engine.sheet.layout import LINES_MAX, CellId, Layout, lines_named
from engine.sheet.results import Results, value_of
from engine.sheet.stamps import Sight
from engine.sheet.values import Value
from engine.sheet.workbook import Cell
from engine.views.cells import entered, label_of
from engine.views.people import time_of


class Checkpoint(Data):
    name: str
    version: int
    author: Author
    at: datetime
    """When it was named."""


class Side(Data):
    """A cell at one of two versions, at its address of the time."""

    cell: str
    value: Value
    formula: str | None
    format: str | None
    author: Author | None


class Difference(Data):
    kind: Literal["content", "result", "look"]
    """`result` is a calculated value that moved, and `look` a change of format alone."""
    label: str | None
    before: Side | None
    """Null if its row, column or sheet did not exist."""
    after: Side | None
    changed_by: Author | None
    """For `content`: who last wrote, moved, restored or deleted it."""


class Reshaping(Data):
    what: Literal["rows", "columns", "sheet", "name", "chart"]
    change: Literal["added", "removed", "renamed", "redefined", "sorted"]
    summary: str
    sheet: str | None = None
    at: int | None = None
    """Added lines are placed as they stand after, and removed ones as they stood before."""
    count: int | None = None


class Comparison(Data):
    before: int
    after: int
    structure: list[Reshaping]
    """On the first page."""
    cells: list[Difference]
    total: int
    next: int | None
    """Pass this as `start` for the following cells."""


class Calculated(NamedTuple):
    state: State
    results: Results
    stood: Mapping[CellId, CellId] = MappingProxyType({})
    """For each cell of the version that this is compared with, if a sort has it elsewhere here."""

    def place(self, at: CellId) -> CellId:
        return self.stood.get(at, at)


def checkpoints(state: State) -> list[Checkpoint]:
    named = sorted(state.checkpoints.values(), key=lambda each: (-each.version, -each.at))
    return [
        Checkpoint(name=name, version=version, author=state.author(by), at=time_of(at))
        for name, version, by, at in named
    ]


def compare(
    old: Calculated, new: Calculated, start: int, limit: int, besides: int | None = None
) -> Comparison:
    """With `besides`, only the content that someone other than that participant changed last."""
    one, other = old.state.book, new.state.book
    places = {
        *one.cells.differences(other.cells),
        *old.results.differences(new.results),
        *old.stood,
    }
    layouts = other.layout, one.layout
    if one.layout.version != other.layout.version:  # A range may have grown, or a reference broken.
        places.update(at for at, _, _ in other.formula_cells())
    sheets = {id_: n for n, id_ in enumerate({**layouts[0].sheets, **layouts[1].sheets})}
    found = sorted(
        (sheets[at.sheet], layouts[0].position(at) or layouts[1].position(old.place(at)), at, kind)
        for at in places
        if (kind := _kind(old, new, at))
        and (besides is None or (kind == "content" and _changer(old, new, at) != besides))
    )
    latest = _later(old, new)
    return Comparison(
        before=old.state.version,
        after=new.state.version,
        structure=[] if start else [*_structure(old.state, new.state), *_sorts(old, new, besides)],
        cells=[
            Difference(
                kind=kind,
                label=label(old, new, at),
                before=side(old, at),
                after=side(new, at),
                changed_by=latest.author(_changer(old, new, at)) if kind == "content" else None,
            )
            for *_, at, kind in found[start : start + limit]
        ],
        total=len(found),
        next=start + limit if start + limit < len(found) else None,
    )


def _kind(old: Calculated, new: Calculated, at: CellId) -> Literal["content", "result", "look", ""]:
    one, other = old.state.book, new.state.book
    then = old.place(at)
    was, now = one.cell(then), other.cell(at)
    if is_rewritten(old, new, at):
        return "content"
    # Inserting or deleting a line reshapes a formula, though nobody has rewritten it.
    reshaped = (
        then == at
        and isinstance(now.content, Formula)
        and (now.content.extents(one.layout) != now.content.extents(other.layout))
    )
    if reshaped or not same(value_of(then, one, old.results), value_of(at, other, new.results)):
        return "result"
    in_both = one.layout.position(then) and other.layout.position(at)
    return "look" if in_both and (was.format, was.style) != (now.format, now.style) else ""


def is_rewritten(old: Calculated, new: Calculated, at: CellId) -> bool:
    """A formula that a sort took along refers to its new row, though nobody has rewritten it."""
    then = old.place(at)
    was, now = old.state.book.cell(then), new.state.book.cell(at)
    was_taken_along = then != at and was.first_write(then) == now.first_write(at)
    return not (was_taken_along or same(was.content, now.content))


def is_only_carried(cell: Cell, since: int) -> bool:
    """Whether its last write was a sort or a move of what had been entered after that version."""
    return cell.moved == cell.stamp and cell.origin is not None and cell.origin.version > since


def label(old: Calculated, new: Calculated, at: CellId) -> str | None:
    room = new if new.state.book.layout.position(at) else old
    return label_of(room.state.book, room.place(at))


def _later(old: Calculated, new: Calculated) -> State:
    return new.state if new.state.version > old.state.version else old.state


def _changer(old: Calculated, new: Calculated, at: CellId) -> int:
    earlier, later = sorted((old, new), key=lambda room: room.state.version)
    book, at = later.state.book, later.place(at)
    if not book.layout.position(at):
        return book.layout.deletion(at).author
    cell = book.cell(at)
    return cell.author if is_only_carried(cell, earlier.state.version) else cell.stamp.author


def side(room: Calculated, at: CellId) -> Side | None:
    book, at = room.state.book, room.place(at)
    if not book.layout.position(at):
        return None
    cell = book.cell(at)
    return Side(
        cell=book.layout.address(at),
        value=value_of(at, book, room.results),
        formula=entered(cell.content, book.layout, at.sheet)[1],
        format=cell.format,
        author=room.state.author(cell.author) if cell.stamp.version else None,
    )


def _structure(old: State, new: State) -> Iterator[Reshaping]:
    before, after = old.book.layout, new.book.layout
    latest = after if new.version > old.version else before
    yield from _only_in(before, after, latest, "removed")
    yield from _only_in(after, before, latest, "added")
    for id_, sheet in after.sheets.items():
        if id_ in before.sheets and (was := before.sheets[id_].name) != sheet.name:
            summary = f"Sheet {was} renamed to {sheet.name}"
            yield Reshaping(what="sheet", change="renamed", summary=summary, sheet=sheet.name)
    for key, name in (old.book.names | new.book.names).items():
        one, other = (
            s.book.names[key].formula if key in s.book.names else None for s in (old, new)
        )
        if one != other:
            change: Literal["added", "removed", "redefined"] = (
                "redefined" if one and other else "added" if other else "removed"
            )
            means = f" as {other.text(after, None)}" if other else ""
            summary = f"Name {name.name} {change}{means}"
            yield Reshaping(what="name", change=change, summary=summary)
    yield from _charts(old, new)


def _sorts(old: Calculated, new: Calculated, besides: int | None) -> list[Reshaping]:
    later, since = _later(old, new), Sight(min(old.state.version, new.state.version))
    layout = later.book.layout
    summaries = dict.fromkeys(
        f"{layout.address(area)} sorted by {later.author(each.stamp.author).name}"
        for each in unseen(later.shuffles, since)
        for how, area in each.blocks
        if how == "sort" and each.stamp.author != besides and layout.box(area)
    )
    return [Reshaping(what="rows", change="sorted", summary=each) for each in summaries]


def _charts(old: State, new: State) -> Iterator[Reshaping]:
    one, other = (
        {id_: each.chart for id_, each in book.charts.items() if each.sheet in book.layout.sheets}
        for book in (old.book, new.book)
    )
    for id_, chart in sorted((one | other).items()):
        if one.get(id_) != other.get(id_):
            change: Literal["added", "removed", "redefined"] = (
                "removed" if id_ not in other else "redefined" if id_ in one else "added"
            )
            which = named_chart((new if id_ in other else old).book.layout, chart)
            yield Reshaping(what="chart", change=change, summary=f"The {which} {change}")


def _only_in(
    layout: Layout, other: Layout, latest: Layout, change: Literal["added", "removed"]
) -> Iterator[Reshaping]:
    """`latest` is the later of the two, whose spans are cut wherever either's are."""
    for id_, sheet in layout.sheets.items():
        if id_ not in other.sheets:
            summary = f"Sheet {sheet.name} {change}"
            yield Reshaping(what="sheet", change=change, summary=summary, sheet=sheet.name)
            continue
        for what in LINES_MAX:
            theirs, spans = other.sheets[id_].axis(what), latest.sheets[id_].axis(what).spans
            lines = (Lines(s.first, s.size) for s in spans if not theirs.position(s.first))
            for at in _joined(sheet.axis(what).stretches(lines)):
                which = lines_named(what, at)
                yield Reshaping(
                    what=what,
                    change=change,
                    summary=f"{which[0].upper()}{which[1:]} of {sheet.name} {change}",
                    sheet=sheet.name,
                    at=at[0],
                    count=len(at),
                )


def _joined(stretches: list[range]) -> list[range]:
    joined = list[range]()
    for each in stretches:
        touches = joined and joined[-1].stop == each.start
        joined.append(range(joined.pop().start if touches else each.start, each.stop))
    return joined
