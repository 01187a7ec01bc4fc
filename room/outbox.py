"""What waits to be sent to one client. It is bounded, so a client that stops reading is cut off."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from engine.limits import OUTBOX_MAX_BYTES, SEND_DEADLINE_S


class Line(Protocol):
    """The sending end of a websocket."""

    is_full: bool
    on_drained: Callable[[], object]

    def send_now(self, text: bytes) -> None: ...


class Outbox:
    """A flush sends all that waits as one message. Nothing leaves before `open`."""

    def __init__(self, line: Line, clock: Callable[[], float]) -> None:
        self.cut_off = asyncio.Event()
        self._line, self._clock = line, clock
        self._frames: list[bytes] = []
        self._size = self._largest = 0
        self._unmade: dict[asyncio.Future[bytes], int] = {}
        self._is_open = self._flush_due = False
        self._sent_at = 0.0

    def open(self, first: bytes | None = None) -> None:
        if first:
            self._frames.insert(0, first)
            self._unmade = {frame: place + 1 for frame, place in self._unmade.items()}
        self._is_open, self._line.on_drained = True, self.flush
        self.flush()

    def close(self) -> None:
        self.flush()
        self._is_open = False
        self.clear()

    def put(self, frame: bytes) -> None:
        """Queue an encoded frame for the next flush. One frame may be of any size."""
        if self._size - self._largest > OUTBOX_MAX_BYTES:
            self.cut_off.set()
        if self.cut_off.is_set():  # Some may still be sent, and none must follow a gap or a cut.
            return
        self._frames.append(frame)
        self._size += (size := len(frame))
        if size > self._largest:
            self._largest = size

    def put_later(self, frame: asyncio.Future[bytes]) -> None:
        """Keep the place of a frame that is still being made."""
        if not self.cut_off.is_set():
            self._unmade[frame] = len(self._frames)
            self._frames.append(b"")
            frame.add_done_callback(self._made)

    def clear(self) -> None:
        self._frames, self._size, self._largest, self._unmade = [], 0, 0, {}

    def flush_soon(self) -> None:
        """Together with whatever else this turn of the event loop adds."""
        if not self._flush_due:
            self._flush_due = True
            asyncio.get_running_loop().call_soon(self.flush)

    def flush(self) -> bool:
        """Whether it sent anything."""
        self._flush_due = False
        if not (self._frames and self._is_open) or self._unmade or self._line.is_full:
            return False
        message, self._sent_at = b"[%b]" % b",".join(self._frames), self._clock()
        self.clear()
        self._line.send_now(message)
        return True

    def cut_off_if_stuck(self) -> None:
        """A client that does not read leaves its line full, and the server sets no deadline."""
        if self._line.is_full and self._clock() - self._sent_at > SEND_DEADLINE_S:
            self.cut_off.set()

    def _made(self, frame: asyncio.Future[bytes]) -> None:
        if frame not in self._unmade:
            return
        try:
            self._frames[self._unmade[frame]] = frame.result()
        except BaseException:
            self.cut_off.set()
            raise
        del self._unmade[frame]
        self.flush()
