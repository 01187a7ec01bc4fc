"""The operations that list cells, and how to read or narrow their lists."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from engine.sheet.layout import CellId
from engine.sheet.look_operations import StyleCells
from engine.sheet.operations import FlagDiffering, FormatCells, Operation, Write, WriteCells

CellList: TypeAlias = WriteCells | FormatCells | FlagDiffering | StyleCells
_FIELDS: dict[type, str] = {
    WriteCells: "writes",
    FormatCells: "formats",
    FlagDiffering: "saved",
    StyleCells: "styles",
}


def items_of(op: Operation) -> tuple[Any, ...]:
    """Each starts with a row and a column. Other operations have none."""
    return getattr(op, _FIELDS[type(op)]) if isinstance(op, CellList) else ()


def with_items(op: Operation, items: tuple[Any, ...]) -> Operation:
    field: dict[str, Any] = {_FIELDS[type(op)]: items}
    return replace(op, **field)


def only_cells(op: Operation, keep: Callable[[CellId], bool]) -> Operation | None:
    """An operation that lists cells, with only some of them. Any other, as it is."""
    if not isinstance(op, CellList):
        return op
    items = tuple(each for each in items_of(op) if keep(CellId(op.sheet, each[0], each[1])))
    return with_items(op, items) if items else None


def written(operations: Iterable[Operation]) -> Iterator[tuple[CellId, Write]]:
    for op in operations:
        if isinstance(op, WriteCells):
            for write in op.writes:
                yield CellId(op.sheet, write.row, write.column), write


def size(operations: Iterable[Operation]) -> int:
    """How many cells they write."""
    return sum([len(op.writes) for op in operations if isinstance(op, WriteCells)])


def moving(operations: Iterable[Operation]) -> list[WriteCells]:
    """Those in which cells change places."""
    return [op for op in operations if isinstance(op, WriteCells) and op.moves]
