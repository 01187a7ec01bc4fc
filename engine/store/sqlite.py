"""The embedded store: every room in one SQLite file."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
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
            if _turn(db, room) not in (None, self._writer):
                return None
            if _head(db, room) != expected:
                _take_turn(db, room, self._writer, turn_ms)
                return Outcome.BEHIND
            db.execute("DELETE FROM turns WHERE room = ?", (room,))
            now = self._clock()
            if _receipts(db, room, [receipt.key for receipt in receipts], now):
                return Outcome.DUPLICATE
            if batch is not None:
                add_batch(db, room, batch)
            _add_receipts(db, room, receipts, now)
            return Outcome.APPENDED

        while (outcome := await self._file.write(attempt)) is None:  # noqa: ASYNC110
            await asyncio.sleep(_TURN_POLL_S)  # SQLite has no way to wake another process.
        return outcome

    async def head(self, room: str) -> Head:
        return await self._file.read(lambda db: _head(db, room))

    async def read(self, room: str, after: int, limit: int) -> list[Batch]:
        query = (
            "SELECT version, hash, body FROM batches WHERE room = ? AND version > ?"
            " ORDER BY version LIMIT ?"
        )
        rows = await self._file.read(lambda db: db.execute(query, (room, after, limit)).fetchall())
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
        query = "SELECT room FROM rooms ORDER BY room"
        return await self._file.read(lambda db: [room for (room,) in db.execute(query)])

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
            now = self._clock()
            rows = (receipt_row(room, receipt, now) for receipt in copy.receipts)
            db.executemany("INSERT INTO receipts VALUES (?, ?, ?, ?)", rows)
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
        return await self._file.read(lambda db: dict(db.execute("SELECT * FROM unfinished")))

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
        """Hears nothing: followers learn of another process's appends by polling `head`."""

    async def unlisten(self, room: str) -> None:
        """There is nothing to stop."""

    async def close(self) -> None:
        await self._file.close()


def _head(db: Connection, room: str) -> Head:
    query = "SELECT version, hash FROM batches WHERE room = ? ORDER BY version DESC LIMIT 1"
    row = db.execute(query, (room,)).fetchone()
    if not row:
        _refuse_deleted(db, room)
    return Head(*row) if row else EMPTY


def _refuse_deleted(db: Connection, room: str) -> None:
    if db.execute("SELECT 1 FROM deleted WHERE room = ?", (room,)).fetchone():
        raise RoomDeleted


def clear(db: Connection, room: str, *tables: str) -> None:
    for table in tables:
        db.execute(f"DELETE FROM {table} WHERE room = ?", (room,))


def _turn(db: Connection, room: str) -> str | None:
    # A clock that is set far back ends the turn instead of stretching it.
    query = "SELECT writer FROM turns WHERE room = ? AND ends - ? BETWEEN 0 AND ?"
    row = db.execute(query, (room, time.time(), TURN_MAX_MS / 1000)).fetchone()
    return row[0] if row else None


def _take_turn(db: Connection, room: str, writer: str, turn_ms: int) -> None:
    if _turn(db, room) is None or turn_ms > TURN_MS:
        ends = time.time() + turn_ms / 1000
        db.execute("REPLACE INTO turns VALUES (?, ?, ?)", (room, writer, ends))


def _receipts(db: Connection, room: str, keys: Sequence[bytes], now: float) -> dict[bytes, bytes]:
    # One query for many keys, as each query must win the GIL back from the busy event loop.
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


def receipt_row(room: str, receipt: StoredReceipt, now: float) -> tuple[object, ...]:
    key, body, ttl_s = receipt
    return room, key, body, None if ttl_s is None else now + ttl_s


def add_batch(db: Connection, room: str, batch: Batch) -> None:
    db.execute("INSERT OR IGNORE INTO rooms VALUES (?)", (room,))
    db.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", (room, *batch.head, batch.body))


def _add_receipts(db: Connection, room: str, receipts: Sequence[StoredReceipt], now: float) -> None:
    # Each append can sweep more than it adds, so expired receipts never pile up.
    db.execute(
        "DELETE FROM receipts WHERE (room, key) IN"
        " (SELECT room, key FROM receipts WHERE expires <= ? LIMIT ?)",
        (now, len(receipts) + _SWEEP_ROWS),
    )
    for at in range(0, len(receipts), 200):
        some = receipts[at : at + 200]
        rows = [receipt_row(room, receipt, now) for receipt in some]
        db.execute(
            f"REPLACE INTO receipts VALUES {','.join(['(?, ?, ?, ?)'] * len(rows))}",
            [field for row in rows for field in row],
        )
