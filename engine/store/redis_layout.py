"""The names of Redis's keys, the form of what they hold, and the scripts that work on them."""

from functools import cache
from importlib.resources import files
from urllib.parse import quote, unquote
from zlib import crc32

from engine.store.interface import Batch, Head

LAYOUT_VERSION = 1
"""Raise it with any change to the keys, so that an older server refuses the store."""
FORMAT = b"sr:format"
ROOMS = b"sr:rooms"
UNFINISHED = b"sr:unfinished"
# What a room's head may hold in place of a version. The scripts know both.
DELETED, RESTORING = b"deleted", b"restoring:"

# Redis packs a hash of up to 512 small fields into under half the memory of a larger one, so these
# take about two million. Stored receipts are found by this number, so it cannot change.
_RECEIPT_BUCKETS = 4096


class RoomKeys:
    """A room's keys share a hash tag, so one script may use them all on a cluster."""

    def __init__(self, room: str) -> None:
        self._prefix = f"sr:{{{quote(room, safe='')}}}:".encode()
        self.log = self._prefix + b"log"
        self.head = self._prefix + b"head"
        self.turn = self._prefix + b"turn"
        self.queue = self._prefix + b"queue"
        self.presence = self._prefix + b"presence"
        self.staged = self._prefix + b"staged"
        self.everything, self.expiring = self._prefix + b"*", self._prefix + b"t:*"
        """Patterns, for SCAN."""

    def buckets(self) -> list[bytes]:
        return [b"%br:%d" % (self._prefix, number) for number in range(_RECEIPT_BUCKETS)]

    def receipts(self, keys: list[bytes]) -> list[bytes]:
        """For each key, the hash that would hold it for ever, then the string that would expire."""
        names = []
        for key in keys:
            names.append(b"%br:%d" % (self._prefix, crc32(key) % _RECEIPT_BUCKETS))
            names.append(b"%bt:%b" % (self._prefix, key))
        return names

    def blob(self, name: str) -> bytes:
        return self._prefix + f"blob:{name}".encode()

    def upload(self, upload: str) -> bytes:
        return self._prefix + f"upload:{upload}".encode()


def head_text(head: Head) -> str:
    return f"{head.version}:{head.hash}"


def head_in(text: bytes | None) -> Head | None:
    """None if there is no room, or a mark stands in its head's place."""
    version, _, digest = (text or b"").decode().partition(":")
    return Head(int(version), digest) if version.isdigit() else None


def entry_of(batch: Batch) -> tuple[int, bytes, bytes]:
    """A stream entry's id, hash and body, as the scripts take them."""
    return batch.head.version, bytes.fromhex(batch.head.hash), batch.body


def batch_of(id_: bytes, fields: dict[bytes, bytes]) -> Batch:
    return Batch(Head(int(id_.partition(b"-")[0]), fields[b"hash"].hex()), fields[b"body"])


def owner_of(name: bytes) -> tuple[str, bytes]:
    """The room that a key belongs to, and the rest of its name."""
    room, _, rest = name.removeprefix(b"sr:{").partition(b"}:")
    return unquote(room.decode()), rest


@cache
def lua(name: str) -> str:
    return files("engine.store").joinpath("lua", f"{name}.lua").read_text("utf-8")
