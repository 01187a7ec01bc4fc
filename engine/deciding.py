"""Decides a batch of commands in order, each against the state that those before it leave."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from engine import answers, metrics
from engine.rules.decide import Answered, Past, decide
from engine.rules.effort import may_take_long
from engine.rules.events import Entry, RunEnded
from engine.rules.fold import apply
from engine.rules.inverses import with_replaced
from engine.rules.receipts import Receipt, Refused
from engine.rules.state import State
from engine.rules.turn import Moment
from engine.store.interface import StoredReceipt
from engine.waiting import Queued

_BATCH_MAX_S = 0.1
_DECIDERS = ThreadPoolExecutor(thread_name_prefix="decider")
"""Apart from the loop's own threads, so that no write waits for reads and uploads."""


class Fetched(NamedTuple):
    """What a batch needs from outside the state."""

    answered: dict[bytes, Answered]
    """Earlier commands that it repeats or builds on, by key."""
    pasts: list[Past]


class Decided(NamedTuple):
    """None of it is durable yet."""

    state: State
    entries: list[Entry]
    receipts: list[Receipt]
    stored: list[StoredReceipt]

    def add_to_metrics(self) -> None:
        outcomes = Counter(
            [each.reason if isinstance(each, Refused) else each.status for each in self.receipts]
        )
        for outcome, count in outcomes.items():
            metrics.COMMANDS.labels(outcome).inc(count)
        for entry in self.entries:
            if isinstance(entry.event, RunEnded):
                metrics.RUNS_ENDED.labels(entry.event.status).inc()


async def decide_batch(
    moment: Moment, batch: list[Queued], fetched: Fetched, clock: Callable[[], float]
) -> Decided:
    """As many of the batch as there is time for, on a fork of the moment's state."""
    staged = moment._replace(state=moment.state.fork())
    work = partial(_decide_each, staged, batch, fetched, clock)
    if any(may_take_long(moment.state, queued.actor, queued.command) for queued in batch):
        return await asyncio.get_running_loop().run_in_executor(_DECIDERS, work)
    return work()


def _decide_each(
    moment: Moment, batch: list[Queued], fetched: Fetched, clock: Callable[[], float]
) -> Decided:
    state, known = moment.state, fetched.answered
    decided = Decided(state, [], [], [])
    for (actor, command, key, _, _, _), past in zip(batch, fetched.pasts, strict=True):
        if command.after:
            past = past._replace(after=known.get(answers.key_of(actor.participant, command.after)))
        if key in known:
            past = past._replace(same_op=known[key])
        receipt, entries, remember = decide(moment, actor, command, past)
        for entry in entries:
            decided.entries.append(with_replaced(state, entry))
            apply(state, entry)
        decided.receipts.append(receipt)
        if remember:
            known[key] = remember
            decided.stored.append(answers.pack(key, remember, state.version if entries else 0))
        if clock() > moment.now + _BATCH_MAX_S:
            break
    return decided
