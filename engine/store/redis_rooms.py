"""Whole rooms in Redis: reading all of one, replacing it, and deleting it.

Each command names the keys of one room only, as a cluster requires.
"""

import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import TypeVar, cast

from engine.store.chunks import CHUNK_BYTES
from engine.store.interface import Copy, StoredReceipt
from engine.store.redis_blobs import RedisBlobs
from engine.store.redis_clients import Client
from engine.store.redis_layout import (
    DELETED,
    RESTORING,
    ROOMS,
    UNFINISHED,
    RoomKeys,
    entry_of,
    head_text,
    lua,
    owner_of,
)

T = TypeVar("T")
_PAGE = 500
_SCAN = 5_000


class RedisRooms:
    def __init__(self, client: Client, blobs: RedisBlobs) -> None:
        self._client, self._blobs = client, blobs
        self._buckets = client.register_script(lua("buckets"))
        self._delete = client.register_script(lua("delete"))
        self._restore = client.register_script(lua("restore"))

    async def lasting_receipts(self, room: str) -> AsyncIterator[list[StoredReceipt]]:
        for buckets in _pages(RoomKeys(room).buckets(), most=64):
            found = [part for bucket in await self._buckets(buckets) for part in bucket]
            yield list(map(StoredReceipt, found[::2], found[1::2]))

    async def expiring_receipts(self) -> AsyncIterator[list[tuple[str, StoredReceipt]]]:
        async for names in self._scan(b"sr:{*}:t:*"):
            async with self._client.pipeline(transaction=False) as reads:
                for name in names:
                    reads.get(name)
                    reads.ttl(name)
                found = await reads.execute()
            yield [
                (room, StoredReceipt(rest.removeprefix(b"t:"), body, ttl_s))
                for (room, rest), body, ttl_s in zip(
                    map(owner_of, names), found[::2], found[1::2], strict=True
                )
                if body is not None and ttl_s > 0
            ]

    async def blob_names(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        async for names in self._scan(b"sr:{*}:blob:*"):
            for room, rest in map(owner_of, names):
                if rest.startswith(b"blob:"):
                    found.setdefault(room, set()).add(rest.removeprefix(b"blob:").decode())
        return found

    async def delete(self, room: str, news: bytes, hint: bytes) -> None:
        keys = RoomKeys(room)
        await self._delete([keys.head, keys.log], [news, hint])
        await self.sweep(room)

    async def sweep(self, room: str) -> None:
        """Finishes a deletion, unless a restore is bringing the room back."""
        keys = RoomKeys(room)
        async for names in self._scan(keys.everything):
            if not await self._delete([keys.head, *(name for name in names if name != keys.head)]):
                return
        await self._client.zrem(UNFINISHED, room)
        # Last, so that a deletion that was cut short is found, and finished.
        await self._client.srem(ROOMS, room)
        # On a cluster the two keys are apart, so no script can check first.
        if await self._client.get(keys.head) != DELETED:
            await self._client.sadd(ROOMS, room)

    async def replace(self, room: str, copy: Copy, news: bytes, hint: bytes) -> None:
        keys, mark = RoomKeys(room), RESTORING + secrets.token_hex(8).encode()

        async def step(name: str, more: Iterable[bytes], args: Iterable[bytes | str | int]) -> None:
            await self._restore([keys.head, keys.log, keys.staged, *more], [mark, name, *args])

        if await self._client.set(keys.head, mark, get=True):
            await step("clear", [keys.staged, keys.presence, *keys.buckets()], ())
            async for names in self._scan(keys.expiring):
                await step("clear", names, ())
        await self._client.sadd(ROOMS, room)
        for name, content in copy.blobs:
            await self._blobs.put(keys, name, content)
        for batches in _pages(copy.batches, lambda batch: len(batch.body)):
            await step("batches", (), [part for batch in batches for part in entry_of(batch)])
        for receipts in _pages(copy.receipts, lambda receipt: len(receipt.body)):
            fields = [part for key, body, ttl_s in receipts for part in (key, body, ttl_s or "")]
            await step("receipts", keys.receipts([each.key for each in receipts]), fields)
        if copy.unfinished:
            await self._client.zadd(UNFINISHED, {room: copy.head.version})
        else:
            await self._client.zrem(UNFINISHED, room)
        await step("finish", (), [head_text(copy.head), news, hint])

    async def _scan(self, pattern: bytes) -> AsyncIterator[list[bytes]]:
        page: list[bytes] = []
        async for name in self._client.scan_iter(pattern, _SCAN):
            page.append(cast(bytes, name))
            if len(page) == _PAGE:
                yield page
                page = []
        yield page


def _pages(
    items: Iterable[T], size: Callable[[T], int] = lambda _: 0, most: int = _PAGE
) -> Iterator[list[T]]:
    """Each is small enough for one command not to hold Redis up."""
    page: list[T] = []
    page_bytes = 0
    for item in items:
        page.append(item)
        page_bytes += size(item)
        if len(page) == most or page_bytes >= CHUNK_BYTES:
            yield page
            page, page_bytes = [], 0
    if page:
        yield page
