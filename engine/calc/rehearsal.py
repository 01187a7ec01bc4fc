"""Calculates a workbook that a room is about to have, so that the room need not load it again."""

from engine.calc.calculation import Calculation, Heir
from engine.calc.pool import Calculators
from engine.calc.replica import Job, Replica
from engine.sheet.results import Results
from engine.sheet.workbook import Workbook


class Rehearsal:
    def __init__(self, pool: Calculators, seed: int, clock: float) -> None:
        self._pool, self._seed, self._clock = pool, seed, clock
        self._replica: Replica | None = None
        self._results: Results | None = None
        """The last, if a room may take them over."""

    async def calculate(self, book: Workbook) -> Results:
        self.close()
        self._replica = replica = Replica(self._seed)
        outcome = await self._pool.run(replica, Job(book, self._clock))
        replica.stand_for(Workbook())  # Two large workbooks need not be in memory at once.
        # A room must find for itself the formulas that stop the calculator, and log them.
        self._results = None if outcome.failed else outcome.results
        return outcome.results

    def hand_over(self, results: Results, to: Calculation, book: Workbook, version: int) -> None:
        """`book`, at that version, holds all that gave these results, and nothing more."""
        if self._replica and self._results is results:
            self._replica.stand_for(book)
            to.inherit(Heir(self._replica, version))
            self._replica = self._results = None

    def close(self) -> None:
        if self._replica:
            self._replica.close()
        self._replica = self._results = None
