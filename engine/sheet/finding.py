"""Finds text in cells, as they read in the formula bar."""

import re
from collections.abc import Iterator

from engine.sheet.address import WHOLE_SHEET, Box
from engine.sheet.dates import iso_text
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId, Layout, Sheet
from engine.sheet.typed import look_of
from engine.sheet.values import is_number, show
from engine.sheet.workbook import Cell, Workbook


def pattern_of(text: str, match_case: bool, whole_cell: bool) -> re.Pattern[str]:
    """The text is taken literally."""
    escaped = re.escape(text)
    return re.compile(rf"\A{escaped}\Z" if whole_cell else escaped, 0 if match_case else re.I)


def spelt(content: Content, format: str | None, layout: Layout, home: int) -> str:
    """A date is spelt out, so that a search for 2025 does not meet the serial number 42025."""
    if isinstance(content, Formula):
        return content.text(layout, home)
    if isinstance(content, str | None):
        return content or ""
    if is_number(content) and format:
        look = look_of(format)
        if look == "percent":
            return f"{show(content * 100)}%"
        if look == "date" and (text := iso_text(content)):
            return text
    return show(content)


def searched(book: Workbook, within: tuple[Sheet, Box] | None) -> Iterator[tuple[CellId, Cell]]:
    """The filled cells of a range, or of every sheet that is not hidden, in reading order."""
    shown = (each for each in book.layout.sheets.values() if not book.arrangement(each.id).hidden)
    for sheet, box in [within] if within else [(each, WHOLE_SHEET) for each in shown]:
        for _, _, where, cell in book.cells.within(sheet, box):
            if cell.content is not None:
                yield where, cell
