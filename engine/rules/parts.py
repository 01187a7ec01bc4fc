"""Takes a proposal's plan apart, so that some of its cells can be decided without the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.rules.commands import Part
from engine.rules.events import Plan
from engine.rules.receipts import Refusal
from engine.rules.state import Proposal
from engine.rules.turn import refuse
from engine.sheet import operations as ops
from engine.sheet.address import parse_cell
from engine.sheet.cell_lists import CellList, moving, only_cells, written
from engine.sheet.formula import Formula
from engine.sheet.layout import Area, CellId, Dimension, Layout
from engine.sheet.stamps import UNWRITTEN, Sight
from engine.sheet.workbook import reshaped


def to_approve(layout: Layout, pending: Proposal, part: Part) -> tuple[Plan, Plan | None] | Refusal:
    """The cells, with the new lines and sheets that they need; and the rest, if any is left."""
    plan, cells = pending.plan, _cells(layout, pending, part)
    if isinstance(cells, Refusal):
        return cells
    formulas = [
        write.content
        for where, write in written(plan.operations)
        if where in cells and isinstance(write.content, Formula)
    ]
    if name := next(_new_names(plan, formulas), None):
        why = f"A chosen formula uses {name}, which the rest of the proposal defines"
        return refuse("indivisible", f"{why}. Approve it whole.")
    needed = {Area(*cell, cell.row, cell.column) for cell in cells}
    needed.update(area for formula in formulas for area in formula.areas)
    carried = _making(plan.operations, needed)
    if not (rest := _without(plan, cells, carried)):
        return plan, None
    taken = (
        only_cells(op, cells.__contains__)
        for index, op in enumerate(plan.operations)
        if index in carried or isinstance(op, CellList)
    )
    return replace(plan, operations=tuple(filter(None, taken)), blocks=()), rest


def to_drop(
    layout: Layout, pending: Proposal, part: Part
) -> tuple[tuple[CellId, ...], Plan | None] | Refusal:
    """The cells; and the plan without them, if any of it is left."""
    plan, cells = pending.plan, _cells(layout, pending, part)
    return cells if isinstance(cells, Refusal) else (tuple(cells), _without(plan, cells, set()))


def why_whole(plan: Plan) -> str | None:
    """Half of a sort or of an undo would lose figures, or leave them beside the wrong label."""
    if plan.reversal:
        return "An undo or a restore is approved or rejected whole"
    if moving(plan.operations):
        return "A sort or a move is approved or rejected whole"
    return None


def _cells(layout: Layout, pending: Proposal, part: Part) -> dict[CellId, None] | Refusal:
    if why := why_whole(plan := pending.plan):
        return refuse("indivisible", why)
    # It cannot have been read before it was made, and by then all that it refers to existed.
    layout, writes = (
        layout.seen_by(Sight(max(part.as_of, pending.version))),
        dict(written(plan.operations)),
    )
    for op in plan.operations:
        layout = reshaped(layout, op, UNWRITTEN)
    cells: dict[CellId, None] = {}
    for address in part.cells:
        name, row, column = parse_cell(address)
        sheet = layout.named(name)
        if not sheet or (where := sheet.cell_at(row, column)) not in writes:
            return refuse("not_found", f"The proposal does not write {address}")
        cells[where] = None
    return cells


def _without(plan: Plan, cells: dict[CellId, None], carried: set[int]) -> Plan | None:
    left = (
        only_cells(op, lambda where: where not in cells)
        for index, op in enumerate(plan.operations)
        if index not in carried
    )
    operations = tuple(filter(None, left))
    return replace(plan, operations=operations) if operations or plan.blocks else None


def _new_names(plan: Plan, formulas: Sequence[Formula]) -> Iterator[str]:
    words = {
        text.rpartition("!")[2].partition("[")[0].casefold()
        for formula in formulas
        for kind, text in formula.other_tokens()
        if kind in ("name", "function", "table")
    }
    for op in plan.operations:
        if isinstance(op, ops.SetName | ops.CreateTable) and {op.name.casefold(), ""} & words:
            yield op.name


def _making(operations: Sequence[ops.Operation], areas: set[Area]) -> set[int]:
    """The indexes of the operations that make the sheets and lines which bound the areas."""
    sheets, found = {area.sheet for area in areas}, set[int]()
    # Earlier insertions on an axis go too: applied later, their lines could land in another order.
    axes = set[tuple[int, Dimension]]()
    for index, op in reversed(list(enumerate(operations))):
        if isinstance(op, ops.CreateSheet) and op.sheet in sheets:
            found.add(index)
        elif isinstance(op, ops.InsertLines) and (
            (op.sheet, op.dimension) in axes or any(_bounds(op, area) for area in areas)
        ):
            found.add(index)
            axes.add((op.sheet, op.dimension))
    return found


def _bounds(op: ops.InsertLines, area: Area) -> bool:
    edges = (area.top, area.bottom) if op.dimension == "rows" else (area.left, area.right)
    lines = op.lines.ids
    return area.sheet == op.sheet and any(edge is not None and edge in lines for edge in edges)
