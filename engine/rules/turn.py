"""What each family of rules is given, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from engine.evidence.text import Evidence
from engine.rules.commands import ChangeLines, Hide, Resize
from engine.rules.events import Entry, Event
from engine.rules.jobs import SCOPES, Scope
from engine.rules.receipts import Refusal, RefusalReason, Spared
from engine.rules.state import State
from engine.sheet.address import Box, parse_range
from engine.sheet.layout import LINES_MAX, Area, CellId, Dimension, Layout, Sheet
from engine.sheet.results import Results
from engine.sheet.stamps import Sight
from engine.sheet.workbook import Workbook


class Actor(NamedTuple):
    """Who sends a command. A run's commands carry its claim, which is its fencing token."""

    participant: int
    run: str | None = None
    claim: int = 0
    call: str = ""
    """The outside agent's tool call that made the command. Gate 1 compares this, not the command,
    which a retry may word from a later read."""


class Moment(NamedTuple):
    """All that the gates know."""

    state: State
    now: float
    results: Results
    """The latest known. The gates use them only to learn where arrays spill."""


class Recalled(NamedTuple):
    """What an undo, a restore or a sort needs from outside the state."""

    edits: tuple[Entry, ...] = ()
    """Oldest first: those to undo, or those that deleted what a restore would bring back."""
    then: Workbook | None = None
    """The workbook to restore."""
    calculated: tuple[int, Results] | None = None
    """For a sort: a version since it was sent, and the results of exactly that version."""


class Turn(NamedTuple):
    moment: Moment
    actor: Actor
    sight: Sight
    proposal: str | None
    """The proposal that the command's `after` became."""
    evidence: tuple[Evidence, ...]
    """The command's quotes, as found in their documents."""
    recalled: Recalled = Recalled()

    @property
    def state(self) -> State:
        return self.moment.state


class Accepted(NamedTuple):
    events: Sequence[Event]
    run: str | None = None
    spared: Spared = Spared()


class Held(NamedTuple):
    """The change waits for a person."""

    events: Sequence[Event]
    proposal: str
    blocked_by: Refusal | None
    spared: Spared = Spared()


class Denied(NamedTuple):
    """A refusal that the log records."""

    events: Sequence[Event]
    refusal: Refusal


Verdict: TypeAlias = Accepted | Held | Denied | Refusal


def refuse(reason: RefusalReason, message: str) -> Refusal:
    return Refusal(reason=reason, message=message)


def find_sheet(layout: Layout, name: str) -> Sheet | Refusal:
    if sheet := layout.named(name):
        return sheet
    names = ", ".join(each.name for each in layout.sheets.values())
    return refuse("not_found", f"There is no sheet named {name[:200]!r}. The sheets are: {names}")


def find_area(layout: Layout, address: str) -> Area | Refusal:
    name, box = parse_range(address)
    sheet = find_sheet(layout, name)
    return sheet if isinstance(sheet, Refusal) else sheet.area_at(box)


def find_box(turn: Turn, seen: Layout, address: str) -> tuple[Area, Box] | Refusal:
    """The range that the writer saw, and where it is now."""
    area = find_area(seen, address)
    if isinstance(area, Refusal):
        return area
    box = turn.state.book.layout.box(area)
    return (area, box) if box else refuse("cell_deleted", f"{address} has been deleted")


def find_cell(turn: Turn, address: str) -> CellId | Refusal:
    layout = turn.state.book.layout
    found = find_box(turn, layout.seen_by(turn.sight), address)
    if isinstance(found, Refusal):
        return found
    area, box = found
    return layout.sheets[area.sheet].cell_at(box.top, box.left)


def find_lines(command: ChangeLines | Resize | Hide) -> tuple[Dimension, int] | Refusal:
    """Whether it means rows or columns, and the position of the last."""
    dimension: Dimension = "rows" if command.type.endswith("rows") else "columns"
    last, most = command.at + command.count - 1, LINES_MAX[dimension]
    if last > most:
        return refuse("over_limit", f"A sheet has {most:,} {dimension}")
    return dimension, last


def missing_document(state: State, document: str) -> Refusal | None:
    if document in state.documents and not state.documents[document].removed:
        return None
    return refuse("not_found", f"There is no document {document!r} in this room")


def scopes_of(state: State, actor: Actor) -> tuple[Scope, ...]:
    given = state.runs[actor.run].job.scopes if actor.run else state.scopes.get(actor.participant)
    return SCOPES if given is None else given
