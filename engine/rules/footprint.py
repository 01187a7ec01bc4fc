"""What a plan would touch, for the gates to look at."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.limits import LISTED_CELLS_MAX, LISTED_MAX_CHARS
from engine.rules.events import Plan
from engine.rules.receipts import Obstacle, Refusal, RefusalReason
from engine.rules.state import State
from engine.sheet import operations as ops
from engine.sheet.formula import Content, Formula, chars_of
from engine.sheet.layout import CellId, Layout
from engine.sheet.stamps import Stamp
from engine.sheet.workbook import Cell, reshaped

_REVIVALS = {ops.ReviveLines, ops.ReviveSheet}


class Touch(NamedTuple):
    """An existing cell that the plan would overwrite, or delete with its line or sheet."""

    where: CellId
    old: Cell
    new: Content
    base: int | None
    """The version that the writer expects; None for a cell written since their read."""


class Footprint(NamedTuple):
    touches: list[Touch]
    stages: list[tuple[Layout, ops.Operation]]
    """Each operation, with the layout that the ones before it leave."""
    layout: Layout
    """The layout after them all."""
    writes: list[ops.Write]
    only_writes: bool
    """It does nothing else to the workbook, so most checks have nothing to look at."""


def footprint(state: State, plan: Plan) -> Footprint:
    writing = [op for op in plan.operations if isinstance(op, ops.WriteCells)]
    writes = [write for op in writing for write in op.writes]
    only_writes = len(writing) == len(plan.operations)
    return Footprint(_touches(state, plan), *staged(state, plan), writes, only_writes)


def staged(state: State, plan: Plan) -> tuple[list[tuple[Layout, ops.Operation]], Layout]:
    """A footprint's stages and last layout, which take no look at any cell."""
    stamp = Stamp(state.version + 1, plan.author, 0, False)
    layout, stages = state.book.layout, []
    for op in plan.operations:
        stages.append((layout, op))
        layout = reshaped(layout, op, stamp)
    return stages, layout


def _touches(state: State, plan: Plan) -> list[Touch]:
    book, touches = state.book, []
    # A cell that comes back with its line replaces nothing: its base only links its history.
    revives = not _REVIVALS.isdisjoint(map(type, plan.operations))
    for op in plan.operations:
        if isinstance(op, ops.WriteCells):
            sheet_exists = op.sheet in book.layout.sheets
            for row, column, base, content, _ in op.writes:
                if sheet_exists or base:
                    where = CellId(op.sheet, row, column)
                    if not revives or book.layout.position(where):
                        touches.append(Touch(where, book.cell(where), content, base))
        elif isinstance(op, ops.DeleteLines | ops.DropSheet):
            for where, cell in book.removed_by(op):
                seen = op.sight.sees(cell.stamp)
                touches.append(Touch(where, cell, None, cell.stamp.version if seen else None))
    return touches


def obstacle(
    state: State, where: CellId, expected: int | None, layout: Layout | None = None
) -> Obstacle:
    layout, (content, stamp, *_) = layout or state.book.layout, state.book.cell(where)
    return Obstacle(
        cell=layout.address(where),
        expected=expected,
        actual=stamp.version,
        value=None if isinstance(content, Formula) else content,
        formula=content.text(layout, where.sheet) if isinstance(content, Formula) else None,
        author=state.author(stamp.author) if stamp.version else None,
    )


def obstacles(state: State, cells: Sequence[tuple[CellId, int | None]]) -> Iterator[Obstacle]:
    """The first of them, as many as a receipt lists."""
    chars = 0
    for where, expected in cells[:LISTED_CELLS_MAX]:
        yield obstacle(state, where, expected)
        if (chars := chars + chars_of(state.book.cell(where).content)) >= LISTED_MAX_CHARS:
            return


def stopped_by(
    state: State,
    reason: RefusalReason,
    cells: Sequence[tuple[CellId, int | None]],
    tell: Callable[[Obstacle], str],
) -> Refusal:
    """Given each cell and its expected version. The message tells of one, and counts the rest."""
    listed = tuple(obstacles(state, cells))
    others = len(cells) - 1
    more = f" (and {others:,} more cell{'s' * (others > 1)})" if others else ""
    return Refusal(reason=reason, message=tell(listed[0]) + more, cells=listed)
