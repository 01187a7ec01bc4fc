"""The embedded store: every room in one SQLite file."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from engine.limits import TURN_MAX_MS, TURN_MS
from engine.store.chunks import chunks
from engine.store.interface import (
    EMPTY,
    Batch,
    Copy,
    Head,
    Listener,
    Outcome,
    RoomDeleted,
    StoredReceipt,
)
from engine.store.sqlite_file import SqliteFile

_TURN_POLL_S = 0.002
_SWEEP_ROWS = 100
_PAGE_ROWS = 2_000
_LAST_BATCH = "SELECT version, hash FROM batches WHERE room = :room ORDER BY version DESC LIMIT 1"
# After each statement the thread must win the GIL back from a busy event loop, so an append asks
# all this at once. A clock that is set far back ends a turn instead of stretching it.
_STANDING = f"""
    SELECT turn, version, hash, EXISTS (SELECT 1 FROM receipts WHERE expires <= :now)
    FROM (SELECT max(writer) AS turn FROM turns
          WHERE room = :room AND ends - :wall BETWEEN 0 AND :most)
    LEFT JOIN ({_LAST_BATCH})
"""
_SWEEP = """
    DELETE FROM receipts
    WHERE (room, key) IN (SELECT room, key FROM receipts WHERE expires <= ? LIMIT ?)
"""
_HEADS = """
    SELECT json_group_object(room, json_array(version, hash))
    FROM json_each(?) JOIN batches ON room = value
    AND version = (SELECT max(version) FROM batches WHERE room = value)
"""


class SqliteStore:
    """Other processes may read and append, but share neither presence nor messages."""

    def __init__(
        self, path: Path, clock: Callable[[], float] = time.time, read_only: bool = False
    ) -> None:
        self._file = SqliteFile(path, read_only)
        self._clock = clock
        self._writer = secrets.token_hex(8)
        self._presence: dict[str, dict[int, float]] = {}

    async def append(
        self,
        room: str,
        expected: Head,
        batch: Batch | None,
        receipts: Sequence[StoredReceipt],
        turn_ms: int = TURN_MS,
    ) -> Outcome:
        def attempt(db: Connection) -> Outcome | None:
            now = self._clock()
            standing = {"room": room, "now": now, "wall": time.time(), "most": TURN_MAX_MS / 1000}
            turn, version, digest, has_expired = db.execute(_STANDING, standing).fetchone()
            if turn not in (None, self._writer):
                return None
            if (Head(version, digest) if version else _head(db, room)) != expected:
                if not turn or turn_ms > TURN_MS:
                    ends = time.time() + turn_ms / 1000
                    db.execute("REPLACE INTO turns VALUES (?, ?, ?)", (room, self._writer, ends))
                return Outcome.BEHIND
            if turn:
                clear(db, room, "turns")
            if _receipts(db, room, [receipt.key for receipt in receipts], now):
                return Outcome.DUPLICATE
            if batch is not None:
                add_batch(db, room, batch)
            if has_expired:  # Each append can sweep more than it adds, so they never pile up.
                db.execute(_SWEEP, (now, len(receipts) + _SWEEP_ROWS))
            add_receipts(db, [(room, receipt) for receipt in receipts], now)
            return Outcome.APPENDED

        while (outcome := await self._file.write(attempt)) is None:  # noqa: ASYNC110
            await asyncio.sleep(_TURN_POLL_S)  # SQLite has no way to wake another process.
        return outcome

    async def head(self, room: str) -> Head:
        return await self._file.read(lambda db: _head(db, room))

    async def heads(self, rooms: Sequence[str]) -> dict[str, Head]:
        [(found,)] = await self._rows(_HEADS, json.dumps(rooms))
        return {room: Head(*head) for room, head in json.loads(found).items()}

    async def read(self, room: str, after: int, limit: int) -> list[Batch]:
        query = (
            "SELECT version, hash, body FROM batches WHERE room = ? AND version > ?"
            " ORDER BY version LIMIT ?"
        )
        rows = await self._rows(query, room, after, limit)
        return [Batch(Head(version, digest), body) for version, digest, body in rows]

    async def receipts(self, room: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return await self._file.read(lambda db: _receipts(db, room, keys, self._clock()))

    async def put_blob(self, room: str, name: str, content: bytes) -> None:
        def replace(db: Connection) -> None:
            _refuse_deleted(db, room)
            add_blob(db, room, name, content)

        await self._file.write(replace)

    async def blob(self, room: str, name: str) -> bytes | None:
        return await self._file.read(lambda db: blob_of(db, room, name))

    async def rooms(self) -> list[str]:
        return [room for (room,) in await self._rows("SELECT room FROM rooms ORDER BY room")]

    async def delete(self, room: str) -> None:
        def remove(db: Connection) -> None:
            clear(db, room, "rooms", "batches", "receipts", "chunks", "turns", "unfinished")
            db.execute("INSERT OR IGNORE INTO deleted VALUES (?)", (room,))

        await self._file.write(remove)
        self._presence.pop(room, None)
        await self._file.empty_write_ahead_log()

    async def replace(self, room: str, copy: Copy) -> None:
        def put(db: Connection) -> None:
            clear(db, room, "batches", "receipts", "turns", "unfinished", "deleted")
            for batch in copy.batches:
                add_batch(db, room, batch)
            add_receipts(db, ((room, receipt) for receipt in copy.receipts), self._clock())
            for name, content in copy.blobs:
                add_blob(db, room, name, content)
            if copy.unfinished:
                db.execute("INSERT INTO unfinished VALUES (?, ?)", (room, copy.head.version))

        await self._file.write(put)

    async def lasting_receipts(self, room: str) -> AsyncIterator[list[StoredReceipt]]:
        query = (
            "SELECT key, body FROM receipts WHERE room = ? AND key > ? AND expires IS NULL"
            " ORDER BY key LIMIT ?"
        )
        after = b""
        while rows := await self._rows(query, room, after, _PAGE_ROWS):
            yield [StoredReceipt(*row) for row in rows]
            after = rows[-1][0]

    async def expiring_receipts(self) -> AsyncIterator[list[tuple[str, StoredReceipt]]]:
        query = (
            "SELECT expires, room, key, body FROM receipts WHERE expires IS NOT NULL"
            " AND (expires, room, key) > (?, ?, ?) ORDER BY expires, room, key LIMIT ?"
        )
        after = (now := self._clock()) + 1, "", b""
        while rows := await self._rows(query, *after, _PAGE_ROWS):
            yield [(room, StoredReceipt(key, body, int(at - now))) for at, room, key, body in rows]
            after = rows[-1][:3]

    async def blob_names(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for room, name in await self._rows("SELECT DISTINCT room, name FROM chunks"):
            found.setdefault(room, set()).add(name)
        return found

    async def _rows(self, query: str, *values: object) -> list[Any]:
        return await self._file.read(lambda db: db.execute(query, values).fetchall())

    async def list_unfinished(self, room: str, version: int) -> None:
        change = (
            "INSERT INTO unfinished SELECT :room, :version WHERE :room NOT IN deleted"
            " ON CONFLICT (room) DO UPDATE SET version = max(version, excluded.version)"
        )
        values = {"room": room, "version": version}
        await self._file.write(lambda db: db.execute(change, values).close())

    async def unlist(self, room: str, version: int) -> None:
        change = "DELETE FROM unfinished WHERE room = ? AND version <= ?"
        await self._file.write(lambda db: db.execute(change, (room, version)).close())

    async def unfinished(self) -> dict[str, int]:
        return dict(await self._rows("SELECT * FROM unfinished"))

    async def touch(self, room: str, until: Mapping[int, float]) -> None:
        self._presence.setdefault(room, {}).update(until)

    async def leave(self, room: str, participant: int) -> None:
        self._presence.get(room, {}).pop(participant, None)
        if not self._presence.get(room):
            self._presence.pop(room, None)

    async def present(self, room: str, now: float) -> set[int]:
        return {who for who, until in self._presence.get(room, {}).items() if now < until}

    async def publish(self, room: str, message: bytes) -> None:
        """Reaches nobody: there is no channel between processes."""

    async def listen(self, room: str, listener: Listener) -> None:
        """Hears nothing: followers learn of another process's appends by polling `heads`."""

    async def unlisten(self, room: str) -> None:
        """There is nothing to stop."""

    async def close(self) -> None:
        await self._file.close()


def _head(db: Connection, room: str) -> Head:
    row = db.execute(_LAST_BATCH, {"room": room}).fetchone()
    if not row:
        _refuse_deleted(db, room)
    return Head(*row) if row else EMPTY


def _refuse_deleted(db: Connection, room: str) -> None:
    if db.execute("SELECT 1 FROM deleted WHERE room = ?", (room,)).fetchone():
        raise RoomDeleted


def clear(db: Connection, room: str, *tables: str) -> None:
    for table in tables:
        db.execute(f"DELETE FROM {table} WHERE room = ?", (room,))


def _receipts(db: Connection, room: str, keys: Sequence[bytes], now: float) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    for at in range(0, len(keys), 500):
        some = keys[at : at + 500]
        query = (
            "SELECT key, body FROM receipts WHERE room = ? AND (expires IS NULL OR expires > ?)"
            f" AND key IN ({','.join('?' * len(some))})"
        )
        found.update(db.execute(query, (room, now, *some)))
    return found


def blob_of(db: Connection, room: str, name: str) -> bytes | None:
    query = "SELECT content FROM chunks WHERE room = ? AND name = ? ORDER BY position"
    pieces = [chunk for (chunk,) in db.execute(query, (room, name))]
    return b"".join(pieces) if pieces else None


def add_blob(db: Connection, room: str, name: str, content: bytes) -> None:
    db.execute("DELETE FROM chunks WHERE room = ? AND name = ?", (room, name))
    db.executemany(
        "INSERT INTO chunks VALUES (?, ?, ?, ?)",
        [(room, name, position, chunk) for position, chunk in enumerate(chunks(content))],
    )


def add_batch(db: Connection, room: str, batch: Batch) -> None:
    db.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", (room, *batch.head, batch.body))


def add_receipts(db: Connection, receipts: Iterable[tuple[str, StoredReceipt]], now: float) -> None:
    rows = (
        (room, key, body, None if ttl_s is None else now + ttl_s)
        for room, (key, body, ttl_s) in receipts
    )
    while some := list(islice(rows, 200)):
        db.execute(
            f"REPLACE INTO receipts VALUES {','.join(['(?, ?, ?, ?)'] * len(some))}",
            [field for row in some for field in row],
        )
