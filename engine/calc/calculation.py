"""One open room's results, following its edits."""

import asyncio
import itertools
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.calc.pool import Calculators
from engine.calc.replica import Closed, Job, Outcome, Replica
from engine.sheet.cell_lists import written
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId
from engine.sheet.operations import Operation
from engine.sheet.results import Results, same
from engine.sheet.stamps import Stamp
from engine.sheet.workbook import Workbook

_log = logging.getLogger(__name__)
_INLINE_CELLS = 2_000
"""More results than this are compared in a thread."""
_REST_S = 0.05
"""Edits that come faster than one at a time are gathered for this long, unless someone asks."""


class _Question(NamedTuple):
    operations: Sequence[Operation]
    answer: asyncio.Future[Results]


class Heir(NamedTuple):
    """A replica that already holds the room's workbook as it is at a version."""

    replica: Replica
    version: int


@dataclass
class _Step:
    """A version to calculate, and those who wait for exactly that one."""

    book: Workbook
    version: int
    clock: float
    questions: deque[_Question] = field(default_factory=deque)

    @property
    def is_awaited(self) -> bool:
        return any(not question.answer.done() for question in self.questions)


class Calculation:
    def __init__(
        self,
        pool: Calculators,
        book: Workbook,
        version: int,
        seed: int,
        clock: float,
        on_results: Callable[[int, list[CellId]], None],
        on_failure: Callable[[CellId, int], None],
    ) -> None:
        """Starts calculating at once. The callbacks are called from a task, never from a method.

        `on_results` gets the version, and the cells whose result changed or vanished or whose
        formula was written. `on_failure` gets a formula that stopped a child, and its version.
        """
        self.results = Results()
        """The latest known. It is replaced, never changed."""
        self.version = -1
        """The version of `results`; -1 until there are any."""
        self._pool, self._on_results, self._on_failure = pool, on_results, on_failure
        self._replica = Replica(seed)
        self._heir: Heir | None = None
        self._latest = _Step(book, version, clock)
        self._steps = deque([self._latest])
        self._current: _Step | None = None
        self._published: _Step | None = None
        self._failed: dict[CellId, int] = {}
        """Formulas that stopped a child, with their versions, until the log says so too."""
        self._trials = itertools.count(1)
        self._moved: set[CellId] | None = set()
        """Cells where the replica's results may differ from the published ones. None for any."""
        self._wake, self._asked = asyncio.Event(), asyncio.Event()
        self._task = asyncio.create_task(self._follow())

    def advance(self, book: Workbook, version: int, clock: float) -> None:
        if self._steps and not self._steps[-1].is_awaited:
            self._steps.pop()
        self._latest = _Step(book, version, clock)
        self._steps.append(self._latest)
        self._wake.set()

    def inherit(self, heir: Heir) -> None:
        """Call this before advancing to the heir's version."""
        if self._heir:
            self._heir.replica.close()
        self._heir = heir

    def settled(self) -> Awaitable[Results]:
        """The results of the version that was last advanced to when this was called."""
        return self.what_if(())

    def what_if(self, operations: Sequence[Operation]) -> Awaitable[Results]:
        """The results that `settled` would give had the operations been applied too."""
        answer: asyncio.Future[Results] = asyncio.get_running_loop().create_future()
        if self._task.done():
            answer.set_exception(Closed())
        elif self._published is self._latest and not operations:
            answer.set_result(self.results)
        else:
            self._latest.questions.append(_Question(operations, answer))
            self._asked.set()
            if not self._steps and self._current is not self._latest:
                self._steps.append(self._latest)
                self._wake.set()
        return answer

    async def close(self) -> None:
        """Whoever still waits for results gets `Closed`."""
        self._task.cancel()
        await asyncio.wait([self._task])
        self._end()

    def _end(self) -> None:
        self._replica.close()
        if self._heir:
            self._heir.replica.close()
        for step in filter(None, (self._current, *self._steps)):
            for _, answer in step.questions:
                if not answer.done():
                    answer.set_exception(Closed())

    async def _follow(self) -> None:
        try:
            while True:
                while self._steps:
                    self._current = step = self._steps.popleft()
                    before = self.version
                    await self._take(step)
                    self._current = None
                    if self.version > before + 1:
                        await self._rest()
                self._wake.clear()
                await self._wake.wait()
        except Closed:
            pass
        except Exception:
            _log.exception("Calculation stopped")
        finally:
            self._end()

    async def _rest(self) -> None:
        if not any(step.is_awaited for step in self._steps):
            self._asked.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_REST_S):
                    await self._asked.wait()

    async def _take(self, step: _Step) -> None:
        if step is not self._published:
            if self._steps and not step.is_awaited:
                return
            await self._publish(step)
        for operations, answer in step.questions:
            if not operations and not answer.done():
                answer.set_result(self.results)
        while step.questions:
            operations, answer = step.questions[0]
            if not answer.done():
                await self._answer(step, operations, answer)
            step.questions.popleft()

    async def _publish(self, step: _Step) -> None:
        book = step.book
        if (heir := self._heir) and step.version >= heir.version:
            self._replica.close()
            self._replica, self._heir, self._moved = heir.replica, None, None
        self._failed = {
            at: version
            for at, version in self._failed.items()
            if (cell := book.cell(at)).stamp.version == version and not cell.failed
        }
        outcome = await self._run(Job(book, step.clock, frozenset(self._failed)))
        old, new, moved, since = self.results, outcome.results, self._moved, self.version

        def is_news(at: CellId) -> bool:
            if not same(old.get(at), new.get(at)):
                return True
            cell = book.cell(at)
            return isinstance(cell.content, Formula) and cell.stamp.version > since

        cells = _in_either(old, new) if moved is None else iter(moved)
        first = list(itertools.islice(cells, _INLINE_CELLS))
        news = filter(is_news, itertools.chain(first, cells))
        changed = list(news) if len(first) < _INLINE_CELLS else await asyncio.to_thread(list, news)
        self._moved = set()
        self.results, self.version, self._published = new, step.version, step
        failed = {at: book.cell(at).stamp.version for at in outcome.failed}
        self._failed |= failed
        try:
            for at, version in failed.items():
                self._on_failure(at, version)
            self._on_results(step.version, changed)
        except Exception:
            _log.exception("A listener failed; calculation goes on")

    async def _answer(
        self, step: _Step, operations: Sequence[Operation], answer: asyncio.Future[Results]
    ) -> None:
        results = self.results
        if operations:
            # No two share a stamp, or TRUE in one would pass for 1 in the next.
            stamp = Stamp(step.version + 1, 0, -next(self._trials), False)
            try:
                book = await asyncio.to_thread(step.book.after, operations, stamp)
            except Exception as error:
                if not answer.done():
                    answer.set_exception(error)
                return
            rewritten = (where for where, _ in written(operations))
            job = Job(book, step.clock, self._failed.keys() - rewritten)
            results = (await self._run(job)).results
        if not answer.done():
            answer.set_result(results)

    async def _run(self, job: Job) -> Outcome:
        outcome = await self._pool.run(self._replica, job)
        if outcome.moved is None or self._moved is None:
            self._moved = None
        else:
            self._moved |= outcome.moved
        return outcome


def _in_either(old: Results, new: Results) -> Iterator[CellId]:
    yield from (at for at, _ in new)
    yield from (at for at, _ in old if not new.get(at))
