"""Which sheets, rows and columns exist, and so what each address means."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from engine.limits import COLUMNS_MAX, ROWS_MAX
from engine.sheet.address import Box, column_name, format_cell, format_range
from engine.sheet.axis import Axis, Lines
from engine.sheet.stamps import Gap, Sight, Stamp

Dimension: TypeAlias = Literal["rows", "columns"]
LINES_MAX: dict[Dimension, int] = {"rows": ROWS_MAX, "columns": COLUMNS_MAX}


class CellId(NamedTuple):
    sheet: int
    row: int
    column: int


class Area(NamedTuple):
    """A rectangle, by the ids of its edges. Edges of None take in every row, or every column."""

    sheet: int
    top: int | None = None
    left: int | None = None
    bottom: int | None = None
    right: int | None = None


@dataclass(frozen=True)
class Sheet:
    id: int
    names: tuple[tuple[Stamp, str], ...]
    """Every name that it has had, oldest first."""
    died: Stamp | None = None
    rows: Axis = field(default_factory=Axis)
    columns: Axis = field(default_factory=Axis)
    gaps: tuple[Gap, ...] = ()
    language: str | None = None
    """The one in which its formulas name months and days, if not English."""

    @property
    def name(self) -> str:
        return self.names[-1][1]

    def axis(self, dimension: Dimension) -> Axis:
        return self.rows if dimension == "rows" else self.columns

    def with_axis(self, dimension: Dimension, axis: Axis) -> "Sheet":
        return replace(self, rows=axis) if dimension == "rows" else replace(self, columns=axis)

    def cell_at(self, row: int, column: int) -> CellId:
        return CellId(self.id, self.rows.id_at(row), self.columns.id_at(column))

    def cells_at(self, box: Box) -> list[CellId]:
        """In reading order."""
        rows = map(self.rows.id_at, range(box.top, box.bottom + 1))
        columns = list(map(self.columns.id_at, range(box.left, box.right + 1)))
        return [CellId(self.id, row, column) for row in rows for column in columns]

    def area_at(self, box: Box) -> Area:
        top, bottom = _edges(self.rows, box.top, box.bottom, ROWS_MAX)
        left, right = _edges(self.columns, box.left, box.right, COLUMNS_MAX)
        return Area(self.id, top, left, bottom, right)

    def bands(self, dimension: Dimension, lines: Iterable[Lines]) -> list[Box]:
        """The whole rows or columns of those of the lines that remain, in order."""
        return [
            Box(at[0], 1, at[-1], COLUMNS_MAX)
            if dimension == "rows"
            else Box(1, at[0], ROWS_MAX, at[-1])
            for at in self.axis(dimension).stretches(lines)
        ]

    def seen_by(self, sight: Sight) -> "Sheet":
        return Sheet(
            self.id,
            tuple(named for named in self.names if sight.sees(named[0])),
            sight.death(self.gaps, self.died),
            self.rows.seen_by(sight),
            self.columns.seen_by(sight),
            self.gaps,
        )


def lines_named(dimension: Dimension, positions: range) -> str:
    """Such as "row 3" or "columns B to D"."""
    first, last = map(str if dimension == "rows" else column_name, (positions[0], positions[-1]))
    return f"{dimension[:-1]} {first}" if first == last else f"{dimension} {first} to {last}"


def _edges(axis: Axis, first: int, last: int, most: int) -> tuple[int | None, int | None]:
    return (None, None) if (first, last) == (1, most) else (axis.id_at(first), axis.id_at(last))


def _extent(axis: Axis, first: int | None, last: int | None, most: int) -> tuple[int, int] | None:
    if first is None or last is None:
        return 1, most
    if first == last:
        at = axis.position(first)
        return (at, at) if at and at <= most else None
    extent = axis.between(first, last)
    if extent and extent[1] > most:
        return (extent[0], most) if extent[0] <= most else None
    return extent


@dataclass(frozen=True)
class Layout:
    every_sheet: tuple[Sheet, ...] = ()
    """In order, deleted ones included."""
    version: int = 0
    """The last version that changed the layout."""

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        """The sheets that exist, by id and in order."""
        return {sheet.id: sheet for sheet in self.every_sheet if not sheet.died}

    @cached_property
    def _by_name(self) -> dict[str, Sheet]:
        return {sheet.name.casefold(): sheet for sheet in self.sheets.values()}

    def named(self, name: str) -> Sheet | None:
        return self._by_name.get(name.casefold())

    def including_deleted(self, sheet: int) -> Sheet:
        return next(each for each in self.every_sheet if each.id == sheet)

    def position(self, cell: CellId) -> tuple[int, int] | None:
        """The cell's row and column; None if it was deleted."""
        sheet = self.sheets.get(cell.sheet)
        if not sheet:
            return None
        row, column = sheet.rows.position(cell.row), sheet.columns.position(cell.column)
        return (row, column) if row and column else None

    def deletion(self, cell: CellId) -> Stamp:
        """Of a cell that is gone: what took its row, column or sheet, whichever was first."""
        sheet = self.including_deleted(cell.sheet)
        spans = sheet.rows.spans_of([Lines(cell.row, 1)])
        spans += sheet.columns.spans_of([Lines(cell.column, 1)])
        return min(filter(None, (sheet.died, *(span.died for span in spans))))

    def box(self, area: Area) -> Box | None:
        """Where the area is; None if all of it was deleted."""
        sheet = self.sheets.get(area.sheet)
        if not sheet:
            return None
        rows = _extent(sheet.rows, area.top, area.bottom, ROWS_MAX)
        columns = _extent(sheet.columns, area.left, area.right, COLUMNS_MAX)
        return Box(rows[0], columns[0], rows[1], columns[1]) if rows and columns else None

    def extents(self, areas: Iterable[Area]) -> list[tuple[int, int] | None]:
        """Each one's height and width, or None if it was deleted."""
        return [box and (box.height, box.width) for box in map(self.box, areas)]

    def address(self, place: CellId | Area) -> str:
        """The A1 address, or `#REF!` for a place that was deleted."""
        if isinstance(place, CellId):
            position = self.position(place)
            return format_cell(self.sheets[place.sheet].name, *position) if position else "#REF!"
        box = self.box(place)
        return format_range(self.sheets[place.sheet].name, box) if box else "#REF!"

    def with_sheet(self, sheet: Sheet, stamp: Stamp) -> "Layout":
        """Replace the sheet of that id, or add it last."""
        sheets = {each.id: each for each in self.every_sheet} | {sheet.id: sheet}
        return Layout(tuple(sheets.values()), max(self.version, stamp.version))

    def with_sheet_before(self, sheet: int, before: int | None, stamp: Stamp) -> "Layout":
        """Move a sheet. None puts it last."""
        sheets = [each for each in self.every_sheet if each.id != sheet]
        at = next((at for at, each in enumerate(sheets) if each.id == before), len(sheets))
        sheets.insert(at, self.including_deleted(sheet))
        return Layout(tuple(sheets), max(self.version, stamp.version))

    def seen_by(self, sight: Sight) -> "Layout":
        """The layout without the changes that the writer had not seen."""
        if self.version <= sight.as_of:
            return self
        sheets = (s.seen_by(sight) for s in self.every_sheet if sight.sees(s.names[0][0]))
        return Layout(tuple(sheets), max(sight.as_of, sight.through))
