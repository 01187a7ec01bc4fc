"""The count and the sum of the cells that a range shows."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from engine.rules.receipts import Data
from engine.rules.state import State
from engine.sheet.address import Box
from engine.sheet.layout import Sheet
from engine.sheet.results import Results, value_of
from engine.sheet.values import Error, is_number
from engine.views.cells import occupied


class Totals(Data):
    version: int
    count: int
    """The cells that are not empty."""
    numbers: int
    sum: float | Error
    """The first error among the cells, if there is one."""
    format: str | None
    """That of the first number."""


def totals_of(
    state: State, results: Results, sheet: Sheet, box: Box, without_rows: Iterable[tuple[int, int]]
) -> Totals:
    book = state.book
    hidden, is_left_out = book.arrangement(sheet.id).hidden_lines, _among(without_rows)
    count, numbers = 0, list[float]()
    error: Error | None = None
    format_: str | None = None
    for row, _, where in occupied(state, results, sheet, box):
        if where.row in hidden["rows"] or where.column in hidden["columns"] or is_left_out(row):
            continue
        value = value_of(where, book, results)
        count += value is not None
        if isinstance(value, Error):
            error = error or value
        elif is_number(value):
            format_ = format_ if numbers else book.cell(where).format
            numbers.append(value)
    total = error or _sum(numbers)
    return Totals(
        version=state.version, count=count, numbers=len(numbers), sum=total, format=format_
    )


def _sum(numbers: list[float]) -> float | Error:
    try:
        total = math.fsum(numbers)
    except OverflowError:
        return Error("#NUM!")
    # Debits and credits that balance come to 0, not to what binary fractions leave over.
    return 0.0 if abs(total) < max(map(abs, numbers), default=0) * 1e-14 else total


def _among(stretches: Iterable[tuple[int, int]]) -> Callable[[int], bool]:
    ordered = sorted([(0, 0), *stretches])
    firsts, reach = [first for first, _ in ordered], list(accumulate((e for _, e in ordered), max))
    return lambda row: row <= reach[bisect_right(firsts, row) - 1]
