"""The tool that sizes up a range too long to read: where its data lies, and its figures."""

import asyncio
import math

from agent.tools.facts import Facts
from agent.tools.tool import Context, Looking, Result, Snapshot, Tool, counted
from engine.limits import LISTED_MAX
from engine.reading import Reading
from engine.rules.commands import RangeAddress
from engine.rules.steps import Touched
from engine.sheet.address import format_cell, format_range
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId
from engine.sheet.results import value_of
from engine.sheet.values import is_number
from engine.views.cells import occupied

_ADDING = frozenset(["=", "+", "(", ")", ",", "SUM", "SUBTOTAL", "9", "109"])


class SummarizeArguments(Looking):
    range: RangeAddress


class Summary(Snapshot):
    blocks: list[str]
    """The runs of rows that hold anything."""
    count: int
    last_number: str | None
    sum: float
    average: float | None
    minimum: float | None
    maximum: float | None
    totals: list[str]
    not_numbers: list[str]
    not_number_count: int
    cut: str | None


async def _summarize(context: Context, arguments: SummarizeArguments) -> Result[Summary]:
    reading = await context.room.read(arguments.proposal)
    summary = await asyncio.to_thread(_summary, reading, arguments.range)
    figures = summary.count, summary.sum, summary.average, summary.minimum, summary.maximum
    places = arguments.range, *summary.blocks
    return Result(
        summary,
        counted(summary.count, "number"),
        touched=tuple(Touched(kind="cell", id=block, label=block) for block in summary.blocks),
        counts={"numbers": summary.count},
        facts=Facts(values=tuple((place, figure) for place in places for figure in figures)),
    )


def _summary(reading: Reading, address: str) -> Summary:
    (state, results, _), (sheet, box) = reading, reading.locate(address)
    runs: list[list[int]] = []
    numbers: list[float] = []
    totals, others, last = list[tuple[int, int]](), list[tuple[int, int]](), None
    for row, column, where in occupied(state, results, sheet, box):
        value = value_of(where, state.book, results)
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        if not runs or runs[-1][1] < row - 1:
            runs.append([row, row])
        runs[-1][1] = row
        if _totals_own_column(state.book.cell(where).content, where):
            totals.append((row, column))
        elif is_number(value):
            numbers.append(value)
            last = row, column
        else:
            others.append((row, column))
    total, more = math.fsum(numbers), max(len(runs), len(totals), len(others)) > LISTED_MAX
    return Summary(
        version=state.version,
        layout_version=state.book.layout.version,
        blocks=[
            format_range(sheet.name, box._replace(top=top, bottom=bottom))
            for top, bottom in runs[:LISTED_MAX]
        ],
        count=len(numbers),
        last_number=format_cell(sheet.name, *last) if last else None,
        sum=total,
        average=total / len(numbers) if numbers else None,
        minimum=min(numbers, default=None),
        maximum=max(numbers, default=None),
        totals=[format_cell(sheet.name, *at) for at in totals[:LISTED_MAX]],
        not_numbers=[format_cell(sheet.name, *at) for at in others[:LISTED_MAX]],
        not_number_count=len(others),
        cut=f"Each list stops at {LISTED_MAX}; summarize a later part for more." if more else None,
    )


def _totals_own_column(content: Content, where: CellId) -> bool:
    if not isinstance(content, Formula):
        return False
    others = [text.upper() for kind, text in content.other_tokens() if kind != "space"]
    if not content.areas:  # The totals row of an Excel table.
        return others[:4] == ["=", "SUBTOTAL", "(", "109"]
    own = where.sheet, where.column, where.column
    return (
        all((area.sheet, area.left, area.right) == own for area in content.areas)
        and _ADDING.issuperset(others)
        and (len(content.areas) > 1 or "(" in others)
    )


SUMMARIZE = Tool(
    "summarize",
    "Sizes up a range of any length without listing it: the `blocks` of rows that hold anything, "
    "and the count, sum, average, minimum and maximum of its numbers. Formulas that add up their "
    "own column are listed as `totals` and left out of the figures. Use it instead of doing "
    "arithmetic yourself, and to find where a table ends.",
    SummarizeArguments,
    _summarize,
    lambda arguments: f"Size up {arguments.range}",
    next=("read_range", "write_range"),
)
