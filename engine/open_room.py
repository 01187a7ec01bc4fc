"""A room in memory. One task decides its commands in batches, commits them, and follows the log."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine import answers, metrics, snapshots
from engine.calc.calculation import Calculation
from engine.calc.pool import Calculators
from engine.deciding import Fetched, decide_batch
from engine.library import Library
from engine.limits import TURN_MAX_MS, TURN_MS
from engine.log import BrokenChain, Log, UnreadableLog, head_of, history_of
from engine.op_ids import new_op_id
from engine.recall import recall
from engine.rules.commands import GoingBack, Quoting, Sort
from engine.rules.decide import Past
from engine.rules.effort import may_take_long
from engine.rules.events import Entry, RunContinued, RunRequested
from engine.rules.internal import AnyCommand, FailFormulas
from engine.rules.receipts import Receipt, Refusal
from engine.rules.state import SERVER, State
from engine.rules.turn import Actor, Moment, Recalled
from engine.sheet.layout import CellId
from engine.sheet.results import Results
from engine.store.interface import (
    Head,
    Outcome,
    RoomDeleted,
    Store,
    StoreUnavailable,
)
from engine.tasks import stop
from engine.waiting import Queued, Waiting

_RETRY_S = 0.25
_HEADS_KEPT = 512
_SNAPSHOT_MIN_WEIGHT = 10_000
_NOTHING_PAST = Past()
_NO_HEAD = Head(0, "none")
_STARTS_A_RUN = RunRequested | RunContinued
logger = logging.getLogger(__name__)


class Services(NamedTuple):
    """What all the rooms of a process share."""

    store: Store
    calculators: Calculators
    clock: Callable[[], float] = time.time


class Follower:
    """Is told what happens in an open room, in order. No call may block."""

    def committed(self, entries: list[Entry], before: State) -> None:
        """These entries are durable, and the room's state now includes them."""

    def calculated(self, version: int, changed: list[CellId]) -> None:
        """The results of these cells have changed."""

    def reloaded(self) -> None:
        """The log was cut or replaced, and the room was read from it again; or it was deleted."""

    def store_changed(self) -> None:
        """`can_save` has changed."""


class OpenRoom:
    """`state` holds only what is durable, and is replaced, never changed: a reader may keep it."""

    def __init__(
        self, services: Services, room: str, state: State, head: Head, unsaved: int
    ) -> None:
        self.id, self.services, self.log = room, services, Log(services.store, room)
        self.library = Library(services.store, room)
        self.followers: list[Follower] = []
        self.can_save, self.deleted = True, False
        self._waiting = Waiting()
        self._readers: list[asyncio.Future[None]] = []
        self._failed: list[tuple[CellId, int]] = []
        self._work = asyncio.Event()
        self._behind = self._repeats = self._contested = False
        self._cuts = 0
        self._saving: asyncio.Task[None] | None = None
        self._begin(state, head, unsaved)
        self._task = asyncio.create_task(self._serve())

    @classmethod
    async def load(cls, services: Services, room: str) -> "OpenRoom":
        """A room that does not exist opens at version 0."""
        return cls(services, room, *await snapshots.replay(services.store, room))

    @property
    def history(self) -> str:
        return history_of(self.head)

    @property
    def busy(self) -> bool:
        return bool(self._waiting.commands)

    def moment(self) -> Moment:
        return Moment(self.state, self.services.clock(), self.calculation.results)

    def submit(self, actor: Actor, command: AnyCommand) -> asyncio.Future[Receipt]:
        """A participant's commands are decided in order. While the store fails, they wait."""
        receipt: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        key = answers.key_of(actor.participant, command.op_id)
        recalled = None
        if isinstance(command, GoingBack):
            recalled = asyncio.create_task(self._recall(command))
        elif isinstance(command, Sort):
            earlier = [each.receipt for each in self._waiting.commands if each.actor == actor]
            recalled = asyncio.create_task(self._calculated(earlier))
        if recalled:
            recalled.add_done_callback(lambda _: self._work.set())
            receipt.add_done_callback(recalled.cancel)
        self._waiting.commands.append(Queued(actor, command, key, receipt, self._cuts, recalled))
        self._work.set()
        return receipt

    async def learn_spills(self, actor: Actor) -> None:
        """Await this before submitting: to judge an agent, the gates need to know of spills."""
        if not self.state.is_person(actor.participant):
            await self.calculation.settled()

    async def sync(self) -> None:
        """Catch up with all that any process had acknowledged when this was called."""
        if await self.services.store.head(self.id) != self.head:
            self._readers.append(reader := asyncio.get_running_loop().create_future())
            self.nudge()
            await reader

    def nudge(self) -> None:
        """The log may have grown."""
        self._behind = True
        self._work.set()

    async def find_head(self, history: str) -> Head | None:
        """Where the log that a client read ended, if it is still the beginning of this one."""
        head = head_of(history)
        return head if head and (head in self._heads or await self.log.holds(head)) else None

    async def close(self) -> None:
        for reader in self._readers:
            reader.cancel()
        for queued in self._waiting.commands:
            queued.receipt.cancel()
        await stop(task for task in (self._task, self._saving) if task)
        await self.calculation.close()

    async def _serve(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            try:
                if self._contested:
                    await self._take_turn_if_slow()
                if self._behind:
                    await self._catch_up()
                if batch := self._waiting.next_batch():
                    await self._commit(batch)
                del batch  # Or a quiet room would keep the whole of an import.
                self._set_can_save(True)
            except RoomDeleted as error:
                self._end(error)
            except Exception as error:
                # If an append's answer was lost, the next try meets its receipts and learns it.
                if self.can_save:
                    unexpected = not isinstance(error, StoreUnavailable)
                    logger.error("Room %s cannot save: %s", self.id, error, exc_info=unexpected)
                self._set_can_save(False)
                await asyncio.sleep(_RETRY_S)
                self.nudge()

    def _end(self, error: RoomDeleted) -> None:
        self.can_save, self.deleted = False, True
        self._settle(self._waiting.commands, [error] * len(self._waiting.commands))
        self._tell(lambda follower: follower.reloaded())

    async def _take_turn_if_slow(self) -> None:
        """Another server is writing, so a slow batch would lose its race. Lose it up front."""
        batch = self._waiting.next_batch()
        if any(may_take_long(self.state, each.actor, each.command) for each in batch):
            self._contested = False  # One try, or a full store would keep readers from the log.
            await self.services.store.append(self.id, _NO_HEAD, None, [])
            self._behind = True

    async def _commit(self, batch: list[Queued]) -> None:
        clock, store = asyncio.get_running_loop().time, self.services.store
        started = clock()
        try:
            fetched = await self._fetch_past(batch)
            decided = await decide_batch(self.moment(), batch, fetched, self.services.clock)
            batch, entries = self._waiting.cut_short(batch, len(decided.receipts)), decided.entries
            sealed = await self.log.seal(self.head, entries) if entries else None
        except StoreUnavailable:
            raise
        except Exception as error:  # A fault of ours must not wedge the room behind one command.
            self._set_aside(batch, error)
            return
        if any(isinstance(entry.event, _STARTS_A_RUN) for entry in entries):
            # Listed first, so that no crash leaves a run that no worker knows of.
            await store.list_unfinished(self.id, decided.state.version)
        # A large batch that loses a race needs a turn long enough to be decided again.
        turn_ms = min(max(TURN_MS, round(3_000 * (clock() - started))), TURN_MAX_MS)
        outcome = await store.append(self.id, self.head, sealed, decided.stored, turn_ms)
        self._contested = False  # If it lost, it has a turn now.
        if outcome is not Outcome.BEHIND:
            self._repeats = outcome is Outcome.DUPLICATE
        if outcome is not Outcome.APPENDED:
            self.nudge()
            return
        if sealed:
            self._advance(decided.state, sealed.head, entries)
        self._settle(batch, decided.receipts)
        metrics.COMMIT_SECONDS.observe(clock() - started)
        decided.add_to_metrics()

    async def _recall(self, command: GoingBack) -> Recalled | Refusal:
        while True:
            with suppress(StoreUnavailable):
                await self.sync()  # The version may have been committed by another process.
                head = self.head
                try:
                    return await recall(self.services.store, self.id, self.state, command)
                except UnreadableLog:
                    if await self.log.holds(head):  # If not, it was cut while it was read.
                        raise
            await asyncio.sleep(_RETRY_S)

    async def _calculated(self, earlier: list[asyncio.Future[Receipt]]) -> Recalled | Refusal:
        """Results that take in all that the sender had read or sent."""
        if earlier:
            await asyncio.wait(earlier)
        with suppress(StoreUnavailable):  # Older results are found out, as a conflict.
            await self.sync()
        return Recalled(calculated=(self.state.version, await self.calculation.settled()))

    def _set_aside(self, batch: list[Queued], error: Exception) -> None:
        if len(batch) > 1:
            self._waiting.suspect(batch)
            self._work.set()
        else:
            logger.error("Room %s could not decide a command", self.id, exc_info=error)
            self._settle(batch, [error])
            metrics.COMMANDS.labels("server_error").inc()

    async def _fetch_past(self, batch: list[Queued]) -> Fetched:
        """Repeats are rare, so their receipts are fetched only once an append has met one."""
        op_ids = {queued.key: queued.command.op_id for queued in batch} if self._repeats else {}
        pasts = []
        for actor, command, _, _, cuts, recalled in batch:
            if command.after:
                op_ids[answers.key_of(actor.participant, command.after)] = command.after
            past, history = _NOTHING_PAST, command.history
            if cuts != self._cuts or (history and not await self.find_head(history)):
                past = Past(history_holds=False)
            elif recalled:
                past = Past(recalled=recalled.result())
            if isinstance(command, Quoting) and (quotes := command.quotes):
                past = past._replace(evidence=await self.library.evidence(self.state, quotes))
            pasts.append(past)
        found = await self.services.store.receipts(self.id, list(op_ids)) if op_ids else {}
        answered = {key: answers.unpack(op_ids[key], body) for key, body in found.items()}
        return Fetched(answered, pasts)

    def _settle(self, batch: list[Queued], outcomes: Sequence[Receipt | Exception]) -> None:
        self._waiting.settle(batch, outcomes)
        if self.busy:
            self._work.set()

    async def _catch_up(self) -> None:
        readers, self._readers, self._behind = self._readers, [], False
        try:
            await self._follow_log()
        except Exception as error:
            for reader in readers:
                if not reader.done():
                    reader.set_exception(error)
            raise
        for reader in readers:
            if not reader.done():
                reader.set_result(None)

    async def _follow_log(self) -> None:
        start = self.head
        with suppress(BrokenChain):
            async for head, entries in self.log.following(start):
                await snapshots.fold(state := self.state.fork(), entries)
                self._advance(state, head, entries)
                self._contested = True
            if self.head != start or not start.version or await self.log.holds(start):
                return
        await self.services.store.head(self.id)  # It raises if the room was deleted.
        logger.warning("The log of room %s was cut or replaced; reloading it", self.id)
        loaded = await snapshots.replay(self.services.store, self.id)
        stale, self._cuts = self.calculation, self._cuts + 1
        self._begin(*loaded)
        self._tell(lambda follower: follower.reloaded())
        await stale.close()

    def _begin(self, state: State, head: Head, unsaved: int) -> None:
        self.state, self.head = state, head
        self._heads = OrderedDict.fromkeys([head])
        self._unsaved = unsaved
        self.pasts = OrderedDict[int, tuple[State, Results, str]]()
        """The earlier versions that were read last, kept for their readers' next pages."""
        self.calculation = Calculation(
            self.services.calculators,
            state.book,
            state.version,
            state.seed,
            state.edited_at,
            lambda version, changed: self._tell(lambda each: each.calculated(version, changed)),
            self._formula_failed,
        )
        self._save_if_due()

    def _advance(self, state: State, head: Head, entries: list[Entry]) -> None:
        before, self.state, self.head = self.state, state, head
        self._heads[head] = None
        if len(self._heads) > _HEADS_KEPT:
            self._heads.popitem(last=False)
        self._tell(lambda follower: follower.committed(entries, before))
        self.calculation.advance(state.book, state.version, state.edited_at)
        self._unsaved += snapshots.weight(entries)
        self._save_if_due()

    def _save_if_due(self) -> None:
        # A snapshot costs as much as the room is large, so a larger room takes fewer.
        due = self._unsaved >= max(_SNAPSHOT_MIN_WEIGHT, self.state.book.filled // 2)
        if due and (not self._saving or self._saving.done()):
            self._unsaved = 0
            self._saving = asyncio.create_task(self._save_snapshot(self.state, self.head))

    async def _save_snapshot(self, state: State, head: Head) -> None:
        try:
            await snapshots.save(self.services.store, self.id, state, head)
        except Exception as error:
            logger.warning("No snapshot of room %s was saved: %s", self.id, error)

    def _formula_failed(self, cell: CellId, version: int) -> None:
        """A formula's copies fail together, and one event tells of them all."""
        if not self._failed:
            asyncio.get_running_loop().call_soon(self._log_failures)
        self._failed.append((cell, version))

    def _log_failures(self) -> None:
        cells, self._failed = tuple(self._failed), []
        self.submit(Actor(SERVER.id), FailFormulas(op_id=new_op_id(), cells=cells))

    def _set_can_save(self, can_save: bool) -> None:
        if can_save != self.can_save:
            self.can_save = can_save
            self._tell(lambda follower: follower.store_changed())

    def _tell(self, call: Callable[[Follower], None]) -> None:
        for follower in self.followers:
            try:
                call(follower)
            except Exception:
                logger.exception("A follower of room %s failed", self.id)
