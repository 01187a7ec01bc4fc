"""The order of a sheet's rows, or of its columns. Either is a "line", with an id for life.

The lines that a sheet is made with have their first position as their id. Inserted lines have
negative ids. Deleted lines stay in the order, so that older addresses can still be read, and so
that they can be brought back.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, product
from typing import NamedTuple

from engine.sheet.stamps import UNWRITTEN, Gap, Sight, Stamp

_ENDLESS = 2**48


class Lines(NamedTuple):
    """Lines with consecutive ids."""

    first: int
    size: int

    @property
    def ids(self) -> range:
        return range(self.first, self.first + self.size)


def runs(numbers: Iterable[int]) -> tuple[Lines, ...]:
    """Ids or positions, with consecutive ones gathered."""
    groups = (list(run) for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0]))
    return tuple(Lines(run[0][1], len(run)) for run in groups)


class Span(NamedTuple):
    first: int
    size: int
    born: Stamp = UNWRITTEN
    died: Stamp | None = None
    gaps: tuple[Gap, ...] = ()

    def met(self, other: "Span") -> bool:
        """Whether there was a version that had both."""
        pairs = product(self._lives(), other._lives())
        return any(max(one[0], two[0]) < min(one[1], two[1]) for one, two in pairs)

    def _lives(self) -> Iterator[tuple[int, int]]:
        starts = (self.born.version, *(gap.revived.version for gap in self.gaps))
        last = self.died.version if self.died else _ENDLESS
        return zip(starts, (*(gap.died.version for gap in self.gaps), last), strict=True)


@dataclass(frozen=True)
class Axis:
    spans: tuple[Span, ...] = (Span(1, _ENDLESS),)

    @cached_property
    def _starts(self) -> list[int]:
        """The position at which each span starts. A deleted one takes no room."""
        return list(accumulate((0 if s.died else s.size for s in self.spans[:-1]), initial=1))

    @cached_property
    def _by_id(self) -> tuple[list[int], list[int]]:
        order = sorted(range(len(self.spans)), key=lambda index: self.spans[index].first)
        return [self.spans[index].first for index in order], order

    def _index(self, line: int) -> int | None:
        firsts, order = self._by_id
        index = order[bisect_right(firsts, line) - 1]
        span = self.spans[index]
        return index if span.first <= line < span.first + span.size else None

    @cached_property
    def _shifts(self) -> tuple[list[int], list[int | None]]:
        """Ids in order; and before, between and after them, what turns an id into a position."""
        edges: dict[int, int | None] = {}
        for span, start in sorted(zip(self.spans, self._starts, strict=True)):
            edges[span.first] = None if span.died else start - span.first
            edges[span.first + span.size] = None
        return list(edges), [None, *edges.values()]

    def id_at(self, position: int) -> int:
        starts = self._starts
        index = bisect_right(starts, position) - 1
        return self.spans[index].first + position - starts[index]

    def position(self, line: int) -> int | None:
        """None if the line is deleted, or was never inserted."""
        edges, shifts = self._shifts
        shift = shifts[bisect_right(edges, line)]
        return None if shift is None else line + shift

    def lines(self, first: int, last: int) -> list[Lines]:
        """The lines from position `first` to position `last`."""
        found = []
        while first <= last:
            index = bisect_right(self._starts, first) - 1
            offset = first - self._starts[index]
            size = min(self.spans[index].size - offset, last - first + 1)
            found.append(Lines(self.spans[index].first + offset, size))
            first += size
        return found

    def stretches(self, lines: Iterable[Lines]) -> list[range]:
        """The positions of those of the lines that remain, in order."""
        return sorted(
            (
                range(start + low - span.first, start + high - span.first)
                for first, size in lines
                for span, start in zip(self.spans, self._starts, strict=True)
                if not span.died
                and (low := max(first, span.first))
                < (high := min(first + size, span.first + span.size))
            ),
            key=lambda positions: positions.start,
        )

    def between(self, first: int, last: int) -> tuple[int, int] | None:
        """Where the range between two lines now starts and ends; None if nothing is left of it."""
        start = self.position(first) or self._heir(first, +1)
        end = self.position(last) or self._heir(last, -1)
        return (start, end) if start and end and start <= end else None

    def _heir(self, line: int, step: int) -> int | None:
        """The position that took over as a range's edge when `line` was deleted.

        That is its neighbour at the time. A line inserted beside it later is outside the range.
        """
        index = self._index(line)
        if index is None:
            return None
        when, edges, revived = 0, list[Span](), False
        while 0 <= index < len(self.spans):
            span = self.spans[index]
            # Undo and redo can delete the edge again, later than a line that never stood beside it.
            apart = revived and not any(map(span.met, edges))
            if not when or (span.born.version <= when and not apart):
                if not span.died:
                    return self._starts[index] + (0 if step > 0 else span.size - 1)
                when = max(when, span.died.version)
                edges.append(span)
                revived |= bool(span.gaps)
            index += step
        return None

    def insert(self, before: int, lines: Lines, stamp: Stamp) -> "Axis":
        spans = list(self._cut([before]))
        index = next(i for i, span in enumerate(spans) if span.first == before)
        return Axis((*spans[:index], Span(*lines, born=stamp), *spans[index:]))

    def delete(self, lines: Iterable[Lines], stamp: Stamp) -> "Axis":
        return Axis(
            tuple(
                span._replace(died=stamp) if among and not span.died else span
                for span, among in self._split(lines)
            )
        )

    def revive(self, lines: Iterable[Lines], stamp: Stamp) -> "Axis":
        return Axis(
            tuple(
                span._replace(died=None, gaps=(*span.gaps, Gap(span.died, stamp)))
                if among and span.died
                else span
                for span, among in self._split(lines)
            )
        )

    def spans_of(self, lines: Iterable[Lines]) -> list[Span]:
        """Deleted ones too."""
        return [span for span, among in self._split(lines) if among]

    def _split(self, lines: Iterable[Lines]) -> Iterator[tuple[Span, bool]]:
        """The spans, cut so that each is among the lines or apart from them."""
        given = sorted(lines)
        starts = [each.first for each in given]
        for span in self._cut([*starts, *(each.ids.stop for each in given)]):
            nearest = bisect_right(starts, span.first) - 1
            yield span, nearest >= 0 and span.first in given[nearest].ids

    def _cut(self, ids: list[int]) -> Iterator[Span]:
        """The spans, split so that each of the ids starts one."""
        cuts = sorted(set(ids))
        for span in self.spans:
            first, end = span.first, span.first + span.size
            for cut in [*cuts[bisect_right(cuts, first) : bisect_right(cuts, end - 1)], end]:
                yield span._replace(first=first, size=cut - first)
                first = cut

    def seen_by(self, sight: Sight) -> "Axis":
        return Axis(
            tuple(
                span._replace(
                    died=sight.death(span.gaps, span.died),
                    gaps=tuple(gap for gap in span.gaps if sight.sees(gap.revived)),
                )
                if span.died or span.gaps
                else span
                for span in self.spans
                if sight.sees(span.born)
            )
        )
