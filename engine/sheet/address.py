"""A1 addresses: how people and programs name positions. Positions count from 1."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from engine.limits import COLUMNS_MAX, ROWS_MAX


class Box(NamedTuple):
    """A rectangle of positions, edges included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def covers(self, other: "Box") -> bool:
        rows = self.top <= other.top and other.bottom <= self.bottom
        return rows and self.left <= other.left and other.right <= self.right

    def overlaps(self, other: "Box") -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right

    def overlap(self, other: "Box") -> "Box | None":
        if not self.overlaps(other):
            return None
        top, left = max(self.top, other.top), max(self.left, other.left)
        return Box(top, left, min(self.bottom, other.bottom), min(self.right, other.right))


WHOLE_SHEET = Box(1, 1, ROWS_MAX, COLUMNS_MAX)


class BadAddress(ValueError):
    """The text names no cell or range. The message says why."""


_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?")
_CELL = re.compile(r"(.*)!\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_PLAIN_NAME = re.compile(r"[^\W\d][\w.]*")
_LIKE_A_CELL = re.compile(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*|true|false", re.IGNORECASE)


@cache
def column_name(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (column_name(before) if before else "") + chr(ord("A") + last)


@lru_cache(maxsize=COLUMNS_MAX)
def column_number(name: str) -> int:
    number = 0
    for letter in name.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def is_plain_name(name: str) -> bool:
    """Whether a formula can hold the name bare, and not mistake it for something else."""
    return bool(_PLAIN_NAME.fullmatch(name)) and not _LIKE_A_CELL.fullmatch(name)


@lru_cache(maxsize=1024)
def quote_sheet(name: str) -> str:
    return name if is_plain_name(name) else "'" + name.replace("'", "''") + "'"


def unquote_sheet(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] == "'"
    return text[1:-1].replace("''", "'") if quoted else text


def parse_box(text: str) -> Box:
    """Read `B2`, `B2:D9`, `B:D` or `2:9`."""
    first, colon, last = text.partition(":")
    start, end = _CORNER.fullmatch(first), _CORNER.fullmatch(last if colon else first)
    if not (start and end and _alike(start, end) and (colon or all(start.groups()))):
        raise BadAddress(f"{text!r} is not a cell or a range; write it like B2 or B2:D9")
    rows = sorted((int(start[2]), int(end[2]))) if start[2] else (1, ROWS_MAX)
    columns = sorted(map(column_number, (start[1], end[1]))) if start[1] else (1, COLUMNS_MAX)
    if rows[0] < 1 or rows[1] > ROWS_MAX or columns[1] > COLUMNS_MAX:
        raise BadAddress(
            f"{text} is outside the sheet, which has {ROWS_MAX:,} rows and {COLUMNS_MAX:,} columns"
        )
    return Box(rows[0], columns[0], rows[1], columns[1])


def _alike(start: re.Match[str], end: re.Match[str]) -> bool:
    shape = bool(start[1]), bool(start[2])
    return any(shape) and shape == (bool(end[1]), bool(end[2]))


def parse_range(text: str) -> tuple[str, Box]:
    """Read `Model!B2:D9` as a sheet name and a box. A bare sheet name means all of it."""
    sheet, bang, box = text.rpartition("!")
    if not bang or text.endswith("'"):
        return unquote_sheet(text), WHOLE_SHEET
    return unquote_sheet(sheet), parse_box(box)


def parse_cell(text: str) -> tuple[str, int, int]:
    """Read `Model!B2` as a sheet name, a row and a column."""
    if found := _CELL.fullmatch(text):  # Every edit comes this way, so the usual case goes first.
        row, column = int(found[3]), column_number(found[2])
        if 1 <= row <= ROWS_MAX and column <= COLUMNS_MAX:
            return unquote_sheet(found[1]), row, column
    sheet, box = parse_range(text)
    if box.height != 1 or box.width != 1:
        raise BadAddress(f"{text!r} is not one cell with its sheet; write it like Sheet1!B2")
    return sheet, box.top, box.left


def format_box(box: Box) -> str:
    if box.width == COLUMNS_MAX:
        return f"{box.top}:{box.bottom}"
    if box.height == ROWS_MAX:
        return f"{column_name(box.left)}:{column_name(box.right)}"
    return format_corners(box)


def format_corners(box: Box) -> str:
    """As a file wants it: whole rows and columns are spelt with their corners too."""
    first, last = f"{column_name(box.left)}{box.top}", f"{column_name(box.right)}{box.bottom}"
    return first if first == last else f"{first}:{last}"


def format_range(sheet: str, box: Box) -> str:
    return quote_sheet(sheet) + ("" if box == WHOLE_SHEET else f"!{format_box(box)}")


def format_cell(sheet: str, row: int, column: int) -> str:
    return f"{quote_sheet(sheet)}!{column_name(column)}{row}"
