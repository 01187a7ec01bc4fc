"""A room at one version."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.evidence.source import Document
from engine.rules.blocks import Block
from engine.rules.displacement import Shuffle
from engine.rules.events import InviteRole, Mark, Plan, Role, Stage
from engine.rules.jobs import Job, Scope, Spent
from engine.rules.receipts import Author
from engine.rules.steps import Cited, Confidence, Ending, ReasoningFrame, Step, Verification
from engine.rules.threads import Threads
from engine.sheet.grid import Grid
from engine.sheet.layout import Area
from engine.sheet.locales import EN_US, Locale, locale_of
from engine.sheet.stamps import Stamp
from engine.sheet.workbook import Workbook


class Participant(NamedTuple):
    id: int
    name: str
    role: Role


SERVER = Participant(0, "Sheetroom", "agent")
AGENT = Participant(1, "Agent", "agent")


class Lock(NamedTuple):
    id: int
    area: Area
    holder: int
    run: str | None
    expires_at: float


class Proposal(NamedTuple):
    id: str
    version: int
    plan: Plan
    grown: int = 0
    """The version at which it was made or last extended."""
    narrowed: int = 0
    """The version at which a part of it was last decided."""
    replaces: str | None = None


class Decided(NamedTuple):
    """What became of a proposal, or of a part of it."""

    proposal: str
    status: Literal["approved", "rejected", "withdrawn"]
    by: int
    reason: str | None = None
    in_part: bool = False


class Message(NamedTuple):
    version: int
    author: int
    at: float
    text: str
    attachments: tuple[str, ...] = ()


class Tie(NamedTuple):
    mark: Mark
    version: int
    """When it was marked or signed."""
    marked_by: int
    signed_by: int | None = None
    signed_at: float | None = None
    lapsed: tuple[int, float] | None = None
    """Who last signed an earlier mark of this cell, and when."""


class Written(NamedTuple):
    block: Block | None
    """None once removed."""
    stamp: Stamp
    at: float
    asked_by: int | None
    approved_by: int | None


class Checkpoint(NamedTuple):
    name: str
    version: int
    by: int
    at: float


class Run(NamedTuple):
    id: str
    version: int
    at: float
    text: str
    asked_by: int
    frame: ReasoningFrame | None = None
    job: Job = Job()
    status: Literal["queued", "running"] | Ending = "queued"
    claim: int = 0
    held_until: float = 0
    attempts: int = 0
    stalls: int = 0
    """Claims since the last sign of progress."""
    recorded: int = 0
    """The length of its journal, which only the log holds."""
    spent: Spent = Spent()
    spent_before: Spent = Spent()
    """When it was last continued. Its budgets count from there."""
    continued: int = 0
    """The version at which it was last continued."""
    steps: tuple[Step, ...] = ()
    answer: str | None = None
    reason: str | None = None
    confidence: Confidence | None = None
    citations: tuple[Cited, ...] = ()
    verification: Verification | None = None
    edits: tuple[int, ...] = ()
    """The versions at which its changes applied."""
    decisions: tuple[Decided, ...] = ()

    @property
    def proposals(self) -> list[str]:
        named = (id_ for step in self.steps for id_ in (step.proposal, *step.proposals))
        return list(dict.fromkeys(filter(None, named)))

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")


@dataclass
class State:
    """Events are folded into a fork, so a committed state never changes under its readers.

    A fork shares these dicts with its origin: replace them, never write to them.
    """

    version: int = 0
    title: str = ""
    seed: int = 0
    stage: Stage = "live"
    listed: bool = False
    locales: tuple[tuple[int, str], ...] = ()
    """Each that it was given, with the version that did."""
    review: bool = True
    recheck: bool = False
    spending_cap: float | None = None
    dollars_spent: float = 0
    book: Workbook = field(default_factory=Workbook)
    edited_version: int = 0
    edited_at: float = 0
    """When the workbook last changed. Formulas take this as the time."""
    shuffles: tuple[Shuffle, ...] = ()
    lines_inserted: int = 0
    """Counts proposed lines too, so that their ids are theirs when approved."""
    participants: dict[int, Participant] = field(default_factory=dict)
    scopes: dict[int, tuple[Scope, ...] | None] = field(default_factory=dict)
    added_by: dict[int, int | None] = field(default_factory=dict)
    removed: frozenset[int] = frozenset()
    tokens: dict[str, int] = field(default_factory=dict)
    invites: dict[str, InviteRole] = field(default_factory=dict)
    locks: dict[int, Lock] = field(default_factory=dict)
    proposals: dict[str, Proposal] = field(default_factory=dict)
    chat: tuple[Message, ...] = ()
    """The latest messages. Like older runs, the rest are in the log."""
    runs: dict[str, Run] = field(default_factory=dict)
    documents: dict[str, Document] = field(default_factory=dict)
    private_documents: dict[str, Document] = field(default_factory=dict)
    """Read these only through `private.own_documents`."""
    ties: Grid[Tie] = field(default_factory=Grid)
    threads: Threads = field(default_factory=dict)
    notebook: dict[str, Written] = field(default_factory=dict)
    checkpoints: dict[str, Checkpoint] = field(default_factory=dict)
    """By case-folded name."""

    @property
    def hosts(self) -> list[Participant]:
        everyone = self.participants.values()
        return [each for each in everyone if each.role == "host" and each.id not in self.removed]

    @property
    def sources(self) -> list[Document]:
        return [document for document in self.documents.values() if not document.removed]

    @property
    def unfinished_runs(self) -> list[Run]:
        return [run for run in self.runs.values() if not run.ended]

    @property
    def locale(self) -> Locale:
        return self.locale_at(self.version)

    def locale_at(self, version: int) -> Locale:
        """Text is read in the locale that its writer saw, however late it arrives."""
        for at, tag in reversed(self.locales):
            if at <= version:
                return locale_of(tag)
        return EN_US

    def fork(self) -> "State":
        return replace(self, book=self.book.fork(), ties=self.ties.fork())

    def participant(self, participant: int) -> Participant:
        return self.participants[participant] if participant else SERVER

    def is_person(self, participant: int) -> bool:
        return self.participant(participant).role != "agent"

    def author(self, participant: int) -> Author:
        return as_author(self.participant(participant))

    def live_locks(self, now: float) -> list[Lock]:
        return [lock for lock in self.locks.values() if now < lock.expires_at]


@lru_cache(maxsize=4_096)
def as_author(participant: Participant) -> Author:
    return Author(name=participant.name, kind="agent" if participant.role == "agent" else "human")
