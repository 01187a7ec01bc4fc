"""The tools that search the web and fetch a page. What they cite becomes a source in the room."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any

from httpx2 import URL, AsyncBaseTransport
from pydantic import Field

from agent.calling import denied
from agent.display import excerpt
from agent.sources.findings import Findings
from agent.sources.search import search
from agent.tools.facts import Facts
from agent.tools.search import Synthesis, reported, threshold_of
from agent.tools.tool import Context, Problem, Result, Tool, counted
from agent.web.engines import Engine, Listing, look_for
from agent.web.fetching import Network, fetch
from agent.web.guard import Forbidden, host_of, parse
from agent.web.links import links_in
from agent.web.replies import Unavailable
from engine import limits
from engine.evidence.source import Document, Fetched, Source
from engine.evidence.text import Block, Text
from engine.rules.commands import Strict
from engine.rules.receipts import Data, Refusal
from engine.rules.steps import Touched
from engine.views.people import time_of

FETCH_URL, WEB_SEARCH = "fetch_url", "web_search"
_OPENING_CHARS = 2_000
_NAME_CHARS = 100


class FetchArguments(Strict):
    url: str = Field(min_length=1, max_length=limits.URL_MAX_CHARS)
    question: str | None = Field(
        None, max_length=limits.MESSAGE_MAX_CHARS, description="To answer from this page alone."
    )


class Kept(Data):
    document: str
    """Its id."""
    name: str
    url: str
    fetched_at: str
    opening: str | None = None
    more: str | None = None
    found: Synthesis | None = None


class QueryArguments(Strict):
    query: str = Field(min_length=1, max_length=limits.QUERY_MAX_CHARS)


class Listed(Data):
    title: str
    url: str
    snippet: str


class Searched(Data):
    results: list[Listed]
    found: Synthesis


def fetch_tool(hosts: tuple[str, ...], network: Network | None = None) -> Tool[Any, Any]:
    async def call(context: Context, arguments: FetchArguments) -> Result[Kept | Problem]:
        try:
            return await _fetch(context, arguments, network or Network())
        except Forbidden as why:
            return denied(str(why))
        except Unavailable as why:
            return _failed(why)

    named = [f"any URL on {', '.join(each)}" for each in [sorted({*hosts} - {"*"})] if each]
    given = ["a URL that a person wrote in the room or a web search gave"] * ("*" in hosts)
    return Tool(
        FETCH_URL,
        "Fetches a web page, PDF or text, and stores it among the room's documents, where "
        "search_synthesize can cite it. With `question`, it also answers from that page alone, "
        f"with numbered citations. It takes {', or '.join(named + given)}.",
        FetchArguments,
        call,
        lambda arguments: f"Fetch {arguments.url}",
        scope="web",
    )


def search_tool(engine: Engine, transport: AsyncBaseTransport | None = None) -> Tool[Any, Any]:
    async def call(context: Context, arguments: QueryArguments) -> Result[Searched | Problem]:
        try:
            listings = await look_for(arguments.query, engine, transport)
        except Unavailable as why:
            return _failed(why)
        try:
            return replace(await _cite(context, arguments.query, listings), dollars=engine.dollars)
        except Forbidden as why:
            return replace(denied(str(why)), dollars=engine.dollars)

    return Tool(
        WEB_SEARCH,
        f"Searches the public web, and gives up to {limits.WEB_RESULTS_MAX} results. Snippets that "
        "answer the query are in `found`, with numbered citations; cite no other. The query leaves "
        "the room, so put nothing from its cells, documents or chat in it unless asked to.",
        QueryArguments,
        call,
        lambda arguments: f'Search the web for "{arguments.query}"',
        scope="web",
        dollars=engine.dollars,
    )


def _failed(why: Unavailable) -> Result[Problem]:
    """As `not_found`, it is mended by another page or query, not only by the same one."""
    return Problem(error="not_found", message=str(why)).result


async def _fetch(context: Context, arguments: FetchArguments, network: Network) -> Result[Kept]:
    url, policy = parse(arguments.url.strip()), context.policy
    if "*" in policy.hosts and not await _was_given(context, url):
        # A URL of the agent's own making could carry the room's secrets out, or have some site
        # echo the agent's words back as a source. Only hosts that the operator named get one.
        policy = policy._replace(hosts=tuple(each for each in policy.hosts if each != "*"))
        if not policy.allows_host(host_of(url)):
            raise Forbidden(
                "Only a URL that a person wrote in the room, or that a web search gave, can be "
                "fetched from that host. Ask a person to put it in the chat."
            )
    page = await fetch(url, policy.allows_host, network)
    fetched = Fetched(_name(page.url), "web_page", str(page.url), page.body, await page.read())
    source = await _keep(context, context.op_id, fetched)
    document = source.document
    kept = Kept(
        document=document.id,
        name=document.name,
        url=document.url or "",
        fetched_at=time_of(document.fetched_at or 0).isoformat(timespec="seconds"),
    )
    touched = (Touched(kind="document", id=document.id, label=document.name),)
    summary = f"Stored {document.name} as a source"
    if arguments.question and arguments.question.strip():
        found = await asyncio.to_thread(search, arguments.question, [source], threshold_of(context))
        told = reported(context, found, 1)
        kept = kept.model_copy(update={"found": told.data})
        return Result(kept, f"{summary}. {told.summary}", touched=touched, facts=told.facts)
    whole = "\n".join(map(_as_text, source.text.blocks))
    more = f"It has {len(whole):,} characters. For the rest, ask a question of it."
    shown = {"opening": excerpt(whole, _OPENING_CHARS), "more": whole[_OPENING_CHARS:] and more}
    kept = kept.model_copy(update={name: text or None for name, text in shown.items()})
    return Result(kept, summary, touched=touched, facts=Facts(read_documents=True))


async def _was_given(context: Context, url: URL) -> bool:
    state = await context.room.state()
    said = [context.request, *(each.text for each in state.chat if state.is_person(each.author))]
    for link in (link for text in said for link in links_in(text)):
        with suppress(Forbidden):
            if parse(link) == url:
                return True
    known = any(each.url == str(url) for each in state.sources)
    return known or await context.room.was_listed(str(url))


async def _cite(context: Context, query: str, listings: list[Listing]) -> Result[Searched]:
    """Only the snippets that the answer cites are stored."""
    await context.room.note_listed([str(each.url) for each in listings])
    snippets = {str(at): _snippet(each) for at, each in enumerate(listings) if each.snippet}
    unstored = [_unstored(id_, each) for id_, each in snippets.items()]
    found = await asyncio.to_thread(search, query, unstored, threshold_of(context))
    stored = {}
    for id_ in dict.fromkeys(each.evidence.document for each in found.citations):
        # A replay may get other results, so the op_id follows the snippet, not its rank.
        snippet = snippets[id_]
        op_id = sha256(f"{context.op_id} {snippet.url} ".encode() + snippet.file).hexdigest()
        stored[id_] = (await _keep(context, op_id[:32], snippet)).document.id
    if not found.answer:
        why = "No result's snippet answers that." if listings else "The search found nothing."
        found = found._replace(reason=why)
    told = reported(context, _pointed_at(stored, found), len(unstored))
    results = [Listed(title=x.title, url=str(x.url), snippet=x.snippet) for x in listings]
    return Result(
        Searched(results=results, found=told.data),
        f"{counted(len(results), 'result')}, {len(stored)} cited",
        touched=told.touched,
        counts={"results": len(results), "citations": len(found.citations)},
        facts=told.facts._replace(read_documents=bool(results)),
    )


def _snippet(listing: Listing) -> Fetched:
    title = [Block(kind="heading", text=listing.title)] if listing.title else []
    said = Block(kind="paragraph", text=listing.snippet, heading=listing.title or None)
    file = f"{listing.title}\n\n{listing.snippet}\n".encode()
    name = f"{_name(listing.url)} (search result)"
    return Fetched(name, "passage", str(listing.url), file, Text(blocks=(*title, said)))


def _unstored(id_: str, snippet: Fetched) -> Source:
    key = sha256(snippet.file).hexdigest()
    return Source(Document(id_, snippet.name, "passage", key, key, None, (), 0), snippet.text)


def _pointed_at(stored: dict[str, str], found: Findings) -> Findings:
    def moved(passages: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(
            each._replace(evidence=each.evidence.model_copy(update={"document": id_}))
            for each in passages
            if (id_ := stored.get(each.evidence.document))
        )

    return found._replace(ranked=moved(found.ranked), citations=moved(found.citations))


async def _keep(context: Context, op_id: str, fetched: Fetched) -> Source:
    kept = await context.room.keep(op_id, fetched)
    if isinstance(kept, Refusal):
        raise Forbidden(f"It could not be stored. {kept.message}.")
    return kept


def _name(url: URL) -> str:
    """Never the page's own title, by which it could pass for one of the room's documents."""
    return excerpt(host_of(url) + url.raw_path.decode("ascii").rstrip("/"), _NAME_CHARS)


def _as_text(block: Block) -> str:
    return "\n".join(" | ".join(row) for row in block.table.rows) if block.table else block.text
