"""The few changes to a workbook that every command comes down to. They are stored in the log."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, TypeAlias

from pydantic import Discriminator

from engine.sheet.axis import Axis, Lines
from engine.sheet.charts import SetChart
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import Area, CellId, Dimension
from engine.sheet.look_operations import LookOperation
from engine.sheet.stamps import Sight
from engine.sheet.values import Value


class Origin(NamedTuple):
    """The write that first entered some content. Moving or restoring it again keeps this."""

    how: Literal["moved", "restored"]
    """How it came here this time."""
    cell: CellId
    version: int
    author: int
    via: tuple[CellId, int] | None = None
    """The cell and the version that it was taken from this time."""


class Write(NamedTuple):
    row: int
    column: int
    base: int
    """The version that this replaces. It links a cell's history."""
    content: Content
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class WriteCells:
    sheet: int
    writes: tuple[Write, ...]
    moves: Literal["move", "sort"] | None = None
    """The cells change places, so an edit that was meant for one of them no longer is."""
    op: Literal["write"] = "write"


@dataclass(frozen=True, slots=True)
class FormatCells:
    """Formats change no cell's version, so they conflict with nothing."""

    sheet: int
    formats: tuple[tuple[int, int, str], ...]
    """Row, column and Excel number format."""
    op: Literal["format"] = "format"


@dataclass(frozen=True, slots=True)
class FlagDiffering:
    """Notes the results that an imported file had saved, where ours are others."""

    sheet: int
    saved: tuple[tuple[int, int, Value], ...]
    op: Literal["differs"] = "differs"


@dataclass(frozen=True, slots=True)
class FlagFailed:
    """Takes a formula that stopped the calculator out of calculation, until it is rewritten."""

    sheet: int
    row: int
    column: int
    op: Literal["failed"] = "failed"


@dataclass(frozen=True, slots=True)
class InsertLines:
    sheet: int
    dimension: Dimension
    before: int
    lines: Lines
    op: Literal["insert"] = "insert"


@dataclass(frozen=True, slots=True)
class DeleteLines:
    sheet: int
    dimension: Dimension
    lines: tuple[Lines, ...]
    sight: Sight
    op: Literal["delete"] = "delete"


@dataclass(frozen=True, slots=True)
class CreateSheet:
    sheet: int
    name: str
    language: str | None = None
    op: Literal["create_sheet"] = "create_sheet"


@dataclass(frozen=True, slots=True)
class NameSheet:
    sheet: int
    name: str
    sight: Sight
    op: Literal["name_sheet"] = "name_sheet"


@dataclass(frozen=True, slots=True)
class DropSheet:
    sheet: int
    sight: Sight
    op: Literal["drop_sheet"] = "drop_sheet"


@dataclass(frozen=True, slots=True)
class ReviveLines:
    """Brings deleted lines back under their old ids, empty. Later operations fill them."""

    sheet: int
    dimension: Dimension
    lines: tuple[Lines, ...]
    sight: Sight
    op: Literal["revive"] = "revive"


@dataclass(frozen=True, slots=True)
class ReviveSheet:
    sheet: int
    sight: Sight
    op: Literal["revive_sheet"] = "revive_sheet"


@dataclass(frozen=True, slots=True)
class SetName:
    name: str
    sight: Sight
    formula: Formula | None = None
    scope: int | None = None
    """The sheet that the name belongs to, if not the whole workbook."""
    op: Literal["name"] = "name"


@dataclass(frozen=True, slots=True)
class CreateTable:
    """An Excel table, which formulas such as `Sales[Amount]` refer to."""

    name: str
    area: Area
    columns: tuple[tuple[int, str], ...]
    """Each column's id and name."""
    has_header: bool
    has_totals: bool
    op: Literal["table"] = "table"

    def end_rows(self, rows: Axis) -> tuple[bool, bool]:
        """Whether it still has its header, and its totals. Once one is deleted, data ends it."""
        return (
            self.has_header and rows.position(self.area.top or 1) is not None,
            self.has_totals and rows.position(self.area.bottom or 1) is not None,
        )


Operation: TypeAlias = Annotated[
    WriteCells
    | FormatCells
    | FlagDiffering
    | FlagFailed
    | LookOperation
    | InsertLines
    | DeleteLines
    | CreateSheet
    | NameSheet
    | DropSheet
    | ReviveLines
    | ReviveSheet
    | SetName
    | SetChart
    | CreateTable,
    Discriminator("op"),
]
