"""The shared store: any number of processes serve the same rooms from a Redis or a cluster."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import chain
from typing import Self, cast
from weakref import WeakValueDictionary

from redis.asyncio import Redis
from redis.exceptions import ClusterCrossSlotError, MasterDownError, MovedError, ReadOnlyError

from engine.limits import TURN_MS
from engine.metrics import STORE_FAILURES
from engine.store.interface import (
    EMPTY,
    Batch,
    Copy,
    Head,
    Listener,
    Outcome,
    RoomDeleted,
    RoomRestoring,
    StoredReceipt,
    StoreUnavailable,
)
from engine.store.redis_blobs import RedisBlobs
from engine.store.redis_channels import Channels
from engine.store.redis_clients import FAILURES, Client, client_for, get_each
from engine.store.redis_layout import (
    DELETED,
    FORMAT,
    LAYOUT_VERSION,
    RESTORING,
    ROOMS,
    UNFINISHED,
    RoomKeys,
    batch_of,
    entry_of,
    head_in,
    head_text,
    lua,
)
from engine.store.redis_rooms import RedisRooms

# What is published in a room is one of these, the writer's id, and then any message.
_APPENDED, _MESSAGE = b"a", b"m"
# In its turn a writer hears of it, reads what it missed, fetches receipts, and appends.
_TRIPS_IN_A_TURN = 5
_TRIP_MAX_S = 0.6


class RedisStore:
    def __init__(self, client: Client) -> None:
        """The store owns the client, which must give bytes and must not retry: see `client_for`."""
        self._client = client
        self._append = client.register_script(lua("append"))
        self._receipts = client.register_script(lua("receipts"))
        self._unlist = client.register_script(lua("unlist"))
        self._touch = client.register_script(lua("touch"))
        self._blobs = RedisBlobs(client)
        self._rooms = RedisRooms(client, self._blobs)
        self._format_is_ours = False
        self._channels = Channels(client)
        self._writer = secrets.token_hex(8).encode()
        self._wakers: WeakValueDictionary[bytes, asyncio.Event] = WeakValueDictionary()
        self._trips_s = deque([0.0], maxlen=2)
        """How long the last appends took. The shorter is the link's delay, and not a hiccup."""
        # Unlike keys, channels are shared by all of a server's numbered databases.
        self._namespace = f"sr:{client.get_connection_kwargs().get('db', 0)}:".encode()
        self._inboxes = self._namespace + b"writer:"

    @classmethod
    def connect(cls, url: str) -> Self:
        return cls(client_for(url))

    async def append(
        self,
        room: str,
        expected: Head,
        batch: Batch | None,
        receipts: Sequence[StoredReceipt],
        turn_ms: int = TURN_MS,
    ) -> Outcome:
        keys = RoomKeys(room)
        names = [keys.log, keys.head, keys.turn, keys.queue]
        names += keys.receipts([receipt.key for receipt in receipts])
        args: list[bytes | str | int] = [self._writer, self._inboxes, TURN_MS]
        # One Redis can tell that only we would hear the hint. A cluster's node cannot.
        is_listening = isinstance(self._client, Redis) and self._news(room) in self._channels
        args += [self._news(room), _APPENDED + self._writer, int(is_listening), head_text(expected)]
        args += [head_text(batch.head), *entry_of(batch)] if batch else ["", "", "", ""]
        for key, body, ttl_s in receipts:
            args += [key, body, "" if ttl_s is None else ttl_s]
        if expected == EMPTY:
            # Listed first: a crash now leaves a name that `rooms` ignores, not a lost room.
            async with self._using():
                await self._client.set(FORMAT, LAYOUT_VERSION, nx=True)
                await self._client.sadd(ROOMS, room)
        while True:
            # Made first, as the call to take a turn can overtake the script's reply.
            my_turn = self._wakers[keys.turn] = asyncio.Event()
            # On a slow link a short turn would end before it was used, every time.
            trip_s, began = min(*self._trips_s, _TRIP_MAX_S), time.monotonic()
            turn_ms = max(turn_ms, round(1000 * _TRIPS_IN_A_TURN * trip_s))
            async with self._using():
                outcome, wait_ms = await self._append(names, [*args, turn_ms])
            self._trips_s.append(time.monotonic() - began)
            if wait_ms:
                await self._wait_for_turn(my_turn, wait_ms)
            # A turn that is passed on is a short one. Asking again lengthens it.
            if not wait_ms or turn_ms == TURN_MS:
                return Outcome(outcome.decode())

    async def _wait_for_turn(self, my_turn: asyncio.Event, wait_ms: int) -> None:
        def wake(turn: bytes) -> None:
            if waker := self._wakers.get(turn):
                waker.set()

        inbox = self._inboxes + self._writer
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_ms / 1000):
                if inbox in self._channels:
                    await my_turn.wait()
                else:  # The call may have gone by already, so let the caller ask again.
                    await self._channels.follow(inbox, wake, resumed=lambda: None)

    async def head(self, room: str) -> Head:
        async with self._using():
            head = cast(bytes | None, await self._client.get(RoomKeys(room).head))
        if head == DELETED:
            raise RoomDeleted
        if head and head.startswith(RESTORING):
            raise RoomRestoring
        return head_in(head) or EMPTY

    async def heads(self, rooms: Sequence[str]) -> dict[str, Head]:
        async with self._using():
            texts = await self._head_texts(rooms)
        return {room: head for room, text in texts.items() if (head := head_in(text))}

    async def _head_texts(self, rooms: Sequence[str]) -> dict[str, bytes | None]:
        texts = await get_each(self._client, [RoomKeys(room).head for room in rooms])
        return dict(zip(rooms, texts, strict=True))

    async def read(self, room: str, after: int, limit: int) -> list[Batch]:
        async with self._using():
            entries = await self._client.xrange(RoomKeys(room).log, min=after + 1, count=limit)
        return [batch_of(*each) for each in cast(list[tuple[bytes, dict[bytes, bytes]]], entries)]

    async def receipts(self, room: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        async with self._using():
            names = RoomKeys(room)
            bodies = await self._receipts([*names.receipts(list(keys)), names.head], keys)
        return {key: body for key, body in zip(keys, bodies, strict=True) if body is not None}

    async def put_blob(self, room: str, name: str, content: bytes) -> None:
        async with self._using():
            await self._blobs.put(RoomKeys(room), name, content)

    async def blob(self, room: str, name: str) -> bytes | None:
        async with self._using():
            return await self._blobs.get(RoomKeys(room), name)

    async def rooms(self) -> list[str]:
        async with self._using():
            listed = sorted({room.decode() async for room in self._client.sscan_iter(ROOMS)})
            heads = await self._head_texts(listed)
            for room, head in heads.items():
                if head == DELETED:  # Its deletion was cut short, or a late writer listed it again.
                    await self._rooms.sweep(room)
        return [room for room, head in heads.items() if head not in (None, DELETED)]

    async def delete(self, room: str) -> None:
        async with self._using():
            await self._rooms.delete(room, self._news(room), _APPENDED + self._writer)

    async def replace(self, room: str, copy: Copy) -> None:
        async with self._using():
            await self._client.set(FORMAT, LAYOUT_VERSION, nx=True)
            await self._rooms.replace(room, copy, self._news(room), _APPENDED + self._writer)

    async def lasting_receipts(self, room: str) -> AsyncIterator[list[StoredReceipt]]:
        async with self._using():
            async for page in self._rooms.lasting_receipts(room):
                yield page

    async def expiring_receipts(self) -> AsyncIterator[list[tuple[str, StoredReceipt]]]:
        async with self._using():
            async for page in self._rooms.expiring_receipts():
                yield page

    async def blob_names(self) -> dict[str, set[str]]:
        async with self._using():
            return await self._rooms.blob_names()

    async def list_unfinished(self, room: str, version: int) -> None:
        async with self._using():
            await self._client.zadd(UNFINISHED, {room: version}, gt=True)
            # On a cluster the two keys are apart, so no script can check first.
            if await self._client.get(RoomKeys(room).head) == DELETED:
                await self._client.zrem(UNFINISHED, room)

    async def unlist(self, room: str, version: int) -> None:
        async with self._using():
            await self._unlist([UNFINISHED], [room, version])

    async def unfinished(self) -> dict[str, int]:
        async with self._using():
            found = await self._client.zrange(UNFINISHED, 0, -1, withscores=True)
        return {room.decode(): int(at) for room, at in cast(list[tuple[bytes, float]], found)}

    async def touch(self, room: str, until: Mapping[int, float]) -> None:
        async with self._using():
            keys = RoomKeys(room)
            await self._touch([keys.presence, keys.head], [*chain(*until.items())])

    async def leave(self, room: str, participant: int) -> None:
        async with self._using():
            await self._client.zrem(RoomKeys(room).presence, participant)

    async def present(self, room: str, now: float) -> set[int]:
        async with self._using():
            found = await self._client.zrangebyscore(RoomKeys(room).presence, f"({now}", "+inf")
        return {int(participant) for participant in cast(list[bytes], found)}

    async def publish(self, room: str, message: bytes) -> None:
        async with self._using():
            await self._client.publish(self._news(room), _MESSAGE + self._writer + message)

    async def listen(self, room: str, listener: Listener) -> None:
        def heard(news: bytes) -> None:
            kind, rest = news[:1], news[1:]
            if rest.startswith(self._writer):
                return
            if kind == _APPENDED:
                listener.appended()
            else:
                listener.message(rest[len(self._writer) :])

        async with self._using():
            await self._channels.follow(self._news(room), heard, resumed=listener.appended)

    async def unlisten(self, room: str) -> None:
        self._channels.drop(self._news(room))

    async def close(self) -> None:
        await self._channels.close()
        with _reporting_failure():
            await self._client.aclose()

    @asynccontextmanager
    async def _using(self) -> AsyncIterator[None]:
        with _reporting_failure():
            if not self._format_is_ours:
                if (found := int(await self._client.get(FORMAT) or 0)) > LAYOUT_VERSION:
                    raise StoreUnavailable(
                        f"This Redis was written by a newer Sheetroom (format {found}; this one "
                        f"reads up to {LAYOUT_VERSION}). Upgrade Sheetroom to open it."
                    )
                self._format_is_ours = True
            try:
                yield
            except (ReadOnlyError, MasterDownError):
                # It was demoted. A new connection to the same address may reach its successor.
                if isinstance(self._client, Redis):
                    self._channels.reconnect()
                    pool = self._client.connection_pool
                    await pool.update_active_connections_for_reconnect()  # type: ignore[no-untyped-call]
                    await pool.disconnect(inuse_connections=False)
                raise

    def _news(self, room: str) -> bytes:
        return self._namespace + f"room:{room}".encode()


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        cause = str(error) or "no answer in time"
        if cause.startswith("DELETED room"):
            raise RoomDeleted from None
        if cause.startswith("RESTORING room"):
            raise RoomRestoring from None
        STORE_FAILURES.inc()
        if "unexpected symbol near '#'" in cause:  # It choked on a script's first line.
            cause = "Sheetroom needs version 7.0 or later"
        elif isinstance(error, MovedError | ClusterCrossSlotError):
            cause = "it is part of a cluster, so its URL must begin with redis+cluster://"
        raise StoreUnavailable(f"Cannot use Redis: {cause}") from error
