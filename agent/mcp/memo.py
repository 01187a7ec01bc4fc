"""`write_memo` for an outside agent. With no run to draw on, each claim brings its own grounds."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from pydantic import Field

from agent.markers import unmarked
from agent.mcp.citing import cite, hits_for
from agent.sources.checking import Dropped, check_prose
from agent.sources.findings import Citation
from agent.sources.sentences import sentences
from agent.tools.facts import Facts, Statement
from agent.tools.memo import WRITE_MEMO, Memo, record, unwritten
from agent.tools.tool import Context, Result, Tool
from agent.vetting import vet
from engine import reading
from engine.evidence.source import Source
from engine.limits import LISTED_MAX, QUOTE_MAX_CHARS, TITLE_MAX_CHARS
from engine.open_room import OpenRoom
from engine.rules.commands import Quotes, Strict, Version
from engine.rules.receipts import Refusal
from engine.sheet.values import Value

_CELL = re.compile(r"(?:'(?:[^']|'')+'|\w+)![A-Z]{1,3}\d+\b")


class Claim(Strict):
    text: str = Field(min_length=1, max_length=QUOTE_MAX_CHARS, description="A few sentences.")
    evidence: Quotes = Field(
        (), description="A document's exact words: a sentence, or one whole cell of a table."
    )


class ClaimsArguments(Strict):
    title: str = Field(min_length=1, max_length=TITLE_MAX_CHARS)
    as_of: Version = Field(description="The `version` of the read that gave the cells' values.")
    claims: tuple[Claim, ...] = Field(min_length=1, max_length=LISTED_MAX)


async def _write(
    room: OpenRoom, author: int, context: Context, arguments: ClaimsArguments
) -> Result[Memo]:
    state, cited = room.state, list[list[Source]]()
    sources = {each.document.id: each for each in await room.library.sources(state)}
    for claim in arguments.claims:
        found = await room.library.evidence(state, claim.evidence)
        if isinstance(found, Refusal):
            return unwritten(found.message, [])
        cited.append([sources[each.document] for each in found])
    unchanged = arguments.as_of >= room.state.edited_version
    seen = await reading.read(room, None if unchanged else arguments.as_of)
    facts, dropped = await asyncio.to_thread(
        _check, arguments.claims, cited, [*sources.values()], seen
    )
    if dropped:
        return unwritten("Nothing was written. Mend or leave out these sentences.", dropped)
    # Two agents may well choose the same op_id.
    stem = f"a{author}.{context.op_id}"
    grounded = context._replace(facts=facts)
    return await record(grounded, arguments.title, facts.statements, [], stem, arguments.as_of)


def _check(
    claims: Sequence[Claim],
    cited: Sequence[Sequence[Source]],
    sources: Sequence[Source],
    seen: reading.Reading,
) -> tuple[Facts, list[Dropped]]:
    """A sentence that names a cell is held against that cell, and any other against the quotes."""
    parts, dropped, count = list[Facts](), list[Dropped](), 0
    for claim, own in zip(claims, cited, strict=True):
        text = " ".join(unmarked(claim.text).split())
        said = [text[start:end] for start, end in sentences(text)]
        if not said:
            dropped.append(Dropped(claim.text, "It says nothing."))
        quoting = [each for each in said if own and not _CELL.search(each)]
        hits = hits_for(quoting, sources)
        quotes = enumerate(zip(claim.evidence, own, strict=True), count + 1)
        citations = tuple(cite(number, *each, hits) for number, each in quotes)
        statement = Statement("claim", text, tuple(each.number for each in citations))
        facts = Facts((), citations, (statement,), tuple(_values(text, seen)))
        for each in said:
            faults = _faults(each, citations) if each in quoting else vet(each, facts, "", True)[1]
            dropped += (Dropped(each, fault.why) for fault in faults)
        parts.append(facts)
        count += len(citations)
    return Facts.of(parts), dropped


def _faults(sentence: str, citations: tuple[Citation, ...]) -> tuple[Dropped, ...]:
    markers = ", ".join(str(each.number) for each in citations)
    return check_prose(f"{sentence.rstrip('.!?')} [{markers}].", citations).dropped


def _values(text: str, seen: reading.Reading) -> Iterator[tuple[str, Value]]:
    for address in dict.fromkeys(_CELL.findall(text)):
        with suppress(reading.NotFound, ValueError):  # Its sentence is then refused.
            yield from ((each.cell, each.value) for each in seen.cells(address).cells)


def write_memo(room: OpenRoom, author: int) -> Tool[ClaimsArguments, Memo]:
    return Tool(
        WRITE_MEMO.name,
        "Writes a memo in the room's notebook: a title and claims, each with its grounds. Every "
        "sentence is checked. One that names a cell, like Model!B2, may give only the values of "
        "the cells that its claim names, and is flagged when they change. Any other must be borne "
        "out by its claim's `evidence`, so keep close to the quoted words. Put what a cell holds "
        "and what a document says in separate sentences. If one fails, nothing is written, and "
        "`dropped` says why. With no grounded quote the memo says that manual review is required.",
        ClaimsArguments,
        partial(_write, room, author),
        lambda _: "Write the memo",
        writes=True,
        scope=WRITE_MEMO.scope,
    )
