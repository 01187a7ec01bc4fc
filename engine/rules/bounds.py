"""Keeps the workbook within its limits."""

from engine import limits
from engine.rules.footprint import Footprint
from engine.rules.receipts import Refusal
from engine.rules.turn import refuse
from engine.sheet import operations as ops
from engine.sheet.address import WHOLE_SHEET
from engine.sheet.cell_lists import written
from engine.sheet.formula import chars_of
from engine.sheet.layout import LINES_MAX, Layout
from engine.sheet.look_operations import StyleArea
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import STYLED_SINGLY_CELLS, Workbook


def out_of_bounds(book: Workbook, reach: Footprint) -> Refusal | None:
    if not reach.layout.sheets:
        return refuse("last_sheet", "A room keeps at least one sheet")
    if len(reach.layout.sheets) > limits.SHEETS_MAX:
        return refuse("over_limit", f"A room holds at most {limits.SHEETS_MAX} sheets")
    for layout, op in reach.stages:
        if _passes_the_edge(book, layout, op):
            size = f"{limits.ROWS_MAX:,} rows and {limits.COLUMNS_MAX:,} columns"
            return refuse("over_limit", f"That would push cells off the sheet, which has {size}")
    return (
        _too_many_filled(book, reach)
        or _too_much_text(book, reach)
        or _too_many_stored(book, reach)
        or _too_named(book, reach)
    )


def _too_many_filled(book: Workbook, reach: Footprint) -> Refusal | None:
    if book.filled + len(reach.writes) <= limits.FILLED_CELLS_MAX:
        return None
    filled = book.filled - sum(touch.old.content is not None for touch in reach.touches)
    filled += sum(write.content is not None for write in reach.writes)
    if filled <= limits.FILLED_CELLS_MAX:
        return None
    message = f"A room holds at most {limits.FILLED_CELLS_MAX:,} filled cells"
    return refuse("over_limit", f"{message}; this would make {filled:,}")


def _too_much_text(book: Workbook, reach: Footprint) -> Refusal | None:
    more = sum([chars_of(write.content) for write in reach.writes])
    if book.chars + more <= limits.ROOM_MAX_CHARS:
        return None
    more -= sum(chars_of(touch.old.content) for touch in reach.touches)
    if more <= 0 or book.chars + more <= limits.ROOM_MAX_CHARS:
        return None
    message = f"A room holds at most {limits.ROOM_MAX_CHARS:,} characters of text and formulas"
    return refuse("over_limit", f"{message}, a reference counting as {limits.REFERENCE_CHARS}")


def _too_many_stored(book: Workbook, reach: Footprint) -> Refusal | None:
    styled = [op for _, op in reach.stages if isinstance(op, StyleArea)]
    most = len(reach.writes) + len(styled) * STYLED_SINGLY_CELLS
    if book.stored + most <= limits.STORED_CELLS_MAX:
        return None
    new = {where for where, _ in written(op for _, op in reach.stages)}
    new.update(where for op in styled if not book.is_layer(op) for where in book.styled_by(op))
    more = sum(book.cells.get(where) is None for where in new)
    if not more or book.stored + more <= limits.STORED_CELLS_MAX:
        return None
    message = f"A room holds at most {limits.STORED_CELLS_MAX:,} filled, cleared or formatted cells"
    return refuse("over_limit", f"{message}; delete the rows or sheets that you do not need")


def _too_named(book: Workbook, reach: Footprint) -> Refusal | None:
    if reach.only_writes:
        return None
    named = {(o.scope, o.name.casefold()): o for _, o in reach.stages if isinstance(o, ops.SetName)}
    tables = sum(isinstance(op, ops.CreateTable) for _, op in reach.stages)
    if len(book.names) + len(book.tables) + len(named) + tables <= limits.NAMES_MAX:
        return None
    after = {key for key, each in (book.names | named).items() if each.formula}
    if len(after) + len(book.tables) + tables <= limits.NAMES_MAX:
        return None
    return refuse("over_limit", f"A room holds at most {limits.NAMES_MAX:,} names and tables")


def _passes_the_edge(book: Workbook, layout: Layout, op: ops.Operation) -> bool:
    if isinstance(op, ops.WriteCells) and op.sheet in book.layout.sheets:
        sheet = layout.sheets[op.sheet]
        return any(
            (sheet.rows.position(write.row) or 0) > limits.ROWS_MAX
            or (sheet.columns.position(write.column) or 0) > limits.COLUMNS_MAX
            for write in op.writes
        )
    if not isinstance(op, ops.InsertLines | ops.ReviveLines):
        return False
    sheet = layout.sheets[op.sheet]
    if isinstance(op, ops.InsertLines):
        at, size = sheet.axis(op.dimension).position(op.before) or 1, op.lines.size
    else:
        back = sheet.axis(op.dimension).revive(op.lines, UNWRITTEN).stretches(op.lines)
        at, size = back[0].start, sum(map(len, back))
    first = max(at, LINES_MAX[op.dimension] - size + 1)
    last = WHOLE_SHEET._replace(**{"top" if op.dimension == "rows" else "left": first})
    return any(cell.content is not None for *_, cell in book.cells.within(sheet, last))
