"""What a file holds, by position and under its own names, before it is fitted into a room."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from engine import limits
from engine.files.marks import Mark
from engine.files.refusal import too_large
from engine.sheet.address import Box, format_cell
from engine.sheet.axis import Lines
from engine.sheet.carried import Carried
from engine.sheet.layout import Dimension
from engine.sheet.style import CellStyle, Look
from engine.sheet.values import Value

Position: TypeAlias = tuple[int, int]
"""Row and column."""
_LIKE_A_REFERENCE = re.compile(r"[A-Za-z]\$?[0-9]+(?![0-9]*:)|:(?!\$?[A-Za-z]+\$?[0-9])")


class DraftFormula(NamedTuple):
    text: str
    """As the file stores it, after an `=`."""
    shift: tuple[int, int] = (0, 0)
    """How far this cell is from the one that a shared formula was written for."""
    array: tuple[int, int] | None = None
    spills: bool = False


class DraftTable(NamedTuple):
    name: str
    box: Box
    columns: tuple[str, ...]
    has_header: bool
    has_totals: bool


class DraftName(NamedTuple):
    name: str
    scope: str | None
    text: str


@dataclass
class Allowance:
    """What is left of the limits. A file that passes one is refused there, not once it is read."""

    cells: int
    blank_formats: int = limits.BLANK_FORMATS_MAX
    chars: int = limits.ROOM_MAX_CHARS
    """A file stores a repeated text or formula once; a room stores it in every cell."""

    def take(self, cells: int, chars: int = 0) -> None:
        self.cells -= cells
        self.chars -= chars
        if self.cells < 0:
            raise too_large("With this file the room", limits.FILLED_CELLS_MAX, "filled cells")
        if self.chars < 0:
            unit = f"characters, a reference counting as {limits.REFERENCE_CHARS}"
            raise too_large("Cell by cell, the file's text", limits.ROOM_MAX_CHARS, unit)


class DraftRule(NamedTuple):
    """A `FileRule`, by position."""

    tag: Literal["dataValidation", "cfRule"]
    boxes: list[Box]
    attributes: dict[str, str]
    formulas: list[tuple[str, str]]
    scale: str
    look: Look


@dataclass
class DraftArrangement:
    """Stretches of lines are given by their first position and their count."""

    sizes: dict[Dimension, list[tuple[Lines, float]]] = field(default_factory=dict)
    hidden_lines: dict[Dimension, list[Lines]] = field(default_factory=dict)
    backdrop: list[tuple[Box, Look]] = field(default_factory=list)
    frozen: Position = (0, 0)
    merges: list[Box] = field(default_factory=list)
    hidden: bool = False
    carried: Carried = field(default_factory=Carried)
    rules: list[DraftRule] = field(default_factory=list)


@dataclass
class DraftSheet:
    name: str
    allowance: Allowance
    cells: dict[Position, DraftFormula | Value] = field(default_factory=dict)
    saved: dict[Position, Value] = field(default_factory=dict)
    spills: dict[Position, tuple[int, int]] = field(default_factory=dict)
    formats: dict[Position, str] = field(default_factory=dict)
    styles: dict[Position, CellStyle | None] = field(default_factory=dict)
    arrangement: DraftArrangement = field(default_factory=DraftArrangement)
    tables: list[DraftTable] = field(default_factory=list)

    def put(self, at: Position, content: DraftFormula | Value) -> None:
        if at[0] > limits.ROWS_MAX:
            raise too_large(f"The sheet {self.name}", limits.ROWS_MAX, "rows")
        if at[1] > limits.COLUMNS_MAX:
            raise too_large(f"The sheet {self.name}", limits.COLUMNS_MAX, "columns")
        chars = len(content) if isinstance(content, str) else 0
        if chars > limits.TEXT_MAX_CHARS:
            raise too_large(f"The text in {self.address(at)}", limits.TEXT_MAX_CHARS, "characters")
        self.allowance.take(1, _chars(content.text) if isinstance(content, DraftFormula) else chars)
        self.cells[at] = content

    def address(self, at: Position) -> str:
        return format_cell(self.name, *at)


@dataclass
class Draft:
    sheets: list[DraftSheet]
    names: list[DraftName] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    mark: Mark | None = None
    values_only: bool = False
    """Its format cannot hold a formula."""


@lru_cache(maxsize=64)
def _chars(formula: str) -> int:
    """About what the room will count, and known long before the formula is anchored."""
    rest, references = _LIKE_A_REFERENCE.subn("", formula)
    return len(rest) + references * limits.REFERENCE_CHARS


def listed(items: Sequence[str], most: int = 3) -> str:
    """The first few items and a count of the rest, for a warning."""
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")
