"""The tool that reads cells, with the versions that a write must quote."""

import asyncio
from collections import defaultdict
from itertools import islice

from pydantic import Field

from agent.display import display, excerpt
from agent.tools.dense import ranges_by
from agent.tools.facts import Facts, holds_prose, in_quotes
from agent.tools.tool import Context, Looking, Result, Snapshot, Tool, counted
from engine.limits import LISTED_MAX, READ_PAGE_CELLS, READ_PAGE_CHARS
from engine.reading import Reading
from engine.rules.commands import RangeAddress
from engine.rules.receipts import Data
from engine.rules.steps import Touched
from engine.sheet.address import Box, column_name, format_range, parse_cell
from engine.sheet.dates import LAST_SERIAL
from engine.sheet.typed import look_of
from engine.sheet.values import Value
from engine.views import shapes
from engine.views.cells import cells_in
from engine.views.comments import notes


class ReadArguments(Looking):
    range: RangeAddress = Field(description="With its sheet. A bare sheet name means all of it.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many cells to skip.")


class Cell(Data):
    cell: str
    value: Value = None
    date: str | None = None
    formula: str | None = None
    format: str | None = None
    version: int = 0
    author: str | None = None
    spilled_from: str | None = None
    warning: str | None = None


class Cells(Snapshot):
    base_version: int
    """The latest version of any cell in the range, on any page."""
    cells: list[Cell]
    next_offset: int | None
    cut: str | None
    comments: str | None = None
    """For a single cell: its open threads."""

    def for_a_model(self) -> dict[str, object]:
        if len(self.cells) <= LISTED_MAX:
            return super().for_a_model()
        return self.model_dump(exclude={"cells"}, exclude_none=True) | _dense(self.cells)


def _dense(cells: list[Cell]) -> dict[str, object]:
    """All that the cells hold, with what many of them share said once."""
    placed = [(cell, *parse_cell(cell.cell)[1:]) for cell in cells]
    rows: dict[int, dict[str, object]] = defaultdict(dict)
    for cell, row, column in placed:
        if cell.value is not None:
            rows[row][column_name(column)] = (
                {"date": cell.date} if cell.date else _short(cell.value)
            )
    writes = ranges_by(((c.version, c.author), r, k) for c, r, k in placed if c.author)
    parts = {
        "rows": rows,
        "formulas": {c.cell.rpartition("!")[2]: c.formula for c in cells if c.formula},
        "formats": ranges_by((c.format, r, k) for c, r, k in placed if c.format),
        "spilled_from": ranges_by((c.spilled_from, r, k) for c, r, k in placed if c.spilled_from),
        "warnings": ranges_by((c.warning, r, k) for c, r, k in placed if c.warning),
        "versions": [{"cells": at, "version": v, "author": by} for (v, by), at in writes.items()],
    }
    return {name: part for name, part in parts.items() if part}


def _short(value: Value) -> Value | int:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value


def date_of(value: Value, format: str | None) -> str | None:
    """A model cannot be trusted to turn a serial number into its date."""
    if not (isinstance(value, float) and 1 <= value <= LAST_SERIAL and look_of(format) == "date"):
        return None
    return display(value, "yyyy-mm-dd" if value.is_integer() else "yyyy-mm-dd hh:mm:ss")


async def _read(context: Context, arguments: ReadArguments) -> Result[Cells]:
    page = await asyncio.to_thread(_page, await context.room.read(arguments.proposal), arguments)
    filled = sum(cell.value is not None for cell in page.cells)
    return Result(
        page,
        counted(filled, "filled cell") + (", and more" if page.cut else ""),
        touched=(Touched(kind="cell", id=span, label=span),) if (span := _span(page)) else (),
        counts={"cells": filled},
        truncated=page.cut is not None,
        facts=Facts(
            values=tuple((cell.cell, cell.value) for cell in page.cells),
            read_prose=bool(page.comments)
            or holds_prose(text for cell in page.cells for text in _texts(cell)),
        ),
    )


def _texts(cell: Cell) -> list[Value]:
    return [cell.value, *in_quotes(cell.formula), *in_quotes(cell.format)]


def _span(page: Cells) -> str | None:
    """The range that the cells which were read lie in."""
    if not page.cells:
        return None
    sheets, rows, columns = zip(*(parse_cell(cell.cell) for cell in page.cells), strict=True)
    return format_range(sheets[0], Box(min(rows), min(columns), max(rows), max(columns)))


def _page(reading: Reading, arguments: ReadArguments) -> Cells:
    sheet, box = reading.locate(arguments.range)
    # Workbooks often format whole columns, which would fill page after page with blanks.
    small = box.height * box.width <= READ_PAGE_CELLS
    found = (c for c in cells_in(reading.state, reading.results, sheet, box) if c.author or small)
    cells: list[Cell] = []
    chars, rest = 0, None
    for cell in islice(found, arguments.offset, None):
        if len(cells) == READ_PAGE_CELLS or chars > READ_PAGE_CHARS:
            rest = arguments.offset + len(cells)
            break
        cells.append(_compact(cell))
        chars += len(str(cell.value)) + len(cell.formula or "")
    stored = reading.state.book.cells.within(sheet, box)
    where = sheet.cell_at(box.top, box.left)
    said = notes(reading.state, where).get(where) if box.height == box.width == 1 else None
    return Cells(
        base_version=max((cell.stamp.version for *_, cell in stored), default=0),
        version=reading.state.version,
        layout_version=reading.state.book.layout.version,
        cells=cells,
        next_offset=rest,
        comments=said and excerpt(said, READ_PAGE_CHARS),
        cut=f"More cells follow. For the rest, call with offset={rest}." if rest else None,
    )


def _compact(cell: shapes.Cell) -> Cell:
    warning = None
    if "file_value_outdated" in cell.flags:
        warning = "Out of date: it rests on a value saved in the file, whose inputs have changed."
    elif "value_from_file" in cell.flags:
        warning = "This formula cannot be calculated here. The value is the one saved in the file."
    elif "uses_value_from_file" in cell.flags:
        warning = "It depends on a formula that cannot be calculated here and shows a saved value."
    elif "differs_from_file" in cell.flags:
        saved = display(cell.file_value, cell.format)
        warning = f"The imported file had saved another result: {saved}."
    elif "calculation_failed" in cell.flags:
        warning = "This formula could not be calculated."
    elif cell.omits:
        warning = f"This total leaves out {cell.omits.cells}, next to its range."
    return Cell(
        cell=cell.cell,
        value=cell.value,
        date=date_of(cell.value, cell.format),
        formula=cell.formula,
        format=cell.format,
        version=cell.version,
        author=cell.author.name if cell.author else None,
        spilled_from=cell.spilled_from,
        warning=warning,
    )


READ_RANGE = Tool(
    "read_range",
    "Reads cells row by row: values, formulas, number formats, versions and authors. Read before "
    "you write. The result's `version` is the write's `as_of`. For apply_spreadsheet_delta, a "
    "cell's own `version` is its `base_version`; for write_range, quote the result's "
    "`base_version`, which covers the whole range on every page. A cell that is not listed is "
    "blank and has version 0, unless the result is `cut`.\n"
    f"Up to {LISTED_MAX} come as `cells`. More come as `rows` (row number, then column letter, "
    "then value), with `formulas`, `formats` and `versions` beside them by address. A date is a "
    "serial number with a date format; reads spell it out as `date`. A single cell comes with its "
    "open `comments`.",
    ReadArguments,
    _read,
    lambda arguments: f"Read {arguments.range}",
    next=("write_range", "apply_spreadsheet_delta", "trace"),
)
