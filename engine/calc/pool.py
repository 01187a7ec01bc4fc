"""The few child processes that all rooms share."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from engine import limits
from engine.calc.child import Allowance
from engine.calc.replica import Closed, Job, Outcome, Replica, Seat
from engine.sheet.results import Results
from engine.sheet.workbook import Workbook

_PATIENCE_S = 0.5
"""How long a room waits for the child that holds its workbook, before loading it into another."""


@dataclass(eq=False)
class _Turn:
    only: Seat | None
    granted: asyncio.Future[Seat]


class Calculators:
    """Children start when first needed."""

    def __init__(
        self,
        size: int | None = None,
        memory_bytes: int = limits.CALCULATOR_MAX_BYTES,
        formula_deadline_s: float = limits.FORMULA_DEADLINE_S,
        calculation_deadline_s: float = limits.CALCULATION_DEADLINE_S,
    ) -> None:
        # At least two, so that one slow room never holds them all.
        size = size or max(2, min(os.cpu_count() or 1, limits.CALCULATORS_MAX))
        allowance = Allowance(memory_bytes, formula_deadline_s, calculation_deadline_s)
        self._seats = [Seat(allowance) for _ in range(size)]
        self._free = list(self._seats)
        self._waiting: list[_Turn] = []
        self._threads = ThreadPoolExecutor(size, "calculator")
        self._closed = False

    def warm_up(self) -> None:
        """Starts a child now, for work that is about to come."""
        if self._free and not any(seat.child for seat in self._seats):
            self._free[0].occupant()

    async def calculate(self, book: Workbook, seed: int, clock: float) -> Results:
        """The results of a workbook that no room follows, such as the past."""
        replica = Replica(seed)
        try:
            return (await self.run(replica, Job(book, clock))).results
        finally:
            replica.close()

    async def run(self, replica: Replica, job: Job) -> Outcome:
        """A replica takes one job at a time, and no more after one is cancelled."""
        if outcome := replica.run_without_child(job):
            return outcome
        seat = await self._take(replica.seat)
        work = asyncio.get_running_loop().run_in_executor(self._threads, replica.run, seat, job)

        def finished(_: object) -> None:
            work.exception()  # Its caller may have left.
            if replica.closed:
                replica.release()
            self._give_back(seat)

        work.add_done_callback(finished)
        await asyncio.wait([work])  # From Python 3.14, `shield` logs what a caller has left.
        return work.result()

    async def close(self) -> None:
        """Whoever still waits for results gets `Closed`."""
        self._closed = True
        for turn in self._waiting:
            if not turn.granted.done():
                turn.granted.set_exception(Closed())
        for seat in self._seats:
            seat.interrupt()
        await asyncio.to_thread(self._shut_down)

    def _shut_down(self) -> None:
        self._threads.shutdown()
        for seat in self._seats:
            seat.vacate()

    async def _take(self, preferred: Seat | None) -> Seat:
        if self._closed:
            raise Closed
        turn = _Turn(preferred, asyncio.get_running_loop().create_future())
        self._waiting.append(turn)
        try:
            self._grant()
            if not turn.granted.done():
                await asyncio.wait([turn.granted], timeout=_PATIENCE_S)
                turn.only = None
                self._grant()
            seat = await turn.granted
        except asyncio.CancelledError:
            if not turn.granted.cancel() and not turn.granted.cancelled() and not self._closed:
                self._give_back(turn.granted.result())
            raise
        finally:
            self._waiting.remove(turn)
        if self._closed:
            raise Closed
        return seat

    def _give_back(self, seat: Seat) -> None:
        self._free.append(seat)
        self._grant()

    def _grant(self) -> None:
        """First come, first served. A child that is running is used before another is started."""
        for turn in self._waiting:
            seats = [seat for seat in self._free if turn.only in (None, seat)]
            if seats and not turn.granted.done():
                seat = min(seats, key=lambda seat: seat.child is None)
                self._free.remove(seat)
                turn.granted.set_result(seat)
