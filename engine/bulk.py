"""Keeps the cells of a large edit out of its batch, in blobs that can be read one at a time."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import ConfigDict, TypeAdapter

from engine.rules.events import EditApplied, Entry, ProposalMade
from engine.rules.reversal import Inverse
from engine.sheet import operations as ops
from engine.sheet.cell_lists import items_of, with_items
from engine.sheet.layout import CellId
from engine.sheet.look_operations import StyleCells
from engine.sheet.style import CellStyle
from engine.sheet.values import Value

_INLINE_MAX_CELLS = 2_000
_CHUNK_CELLS = 5_000
_LATER = ConfigDict(defer_build=True)
_ITEMS: dict[type, TypeAdapter[Any]] = {
    ops.WriteCells: TypeAdapter(tuple[ops.Write, ...], config=_LATER),
    ops.FormatCells: TypeAdapter(tuple[tuple[int, int, str], ...], config=_LATER),
    StyleCells: TypeAdapter(tuple[tuple[int, int, CellStyle | None], ...], config=_LATER),
    ops.FlagDiffering: TypeAdapter(tuple[tuple[int, int, Value], ...], config=_LATER),
}


class Chunk(NamedTuple):
    """Some of the cells of one operation of one entry."""

    version: int
    operation: int
    lowest_row: int
    highest_row: int
    blob: str


def _with_cells(entry: Entry, cells: dict[int, tuple[Any, ...]]) -> Entry:
    event = entry.event
    assert isinstance(event, EditApplied | ProposalMade)
    operations = list(_operations(entry))
    for index, items in cells.items():
        operations[index] = with_items(operations[index], items)
    own = len(event.plan.operations)
    plan = replace(event.plan, operations=tuple(operations[:own]))
    if isinstance(event, EditApplied) and (old := event.replaced):
        inverses = tuple(map(Inverse, (each.of for each in old.inverses), operations[own:]))
        event = replace(event, replaced=old._replace(inverses=inverses))
    return entry._replace(event=replace(event, plan=plan))


def _operations(entry: Entry) -> tuple[ops.Operation, ...]:
    """Its own, and then those that would undo it."""
    old = entry.event.replaced if isinstance(entry.event, EditApplied) else None
    return _own(entry) + tuple(each.operation for each in old.inverses) if old else _own(entry)


def _own(entry: Entry) -> tuple[ops.Operation, ...]:
    event = entry.event
    return event.plan.operations if isinstance(event, EditApplied | ProposalMade) else ()


def _pack(op: ops.Operation, items: tuple[Any, ...]) -> bytes:
    return zlib.compress(_ITEMS[type(op)].dump_json(items, exclude_none=True), level=1)


def _unpack(op: ops.Operation, blob: bytes) -> Any:
    return _ITEMS[type(op)].validate_json(zlib.decompress(blob))


async def take_out(
    entry: Entry, keep: Callable[[bytes], Awaitable[str]]
) -> tuple[Entry, list[Chunk]]:
    """The entry as it is stored. `keep` stores a blob, and gives its name."""
    operations, chunks = _operations(entry), list[Chunk]()
    if sum(len(items_of(op)) for op in operations) <= _INLINE_MAX_CELLS:
        return entry, chunks
    for index, op in enumerate(operations):
        for start in range(0, len(items_of(op)), _CHUNK_CELLS):
            items = items_of(op)[start : start + _CHUNK_CELLS]
            rows = [item[0] for item in items]
            packed = await asyncio.to_thread(_pack, op, items)
            chunks.append(Chunk(entry.version, index, min(rows), max(rows), await keep(packed)))
    return _with_cells(entry, {chunk.operation: () for chunk in chunks}), chunks


async def put_back(
    entry: Entry,
    chunks: list[Chunk],
    fetch: Callable[[str], Awaitable[bytes]],
    near: CellId | None = None,
    to_undo: bool = False,
) -> Entry:
    """The entry with its cells, or with only the chunks that may hold the cell `near`."""
    cells: dict[int, list[Any]] = {}
    for version, index, lowest, highest, blob in chunks:
        if version != entry.version or (index >= len(_own(entry)) and not to_undo):
            continue
        op: Any = _operations(entry)[index]
        if near is None or (op.sheet == near.sheet and lowest <= near.row <= highest):
            items = await asyncio.to_thread(_unpack, op, await fetch(blob))
            cells.setdefault(index, []).extend(items)
    return _with_cells(entry, {at: tuple(items) for at, items in cells.items()}) if cells else entry
