"""The activity feed's shapes, and the cells that an edit changed, before and after."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from engine.rules import events as ev
from engine.rules.receipts import Author, Data
from engine.rules.state import State
from engine.sheet import cell_lists
from engine.sheet import operations as ops
from engine.sheet.formula import Content, same
from engine.sheet.layout import Area, CellId, Layout
from engine.sheet.look_operations import StyleArea, StyleCells
from engine.sheet.stamps import Sight
from engine.sheet.values import Value
from engine.views import shapes
from engine.views.cells import entered, label_of

Deletion = ops.DeleteLines | ops.DropSheet


class Entered(Data):
    value: Value
    formula: str | None


class Altered(Data):
    cell: str
    """Its address at the time."""
    now: str | None
    """Where its content is at the feed's version. Null if it has been deleted."""
    label: str | None
    format: str | None
    before: Entered
    after: Entered | None
    """Null if it went with its row, column or sheet."""


class Activity(Data):
    version: int
    at: datetime
    kind: Literal["edit", "notebook", "review", "room"]
    author: Author
    summary: str
    reason: str | None = None
    asked_by: Author | None = None
    approved_by: Author | None = None
    approval_reason: str | None = None
    evidence: list[shapes.Citation] = []  # noqa: RUF012
    cells: list[Altered] = []  # noqa: RUF012
    """The first few that an edit changed."""
    count: int | None = 0
    """How many it changed. Null if they were too many to count for one page."""


class Feed(Data):
    version: int
    items: list[Activity]
    next: int | None
    """Pass this as `start` for what is older. A filtered page may be empty and have one."""


class Delta(NamedTuple):
    where: CellId
    before: Content
    after: Content
    deleted: bool = False


class Scene(NamedTuple):
    """The room now, and its layout on either side of one version."""

    state: State
    before: Layout
    after: Layout
    version: int
    today: Mapping[CellId, CellId]
    """Where sorts and moves have since taken the content of that version's cells."""

    @classmethod
    def at(cls, state: State, version: int, today: Mapping[CellId, CellId]) -> "Scene":
        before, after = (state.book.layout.seen_by(Sight(at)) for at in (version - 1, version))
        return cls(state, before, after, version, today)

    def holds(self, area: Area, where: CellId) -> bool:
        """Whether that cell's content is in the area now, or was when it was deleted."""
        where = self.today.get(where, where)
        for layout in (self.state.book.layout, self.after, self.before):
            if where.sheet == area.sheet and (at := layout.position(where)):
                return bool((box := layout.box(area)) and box.holds(*at))
        return False

    def reshapes(self, area: Area, op: ops.Operation) -> bool:
        """Whether an operation that changes no content bears on the area."""
        match op:
            case ops.InsertLines() | ops.DeleteLines() | ops.ReviveLines():
                layout = self.before if isinstance(op, ops.DeleteLines) else self.after
                if op.sheet != area.sheet or not (box := layout.box(area)):
                    return False
                lines = [op.lines] if isinstance(op, ops.InsertLines) else op.lines
                return any(map(box.overlaps, layout.sheets[op.sheet].bands(op.dimension, lines)))
            case ops.NameSheet() | ops.DropSheet() | ops.ReviveSheet():
                return op.sheet == area.sheet
            case ops.WriteCells(moves=str()):
                # The shuffle knows the extent of a bulk sort, whose cells are not at hand.
                own = (each for each in self.state.shuffles if each.stamp.version == self.version)
                blocks = (block for each in own for _, block in each.blocks)
                return any(self._overlaps(area, block) for block in blocks) or any(
                    self.holds(area, where) for where, _ in cell_lists.written([op])
                )
            case StyleArea():
                return self._overlaps(area, op.area)
            case StyleCells():
                return any(self.holds(area, CellId(op.sheet, *each[:2])) for each in op.styles)
            case _:
                return False

    def _overlaps(self, area: Area, other: Area) -> bool:
        one, two = self.after.box(area), self.after.box(other)
        return bool(area.sheet == other.sheet and one and two and one.overlaps(two))

    def shown(self, delta: Delta) -> Altered:
        book, where = self.state.book, delta.where
        now = self.today.get(where, where)
        is_there = book.layout.position(now)

        def side(content: Content, layout: Layout) -> Entered:
            value, formula = entered(content, layout, where.sheet)
            return Entered(value=value, formula=formula)

        return Altered(
            cell=(self.before if delta.deleted else self.after).address(where),
            now=book.layout.address(now) if is_there else None,
            label=label_of(book, now) if is_there else None,
            format=book.cell(now).format,
            before=side(delta.before, self.before),
            after=None if delta.deleted else side(delta.after, self.after),
        )


def deltas(event: ev.EditApplied | ev.ProposalMade) -> Iterator[Delta]:
    """What it wrote, and what it deleted. The log keeps what each replaced, for undo."""
    operations, old, gone = event.plan.operations, dict[CellId, Content](), list[Delta]()
    replaced = event.replaced if isinstance(event, ev.EditApplied) else None
    for of, back in replaced.inverses if replaced else ():
        for where, write in cell_lists.written([back]):
            if not isinstance(operations[of], Deletion):
                old[where] = write.content
            elif write.content is not None:
                gone.append(Delta(where, write.content, None, deleted=True))
    # Content that only changes places has not changed. What a cut lands on is lost, though.
    moving = cell_lists.moving(operations)
    carried = {w.origin.via[0] for _, w in cell_lists.written(moving) if w.origin and w.origin.via}
    carried.update(
        where
        for op in moving
        for where, _ in cell_lists.written([op])
        if op.moves == "sort" or old.get(where) is None
    )
    for where, write in dict(cell_lists.written(operations)).items():
        before = old.get(where)
        # Typing a figure again is an act. Restoring it over itself, or clearing a blank, is not.
        is_idle = same(before, write.content) and (write.origin or before is None)
        if not is_idle and where not in carried:
            yield Delta(where, before, write.content)
    yield from gone
