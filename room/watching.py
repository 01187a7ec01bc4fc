"""The answer to a watch: all that its ranges hold at one version, within the limits."""

from collections.abc import Iterable
from itertools import chain, islice

from engine import limits
from engine.rules.state import State
from engine.sheet.address import parse_range
from engine.sheet.formula import chars_of
from engine.sheet.results import Results
from engine.views.cells import cells_in, occupied
from room import frames

_FEW_CELLS = 3_000
_FEW_CHARS = 1_000_000
_CELLS_IN_A_READ = 10


class Watching:
    def __init__(self, state: State, results: Results, version: int, ranges: Iterable[str]) -> None:
        self._state, self._results, self._version = state, results, version
        parsed = ((range_, *parse_range(range_)) for range_ in ranges)
        named = ((range_, state.book.layout.named(name), box) for range_, name, box in parsed)
        self._places = [(range_, sheet, box) for range_, sheet, box in named if sheet]
        self._measure(_FEW_CELLS)
        self.is_small = self._cells <= _FEW_CELLS and self._chars <= _FEW_CHARS

    @property
    def reads(self) -> int:
        """What the answer has cost, of its sender's rate."""
        chars = min(self._chars, limits.WATCHED_MAX_CHARS)
        return self._cells // _CELLS_IN_A_READ + chars // limits.RATE_UNIT_BYTES

    def answer(self) -> bytes:
        """Encoded."""
        if not self.is_small:
            self._measure(limits.WATCHED_CELLS_MAX)
        if self._cells > limits.WATCHED_CELLS_MAX or self._chars > limits.WATCHED_MAX_CHARS:
            most = f"{limits.WATCHED_CELLS_MAX:,} cells and {limits.WATCHED_MAX_CHARS:,} characters"
            problem = frames.Problem(error="over_limit", message=f"A watch covers at most {most}")
            return frames.encoded(problem)
        found = (cells_in(self._state, self._results, s, box) for _, s, box in self._places)
        watched = frames.Watched(
            ranges=[range_ for range_, _, _ in self._places],
            cells=list(chain(*found)),
            values_version=self._version,
        )
        return frames.encoded(watched)

    def _measure(self, most_cells: int) -> None:
        cell, result = self._state.book.cells.get, self._results.get
        found = (occupied(self._state, self._results, s, box) for _, s, box in self._places)
        self._cells = self._chars = 0
        for _, _, where in islice(chain(*found), most_cells + 1):
            stored, computed = cell(where), result(where)
            self._cells += 1
            self._chars += chars_of(stored.content) if stored else 0
            self._chars += chars_of(computed.value) if computed else 0
