"""The rooms that this process has open. A room opens on first use, and is unloaded when idle."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from agent.setup import Setup
from engine.open_room import Services
from engine.store.interface import EMPTY, RoomDeleted, StoreUnavailable
from engine.tasks import stop
from room import access
from room.bodies import CreatedRoom
from room.errors import RequestError
from room.polling import poll_forever
from room.served import ServedRoom

IDLE_S = 120
_TICK_S = 1
_ROOM_ID = re.compile(r"[0-9a-f]{16}")
logger = logging.getLogger(__name__)


@dataclass
class _Slot:
    served: ServedRoom | None = None
    users: int = 0
    used_at: float = 0
    changing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while the room opens or unloads, so whoever comes meanwhile gets a live one."""


class Hub:
    def __init__(self, services: Services, setup: Setup) -> None:
        self.services, self.setup = services, setup
        self._slots: dict[str, _Slot] = {}
        self._opening: set[asyncio.Task[None]] = set()
        self._store_answers = True
        self._ticking = asyncio.create_task(self._tick_forever())
        self._polling = asyncio.create_task(
            poll_forever(services.store, lambda: [each.room for each in self.served])
        )

    @property
    def open_rooms(self) -> list[str]:
        return [room for room, slot in self._slots.items() if slot.served]

    @property
    def served(self) -> list[ServedRoom]:
        return [slot.served for slot in self._slots.values() if slot.served]

    @asynccontextmanager
    async def room(self, room: str) -> AsyncIterator[ServedRoom]:
        """Keeps the room open, starting from all that any process has acknowledged."""
        await self.check_exists(room)
        async with self.hold(room) as served:
            await served.room.sync()
            yield served

    async def check_exists(self, room: str) -> None:
        slot = self._slots.get(room)
        known = (slot and slot.served and not slot.served.room.deleted) or (
            _ROOM_ID.fullmatch(room) and await self.services.store.head(room) != EMPTY
        )
        if not known:
            raise RequestError(404, "not_found", "There is no such room on this server")

    async def create_room(self, title: str, host: str, locale: str | None = None) -> CreatedRoom:
        async with self.hold(secrets.token_hex(8)) as served:
            return await served.while_saving(access.found(served.room, title, host, locale))

    async def delete_room(self, room: str) -> None:
        """Other processes find out as they do of any change to the log."""
        await self.services.store.delete(room)
        logger.info("Room %s was deleted by a host", room)
        if (slot := self._slots.get(room)) and slot.served:
            slot.served.room.nudge()

    async def tick(self) -> None:
        for room, slot in list(self._slots.items()):
            if slot.served and slot.served.room.deleted:
                await self._unload(room, slot)
                continue
            if slot.served:
                slot.served.tick()
            if slot.users or (slot.served and (slot.served.runner.busy or slot.served.room.busy)):
                slot.used_at = self.services.clock()
            elif self.services.clock() - slot.used_at > IDLE_S:
                await self._unload(room, slot)
        if self.setup.takes_runs:
            try:
                await self._seek_runs()
            except StoreUnavailable as error:
                if self._store_answers:
                    logger.warning("The store does not answer: %s", error)
                self._store_answers = False
            else:
                if not self._store_answers:
                    logger.warning("The store answers again")
                self._store_answers = True

    async def _seek_runs(self) -> None:
        """Opens the rooms that have unfinished runs, and keeps them open until these end."""
        for room, version in (await self.services.store.unfinished()).items():
            # A room that fails to open keeps its slot for a while, and so is not tried each time.
            if not (slot := self._slots.get(room)):
                self._opening.add(task := asyncio.create_task(self._open_for_runs(room, version)))
                task.add_done_callback(self._opening.discard)
            elif slot.served and slot.served.room.state.unfinished_runs:
                slot.used_at = self.services.clock()
            elif slot.served and slot.served.room.state.version >= version:
                await self.services.store.unlist(room, slot.served.room.state.version)

    async def _open_for_runs(self, room: str, version: int) -> None:
        try:
            async with self.hold(room):
                await self.services.store.head(room)
        except RoomDeleted:  # A late writer listed it.
            with suppress(StoreUnavailable):
                await self.services.store.unlist(room, version)
        except Exception as error:
            logger.error("Room %s has runs, but cannot be opened: %s", room, error)
            if isinstance(error, StoreUnavailable) and not self._slots[room].users:
                del self._slots[room]

    async def aclose(self) -> None:
        if self._ticking.done():
            return
        await stop([self._ticking, self._polling])
        await stop(self._opening)
        unloading = (self._unload(room, slot) for room, slot in list(self._slots.items()))
        await asyncio.gather(*unloading, return_exceptions=True)
        await self.services.calculators.close()
        await self.services.store.close()

    @asynccontextmanager
    async def hold(self, room: str) -> AsyncIterator[ServedRoom]:
        """Keeps the room open."""
        slot = self._slots.setdefault(room, _Slot())
        slot.users += 1
        try:
            async with slot.changing:
                if not slot.served:
                    slot.served = await ServedRoom.open(self.services, room, self.setup)
                    logger.info(
                        "Room %s is open, at version %d", room, slot.served.room.state.version
                    )
            yield slot.served
        finally:
            slot.users -= 1
            slot.used_at = self.services.clock()

    async def _unload(self, room: str, slot: _Slot) -> None:
        async with slot.changing:
            served, slot.served = slot.served, None
            if served:
                await served.close()
                logger.info("Room %s is unloaded", room)
        if not slot.users:
            self._slots.pop(room, None)

    async def _tick_forever(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            try:
                await self.tick()
            except Exception:
                logger.exception("Attending to the open rooms failed")
