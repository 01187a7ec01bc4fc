"""A workbook's tables as a file must state them.

Excel calls a file damaged if a table's column is not named as its header cell reads, or if a
formula names a column that is gone. In a room, anyone may retype a header or delete a column.
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from engine.files.draft import Position
from engine.sheet.address import Box
from engine.sheet.layout import Sheet
from engine.sheet.operations import CreateTable
from engine.sheet.results import Results, value_of
from engine.sheet.values import show
from engine.sheet.workbook import Workbook

_HEADER_MAX_CHARS = 255
_COLUMN = re.compile(r"\[(?!#|\s*\[)((?:'.|[^\[\]'])+)\]", re.DOTALL)
_ESCAPED = re.compile(r"'(.)", re.DOTALL)
_SPECIAL = re.compile(r"[\[\]#'@]")


class FileTable(NamedTuple):
    name: str
    sheet: int
    box: Box
    has_header: bool
    has_totals: bool
    headers: list[str]
    by_old_name: dict[str, str]


class FileTables:
    def __init__(self, book: Workbook, results: Results) -> None:
        stated = {key: _stated(table, book, results) for key, table in book.tables.items()}
        self._tables = {key: table for key, table in stated.items() if table}

    def on(self, sheet: Sheet) -> list[FileTable]:
        return [table for table in self._tables.values() if table.sheet == sheet.id]

    def spell(self, sheet: int | None, at: Position, reference: str) -> str:
        """`[@Price]` in a table's cell becomes `Sales[[#This Row],[Price]]`."""
        name, _, inside = reference[:-1].partition("[")
        around = (t for t in self._tables.values() if t.sheet == sheet and t.box.holds(*at))
        table = self._tables.get(name.casefold()) if name else next(around, None)
        if inside.startswith("@"):
            columns = inside[1:] if inside.startswith("@[") else f"[{inside[1:]}]"
            inside = f"[#This Row],{columns}" if inside[1:] else "#This Row"
        if not table:
            return "#REF!"
        try:
            specifier = _COLUMN.sub(lambda column: _column(column, table), f"[{inside}]")
        except KeyError:
            return "#REF!"
        return (name or table.name) + specifier


def _column(column: re.Match[str], table: FileTable) -> str:
    old = _ESCAPED.sub(r"\1", column[1]).casefold()
    new = table.by_old_name[old]
    return column[0] if new.casefold() == old else "[" + _SPECIAL.sub(r"'\g<0>", new) + "]"


def _stated(table: CreateTable, book: Workbook, results: Results) -> FileTable | None:
    box = book.layout.box(table.area)
    if not box:
        return None
    sheet = book.layout.sheets[table.area.sheet]
    has_header, has_totals = table.end_rows(sheet.rows)
    if box.height <= has_header + has_totals:
        return None
    old = dict(table.columns)
    wanted: dict[int, str] = {}
    for column in range(box.left, box.right + 1):
        where = sheet.cell_at(box.top, column)
        value = value_of(where, book, results) if has_header else None
        text = "" if value is None else value if isinstance(value, str) else show(value)
        wanted[where.column] = text[:_HEADER_MAX_CHARS] or old.get(where.column, "Column")
    headers = dict(_distinct(wanted))
    by_old_name = {old[line].casefold(): name for line, name in headers.items() if line in old}
    return FileTable(
        table.name, sheet.id, box, has_header, has_totals, [*headers.values()], by_old_name
    )


def _distinct(wanted: dict[int, str]) -> Iterator[tuple[int, str]]:
    taken: set[str] = set()
    numbers = count(2)
    for line, text in wanted.items():
        name = text
        while name.casefold() in taken:
            name = f"{text[: _HEADER_MAX_CHARS - 6]}{next(numbers)}"
        taken.add(name.casefold())
        yield line, name
