"""Reads a page that a request links to, or searches the web."""

from collections.abc import Collection

from agent.conversation import Call, Reply
from agent.display import excerpt
from agent.markers import without_brackets
from agent.planner.requests import bare, is_question, pattern
from agent.planner.script import Script
from agent.tools.search import Synthesis
from agent.tools.tool import Problem
from agent.tools.web import FETCH_URL, WEB_SEARCH, FetchArguments, Kept, QueryArguments, Searched
from agent.web.links import links_in
from engine.limits import QUERY_MAX_CHARS, URL_MAX_CHARS

_LINK = "\N{OBJECT REPLACEMENT CHARACTER}"
_THE_LINK = rf"(?:(?:the |this )?(?:page|site|article|pdf|url|link)(?: at|:)? )?[<(\"']?{_LINK}\S*"
_READ = pattern(
    rf"(?:read|fetch|open|get|visit|look at|go to) {_THE_LINK}(?: (?:and then|and|then|to))?"
    r"(?: (?:tell (?:me|us)|find(?: out)?|show (?:me|us)|give (?:me|us)|answer|see):?)?"
    r"(?: (?:what it says )?about)?(?: (.+))?"
)
_SAYS = pattern(rf"what does {_THE_LINK} say about (.+)")
_CITES = pattern(rf",? ?\b(?:according to|based on|per|from|on|at|in) {_THE_LINK}")
_WEB = r"(?:the )?(?:web|internet)"
_SEARCHES = [
    pattern(rf"(?:search (?:on )?(?:{_WEB}|online)|(?:do a )?web search)(?: for| about|:)? (.+)"),
    pattern(rf"(?:search(?: for)?|look up|find) (.+) (?:on {_WEB}|online)"),
]
_LISTED_MAX = 3


def errand_in(request: str) -> FetchArguments | QueryArguments | None:
    text = " ".join(request.split())
    if links := links_in(text):
        unlinked = bare(text.replace(links[0], _LINK))
        url = links[0][:URL_MAX_CHARS]
        if match := _READ.fullmatch(unlinked) or _SAYS.fullmatch(unlinked):
            return FetchArguments(url=url, question=match[1])
        question, cited = _CITES.subn("", unlinked)
        if cited and is_question(question.strip()):
            return FetchArguments(url=url, question=question.strip())
    if match := next(filter(None, (each.fullmatch(bare(text)) for each in _SEARCHES)), None):
        return QueryArguments.model_construct(query=match[1])
    return None


def browse(errand: FetchArguments | QueryArguments, offered: Collection[str]) -> Script[Reply]:
    if isinstance(errand, FetchArguments):
        tool, off = FETCH_URL, "Fetching pages is off. Start Sheetroom with --fetch-hosts."
        if links_in(errand.question or ""):
            return Reply("I read one page at a time. Ask about each in turn.", declined=True)
    else:
        tool, off = (
            WEB_SEARCH,
            "Web search is off. Start Sheetroom with --searxng-url or --brave-key.",
        )
        if len(errand.query) > QUERY_MAX_CHARS:
            return Reply(f"A search takes at most {QUERY_MAX_CHARS} characters.", declined=True)
    if tool not in offered:
        return Reply(off, declined=True)
    match (yield Call(tool, errand.model_dump_json(exclude_none=True))):
        case Kept(found=None, name=name):
            name = without_brackets(name)
            return Reply(f"I stored {name} among the room's documents. Ask me about it.")
        case Kept(found=Synthesis(answer=None, reason=reason)):
            return Reply(f"I stored the page, but it does not say. {reason}", declined=True)
        case Searched(found=Synthesis(answer=None, reason=reason), results=results):
            best = [f"{excerpt(each.title, 80)} ({each.url})" for each in results[:_LISTED_MAX]]
            tried = f" The first results are: {without_brackets('; '.join(best))}." if best else ""
            return Reply(f"{reason}{tried}", declined=True)
        case Kept(found=Synthesis() as found) | Searched(found=found):
            return Reply(found.answer or "", gap=found.reason)
        case Problem(error="denied", message=why):
            return Reply(why, declined=True)
        case _:
            return Reply("", declined=True)  # The run's ending tells of the failure.
