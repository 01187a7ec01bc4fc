"""Tells a room's clients when their edits cannot be saved, and when its results are behind."""

import asyncio

from engine.open_room import Follower, OpenRoom
from engine.rules.events import Entry
from engine.rules.state import State
from room import frames
from room.audience import Audience

_LAG_S = 0.4
"""Results that come sooner than this are not worth a word."""


class Status(Follower):
    def __init__(self, room: OpenRoom, audience: Audience) -> None:
        self._room, self._audience = room, audience
        self._calculating = self._is_timing = False

    def frame(self) -> frames.Status:
        return frames.Status(can_save=self._room.can_save, calculating=self._calculating)

    def store_changed(self) -> None:
        self._audience.tell(self.frame())

    def committed(self, entries: list[Entry], before: State) -> None:
        self.expect_results()

    def expect_results(self) -> None:
        version = self._room.state.version
        is_behind = self._room.calculation.version < version
        if is_behind and self._audience.connections and not self._is_timing:
            self._is_timing = True
            asyncio.get_running_loop().call_later(_LAG_S, self._check, version)

    def _check(self, version: int) -> None:
        self._is_timing = False
        self.expect_results()
        calculating = self._is_timing and self._room.calculation.version < version
        if calculating != self._calculating:
            self._calculating = calculating
            self._audience.tell(self.frame())
