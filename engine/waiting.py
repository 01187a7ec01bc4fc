"""The commands that wait for a room, and whose turn it is."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from engine.rules.internal import AnyCommand
from engine.rules.receipts import Receipt, Refusal
from engine.rules.turn import Actor, Recalled

_BATCH_MAX_COMMANDS = 500


class Queued(NamedTuple):
    actor: Actor
    command: AnyCommand
    key: bytes
    receipt: asyncio.Future[Receipt]
    cuts: int
    """How often the log had been cut. After another cut, the actor's id may be someone else's."""
    recalled: asyncio.Task[Recalled | Refusal] | None
    """What it needs of the past, which is fetched while the room serves others."""


class Waiting:
    """Each participant's commands keep their order. One leaves only when it has its outcome."""

    def __init__(self) -> None:
        self.commands: list[Queued] = []
        self._slow: int | None = None
        self._suspects = 0

    def next_batch(self) -> list[Queued]:
        self._drop_done()
        if self._slow is not None:
            self.commands.sort(key=lambda queued: queued.actor.participant == self._slow)
        return list(islice(self._ready(), 1 if self._suspects else _BATCH_MAX_COMMANDS))

    def cut_short(self, batch: list[Queued], decided: int) -> list[Queued]:
        """Those that there was time for. Whoever used the last of it goes after the others."""
        self._slow = batch[decided - 1].actor.participant if decided < len(batch) else None
        return batch[:decided]

    def suspect(self, batch: list[Queued]) -> None:
        """Try its commands one by one, so that only the one at fault fails."""
        self._suspects = len(batch)

    def settle(self, batch: list[Queued], outcomes: Sequence[Receipt | Exception]) -> None:
        self._suspects = max(0, self._suspects - 1)
        for queued, outcome in zip(batch, outcomes, strict=True):
            if queued.receipt.done():  # Its sender has stopped waiting.
                continue
            if isinstance(outcome, Exception):
                queued.receipt.set_exception(outcome)
            else:
                queued.receipt.set_result(outcome)
        self._drop_done()

    def _drop_done(self) -> None:
        self.commands = [queued for queued in self.commands if not queued.receipt.done()]

    def _ready(self) -> Iterator[Queued]:
        """A command that waits for the past holds up only its own sender's later ones."""
        held = set[int]()
        for queued in self.commands:
            if queued.recalled and not queued.recalled.done():
                held.add(queued.actor.participant)
            if queued.actor.participant not in held:
                yield queued
