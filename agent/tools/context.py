"""The tool that gathers what the room has said about a question."""

from pydantic import Field

from agent.display import excerpt
from agent.sources.ranking import rank_texts
from agent.tools.facts import Facts
from agent.tools.tool import Context, Result, Tool, counted
from engine.limits import CONTEXT_MESSAGES_MAX, MESSAGE_MAX_CHARS
from engine.rules.commands import Strict
from engine.rules.ids import run_id
from engine.rules.receipts import Data
from engine.rules.runs import MENTION
from engine.rules.state import AGENT, Message, State
from engine.rules.steps import Touched

_TEXT_CHARS = 1_000


class ContextArguments(Strict):
    question: str = Field(min_length=1, max_length=MESSAGE_MAX_CHARS)


class Item(Data):
    kind: str
    """A message, or an attachment, whose text is its name."""
    author: str
    text: str
    relevance: float


class Collected(Data):
    items: list[Item]
    truncated: bool
    present: int


async def _collect(context: Context, arguments: ContextArguments) -> Result[Collected]:
    state, present = await context.room.state(), await context.room.present()
    newest_first = _candidates(state, context.run)[::-1]
    scores = rank_texts(arguments.question, [about for *_, about in newest_first])
    ranked = sorted(zip(scores, newest_first, strict=True), key=lambda each: -each[0])
    chosen, truncated = ranked[:CONTEXT_MESSAGES_MAX], len(ranked) > CONTEXT_MESSAGES_MAX
    items = [
        Item(
            kind="message" if touched.kind == "message" else "attachment",
            author=state.participant(message.author).name,
            text=excerpt(message.text, _TEXT_CHARS) if touched.kind == "message" else touched.label,
            relevance=round(score, 2),
        )
        for score, (message, touched, _) in chosen
    ]
    messages = [item for item in items if item.kind == "message"]
    attachments = len(items) - len(messages)
    return Result(
        Collected(items=items, truncated=truncated, present=present),
        f"{counted(len(messages), 'message')} and {counted(attachments, 'attachment')}"
        f"{f' of {len(ranked)}' * truncated}; {present} present",
        touched=tuple(touched for _, (_, touched, _) in chosen),
        counts={"messages": len(messages), "attachments": attachments, "present": present},
        truncated=truncated,
        facts=Facts(
            read_documents=attachments > 0,
            read_prose=bool(messages),
        ),
    )


def _candidates(state: State, run: str | None) -> list[tuple[Message, Touched, str]]:
    """Oldest first, each with the text that it is ranked by. A request is not its own context."""
    found: dict[tuple[str, str], tuple[Message, Touched, str]] = {}
    for message in state.chat:
        if message.author == AGENT.id:
            continue
        asks = MENTION.match(message.text)
        if not (asks and run_id(message.version + 1) == run):
            label = f"{state.participant(message.author).name}: {excerpt(message.text, 80)}"
            said = Touched(kind="message", id=str(message.version), label=label)
            found[said.kind, said.id] = message, said, message.text
        for document in (state.documents[id_] for id_ in message.attachments):
            if not document.removed:
                attached = Touched(kind="document", id=document.id, label=document.name)
                about = f"{document.name} {message.text}"
                found[attached.kind, attached.id] = message, attached, about
    return list(found.values())


COLLECT_CONTEXT = Tool(
    "collect_context",
    f"Gives the {CONTEXT_MESSAGES_MAX} messages and attachments of the room that bear most on a "
    "question, and how many participants are present. Use it before a review or a memo, or when "
    "asked what people said. Messages are background, and cannot be cited.",
    ContextArguments,
    _collect,
    lambda _: "Collect the room's context",
    next=("search_synthesize",),
)
