"""The clients that this process has in one room, and when each is sent what waits for it."""

import asyncio
import math
from collections.abc import Mapping
from typing import Any

from engine.rules.receipts import Data
from room.frames import encoded
from room.outbox import Outbox

_GAP_A_CLIENT_S = 0.000_03
_RECEIPT_WAIT_S = 0.05


class Connection:
    def __init__(self, participant: int, outbox: Outbox) -> None:
        self.participant, self.outbox = participant, outbox
        self.receipt_due = 0.0

    def tell(self, frame: Data) -> None:
        """Send at once, after whatever was already waiting."""
        self.receipt_due = 0
        self.outbox.put(encoded(frame))
        self.outbox.flush_soon()

    def expect_receipt(self) -> None:
        """For a short while, the room's frames wait to leave with it."""
        self.receipt_due = self.receipt_due or asyncio.get_running_loop().time() + _RECEIPT_WAIT_S


class Audience:
    """A frame is encoded once for all. Sending costs more than anything else that the server does,
    so after each round of it there is a gap in proportion, in which frames gather."""

    def __init__(self) -> None:
        self.connections: set[Connection] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._due, self._gap_ends = math.inf, 0.0

    def tell(self, frame: Data, instead: Mapping[Any, Data] | None = None) -> None:
        """`instead` holds other frames for some participants."""
        if not self.connections:
            return
        shared = encoded(frame)
        for connection in self.connections:
            own = instead.get(connection.participant) if instead else None
            connection.outbox.put(encoded(own) if own else shared)
        self._flush_by(self._gap_ends)

    def has(self, participant: int) -> bool:
        return any(connection.participant == participant for connection in self.connections)

    def _flush_by(self, due: float) -> None:
        if due < self._due:
            if self._timer:
                self._timer.cancel()
            self._due, self._timer = due, asyncio.get_running_loop().call_at(due, self._flush)

    def _flush(self) -> None:
        now = asyncio.get_running_loop().time()
        self._due, self._timer = math.inf, None
        ready = [each.outbox for each in self.connections if each.receipt_due <= now]
        self._gap_ends = now + _GAP_A_CLIENT_S * sum(map(Outbox.flush, ready))
        if len(ready) < len(self.connections):
            self._flush_by(now + _RECEIPT_WAIT_S)
