"""Finds the cells that a table reference, such as `Sales[Amount]`, stands for."""

import re

from engine.calc import errors
from engine.sheet.address import Box
from engine.sheet.layout import Sheet
from engine.sheet.operations import CreateTable
from engine.sheet.values import Error
from engine.sheet.workbook import Workbook

_ITEM = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)
_ESCAPE = re.compile(r"'(.)", re.DOTALL)
_THIS_ROW = "#this row"


def table_range(
    text: str, book: Workbook, home: int, row: int, column: int
) -> tuple[Sheet, Box] | Error:
    """As read by the formula at that row and column of the sheet `home`."""
    name, _, inside = text.partition("[")
    table = book.tables.get(name.casefold()) if name else _around(book, home, row, column)
    whole = book.layout.box(table.area) if table else None
    if not table or not whole:
        return errors.REFERENCE
    sheet = book.layout.sheets[table.area.sheet]
    items = _items(inside[:-1])
    rows = _rows(table, sheet, whole, {item.lower() for item in items if item[:1] == "#"}, row)
    if isinstance(rows, Error):
        return rows
    positions = {title.casefold(): sheet.columns.position(line) for line, title in table.columns}
    titles = [_ESCAPE.sub(r"\1", item).casefold() for item in items if item[:1] != "#"]
    columns = [positions.get(title) or 0 for title in titles] or [whole.left, whole.right]
    if not all(columns):
        return errors.REFERENCE
    return sheet, Box(rows[0], min(columns), rows[1], max(columns))


def _around(book: Workbook, home: int, row: int, column: int) -> CreateTable | None:
    for table in book.tables.values():
        box = book.layout.box(table.area)
        if table.area.sheet == home and box and box.holds(row, column):
            return table
    return None


def _items(inside: str) -> list[str]:
    if inside.startswith("@"):
        return [_THIS_ROW, *_items(inside[1:])]
    if inside.lstrip().startswith("["):
        return _ITEM.findall(inside)
    return [inside] if inside else []


def _rows(
    table: CreateTable, sheet: Sheet, whole: Box, wanted: set[str], row: int
) -> tuple[int, int] | Error:
    header, totals = table.end_rows(sheet.rows)
    data = range(whole.top + header, whole.bottom + 1 - totals)
    if wanted == {_THIS_ROW}:
        return (row, row) if row in data else errors.VALUE
    bands = {
        "#all": range(whole.top, whole.bottom + 1),
        "#headers": range(whole.top, data.start),
        "#data": data,
        "#totals": range(data.stop, whole.bottom + 1),
    }
    chosen = [band for key in wanted or {"#data"} if (band := bands.get(key))]
    if not chosen:
        return errors.REFERENCE
    return min(band[0] for band in chosen), max(band[-1] for band in chosen)
