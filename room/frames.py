"""The websocket protocol.

A client sends one JSON object a message: `Hello` first, then any `ClientFrame`. The server sends a
JSON array of `ServerFrame`s a message. Its frames apply in the order sent, and each address is in
the layout that the frames before it leave.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from engine.files.progress import Stage
from engine.limits import WATCHED_RANGES_MAX
from engine.rules.commands import Command, Id, RangeAddress, Strict
from engine.rules.receipts import Author, Data, Receipt
from engine.sheet.values import Value
from engine.views import shapes

Ranges = Annotated[tuple[RangeAddress, ...], Field(max_length=WATCHED_RANGES_MAX)]


class Hello(Strict):
    type: Literal["hello"] = "hello"
    token: Id
    watch: Ranges = ()
    history: Id | None = Field(None, description="The last one received, to resume from there.")


class Watch(Strict):
    """Ask for the cells of these ranges. Events and values come for every cell regardless."""

    type: Literal["watch"] = "watch"
    ranges: Ranges


class Select(Strict):
    type: Literal["select"] = "select"
    range: RangeAddress | None


class Heartbeat(Strict):
    """Keeps the sender present. The server answers with a `Status`."""

    type: Literal["heartbeat"] = "heartbeat"


ClientFrame: TypeAlias = Annotated[
    Command | Watch | Select | Heartbeat, Field(discriminator="type")
]


class Snapshot(Data):
    """Replaces all that the client knew. `Watched` follows for the ranges in its `Hello`."""

    type: Literal["snapshot"] = "snapshot"
    you: shapes.Member
    room: shapes.Outline
    chat: list[shapes.Message]
    runs: list[shapes.Run]
    history_changed: bool
    """The log is no longer the one that the client quoted, so edits it saw saved may be lost."""


class Events(Data):
    """New events, or on a resume the missed ones (perhaps none), followed by `Watched`."""

    type: Literal["events"] = "events"
    version: int
    history: str
    events: list[shapes.Event]


class Watched(Data):
    """All that these ranges hold. Results newer than `values_version` follow as `Values`."""

    type: Literal["watched"] = "watched"
    ranges: list[str]
    cells: list[shapes.Cell]
    values_version: int


class Result(Data):
    cell: str
    value: Value
    spilled_from: str | None = None
    flagged: bool = False
    """The cell may have gained a flag: read it again."""


class Values(Data):
    """The formula results that changed up to `version`. A spill that ended leaves null values."""

    type: Literal["values"] = "values"
    version: int
    results: list[Result] | None
    """Null when too many changed to list: watch again."""


class Answer(Data):
    """A command's receipt. It comes after the events that the command caused."""

    type: Literal["receipt"] = "receipt"
    receipt: Receipt


class Sheets(Data):
    """Follows a change to sheets, rows, columns or names, and a resume."""

    type: Literal["sheets"] = "sheets"
    sheets: list[shapes.Sheet]
    names: list[shapes.Name]


class Locks(Data):
    type: Literal["locks"] = "locks"
    locks: list[shapes.Lock]


class Proposals(Data):
    type: Literal["proposals"] = "proposals"
    proposals: list[shapes.Proposal]


class Presence(Data):
    """All who are present, told once as a client connects. `Attendance` follows."""

    type: Literal["presence"] = "presence"
    present: list[Author]


class Attendance(Data):
    """Who has come, and the names of those who have gone."""

    type: Literal["attendance"] = "attendance"
    came: list[Author]
    went: list[str]


class Selections(Data):
    """Selections that moved, by participant name."""

    type: Literal["selections"] = "selections"
    selections: dict[str, str | None]


class Draft(Data):
    """All that the model has written so far in a run's current reply. It is not kept."""

    type: Literal["draft"] = "draft"
    run: str
    text: str


class Progress(Data):
    """How far the work on a file has come, for whoever sent it or asked for it. It is not kept."""

    type: Literal["progress"] = "progress"
    name: str
    """An upload's, or `export.xlsx` or `export.csv`."""
    stage: Stage
    done: int
    total: int
    """Pages of a document; otherwise only the share means anything. 0 if it is not known."""


class Status(Data):
    type: Literal["status"] = "status"
    can_save: bool
    """False while the store is failing. Commands then wait."""
    calculating: bool
    """True while a slow calculation runs. Results may then be those of an earlier version."""


class Problem(Data):
    """A frame that could not be used, or why the socket is about to close."""

    type: Literal["error"] = "error"
    error: str
    message: str
    op_id: str | None = None


ServerFrame: TypeAlias = Annotated[
    Snapshot
    | Events
    | Watched
    | Values
    | Answer
    | Sheets
    | Locks
    | Proposals
    | Presence
    | Attendance
    | Selections
    | Draft
    | Progress
    | Status
    | Problem,
    Field(discriminator="type"),
]


def encoded(frame: Data) -> bytes:
    return frame.__pydantic_serializer__.to_json(frame)
