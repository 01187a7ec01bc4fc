"""How long work on a file tells how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal, TypeAlias, TypeVar

T = TypeVar("T")
Stage: TypeAlias = Literal[
    "reading", "converting", "calculating", "comparing", "saving", "writing", "packing"
]
Report: TypeAlias = Callable[[Stage, int, int], None]
"""Takes how much of the stage is done, and of what total: 0 if unknown. Any thread may call it."""
_STEP_ITEMS = 5_000


def unreported(stage: Stage, done: int, total: int) -> None:
    """For work that nobody watches."""


class Tally:
    """One stage, whose work comes in several lots."""

    def __init__(self, report: Report, stage: Stage, total: int) -> None:
        self._report, self._stage, self._total, self._done = report, stage, total, 0

    def add(self, done: int) -> None:
        self._done = min(self._done + done, self._total)
        self._report(self._stage, self._done, self._total)

    def over(self, items: Iterable[T]) -> Iterator[T]:
        """The items, counted as they are used up."""
        rest = iter(items)
        while some := list(islice(rest, _STEP_ITEMS)):
            yield from some
            self.add(len(some))
