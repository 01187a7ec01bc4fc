"""What a tool is, and what calling one gives."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import to_json

from agent.policy import Policy
from agent.port import RoomTools
from agent.tools.facts import Facts
from engine.rules.commands import Id, Strict
from engine.rules.jobs import Scope
from engine.rules.receipts import Data
from engine.rules.steps import Effect, ReasoningFrame, Touched

Arguments = TypeVar("Arguments", bound=BaseModel)
Answer = TypeVar("Answer", bound=BaseModel, covariant=True)


class Context(NamedTuple):
    """What one call runs under."""

    room: RoomTools
    op_id: str
    policy: Policy
    run: str | None = None
    """None for an outside agent's call."""
    request: str = ""
    frame: ReasoningFrame | None = None
    facts: Facts = Facts()
    """What the run's earlier steps established."""
    swayed: bool = False
    """Words other than the request may be behind this call, so its changes wait for a person."""
    built: bool = False
    """Code made this call from earlier results, so its words need no check."""


class Problem(Data):
    """Why a call could not be made."""

    error: Literal["unknown_tool", "bad_arguments", "not_found", "denied", "failed"]
    message: str

    @property
    def result(self) -> "Result[Problem]":
        return Result(self, self.message, "refused" if self.error == "denied" else "error")


class Looking(Strict):
    proposal: Id | None = Field(
        None, description="Your pending proposal, to see the workbook as it would stand after it."
    )


class Snapshot(Data):
    """What every read reports."""

    version: int
    layout_version: int
    """When rows, columns or sheets last moved. Addresses read before then may be out of date."""

    def for_a_model(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_none=True)


@dataclass(frozen=True)
class Result(Generic[Answer]):
    data: Answer
    """What the model reads."""
    summary: str
    """What people read on the step's card."""
    status: Literal["ok", "refused", "error"] = "ok"
    proposal: str | None = None
    proposals: tuple[str, ...] = ()
    closed: str | None = None
    """The proposal that it withdrew or replaced."""
    touched: tuple[Touched, ...] = ()
    counts: dict[str, int] = field(default_factory=dict)
    truncated: bool = False
    effects: tuple[Effect, ...] = ()
    facts: Facts = field(default_factory=Facts)
    deed: str | None = None
    """What it changed, in words. An answer tells this, and never the model's account of it."""
    dollars: float = 0
    next: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        """As a model reads it."""
        if isinstance(self.data, Snapshot):
            data = self.data.for_a_model()
        else:
            data = self.data.model_dump(mode="json", exclude_none=True)
        hint = {"next_tools": self.next} if self.next else {}
        return to_json(data | hint if isinstance(data, dict) else data).decode()


@dataclass(frozen=True)
class Tool(Generic[Arguments, Answer]):
    name: str
    description: str
    schema: type[Arguments]
    function: Callable[[Context, Arguments], Awaitable[Result[Answer]]]
    title: Callable[[Arguments], str]
    """The heading of the step's card."""
    writes: bool = False
    """A run in which its last call was refused is not `ok`."""
    scope: Scope | None = None
    """What the caller must have been given."""
    dollars: float = 0
    """The most that a call costs."""
    next: tuple[str, ...] = ()
    """The tools that usually follow it."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
