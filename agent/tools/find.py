"""The tool that finds labels, headers and values by their words."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from pydantic import Field

from agent.display import display, excerpt
from agent.tools.facts import Facts, holds_prose
from agent.tools.tool import Context, Looking, Result, Snapshot, Tool, counted
from agent.words import words
from engine.limits import LISTED_MAX
from engine.reading import Reading
from engine.rules.commands import RangeAddress
from engine.rules.receipts import Data
from engine.sheet.address import WHOLE_SHEET, format_cell
from engine.sheet.results import value_of
from engine.sheet.typed import look_of
from engine.views.cells import occupied

_EXCERPT_CHARS = 200


class FindArguments(Looking):
    text: str = Field(min_length=1, max_length=200, description="A few words, or a number.")
    range: RangeAddress | None = Field(None, description="A sheet or range to keep to.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many matches to skip.")


class Match(Data):
    text: str
    count: int
    cells: list[str]
    """The first of the `count` cells that show this text."""


class Matches(Snapshot):
    matches: list[Match]
    cut: str | None


async def _find(context: Context, arguments: FindArguments) -> Result[Matches]:
    found = await asyncio.to_thread(_search, await context.room.read(arguments.proposal), arguments)
    best = ", ".join(f"{match.text[:40]} ({match.cells[0]})" for match in found.matches[:3])
    others = f" and {counted(len(found.matches) - 3, 'other')}" if found.matches[3:] else ""
    shown = tuple((cell, match.text) for match in found.matches for cell in match.cells)
    return Result(
        found,
        best + others or "Nothing found",
        counts={"matches": len(found.matches)},
        truncated=found.cut is not None,
        facts=Facts(values=shown, read_prose=holds_prose(match.text for match in found.matches)),
    )


def _search(reading: Reading, arguments: FindArguments) -> Matches:
    wanted, sign = set(words(arguments.text)), arguments.text.strip()

    @lru_cache(maxsize=4096)
    def fit(text: str) -> tuple[bool, bool, int, int]:
        own = set(words(text))
        if not wanted:  # A sign, such as a tick, is no word.
            return text.strip() == sign, True, bool(sign) and sign in text, -len(text)
        return own == wanted, wanted <= own or own <= wanted, len(own & wanted), -len(own)

    places: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
    for text, place in _texts(reading, arguments):
        if fit(text)[2]:
            places[text].append(place)
    ranked, stop = sorted(places, key=fit, reverse=True), arguments.offset + LISTED_MAX
    matches = [
        Match(
            text=excerpt(text, _EXCERPT_CHARS),
            count=len(places[text]),
            cells=[format_cell(*place) for place in places[text][:LISTED_MAX]],
        )
        for text in ranked[arguments.offset : stop]
    ]
    cuts = [f"For weaker matches, call with offset={stop}."] * (len(ranked) > stop)
    if any(match.count > LISTED_MAX for match in matches):
        cuts.append("Where `count` exceeds the cells listed, narrow `range` to see the rest.")
    state = reading.state
    return Matches(
        version=state.version,
        layout_version=state.book.layout.version,
        matches=matches,
        cut=" ".join(cuts) or None,
    )


def _texts(reading: Reading, asked: FindArguments) -> Iterator[tuple[str, tuple[str, int, int]]]:
    state, results, _ = reading
    everywhere = [(sheet, WHOLE_SHEET) for sheet in state.book.layout.sheets.values()]
    digits = [word for word in words(asked.text) if word.isdecimal()]
    for sheet, box in [reading.locate(asked.range)] if asked.range else everywhere:
        for row, column, where in occupied(state, results, sheet, box):
            value, format = value_of(where, state.book, results), state.book.cell(where).format
            if isinstance(value, int | float) and look_of(format) == "date":
                yield _date(value, format or ""), (sheet.name, row, column)
            elif isinstance(value, int | float):
                if digits and any(word in display(value, None) for word in digits):
                    yield display(value, None), (sheet.name, row, column)
            elif value is not None:
                yield display(value, format), (sheet.name, row, column)


@lru_cache(maxsize=4096)
def _date(serial: float, format: str) -> str:
    """Spelt out as well as shown, so that "Dec" finds 12/5/2021."""
    spelt = display(serial, "d mmm yyyy" if "d" in format.lower() else "mmm yyyy")
    shown = display(serial, format)
    return spelt if shown == spelt else f"{spelt} ({shown})"


FIND = Tool(
    "find",
    "Finds the cells that show any of the given words, best match first, ignoring case and "
    "plurals. Use it to locate a label or a header, then read_range around it for the values and "
    "their versions. Write a number without separators.",
    FindArguments,
    _find,
    lambda arguments: f'Find "{arguments.text}"',
    next=("read_range",),
)
