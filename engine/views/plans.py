"""What a plan does, in words and addresses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from engine.rules.events import Plan
from engine.rules.reversal import Reversal
from engine.rules.state import State
from engine.sheet import operations as ops
from engine.sheet.cell_lists import written
from engine.sheet.charts import SetChart
from engine.sheet.layout import Layout, lines_named
from engine.sheet.look_operations import LookOperation
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import reshaped
from engine.views import charts, looks, shapes
from engine.views.cells import entered


def describe(
    layout: Layout, operations: Sequence[ops.Operation]
) -> tuple[list[shapes.Operation], Layout]:
    """The operations as they read from that layout on, and the layout that they leave."""
    described: list[shapes.Operation] = []
    for op in operations:
        before, layout = layout, reshaped(layout, op, UNWRITTEN)
        described += _describe(before, layout, op)
    return described, layout


def _describe(before: Layout, after: Layout, op: ops.Operation) -> Iterator[shapes.Operation]:
    match op:
        case ops.WriteCells(moves=str(how)):
            sheet, count = before.including_deleted(op.sheet).name, len(op.writes)
            summary = f"{how.capitalize()} cells in {sheet}"
            yield shapes.Operation(type="move_cells", summary=summary, sheet=sheet, count=count)
        case ops.WriteCells():
            yield _writing(before.including_deleted(op.sheet).name, len(op.writes))
        case ops.InsertLines():
            yield from _lines("insert", after, op)
        case ops.DeleteLines():
            yield from _lines("delete", before, op)
        case ops.ReviveLines():
            for each in reversed(list(_lines("insert", after, op))):
                summary = each.summary.replace("Insert", "Bring back", 1)
                yield each.model_copy(update={"summary": summary})
        case ops.ReviveSheet():
            name = after.including_deleted(op.sheet).name
            yield shapes.Operation(type="add_sheet", summary=f"Bring back sheet {name}", name=name)
        case ops.CreateSheet():
            yield shapes.Operation(type="add_sheet", summary=f"Add sheet {op.name}", name=op.name)
        case ops.NameSheet():
            sheet = before.including_deleted(op.sheet).name
            summary = f"Rename sheet {sheet} to {op.name}"
            yield shapes.Operation(type="rename_sheet", summary=summary, sheet=sheet, name=op.name)
        case ops.DropSheet():
            sheet = before.including_deleted(op.sheet).name
            yield shapes.Operation(
                type="delete_sheet", summary=f"Delete sheet {sheet}", sheet=sheet
            )
        case SetChart():
            yield charts.described(after, op)
        case ops.SetName():
            summary = f"Remove the name {op.name}"
            if op.formula:
                summary = f"Define {op.name} as {op.formula.text(after, None)}"
            yield shapes.Operation(type="define_name", summary=summary, name=op.name)
        case _ if isinstance(op, LookOperation):
            yield looks.described(after, op)
        case _:
            pass  # Number formats and flags only accompany the operations above.


@lru_cache(maxsize=256)
def _writing(sheet: str, count: int) -> shapes.Operation:
    summary = f"Write {count:,} cell{'s' * (count != 1)} in {sheet}"
    return shapes.Operation(type="write_cells", summary=summary, sheet=sheet, count=count)


def _lines(
    verb: Literal["insert", "delete"],
    layout: Layout,
    op: ops.InsertLines | ops.DeleteLines | ops.ReviveLines,
) -> Iterator[shapes.Operation]:
    sheet = layout.including_deleted(op.sheet)
    lines = [op.lines] if isinstance(op, ops.InsertLines) else op.lines
    # Last first, so that each position still holds when its turn comes.
    for at in reversed(sheet.axis(op.dimension).stretches(lines)):
        yield shapes.Operation.model_validate(
            {
                "type": f"{verb}_{op.dimension}",
                "summary": f"{verb.capitalize()} {lines_named(op.dimension, at)} in {sheet.name}",
                "sheet": sheet.name,
                "at": at[0],
                "count": len(at),
            }
        )


def reversal(state: State, plan: Plan) -> shapes.Reversal | None:
    if not (back := plan.reversal):
        return None
    by = state.author(plan.author)
    return shapes.Reversal(
        how=back.how,
        by=by,
        versions=list(back.versions),
        run=back.run,
        summary=f"{by.name} {gone_back(back)}",
    )


def gone_back(back: Reversal) -> str:
    """Such as "redid version 41"."""
    if back.how == "restore":
        return f"restored {'the workbook' if back.whole else 'cells'} to version {back.subject}"
    what = "the agent's run" if back.run else f"version {back.subject}"
    return f"{'redid' if back.redoes else 'undid'} {what}"


def changes(layout: Layout, operations: Sequence[ops.Operation]) -> Iterator[shapes.Change]:
    """Each cell's last write, addressed in that layout."""
    formats = {
        (op.sheet, row, column): code
        for op in operations
        if isinstance(op, ops.FormatCells)
        for row, column, code in op.formats
    }
    for where, write in dict(written(operations)).items():
        if (cell := layout.address(where)) != "#REF!":
            value, formula = entered(write.content, layout, where.sheet)
            yield shapes.Change(cell=cell, value=value, formula=formula, format=formats.get(where))
