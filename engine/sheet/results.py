"""What formulas came to."""

from typing import Literal, NamedTuple, TypeAlias

from engine.sheet.formula import Formula
from engine.sheet.grid import Grid
from engine.sheet.layout import CellId
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook


class Doubt(NamedTuple):
    """Why a result is not simply what its formula comes to."""

    kind: Literal["incalculable", "saved", "dependent"]
    """An error of ours; a file's saved value in place of one; or worked out from such a value."""
    outdated: bool = False
    """The inputs of that saved value are no longer those that it came from."""
    inputs: str | None = None
    """For a saved value: a digest of its inputs as they are now."""


class Result(NamedTuple):
    value: Value
    anchor: CellId | None = None
    """For a cell that an array result spills into: the formula's cell."""
    doubt: Doubt | None = None


Results: TypeAlias = Grid[Result]
"""Holds every formula's cell, and every cell that one spills into."""


def same(one: Result | None, other: Result | None) -> bool:
    """Unlike `==`, tells TRUE from 1."""
    if one is None or other is None:
        return one is other
    return one == other and type(one.value) is type(other.value)


def value_of(where: CellId, book: Workbook, results: Results) -> Value:
    content = book.cell(where).content
    if content is not None and not isinstance(content, Formula):
        return content
    result = results.get(where)
    # Results may trail the book, and still hold that of a formula which has been cleared.
    return result.value if result and (content or result.anchor) else None
