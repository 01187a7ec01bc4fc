"""How each operation is taken back. An edit is logged with its inverse, so undo reads one event.

A new operation needs a case in `inverse`. If another's later change to the same thing should
survive an undo, it needs one in `standing` too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap

from engine.rules import events as ev
from engine.rules.blocks import BlockWrite
from engine.rules.charts import chart_inverse
from engine.rules.look_inverses import look_inverse, look_standing
from engine.rules.reversal import Inverse, Replaced
from engine.rules.state import State
from engine.sheet import operations as ops
from engine.sheet.charts import SetChart
from engine.sheet.layout import CellId, Layout
from engine.sheet.look_operations import LookOperation, StyleCells
from engine.sheet.stamps import Sight
from engine.sheet.workbook import Cell, Workbook

_UNSEEN = Sight(0)
"""An undo puts its own sight in place of this."""


def with_replaced(state: State, entry: ev.Entry) -> ev.Entry:
    """The entry as it is logged: an edit keeps what it replaces in `state`."""
    if not isinstance(edit := entry.event, ev.EditApplied):
        return entry
    book, plan = state.book, edit.plan
    inverses = [
        Inverse(index, back)
        for index, op in enumerate(plan.operations)
        if has_its_sheet(book.layout, op) or isinstance(op, ops.CreateSheet | ops.ReviveSheet)
        for back in inverse(book, op)
    ]
    blocks = [
        BlockWrite(write.id, write.base, old.block)
        for write in plan.blocks
        if (old := state.notebook.get(write.id))
    ]
    if not (inverses or blocks):
        return entry
    return ev.Entry(*entry[:-1], replace(edit, replaced=Replaced(tuple(inverses), tuple(blocks))))


def has_its_sheet(layout: Layout, op: ops.Operation) -> bool:
    sheet = getattr(op, "sheet", None)
    return sheet is None or sheet in layout.sheets


def inverse(book: Workbook, op: ops.Operation) -> Iterator[ops.Operation]:
    """What puts back all that the operation changes in `book`, the workbook before the edit.

    The operation's sheet is in the book, but lines that the same edit inserts are not.
    """
    match op:
        case ops.WriteCells():
            places = [CellId(op.sheet, write.row, write.column) for write in op.writes]
            yield from contents(op.sheet, [(where, book.cell(where)) for where in places])
        case ops.FormatCells():
            formats = tuple(
                (row, column, was)
                for row, column, code in op.formats
                if (was := _format(book, CellId(op.sheet, row, column))) != code
            )
            yield from [ops.FormatCells(op.sheet, formats)] if formats else ()
        case ops.InsertLines():
            yield ops.DeleteLines(op.sheet, op.dimension, (op.lines,), _UNSEEN)
        case ops.ReviveLines():
            yield ops.DeleteLines(op.sheet, op.dimension, op.lines, _UNSEEN)
        case ops.CreateSheet() | ops.ReviveSheet():
            yield ops.DropSheet(op.sheet, _UNSEEN)
        case ops.DeleteLines() | ops.DropSheet():
            if isinstance(op, ops.DeleteLines):
                yield ops.ReviveLines(op.sheet, op.dimension, op.lines, _UNSEEN)
            else:
                yield ops.ReviveSheet(op.sheet, _UNSEEN)
            removed = list(book.removed_by(op))
            yield from contents(op.sheet, removed)
            yield from _looks_of(book, op.sheet, removed)
        case ops.NameSheet():
            yield ops.NameSheet(op.sheet, book.layout.sheets[op.sheet].name, _UNSEEN)
        case SetChart():
            yield chart_inverse(book, op)
        case ops.SetName():
            old = book.names.get((op.scope, op.name.casefold()))
            yield replace(op, sight=_UNSEEN, formula=old.formula if old else None)
        case _ if isinstance(op, LookOperation):
            yield from look_inverse(book, op)
        case _:
            pass  # Flags go with their cell's next write, and tables with their sheet.


def standing(book: Workbook, op: ops.Operation, back: ops.Operation) -> ops.Operation | None:
    """`back` is of the operation's inverse. This is as much of it as nobody has changed since.

    Contents, lines, sheets and names are `undo`'s own concern, as it must tell what it spared.
    """
    match op, back:
        case ops.FormatCells(), ops.FormatCells():
            given = {CellId(op.sheet, row, column): code for row, column, code in op.formats}
            formats = tuple(
                (row, column, code)
                for row, column, code in back.formats
                if _format(book, where := CellId(op.sheet, row, column)) == given[where]
            )
            return replace(back, formats=formats) if formats else None
        case _ if isinstance(op, LookOperation):
            return look_standing(book, op, back)
        case _:
            return back


def contents(sheet: int, cells: Iterable[tuple[CellId, Cell]]) -> list[ops.Operation]:
    """Writes those of the cells that were ever written, each on the version that it had."""
    written = [(where, cell) for where, cell in cells if cell.stamp.version]
    writes = tuple(starmap(restoring, written))
    return [ops.WriteCells(sheet, writes), *flags_of(sheet, written)] if writes else []


def flags_of(sheet: int, cells: Sequence[tuple[CellId, Cell]]) -> list[ops.Operation]:
    """What a write clears, and so what must follow the write that restores these cells."""
    saved = [(at.row, at.column, cell.saved) for at, cell in cells if cell.saved is not None]
    return [ops.FlagDiffering(sheet, tuple(saved))] if saved else []


def _looks_of(
    book: Workbook, sheet: int, cells: Sequence[tuple[CellId, Cell]]
) -> Iterator[ops.Operation]:
    """Gives cells that come back with their line or sheet the look that they had."""
    every = book.arrangement(sheet).backdrop.layers  # A plain cell would take the backdrop's.
    formats = tuple(
        (*at[1:], cell.format or "General") for at, cell in cells if cell.format or every
    )
    if formats:
        yield ops.FormatCells(sheet, formats)
    if styles := tuple((*at[1:], cell.style) for at, cell in cells if cell.style or every):
        yield StyleCells(sheet, styles)


def restoring(where: CellId, cell: Cell) -> ops.Write:
    origin = cell.origin_for("restored", where) if cell.stamp.version else None
    return ops.Write(where.row, where.column, cell.stamp.version, cell.content, origin)


def _format(book: Workbook, where: CellId) -> str:
    return book.cell(where).format or "General"
