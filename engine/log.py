"""A room's log as entries: their stored form, and the hash chain that vouches for them."""

from collections.abc import AsyncIterator
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

from pydantic import TypeAdapter

from engine import bulk, packing
from engine.rules.events import Entry, Event
from engine.sheet.layout import CellId
from engine.store.interface import Batch, Head, Store

FORMAT = 1
"""Raise it with any change to what is stored, so that an older server refuses the room."""
_BATCHES_A_READ = 200
_VERSIONS_A_READ_BACK = 50


class UnreadableLog(Exception):
    """The log was altered, or was written by a later release."""


class BrokenChain(UnreadableLog):
    """A batch does not follow from the head before it."""


class Packed(NamedTuple):
    """An entry whose cells, if it is a bulk edit, are still in these blobs."""

    entry: Entry
    chunks: list[bulk.Chunk]


@cache
def _contents() -> TypeAdapter[tuple[list[Entry], list[bulk.Chunk]]]:
    return TypeAdapter(tuple[list[Entry], list[bulk.Chunk]])


def _hash(*parts: bytes) -> str:
    return blake2b(b"".join(parts), digest_size=12).hexdigest()


def history_of(head: Head) -> str:
    """The token by which a client names the log that it read."""
    return f"{head.version}-{head.hash}"


def head_of(history: str) -> Head | None:
    version, _, hash_ = history.partition("-")
    readable = version.isascii() and version.isdigit() and len(version) < 16
    return Head(int(version), hash_) if readable else None


class Log:
    def __init__(self, store: Store, room: str) -> None:
        self._store, self._room = store, room

    async def seal(self, head: Head, entries: list[Entry]) -> Batch:
        """The batch that would follow `head`. Bulk content is stored first, as blobs."""
        parts = [await bulk.take_out(entry, self._keep) for entry in entries]
        contents = [entry for entry, _ in parts], [chunk for _, some in parts for chunk in some]
        encoded = _contents().dump_json(contents, exclude_none=True)
        body = bytes([FORMAT]) + packing.pack(encoded)
        return Batch(Head(entries[-1].version, _hash(head.hash.encode(), body)), body)

    async def following(
        self, head: Head, to_undo: bool = False
    ) -> AsyncIterator[tuple[Head, list[Entry]]]:
        """Each batch after `head`, checked against the one before."""
        async for batch in self._batches(head.version):
            if batch.head.hash != _hash(head.hash.encode(), batch.body):
                raise BrokenChain(f"The log does not continue from version {head.version}")
            head = batch.head
            entries, chunks = _unpack(batch)
            yield (
                head,
                [
                    await bulk.put_back(each, chunks, self._fetch, to_undo=to_undo)
                    for each in entries
                ],
            )

    async def entries(self, after: int) -> AsyncIterator[Entry]:
        async for batch in self._batches(after):
            entries, chunks = _unpack(batch)
            for entry in entries:
                if entry.version > after:
                    yield await bulk.put_back(entry, chunks, self._fetch)

    async def entry(self, version: int, near: CellId) -> Entry:
        """Of a bulk edit, it holds only the cells around that one."""
        return await bulk.put_back(*await self.packed(version), self._fetch, near)

    async def undoable(self, version: int) -> Entry:
        """With all that it replaced, which other reads of a bulk edit leave in its blobs."""
        return await self.unpacked(*await self.packed(version))

    async def event(self, version: int) -> Event:
        return (await bulk.put_back(*await self.packed(version), self._fetch)).event

    async def backwards(self, first: int, after: int) -> AsyncIterator[Packed]:
        """From version `first` down to the one that follows `after`."""
        for top in range(first, after, -_VERSIONS_A_READ_BACK):
            bottom, found = max(top - _VERSIONS_A_READ_BACK, after), list[Packed]()
            for batch in await self._store.read(self._room, bottom, top - bottom):
                entries, chunks = _unpack(batch)
                found += (
                    Packed(entry, [chunk for chunk in chunks if chunk.version == entry.version])
                    for entry in entries
                    if bottom < entry.version <= top
                )
                if batch.head.version >= top:
                    break
            for each in reversed(found):
                yield each

    async def packed(self, version: int) -> Packed:
        if not (found := [each async for each in self.backwards(version, version - 1)]):
            raise UnreadableLog(f"The log no longer holds version {version}")
        return found[0]

    async def unpacked(self, entry: Entry, chunks: list[bulk.Chunk]) -> Entry:
        """With the cells of these of its blobs."""
        return await bulk.put_back(entry, chunks, self._fetch, to_undo=True)

    async def holds(self, head: Head) -> bool:
        """Whether the log passes through this head."""
        found = await self._store.read(self._room, max(head.version - 1, 0), 1)
        return bool(found) and found[0].head == head

    async def _batches(self, after: int) -> AsyncIterator[Batch]:
        while True:
            batches = await self._store.read(self._room, after, _BATCHES_A_READ)
            for batch in batches:
                yield batch
            if len(batches) < _BATCHES_A_READ:
                return
            after = batches[-1].head.version

    async def _keep(self, content: bytes) -> str:
        """Named by its hash, so the chain vouches for it, and a second try stores nothing new."""
        await self._store.put_blob(self._room, name := _hash(content), content)
        return name

    async def _fetch(self, name: str) -> bytes:
        content = await self._store.blob(self._room, name) or b""
        if _hash(content) != name:
            raise UnreadableLog(f"The blob {name} is missing or damaged")
        return content


def _unpack(batch: Batch) -> tuple[list[Entry], list[bulk.Chunk]]:
    if batch.body[0] > FORMAT:
        raise UnreadableLog("This room was written by a later release; upgrade Sheetroom")
    if (encoded := packing.unpack(batch.body[1:])) is None:
        raise UnreadableLog(f"The batch that ends at version {batch.head.version} is damaged")
    return _contents().validate_json(encoded)
