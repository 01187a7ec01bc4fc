"""The tool that answers a question from the room's documents."""

import asyncio

from pydantic import Field

from agent.markers import renumbered
from agent.sources.findings import Findings
from agent.sources.search import THRESHOLD, search
from agent.tools.facts import Facts, Statement
from agent.tools.tool import Context, Result, Tool, counted
from engine.limits import MESSAGE_MAX_CHARS
from engine.rules.commands import Strict
from engine.rules.receipts import Data
from engine.rules.steps import Confidence, Touched


class SearchArguments(Strict):
    question: str = Field(
        min_length=1, max_length=MESSAGE_MAX_CHARS, description="A whole question, in plain words."
    )


class Source(Data):
    number: int
    document: str
    place: str
    quote: str
    text: str
    """The quote; for a table's cell, with its labels and unit."""
    grounding: float
    grounded: bool
    winner: bool


class Synthesis(Data):
    answer: str | None
    reason: str | None
    confidence: Confidence
    citations: list[Source]
    sources_disagree: bool


async def _search(context: Context, arguments: SearchArguments) -> Result[Synthesis]:
    sources = await context.room.sources()
    found = await asyncio.to_thread(search, arguments.question, sources, threshold_of(context))
    return reported(context, found, len(sources))


def threshold_of(context: Context) -> float | None:
    """A frame may ask for more evidence than usual, but not for less."""
    asked = (context.frame and context.frame.evidence_threshold) or 0
    return asked if asked > THRESHOLD else None


def reported(context: Context, found: Findings, searched: int) -> Result[Synthesis]:
    found = _numbered_after(len(context.facts.citations), found)
    grounded = sum(citation.grounded for citation in found.citations)
    names = {each.evidence.document: each.name for each in found.citations}
    names |= {each.evidence.document: each.name for each in found.ranked}
    summary = (
        f"{grounded}/{counted(len(found.citations), 'citation')} grounded, from "
        f"{counted(len(found.ranked), 'passage')}; {found.confidence} confidence"
    )
    return Result(
        _synthesis(found),
        summary if found.answer else f"No grounded answer. {found.reason}",
        touched=tuple(Touched(kind="document", id=id_, label=name) for id_, name in names.items()),
        counts={
            "documents": searched,
            "sources": len(found.ranked),
            "citations": len(found.citations),
            "grounded": grounded,
        },
        facts=Facts((found,), found.citations, _statements(found), read_documents=searched > 0),
    )


def _numbered_after(earlier: int, found: Findings) -> Findings:
    numbers = {each.number: each.number + earlier for each in found.citations}
    return found._replace(
        answer=found.answer and renumbered(found.answer, numbers),
        citations=tuple(each._replace(number=numbers[each.number]) for each in found.citations),
    )


def _synthesis(found: Findings) -> Synthesis:
    return Synthesis(
        answer=found.answer,
        reason=found.reason,
        confidence=found.confidence,
        citations=[
            Source(
                number=each.number,
                document=each.name,
                place=each.evidence.place,
                quote=each.evidence.quote,
                text=each.text,
                grounding=each.grounding,
                grounded=each.grounded,
                winner=each.winner,
            )
            for each in found.citations
        ],
        sources_disagree=found.disagree,
    )


def _statements(found: Findings) -> tuple[Statement, ...]:
    numbers = tuple(citation.number for citation in found.citations)
    answer = [Statement("claim", found.answer, numbers)] if found.answer else []
    return (*answer, *([Statement("warning", found.reason)] if found.reason else []))


SEARCH_SYNTHESIZE = Tool(
    "search_synthesize",
    "Answers a question from the room's documents, in their own words, with numbered citations. "
    "If `answer` is null no source is good enough: say so, and do not answer from memory. When you "
    "use a source, end the sentence with its number, like [1]. A sentence whose quotes, figures "
    "or words its sources do not bear out is dropped.",
    SearchArguments,
    _search,
    lambda arguments: f'Search the documents for "{arguments.question}"',
    next=("tie_out", "write_memo"),
)
