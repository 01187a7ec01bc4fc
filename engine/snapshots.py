"""Rebuilds a room's state from its log. A snapshot only shortens that, and may be thrown away."""

import asyncio
import io
import logging
import pickle
import zlib
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from engine.log import Log
from engine.rules.events import Entry
from engine.rules.fold import apply, operations_of
from engine.rules.state import State
from engine.sheet.cell_lists import size
from engine.sheet.grid import Grid
from engine.sheet.workbook import Cell
from engine.store.interface import EMPTY, Head, Store

_INDEX = "snapshots"
_SLOTS = 6
_INLINE_MAX_WEIGHT = 5_000
_ROWS_A_PICKLE = 250
_PURE = ("evidence", "rules", "sheet")
logger = logging.getLogger(__name__)


class Damaged(Exception):
    """A snapshot that this code wrote cannot be read."""


class _Index(NamedTuple):
    taken: int
    heads: dict[int, Head]
    """By slot."""


async def replay(store: Store, room: str, until: float = float("inf")) -> tuple[State, Head, int]:
    """The state at version `until`, the head of its batch, and the `weight` of what was folded."""
    log = Log(store, room)
    state, head = await _nearest(store, room, until)
    folded = 0
    async for batch_head, entries in log.following(head):
        if state.version >= until:
            break
        head, folded = batch_head, folded + weight(entries)
        await fold(state, [entry for entry in entries if entry.version <= until])
    return state.fork(), head, folded


async def fold(state: State, entries: list[Entry]) -> None:
    """In a thread, if other rooms would notice the wait."""

    def apply_all() -> None:
        for entry in entries:
            apply(state, entry)

    if weight(entries) > _INLINE_MAX_WEIGHT:
        await asyncio.to_thread(apply_all)
    else:
        apply_all()


def weight(entries: list[Entry]) -> int:
    """Roughly what folding the entries costs, in cells written."""
    return sum(4 + size(operations_of(entry.event)) for entry in entries)


async def save(store: Store, room: str, state: State, head: Head) -> None:
    """Slot n is rewritten half as often as slot n - 1, so snapshots thin out with age."""
    packed = await asyncio.to_thread(_pack, state, head)
    taken, heads = await _index(store, room)
    slot = min(((taken + 1) & ~taken).bit_length(), _SLOTS) - 1
    await store.put_blob(room, f"snapshot-{slot}", _fingerprint() + packed)
    index = _index_shape().dump_json(_Index(taken + 1, heads | {slot: head}))
    await store.put_blob(room, _INDEX, _fingerprint() + index)


async def slots(store: Store, room: str) -> dict[Head, int]:
    return {head: slot for slot, head in (await _index(store, room)).heads.items()}


async def drop(store: Store, room: str) -> None:
    await store.put_blob(room, _INDEX, b"")


def owns(blob: str) -> bool:
    return blob.startswith("snapshot")


async def _nearest(store: Store, room: str, until: float) -> tuple[State, Head]:
    """The index is only a hint: two processes may have raced to write it."""
    log, (_, heads) = Log(store, room), await _index(store, room)
    for slot in sorted(heads, key=heads.__getitem__, reverse=True):
        if heads[slot].version <= until:
            try:
                state, head = await load(store, room, slot)
            except Damaged:
                logger.warning("A snapshot of room %s is damaged; reading more of its log", room)
                continue
            if head.version <= until and await log.holds(head):
                return state, head
    return State(), EMPTY


async def _index(store: Store, room: str) -> _Index:
    blob = await store.blob(room, _INDEX) or b""
    try:
        return _index_shape().validate_json(blob.removeprefix(_fingerprint()))
    except ValidationError:  # There is none, or other code wrote it.
        return _Index(0, {})


@cache
def _index_shape() -> TypeAdapter[_Index]:
    return TypeAdapter(_Index)


async def load(store: Store, room: str, slot: int) -> tuple[State, Head]:
    blob = await store.blob(room, f"snapshot-{slot}")
    if blob and blob.startswith(_fingerprint()):
        try:
            return await asyncio.to_thread(_unpack, blob.removeprefix(_fingerprint()))
        except Exception as error:
            raise Damaged from error
    return State(), EMPTY


def _pack(state: State, head: Head) -> bytes:
    """Cells follow the rest, in small pickles: one large one would take as much memory again."""
    packer, rows = zlib.compressobj(level=1), state.book.cells.by_row()
    rest = replace(state, book=replace(state.book, cells=Grid()))
    parts = [packer.compress(pickle.dumps((rest, head)))]
    while some := list(islice(rows, _ROWS_A_PICKLE)):
        plain = [(*at, list(cells), list(map(tuple, cells.values()))) for *at, cells in some]
        parts.append(packer.compress(pickle.dumps(plain)))
    return b"".join([*parts, packer.compress(pickle.dumps([])), packer.flush()])


def _unpack(packed: bytes) -> tuple[State, Head]:
    pickles = io.BytesIO(zlib.decompress(packed))
    state, head = _DataOnly(pickles).load()
    while some := _DataOnly(pickles).load():
        for sheet, row, columns, cells in some:
            state.book.cells.own_row(sheet, row).update(
                zip(columns, map(Cell._make, cells), strict=True)
            )
    return state, head


@cache
def _fingerprint() -> bytes:
    """Of the code that folds the log: a snapshot made by any other code is not trusted."""
    sources = sorted(
        path for part in _PURE for path in Path(__file__).parent.glob(f"{part}/**/*.py")
    )
    return blake2b(b"".join(path.read_bytes() for path in sources), digest_size=16).digest()


class _DataOnly(pickle.Unpickler):
    """Builds the state's own classes and nothing else, so a snapshot cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        ours = module.startswith(tuple(f"engine.{part}." for part in _PURE))
        if (module, name) == ("engine.store.interface", "Head") or (ours and "." not in name):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a room's state")
