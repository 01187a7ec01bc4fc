"""Finds the numbers that a total leaves out, although they stand between it and its range."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from engine.sheet.address import Box
from engine.sheet.dates import LIKELY_YEARS
from engine.sheet.formula import Formula, Reference
from engine.sheet.layout import CellId, Sheet
from engine.sheet.results import Results, value_of
from engine.sheet.typed import look_of
from engine.sheet.workbook import Workbook

_LOOKED_AT_CELLS = 50
"""On each side of a range, so that a total costs the same however large its sheet."""
_PARTS_MAX = 16
_OPENS_TOTAL = re.compile(r"(?<![\w.])(SUM\(|AVERAGE\(|SUBTOTAL\(\s*\d+\s*,)\s*$", re.IGNORECASE)


class Omission(NamedTuple):
    cells: Box
    """From the first number left out to the last."""
    mended: Formula


def omission(book: Workbook, results: Results, where: CellId) -> Omission | None:
    formula = book.cell(where).content
    if not isinstance(formula, Formula):
        return None
    for index, reference in _totalled(formula):
        box, at = book.layout.box(reference.area), book.layout.position(where)
        if not (box and at and reference.area.sheet == where.sheet and box[:2] != box[2:]):
            continue
        line = _Line(book, results, where, formula, box.width == 1)
        first, last, own = line.along(box[:2]), line.along(box[2:]), line.along(at)
        if box != line.box(first, last) or own <= last:
            continue
        is_fixed = "$" in Formula((reference,)).text(book.layout, where.sheet).partition(":")[2]
        if left_out := line.after(first, last, own, is_fixed) or line.before(first):
            wider = line.box(min(first, *left_out), max(last, *left_out))
            parts = list(formula.parts)
            parts[index] = reference._replace(area=line.sheet.area_at(wider))
            return Omission(line.box(min(left_out), max(left_out)), Formula(tuple(parts)))
    return None


def _totalled(formula: Formula) -> Iterator[tuple[int, Reference]]:
    """Each reference that is all that a `SUM`, an `AVERAGE` or a `SUBTOTAL` is given."""
    parts = formula.parts if len(formula.parts) <= _PARTS_MAX and not formula.array else ()
    for index in range(1, len(parts) - 1):
        before, reference, after = parts[index - 1 : index + 2]
        opens = isinstance(before, str) and _OPENS_TOTAL.search(before[-24:])
        closes = isinstance(after, str) and after.lstrip().startswith(")")
        if opens and closes and isinstance(reference, Reference):
            yield index, reference


class _Line:
    """The column or the row that a total stands in."""

    def __init__(
        self, book: Workbook, results: Results, total: CellId, formula: Formula, is_column: bool
    ) -> None:
        self.sheet: Sheet = book.layout.sheets[total.sheet]
        self._book, self._results, self._total = book, results, total
        self._formula, self._is_column = formula, is_column
        self._axis = self.sheet.rows if is_column else self.sheet.columns
        self._row, self._column = book.layout.position(total) or (0, 0)

    def along(self, place: tuple[int, int]) -> int:
        return place[0 if self._is_column else 1]

    def box(self, first: int, last: int) -> Box:
        if self._is_column:
            return Box(first, self._column, last, self._column)
        return Box(self._row, first, self._row, last)

    def after(self, first: int, last: int, own: int, is_fixed: bool) -> list[int]:
        gap = range(last + 1, own)
        inserted = islice(takewhile(self._is_inserted, gap), _LOOKED_AT_CELLS)
        # A quarter that stands beside the year's twelve months leaves out nine on purpose.
        is_near = len(gap) <= min(last - first, _LOOKED_AT_CELLS) and not is_fixed
        looked_at = list(gap if is_near else inserted)
        if any(map(self._is_total, looked_at)):
            return []
        return [
            at
            for at in looked_at
            if self._is_figure(at) and (self._is_new(at) or (is_near and self._is_typed(at)))
        ]

    def before(self, first: int) -> list[int]:
        """What stands before a range is mostly its heading, so only new lines count."""
        above = islice(takewhile(self._is_inserted, range(first - 1, 0, -1)), _LOOKED_AT_CELLS)
        looked_at = takewhile(lambda at: not self._is_total(at), above)
        return [
            at
            for at in looked_at
            if self._is_new(at)
            and self._is_figure(at)
            and self._book.cell(self._id(at)).content not in LIKELY_YEARS
        ]

    def _id(self, at: int) -> CellId:
        return self.sheet.cell_at(*self.box(at, at)[:2])

    def _is_inserted(self, at: int) -> bool:
        return self._axis.id_at(at) < 0

    def _is_new(self, at: int) -> bool:
        """Whether it is in an inserted line, and was filled after the total was written."""
        written, total = (self._book.cell(each).stamp for each in (self._id(at), self._total))
        return self._is_inserted(at) and written.version > total.version

    def _is_typed(self, at: int) -> bool:
        return not isinstance(self._book.cell(self._id(at)).content, Formula)

    def _is_total(self, at: int) -> bool:
        """Whether it is a subtotal of this line. A total across the line is one of its figures."""
        content = self._book.cell(self._id(at)).content
        totalled = _totalled(content) if isinstance(content, Formula) else ()
        return any(self._reaches(each, self.box(1, at)) for _, each in totalled)

    def _reaches(self, reference: Reference, box: Box) -> bool:
        held = self._book.layout.box(reference.area)
        return bool(held and reference.area.sheet == self.sheet.id and held.overlaps(box))

    def _is_figure(self, at: int) -> bool:
        """Whether it is a number, not a date, that the total does not use in some other way."""
        where = self._id(at)
        cell, value = self._book.cell(where), value_of(where, self._book, self._results)
        is_awaited = value is None and isinstance(cell.content, Formula)
        if not (is_awaited or type(value) in (int, float)) or look_of(cell.format) == "date":
            return False
        if isinstance(cell.content, Formula) and self._reads_total(cell.content):
            return False  # Taking it in would make a cycle.
        references = (part for part in self._formula.parts if isinstance(part, Reference))
        return not any(self._reaches(each, self.box(at, at)) for each in references)

    def _reads_total(self, formula: Formula) -> bool:
        total = Box(self._row, self._column, self._row, self._column)
        parts = formula.parts[:_PARTS_MAX]
        return any(self._reaches(part, total) for part in parts if isinstance(part, Reference))
