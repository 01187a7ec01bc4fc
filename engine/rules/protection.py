"""What an agent may not do (gate 5), and what it may do only with a person's approval."""

from collections.abc import Iterator

from engine.rules.events import Plan
from engine.rules.footprint import Footprint, Touch, stopped_by
from engine.rules.receipts import Obstacle, Refusal
from engine.rules.state import State
from engine.rules.ties import vouched_for
from engine.rules.turn import Moment
from engine.sheet import operations as ops
from engine.sheet.charts import SetChart
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import Layout
from engine.sheet.look_operations import HideLines, HideSheet, SizeLines
from engine.sheet.stamps import Stamp
from engine.sheet.workbook import Workbook

# In points and in characters. A line that is made smaller is as good as hidden.
_LEGIBLE = {"rows": 8, "columns": 2}


def formula_protected(state: State, plan: Plan, reach: Footprint) -> Refusal | None:
    if state.is_person(plan.author):
        return None
    lost = [(touch.where, None) for touch in reach.touches if _loses_formula(touch)]
    return stopped_by(state, "formula_protected", lost, _holds_a_formula) if lost else None


def _holds_a_formula(cell: Obstacle) -> str:
    rule = "An agent may not delete a formula or turn it into a fixed value"
    return f"{rule}: {cell.cell} holds {cell.formula}"


def _loses_formula(touch: Touch) -> bool:
    old = touch.old.content
    return isinstance(old, Formula) and touch.new != old and not _refers(touch.new)


def _refers(content: Content) -> bool:
    return isinstance(content, Formula) and (
        bool(content.areas) or any(kind in ("name", "table") for kind, _ in content.other_tokens())
    )


def needs_a_person(moment: Moment, plan: Plan, reach: Footprint) -> bool:
    """Whether an agent's plan changes a formula or undoes a colleague.

    Without this, an agent that met a conflict could read again and overwrite with a clean receipt.
    """
    state, book = moment.state, moment.state.book
    since = state.runs[plan.run].version if plan.run else 0

    def guarded(stamp: Stamp) -> bool:
        return stamp.by_person and stamp.version > since

    replaced = (state.notebook.get(write.id) for write in plan.blocks)
    if any(each and guarded(each.stamp) for each in replaced):
        return True
    for where, old, new, _ in reach.touches:
        result = moment.results.get(where)
        spilled = result and result.anchor and new is not None
        if (
            guarded(old.stamp)
            or spilled
            or vouched_for(moment, where)
            or (isinstance(old.content, Formula) and new != old.content)
        ):
            return True
    for layout, op in reach.stages:
        match op:
            case ops.SetName() if (op.scope, op.name.casefold()) in book.names:
                return True
            case ops.NameSheet() | ops.DropSheet() if guarded(layout.sheets[op.sheet].names[-1][0]):
                return True
            case HideLines(hidden=True) | HideSheet(hidden=True) if op.sheet in book.layout.sheets:
                return True
            case ops.DropSheet() if any(
                each.sheet == op.sheet and guarded(each.stamp) for each in book.charts.values()
            ):
                return True
            case SetChart() if op.id in book.charts and guarded(book.charts[op.id].stamp):
                return True
            case SizeLines() if op.sheet in book.layout.sheets and _illegible(op):
                return True
            case ops.DeleteLines() if any(map(guarded, _insertions(layout, op))):
                return True
            case ops.DeleteLines() | ops.DropSheet() if _cuts_a_reference(book, reach.layout):
                return True
    return False


def _illegible(op: SizeLines) -> bool:
    return any(size is not None and size < _LEGIBLE[op.dimension] for _, size in op.sizes)


def _insertions(layout: Layout, op: ops.DeleteLines) -> Iterator[Stamp]:
    """The events that made the lines which the operation deletes."""
    return (span.born for span in layout.sheets[op.sheet].axis(op.dimension).spans_of(op.lines))


def _cuts_a_reference(book: Workbook, after: Layout) -> bool:
    drawn = (each.chart.area for each in book.charts.values() if each.sheet in after.sheets)
    if any(book.layout.box(area) and not after.box(area) for area in drawn):
        return True
    contents = [cell.content for _, cell in book.cells] + [n.formula for n in book.names.values()]
    return any(
        isinstance(content, Formula) and content.extents(book.layout) != content.extents(after)
        for content in contents
    )
