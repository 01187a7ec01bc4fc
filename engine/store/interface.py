"""What a store must do. It keeps opaque bytes, and knows nothing of events or gates."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from engine.limits import TURN_MS


class StoreUnavailable(Exception):
    """The store is unreachable or full. A write that raised this may or may not have happened."""


class RoomDeleted(StoreUnavailable):
    """The room is gone for good. `head`, `append` and `put_blob` say so, and store nothing."""

    def __init__(self) -> None:
        super().__init__("This room was deleted")


class RoomRestoring(StoreUnavailable):
    """A restore has begun, and has not ended. Until it does, nothing can be appended."""

    def __init__(self) -> None:
        super().__init__("The room is being restored; if that was interrupted, run it again")


class Head(NamedTuple):
    """The end of a log: its last version, and the hash that vouches for all before it."""

    version: int
    hash: str
    """In lower-case hexadecimal."""


EMPTY = Head(0, "")


class Batch(NamedTuple):
    """Events that were committed together. `head` is the log's head just after them."""

    head: Head
    body: bytes


class StoredReceipt(NamedTuple):
    """The answer to one command. It is kept for ever, or for `ttl_s` if that is given."""

    key: bytes
    body: bytes
    ttl_s: int | None = None


class Outcome(Enum):
    APPENDED = "appended"
    BEHIND = "behind"
    """The head is another, or it is another writer's turn. Catch up and try again."""
    DUPLICATE = "duplicate"
    """One of the keys already has a receipt."""


class Listener(NamedTuple):
    """Hears of what other processes do in a room. Both calls are made on the event loop."""

    appended: Callable[[], None]
    """A hint that the log has grown. Hints can be lost, so followers also poll `heads`."""
    message: Callable[[bytes], None]


class Store(Protocol):
    """Every method raises `StoreUnavailable`, and nothing else, when the store fails."""

    async def append(
        self,
        room: str,
        expected: Head,
        batch: Batch | None,
        receipts: Sequence[StoredReceipt],
        turn_ms: int = TURN_MS,
    ) -> Outcome:
        """Store the batch and the receipts durably, in one atomic step, or store nothing.

        A room begins with an append that expects `EMPTY`. With no batch, only the receipts are
        stored, on the same conditions. A writer that was `BEHIND` is given a turn of `turn_ms`, so
        that a busy one cannot starve it; the call may wait for that turn.
        """

    async def head(self, room: str) -> Head:
        """`EMPTY` if there is no such room."""

    async def heads(self, rooms: Sequence[str]) -> dict[str, Head]:
        """Of those that have a log, and are not being restored."""

    async def read(self, room: str, after: int, limit: int) -> list[Batch]:
        """Up to `limit` batches in order, from the one that holds version `after + 1`."""

    async def receipts(self, room: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """The bodies of those keys that have a receipt."""

    async def put_blob(self, room: str, name: str, content: bytes) -> None:
        """Durably store content of any size, in chunks. Readers see the old or the new, whole."""

    async def blob(self, room: str, name: str) -> bytes | None: ...

    async def rooms(self) -> list[str]:
        """Every room that has a log."""

    async def delete(self, room: str) -> None:
        """Remove all of the room but its id, which no late writer can then use."""

    async def list_unfinished(self, room: str, version: int) -> None:
        """Durably note that the room may have an unfinished run, up to and at that version."""

    async def unlist(self, room: str, version: int) -> None:
        """At that version the room had no unfinished run. A note of a later version stays."""

    async def unfinished(self) -> dict[str, int]:
        """The rooms that workers must look at, each with its latest noted version."""

    async def touch(self, room: str, until: Mapping[int, float]) -> None:
        """Count each of these participants as present before its time."""

    async def leave(self, room: str, participant: int) -> None: ...

    async def present(self, room: str, now: float) -> set[int]: ...

    async def publish(self, room: str, message: bytes) -> None:
        """Tell the room's listeners in other processes, at most once."""

    async def listen(self, room: str, listener: Listener) -> None:
        """A store has at most one listener to a room."""

    async def unlisten(self, room: str) -> None: ...

    async def close(self) -> None: ...


class Copy(NamedTuple):
    """All of one room. Each part is read once, as it is stored."""

    head: Head
    batches: Iterable[Batch]
    receipts: Iterable[StoredReceipt]
    blobs: Iterable[tuple[str, bytes]]
    unfinished: bool


class CopyableStore(Store, Protocol):
    """What backing up and restoring take besides. A listing has all that was there throughout."""

    def lasting_receipts(self, room: str) -> AsyncIterator[list[StoredReceipt]]: ...

    def expiring_receipts(self) -> AsyncIterator[list[tuple[str, StoredReceipt]]]:
        """Of every room, since Redis finds them only by walking all its keys."""

    async def blob_names(self) -> dict[str, set[str]]:
        """By room."""

    async def replace(self, room: str, copy: Copy) -> None:
        """Put the copy's log and receipts in place of the room's, even a deleted one's.

        Nobody can append to a part of it. Other blobs stay, as a writer may be about to name one.
        """
