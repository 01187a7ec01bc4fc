"""Spots a formula that was filled down, which is far quicker to copy than to read again."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine.files.draft import DraftFormula, Position
from engine.limits import ROWS_MAX
from engine.sheet.formula import Formula, Reference
from engine.sheet.layout import Area

# Every row number that a fill would change, and some that only look like one, as in "A1".
_ROW = re.compile(r"(?<=[A-Za-z])([0-9]{1,7})(?![\w.(!\['])")
_WHOLE_ROWS = re.compile(r"[0-9]:\$?[0-9]")


class _Original(NamedTuple):
    shape: object
    row: int
    formula: Formula


class Fills:
    """Of one new sheet, where a row's id is its position."""

    def __init__(self, read: Callable[[DraftFormula, Position], Formula]) -> None:
        self._read = read
        self._originals: dict[int, _Original] = {}
        """By column."""

    def formula(self, draft: DraftFormula, at: Position) -> Formula:
        (row, column), (down, across) = at, draft.shift
        pieces = _ROW.split(draft.text)
        offsets = [int(number) + down - row for number in pieces[1::2]]
        shape = pieces[::2], offsets, across, draft.array, draft.spills
        original = self._originals.get(column)
        same = original and original.shape == shape
        if original and same and (copy := _lowered(original.formula, row - original.row, row)):
            return copy
        formula = self._read(draft, at)
        references = (part for part in formula.parts if isinstance(part, Reference))
        all_are_rows = sum(each.relative_rows for each in references) == len(offsets)
        if all_are_rows and not _WHOLE_ROWS.search(draft.text):
            self._originals[column] = _Original(shape, row, formula)
        return formula


def _lowered(formula: Formula, rows: int, to: int) -> Formula | None:
    """None if a reference would reach the sheet's edge, or its own other edge."""
    parts = list(formula.parts)
    for index, part in enumerate(parts):
        if isinstance(part, str):
            continue
        sheet, top, left, bottom, right = part.area
        if top is None or bottom is None:
            continue
        first = top if part.has_fixed_row else top + rows
        last = bottom if part.has_fixed_last_row else bottom + rows
        if first == last and top == bottom:
            last = first = to if first == to else first  # One object, where there would be three.
        elif first >= last:
            return None
        if first < 1 or last >= ROWS_MAX:
            return None
        parts[index] = Reference(Area(sheet, first, left, last, right), part.spelling)
    return Formula(tuple(parts), formula.array)
