"""The tool that a run starts with: what the room holds, without its cells."""

import asyncio
from itertools import groupby, islice

from pydantic import Field

from agent.display import excerpt
from agent.port import Pending
from agent.tools.facts import Facts, holds_prose, in_quotes
from agent.tools.read import date_of
from agent.tools.tool import Context, Looking, Result, Snapshot, Tool, counted
from engine.limits import LISTED_MAX
from engine.reading import Reading
from engine.rules.receipts import Data
from engine.sheet.address import WHOLE_SHEET, column_name
from engine.sheet.results import value_of
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook
from engine.views import outline, shapes
from engine.views.cells import occupied

_PAGE = 10 * LISTED_MAX
_SAMPLED_SHEETS, _SAMPLED_COLUMNS, _SAMPLED_CHARS = 12, 26, 40
_HEADER_WITHIN_ROWS = 12


class OutlineArguments(Looking):
    offset: int = Field(
        0, ge=0, lt=2**31, description="How many names, tables, locks and proposals to skip."
    )


class Extent(Data):
    name: str
    rows: int
    columns: int
    top_rows: dict[int, dict[str, Value]] | None = None
    """Its likely header and the rows after it, by row number and column letter."""


class Table(Data):
    name: str
    range: str
    columns: list[str]


class OwnProposal(Pending):
    """`changes` lists only the first few."""

    change_count: int


class Outline(Snapshot):
    title: str
    review: bool
    locale: str = "en-US"
    """How people in the room write numbers and dates."""
    sheets: list[Extent]
    documents: int
    names: list[shapes.Name]
    tables: list[Table]
    locks: list[shapes.Lock]
    your_proposals: list[OwnProposal]
    cut: str | None


async def _outline(context: Context, arguments: OutlineArguments) -> Result[Outline]:
    reading = await context.room.read(arguments.proposal)
    state, tables = reading.state, _tables(reading.state.book)
    locks, pending = await context.room.locks(), await context.room.pending()
    names, sheets = outline.names(state.book), await asyncio.to_thread(_extents, reading)
    page = slice(arguments.offset, arguments.offset + _PAGE)
    more = max(len(names), len(tables), len(locks), len(pending)) > page.stop
    found = Outline(
        version=state.version,
        layout_version=state.book.layout.version,
        title=state.title,
        review=state.review,
        locale=state.locale.tag,
        sheets=sheets,
        documents=len(state.sources),
        names=names[page],
        tables=tables[page],
        locks=locks[page],
        your_proposals=[_brief(each) for each in pending[::-1][page]],
        cut=f"The lists are cut. For the rest, call with offset={page.stop}." if more else None,
    )
    counts = {"sheet": len(sheets), "defined name": len(names), "document": found.documents}
    summary = ", ".join(counted(count, noun) for noun, count in counts.items())
    texts = [*(each.name for each in found.sheets), *(each.name for each in found.names)]
    texts += (quoted for each in found.names for quoted in in_quotes(each.formula))
    texts += (each.reason or "" for each in found.your_proposals)
    texts += (text for table in found.tables for text in (table.name, *table.columns))
    shown = [v for each in sheets for row in (each.top_rows or {}).values() for v in row.values()]
    return Result(found, summary, facts=Facts(read_prose=holds_prose([*texts, *shown])))


def _extents(reading: Reading) -> list[Extent]:
    return [
        Extent(
            name=each.name,
            rows=each.rows,
            columns=each.columns,
            top_rows=_top_rows(reading, each.name) if index < _SAMPLED_SHEETS else None,
        )
        for index, each in enumerate(outline.sheets(reading.state.book))
    ]


def _top_rows(reading: Reading, name: str) -> dict[int, dict[str, Value]] | None:
    """Titles and notes are narrow, so a header is the first row that is over half the widest."""
    state, results, _ = reading
    filled = (
        (row, column_name(column), date_of(value, state.book.cell(where).format) or value)
        for row, column, where in occupied(state, results, reading.sheet(name), WHOLE_SHEET)
        if (value := value_of(where, state.book, results)) not in (None, "")
    )
    rows = [
        (row, {letter: _cut(value) for _, letter, value in islice(cells, _SAMPLED_COLUMNS)})
        for row, cells in islice(groupby(filled, lambda each: each[0]), _HEADER_WITHIN_ROWS)
    ]
    widest = max((len(cells) for _, cells in rows), default=0)
    header = next((at for at, (_, cells) in enumerate(rows) if 2 * len(cells) > widest), 0)
    return dict(rows[header : header + 3]) or None


def _cut(value: Value) -> Value:
    return excerpt(value, _SAMPLED_CHARS) if isinstance(value, str) else value


def _tables(book: Workbook) -> list[Table]:
    return [
        Table(
            name=table.name,
            range=book.layout.address(table.area),
            columns=[name for at, name in table.columns if sheet.columns.position(at)],
        )
        for table in book.tables.values()
        if book.layout.box(table.area) and (sheet := book.layout.sheets[table.area.sheet])
    ]


def _brief(pending: Pending) -> OwnProposal:
    blocked_by = pending.blocked_by and pending.blocked_by.model_copy(update={"cells": ()})
    fields = dict(pending) | {"changes": pending.changes[:5], "blocked_by": blocked_by}
    return OwnProposal(**fields, change_count=len(pending.changes))


OUTLINE = Tool(
    "outline",
    "Start here. Lists the sheets with their last filled row and column, the tables, defined names "
    "and locks, how many documents there are, whether review is on, and your own pending proposals "
    "with their first changes. A proposal with `blocked_by` cannot be approved as it stands: "
    "replace it or withdraw it. `top_rows` is only a sample: a sheet's likely header and the next "
    f"two rows, for {_SAMPLED_COLUMNS} columns of the first {_SAMPLED_SHEETS} sheets.",
    OutlineArguments,
    _outline,
    lambda _: "Look over the room",
    next=("read_range", "find"),
)
