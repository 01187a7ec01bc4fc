"""Gate 4, compare-and-swap: has anything that the plan stands on changed since it was read?"""

from collections.abc import Iterator, Sequence

from engine.rules.displacement import displaced, unseen
from engine.rules.events import Plan
from engine.rules.feeds import feeding
from engine.rules.footprint import Footprint, staged, stopped_by
from engine.rules.inputs import Input
from engine.rules.receipts import Obstacle, Refusal
from engine.rules.state import State
from engine.rules.turn import Moment, refuse
from engine.sheet import operations as ops
from engine.sheet.cell_lists import moving
from engine.sheet.charts import Chart, SetChart
from engine.sheet.formula import Formula
from engine.sheet.layout import Area, CellId, Layout
from engine.sheet.look_operations import HideLines, StyleArea
from engine.sheet.stamps import UNWRITTEN, Sight, Stamp
from engine.sheet.values import show
from engine.sheet.workbook import Name, reshaped


def stale(moment: Moment, plan: Plan, reach: Footprint) -> Refusal | None:
    state = moment.state
    for layout, op in reach.stages:
        if isinstance(op, ops.WriteCells) and op.sheet in layout.sheets:
            refusal = _cells_deleted(layout, op, plan)
        else:
            refusal = _deleted(layout, op) or _renamed(state, layout, op)
        if refusal:
            return refusal
    moved = [
        (touch.where, touch.base)
        for touch in reach.touches
        if touch.base != touch.old.stamp.version
    ]
    if moved and (refusal := _displaced(state, plan, moved)):
        return refusal
    if moved:
        return stopped_by(state, "conflict", moved, _what_happened)
    if refusal := _misdirected(state, plan, reach):
        return refusal
    for source in (state.documents[each.document] for each in plan.evidence):
        if source.retired and source.version > plan.as_of:
            fate = "removed" if source.removed else "superseded"
            return refuse("conflict", f"{source.name}, which this rests on, has been {fate}")
    for input_ in plan.inputs:
        if refusal := input_changed(moment, input_, plan.operations):
            return refusal
    return None


def misshapen(state: State, plan: Plan) -> Refusal | None:
    """Why the rows, columns and sheets can no longer be set out as the plan would leave them."""
    stages, _ = staged(state, plan)
    for layout, op in stages:
        reshapes = reshaped(layout, op, UNWRITTEN) is not layout
        if reshapes and (refusal := _deleted(layout, op) or _renamed(state, layout, op)):
            return refusal
    return None


def _displaced(
    state: State, plan: Plan, stale: Sequence[tuple[CellId, int | None]]
) -> Refusal | None:
    """Unlike a conflict, this cannot be settled by writing over the cell: it is another's row."""
    cell = state.book.cell
    cells = [(at, base) for at, base in stale if base is not None and base < cell(at).moved.version]
    if not cells or moving(plan.operations):
        return None
    who = state.participant(cell(cells[0][0]).moved.author).name
    deed = f"{who} sorted or moved cells after you read them"
    return stopped_by(state, "cell_moved", cells, lambda c: f"{deed}, and {c.cell} is among them")


def _misdirected(state: State, plan: Plan, reach: Footprint) -> Refusal | None:
    """Whether the plan refers to cells, or hides lines, whose content has since gone elsewhere."""
    shuffles = state.shuffles and unseen(state.shuffles, plan.sight or Sight(plan.as_of))
    if not shuffles:
        return None
    if not plan.reversal and moving(plan.operations):
        return None  # A sort or a move takes formulas as they stand now.
    if not (found := displaced(shuffles, reach.layout, _meant(state, reach))):
        return None
    who, where = state.participant(found[1].stamp.author).name, reach.layout.address(found[0])
    deed = f"{who} sorted or moved cells after you read them"
    return refuse("cell_moved", f"{deed}, so {where} no longer holds what you saw")


def _meant(state: State, reach: Footprint) -> Iterator[Area]:
    for _, op in reach.stages:
        match op:
            case ops.WriteCells():
                for write in op.writes:
                    yield from write.content.areas if isinstance(write.content, Formula) else ()
            case ops.SetName(formula=Formula() as formula):
                yield from formula.areas
            case SetChart(chart=Chart(area)):
                held = state.book.charts.get(op.id)
                yield from () if held and held.chart.area == area else [area]
            case HideLines(hidden=True) if sheet := reach.layout.sheets.get(op.sheet):
                yield from map(sheet.area_at, sheet.bands(op.dimension, op.lines))


def _what_happened(cell: Obstacle) -> str:
    if not cell.author:
        named = "A new cell" if cell.cell == "#REF!" else cell.cell
        return f"{named} has never been written, so its version is 0"
    if cell.formula is None and cell.value is None:
        return f"{cell.author.name} cleared {cell.cell}"
    return f"{cell.author.name} changed {cell.cell} to {cell.formula or show(cell.value)}"


def _deleted(layout: Layout, op: ops.Operation) -> Refusal | None:
    if isinstance(op, ops.CreateSheet | ops.SetName | ops.CreateTable):
        return None
    sheet = layout.including_deleted(op.sheet)
    if isinstance(op, ops.ReviveSheet):
        return _revived([sheet.died], op.sight, f"The sheet {sheet.name} has")
    if sheet.died:
        return refuse("cell_deleted", f"The sheet {sheet.name} has been deleted")
    if isinstance(op, ops.ReviveLines):
        deaths = [span.died for span in sheet.axis(op.dimension).spans_of(op.lines)]
        return _revived(deaths, op.sight, f"Those {op.dimension} have")
    if isinstance(op, ops.DeleteLines):
        # Even if some are left: a line keeps one deletion, so what follows this one would miss it.
        left = sum(map(len, sheet.axis(op.dimension).stretches(op.lines)))
        if left < sum(lines.size for lines in op.lines):
            which = "Some of those" if left else "Those"
            return refuse("cell_deleted", f"{which} {op.dimension} have already been deleted")
    if isinstance(op, StyleArea) and not layout.box(op.area):
        return refuse("cell_deleted", "Those cells have been deleted with their rows or columns")
    return None


def _cells_deleted(layout: Layout, op: ops.WriteCells, plan: Plan) -> Refusal | None:
    for write in op.writes if layout.version > plan.as_of else ():
        where = CellId(op.sheet, write.row, write.column)
        if not layout.position(where):
            was = layout.seen_by(Sight(plan.as_of)).address(where)
            return refuse("cell_deleted", f"{was} has been deleted with its row or column")
    return None


def _revived(deaths: Sequence[Stamp | None], sight: Sight, subject: str) -> Refusal | None:
    if all(died and sight.sees(died) for died in deaths):
        return None
    return refuse("conflict", f"{subject} been deleted or brought back since you read the sheet")


def _renamed(state: State, layout: Layout, op: ops.Operation) -> Refusal | None:
    if isinstance(op, ops.SetName):
        name = state.book.names.get((op.scope, op.name.casefold()))
        if name and not op.sight.sees(name.stamp):
            return _conflict(state, name.stamp, f"redefined the name {name.name}")
    if isinstance(op, ops.NameSheet | ops.DropSheet) and (
        sheet := state.book.layout.sheets.get(op.sheet)
    ):
        stamp, latest = sheet.names[-1]
        if not op.sight.sees(stamp):
            return _conflict(state, stamp, f"renamed that sheet to {latest}")
    if isinstance(op, ops.CreateSheet | ops.NameSheet):
        other = layout.named(op.name)
        if other and other.id != op.sheet:
            return refuse("name_taken", f"There is already a sheet named {other.name}")
    if isinstance(op, ops.ReviveSheet) and (
        other := layout.named(layout.including_deleted(op.sheet).name)
    ):
        return refuse("name_taken", f"There is already a sheet named {other.name}")
    if isinstance(op, ops.CreateTable) and op.name.casefold() in state.book.tables:
        return refuse("name_taken", f"There is already a table named {op.name}")
    return None


def _conflict(state: State, stamp: Stamp, deed: str) -> Refusal:
    return refuse("conflict", f"{state.participant(stamp.author).name} {deed}")


def input_changed(
    moment: Moment, input_: Input, planned: Sequence[ops.Operation] = ()
) -> Refusal | None:
    state, sight = moment.state, input_.sight
    if state.edited_version <= sight.as_of:
        return None
    layout = state.book.layout
    for op in planned:  # An input may lie on lines that the plan itself inserts.
        if isinstance(op, ops.InsertLines | ops.CreateSheet):
            layout = reshaped(layout, op, UNWRITTEN)
    seen = layout.seen_by(sight)
    feeds = f"{seen.address(input_.area)}, which this was worked out from"
    for source in feeding(state.book, layout, moment.results, input_.area):
        match source:
            case CellId() if not sight.sees(state.book.cell(source).stamp):
                refusal = stopped_by(state, "conflict", [(source, None)], _what_happened)
                message = f"{refusal.message}, affecting {feeds}"
                return refusal.model_copy(update={"message": message})
            case Name() if not sight.sees(source.stamp):
                return _conflict(state, source.stamp, f"redefined {source.name}, affecting {feeds}")
            case Area() if seen is not layout and resized(seen, layout, source):
                where = seen.address(source)
                return refuse("conflict", f"{where} gained or lost cells, affecting {feeds}")
    return None


def resized(seen: Layout, layout: Layout, area: Area) -> bool:
    before, after = seen.box(area), layout.box(area)
    if not (before and after):
        return before != after
    old, new = seen.sheets[area.sheet], layout.sheets[area.sheet]
    rows = new.rows.stretches(old.rows.lines(before.top, before.bottom))
    columns = new.columns.stretches(old.columns.lines(before.left, before.right))
    kept = sum(map(len, rows)), sum(map(len, columns))
    return not kept == (before.height, before.width) == (after.height, after.width)
