"""The tool that writes what a run has established into the room's notebook."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from agent.display import excerpt
from agent.markers import marked, unmarked
from agent.sources.checking import Dropped
from agent.tools.facts import Facts, Statement
from agent.tools.ties import quote_of
from agent.tools.tool import Context, Result, Tool, counted
from agent.tools.writes import send
from agent.vetting import Vetted, vet
from engine.limits import (
    BLOCK_MAX_CHARS,
    EVIDENCE_MAX,
    INPUTS_MAX,
    LISTED_MAX,
    QUOTE_MAX_CHARS,
    TITLE_MAX_CHARS,
)
from engine.rules.commands import BlockEdit, NewContent, Strict, Style
from engine.rules.internal import WriteMemo
from engine.rules.receipts import Data
from engine.rules.steps import Touched

MANUAL_REVIEW = "The documents give no grounded answer. Manual review is required."
_ORDER = ("claim", "change", "warning", "note")


class MemoArguments(Strict):
    title: str = Field(min_length=1, max_length=TITLE_MAX_CHARS)
    claims: tuple[Annotated[str, Field(max_length=QUOTE_MAX_CHARS)], ...] = Field(
        (),
        max_length=LISTED_MAX,
        description="Your conclusions. Each sentence ends with its sources' numbers, like [1], or "
        "names the cell whose value it gives.",
    )


class Memo(Data):
    written: bool
    message: str
    dropped: list[str]
    """The sentences that were left out, each with why."""
    proposal: str | None = None
    grounding: str | None = None


async def _write(context: Context, arguments: MemoArguments) -> Result[Memo]:
    vetted = [
        Vetted((claim,), ()) if context.built else vet(claim, context.facts, context.request, True)
        for claim in arguments.claims
    ]
    stated = (" ".join(text for text in each.kept if not text.endswith("?")) for each in vetted)
    own, title = list(filter(None, stated)), arguments.title
    if not context.built and vet(title, context.facts, context.request, False).dropped:
        title = excerpt(context.request, TITLE_MAX_CHARS) or "Memo"
    dropped = [sentence for each in vetted for sentence in each.dropped]
    return await record(context, title, _statements(own, context.facts), dropped)


async def record(
    context: Context,
    title: str,
    said: Sequence[Statement],
    dropped: list[Dropped],
    stem: str | None = None,
    as_of: int | None = None,
) -> Result[Memo]:
    """Sends the memo's blocks, whose ids begin with `stem`. A run needs neither it nor `as_of`."""
    cited = [context.facts.cited(each.citations) for each in said]
    distinct = {each for some in cited for each in some}
    grounded = sum(each.grounded for each in distinct)
    contents = [NewContent(kind="heading", text=title)]
    contents += [] if grounded else [_content(Statement("warning", MANUAL_REVIEW), context.facts)]
    contents += (_content(each, context.facts) for each in said)
    ids = [f"{stem or context.op_id}.{index}" for index in range(len(contents))]
    command = WriteMemo(
        op_id=context.op_id,
        as_of=as_of
        or await _as_of(context, {cell for each in contents for cell in each.cells or ()}),
        reason=f"Memo: {title}",
        propose=context.swayed and not context.built,
        blocks=tuple(
            BlockEdit(id=id_, base_version=0, content=content)
            for id_, content in zip(ids, contents, strict=True)
        ),
        grounded={
            id_: tuple(each.grounded for each in some[:EVIDENCE_MAX])
            for id_, some in zip(ids[len(ids) - len(said) :], cited, strict=True)
        },
    )
    sent = await send(context, command, "Written")
    if sent.status != "ok":
        return unwritten(sent.summary, dropped, sent.proposal)
    if sent.proposal:  # It may be an earlier run's, with the same words.
        pending = (await context.room.state()).proposals.get(sent.proposal)
        ids = [write.id for write in pending.plan.blocks] if pending else ids
    claims, citations = sum(each.kind == "claim" for each in contents), len(distinct)
    summary = f"{counted(claims, 'claim')}, {grounded}/{citations} citations grounded"
    told = "I wrote the memo in the notebook" + ", for approval" * bool(sent.proposal)
    told += "." if grounded else "; it says that manual review is required."
    return Result(
        Memo(
            written=True,
            message=told,
            dropped=_listed(dropped),
            proposal=sent.proposal,
            grounding=summary,
        ),
        summary if grounded else "Manual review is required",
        proposal=sent.proposal,
        touched=tuple(
            Touched(kind="block", id=id_, label=excerpt(content.text, 80), wrote=True)
            for id_, content in zip(ids, contents, strict=True)
        ),
        counts={
            "blocks": len(contents),
            "claims": claims,
            "citations": citations,
            "grounded": grounded,
            "dropped": len(dropped),
        },
        deed=told,
    )


async def _as_of(context: Context, cells: set[str]) -> int:
    """If a quoted cell has changed since the run read it, its claim is flagged from the start."""
    now = await context.room.read()
    present = ((cell, each.value) for cell in cells for each in now.cells(cell).cells)
    if context.run and not set(context.facts.values).issuperset(present):
        return now.state.runs[context.run].version
    return now.state.version


def unwritten(why: str, dropped: list[Dropped], proposal: str | None = None) -> Result[Memo]:
    memo = Memo(written=False, message=why, dropped=_listed(dropped), proposal=proposal)
    return Result(memo, why, "refused", proposal)


def _listed(dropped: list[Dropped]) -> list[str]:
    return [f"{each.text} ({each.why})" for each in dropped]


def _statements(own: list[str], facts: Facts) -> list[Statement]:
    """The documents' answers, the writer's conclusions, then the rest.

    A conclusion stands in for a claim whose sources it cites.
    """
    used = {number for text in own for number in marked(text)}
    built = [
        each
        for each in sorted(facts.statements, key=lambda each: _ORDER.index(each.kind))
        if not (each.kind == "claim" and used.issuperset(each.citations))
    ]
    answers = {found.answer for found in facts.searches}
    return [
        *(each for each in built if each.text in answers),
        *(Statement("claim", text, marked(text)) for text in own),
        *(each for each in built if each.text not in answers),
    ]


def _content(statement: Statement, facts: Facts) -> NewContent:
    text = excerpt(unmarked(statement.text), BLOCK_MAX_CHARS)
    read = {cell for cell, _ in facts.values if ":" not in cell.rpartition("!")[2]}
    cells = sorted(c for c in read if c in text and re.search(rf"(?<!\w){re.escape(c)}\b", text))
    quotes = tuple(
        quote_of(each.evidence) for each in facts.cited(statement.citations)[:EVIDENCE_MAX]
    )
    return NewContent(
        kind="claim" if statement.kind in ("claim", "change") else "paragraph",
        text=text,
        styles=(Style(start=0, end=len(text), style="bold"),) * (statement.kind == "warning"),
        evidence=quotes,
        cells=tuple(cells[:INPUTS_MAX]),
    )


WRITE_MEMO = Tool(
    "write_memo",
    "Writes a memo in the room's notebook; call it last. What this run found and changed goes in "
    "by itself, with its citations, so `claims` may be left out. With no grounded answer the memo "
    "says that manual review is required.",
    MemoArguments,
    _write,
    lambda _: "Write the memo",
    writes=True,
    scope="notebook",
)
