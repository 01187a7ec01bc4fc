"""A sheet's cells by position, with their results."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from engine.files.draft import Position
from engine.limits import ROWS_MAX
from engine.sheet.address import WHOLE_SHEET, Box
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId, Sheet
from engine.sheet.results import Results
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook

_BAND_ROWS = 256


class Shown(NamedTuple):
    value: Value
    format: str | None = None
    formula: Formula | None = None
    anchor: CellId | None = None
    """The formula that spills into this cell."""


def shown_cells(
    book: Workbook, results: Results, sheet: Sheet, box: Box = WHOLE_SHEET
) -> dict[Position, Shown]:
    cells = {
        (row, column): Shown(result.value, None, None, result.anchor)
        for row, column, _, result in results.within(sheet, box)
    }
    for row, column, _, cell in book.cells.within(sheet, box):
        content, format = cell.content, cell.format
        result = cells.get((row, column))
        if isinstance(content, Formula):
            cells[row, column] = Shown(result.value if result else None, format, content)
        elif content is None and result:
            cells[row, column] = result._replace(format=format)
        elif content is not None or format:
            cells[row, column] = Shown(content, format)
    return cells


def bands(book: Workbook, results: Results, sheet: Sheet, more: Iterable[int] = ()) -> list[Box]:
    """Boxes of a few rows each, from the top down, that cover the sheet's cells and `more` rows.

    Taking one at a time, an export needs no second copy of the sheet."""
    used = (row for grid in (book.cells, results) for row, *_ in grid.rows(sheet, 1, ROWS_MAX))
    tops = {row - (row - 1) % _BAND_ROWS for row in chain(used, more)}
    return [WHOLE_SHEET._replace(top=top, bottom=top + _BAND_ROWS - 1) for top in sorted(tops)]
