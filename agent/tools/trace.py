"""The tool that follows references: what feeds a range, and what it feeds."""

import asyncio
from typing import Literal

from pydantic import Field

from agent.display import excerpt
from agent.tools.facts import Facts, holds_prose, in_quotes
from agent.tools.tool import Context, Looking, Result, Snapshot, Tool, counted
from engine.limits import LISTED_MAX
from engine.reading import Reading
from engine.rules.commands import RangeAddress
from engine.rules.receipts import Data
from engine.sheet.address import format_range
from engine.sheet.repointing import Block
from engine.sheet.results import value_of
from engine.sheet.values import Value
from engine.views import tracing
from engine.views.cells import entered, label_of

_PAGE = 2 * LISTED_MAX
_EXCERPT_CHARS = 300


class TraceArguments(Looking):
    range: RangeAddress
    direction: Literal["precedents", "dependents"]
    depth: int = Field(1, ge=1, le=10, description="How many references deep to go.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many to skip.")


class Link(Data):
    """All but the first two are given for a single cell only."""

    range: str
    depth: int
    label: str | None = None
    value: Value = None
    formula: str | None = None


class Links(Snapshot):
    count: int
    found: list[Link]
    warning: str | None
    cut: str | None


async def _trace(context: Context, arguments: TraceArguments) -> Result[Links]:
    links = await asyncio.to_thread(_links, await context.room.read(arguments.proposal), arguments)
    texts = [text for each in links.found for text in (each.label, each.value)]
    texts += (text for each in links.found for text in in_quotes(each.formula))
    return Result(
        links,
        counted(links.count, arguments.direction[:-1]),
        counts={arguments.direction: links.count},
        truncated=links.cut is not None,
        facts=Facts(
            values=tuple((each.range, each.value) for each in links.found),
            read_prose=holds_prose(texts),
        ),
    )


def _links(reading: Reading, asked: TraceArguments) -> Links:
    (state, results, _), (sheet, box) = reading, reading.locate(asked.range)
    follow = tracing.precedents if asked.direction == "precedents" else tracing.dependents
    levels, untraced = follow(state.book, results, Block(sheet.id, box), asked.depth)
    places = [(place, depth) for depth, level in enumerate(levels, 1) for place in level]
    stop, warning = asked.offset + _PAGE, None
    if untraced:
        warning = (
            f"The list may be incomplete: {counted(len(untraced), 'formula')}, such as "
            f"{state.book.layout.address(min(untraced))}, may read cells that no reference names, "
            "as INDIRECT and OFFSET do."
        )
    return Links(
        version=state.version,
        layout_version=state.book.layout.version,
        count=len(places),
        found=[_link(reading, *each) for each in places[asked.offset : stop]],
        warning=warning,
        cut=f"For the rest, call with offset={stop}." if places[stop:] else None,
    )


def _link(reading: Reading, place: Block, depth: int) -> Link:
    book, box = reading.state.book, place.box
    sheet = book.layout.sheets[place.sheet]
    address, where = format_range(sheet.name, box), sheet.cell_at(box.top, box.left)
    if box.height * box.width > 1:
        return Link(range=address, depth=depth)
    value = value_of(where, book, reading.results)
    _, formula = entered(book.cell(where).content, book.layout, sheet.id)
    return Link(
        range=address,
        depth=depth,
        label=label_of(book, where),
        value=excerpt(value, _EXCERPT_CHARS) if isinstance(value, str) else value,
        formula=formula and excerpt(formula, _EXCERPT_CHARS),
    )


TRACE = Tool(
    "trace",
    "Lists a range's precedents (the cells and ranges that its formulas read) or its dependents "
    "(the formulas that read it), nearest first, through names, tables and spills. Use it to "
    "explain a number, or before you change or delete something. Text that ends in … is longer: "
    "read_range has all of it.",
    TraceArguments,
    _trace,
    lambda asked: f"Trace the {asked.direction} of {asked.range}",
    next=("read_range", "what_if"),
)
