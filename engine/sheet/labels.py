"""The cells that say what a number is."""

from engine.sheet.address import Box
from engine.sheet.dates import LIKELY_YEARS
from engine.sheet.layout import CellId
from engine.sheet.typed import look_of
from engine.sheet.workbook import Cell, Workbook

HEADER_MAX_ROWS = 100


def row_labels(book: Workbook, where: CellId) -> list[CellId]:
    """The nearest text to the left, last, after any texts that stand next to it."""
    row, column = book.layout.position(where) or (1, 1)
    left = book.cells.within(book.layout.sheets[where.sheet], Box(row, 1, row, column - 1))
    texts: list[CellId] = []
    last = 0
    for _, across, at, cell in left:
        if isinstance(cell.content, str):
            if across > last + 1:
                texts.clear()
            texts.append(at)
            last = across
    return texts


def labels(book: Workbook, where: CellId) -> tuple[CellId, ...]:
    """The row's label, and the nearest text, date or year above."""
    sheet, (row, column) = book.layout.sheets[where.sheet], book.layout.position(where) or (1, 1)
    above = (sheet.cell_at(at, column) for at in range(row - 1, 0, -1)[:HEADER_MAX_ROWS])
    header = next((at for at in above if heads(book.cell(at))), None)
    return tuple(filter(None, (*row_labels(book, where)[-1:], header)))


def heads(cell: Cell) -> bool:
    if isinstance(cell.content, float) and not cell.format and cell.content.is_integer():
        return int(cell.content) in LIKELY_YEARS
    return isinstance(cell.content, str) or (bool(cell.content) and look_of(cell.format) == "date")
