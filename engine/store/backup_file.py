"""A backup on disk: a SQLite store's file, and then the SHA-256 of that file's bytes."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from math import ceil
from pathlib import Path

from engine.store import sqlite
from engine.store.chunks import CHUNK_BYTES
from engine.store.interface import Batch, Head, StoredReceipt
from engine.store.sqlite_file import SCHEMA_VERSION, connect_sealed, schema

_APPLICATION = b"ShRm"
_FORMAT_AT, _APPLICATION_AT = slice(60, 64), slice(68, 72)  # In SQLite's header.
_SEAL_BYTES = 32


class BadBackup(Exception):
    """The message says what is wrong with the file."""


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add_batches(self, room: str, batches: Iterable[Batch]) -> None:
        for batch in batches:
            sqlite.add_batch(self._db, room, batch)

    def add_receipts(self, receipts: Iterable[tuple[str, StoredReceipt]]) -> None:
        sqlite.add_receipts(self._db, receipts, time.time())

    def add_blob(self, room: str, name: str, content: bytes) -> None:
        sqlite.add_blob(self._db, room, name, content)

    def drop(self, room: str) -> None:
        sqlite.clear(self._db, room, "rooms", "batches", "receipts", "chunks")


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner can read it."""
    _refuse_existing(path)
    try:
        with tempfile.TemporaryDirectory(".partial", f"{path.name}.", path.parent) as folder:
            partial = Path(folder) / "backup"
            partial.touch(0o600)
            with closing(sqlite3.connect(partial)) as db:
                db.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON;"
                    f"PRAGMA application_id = {int.from_bytes(_APPLICATION)}; {schema()}"
                )
                yield Writer(db)
                db.execute("DELETE FROM receipts WHERE room NOT IN rooms")
                db.commit()
            seal = _digest(partial, partial.stat().st_size)
            with partial.open("ab", buffering=0) as file:
                file.write(seal)
                os.fsync(file.fileno())
            _refuse_existing(path)  # Another backup may have been given the same name.
            partial.rename(path)
        _sync_folder(path.parent)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadBackup(f"Cannot write {path}: {cause}.") from error


def _refuse_existing(path: Path) -> None:
    if path.exists():
        raise BadBackup(f"{path} exists, and a backup never replaces a file. Name a new one.")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _digest(path: Path, size: int) -> bytes:
    digest = sha256()
    with path.open("rb") as file:
        for at in range(0, size, CHUNK_BYTES):
            digest.update(file.read(min(CHUNK_BYTES, size - at)))
    return digest.digest()


class Backup(sqlite.SqliteStore):
    """A backup whose seal holds. It reads as a store does, and as streams for a `Copy`."""

    def __init__(self, path: Path) -> None:
        size = path.stat().st_size - _SEAL_BYTES
        with path.open("rb") as file:
            header = file.read(100)
            file.seek(max(size, 0))
            seal = file.read()
        if header[_APPLICATION_AT] != _APPLICATION:
            raise BadBackup(f"{path} is not a backup made by `sheetroom backup`.")
        if (found := int.from_bytes(header[_FORMAT_AT])) > SCHEMA_VERSION:
            raise BadBackup(
                f"{path} was written by a newer Sheetroom (format {found}; this one reads up to "
                f"{SCHEMA_VERSION}). Upgrade Sheetroom to open it."
            )
        if _digest(path, size) != seal:
            raise BadBackup(f"{path} is damaged or cut short: its checksum does not match.")
        super().__init__(path, read_only=True)
        self._db = connect_sealed(path)

    def all_batches(self, room: str) -> Iterator[Batch]:
        query = "SELECT version, hash, body FROM batches WHERE room = ? ORDER BY version"
        for version, digest, body in self._db.execute(query, (room,)):
            yield Batch(Head(version, digest), body)

    def all_receipts(self, room: str) -> Iterator[StoredReceipt]:
        query = "SELECT key, body, expires - ? FROM receipts WHERE room = ?"
        for key, body, left_s in self._db.execute(query, (time.time(), room)):
            if left_s is None or left_s > 0:
                yield StoredReceipt(key, body, left_s and ceil(left_s))

    def all_blobs(self, room: str) -> Iterator[tuple[str, bytes]]:
        for (name,) in self._db.execute("SELECT DISTINCT name FROM chunks WHERE room = ?", (room,)):
            yield name, sqlite.blob_of(self._db, room, name) or b""

    async def close(self) -> None:
        self._db.close()
        await super().close()
