"""One room as this process serves it: the engine's open room, its clients, and its agent."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from agent.runner import Runner
from agent.setup import Setup
from agent.sources.search import prepare
from engine.evidence.source import Source
from engine.open_room import OpenRoom, Services
from engine.store.interface import Listener, RoomDeleted, StoreUnavailable
from engine.tasks import stop
from room.audience import Audience
from room.broadcast import Broadcast
from room.cards import CardWriter
from room.presence import Presence
from room.status import Status

T = TypeVar("T")
_PATIENCE_S = 3
_INDEXING_PAUSE_S = 1


class ServedRoom:
    def __init__(self, room: OpenRoom, setup: Setup) -> None:
        self.room = room
        self.audience = Audience()
        self.presence = Presence(room, self.audience)
        self.broadcast = Broadcast(room, self.audience)
        self.status = Status(room, self.audience)
        self.runner = Runner(room, setup, self.presence.draft)
        card = CardWriter(room)
        room.followers += [self.broadcast, self.status, self.runner, card]
        jobs = self.presence.run(), self.broadcast.follow_proposals(), self._index_ahead()
        self._tasks = [asyncio.create_task(job) for job in (*jobs, card.run())]
        self.runner.tick()

    @classmethod
    async def open(cls, services: Services, room: str, setup: Setup) -> "ServedRoom":
        served = cls(await OpenRoom.load(services, room), setup)
        try:
            await services.store.listen(room, Listener(served.room.nudge, served.presence.heard))
        except BaseException:
            await served.close()
            raise
        return served

    async def while_saving(self, work: Awaitable[T]) -> T:
        """Commands wait for a failing store as long as it takes, but a request must be answered."""
        task = asyncio.ensure_future(work)
        try:
            while not (await asyncio.wait([task], timeout=_PATIENCE_S))[0]:
                if self.room.deleted:
                    raise RoomDeleted
                if not self.room.can_save:
                    raise StoreUnavailable("it is not accepting writes")
            return task.result()
        finally:
            task.cancel()

    def tick(self) -> None:
        """Attend to what changes with time alone."""
        self.runner.tick()
        self.broadcast.check_locks()
        for connection in self.audience.connections:
            connection.outbox.cut_off_if_stuck()

    async def _index_ahead(self) -> None:
        """While anyone is connected, so that a first question need not wait for the index."""
        done: set[str] = set()
        while True:
            await asyncio.sleep(_INDEXING_PAUSE_S)
            for document in self.room.state.sources if self.audience.connections else ():
                if document.id not in done:
                    with suppress(StoreUnavailable):
                        source = Source(document, await self.room.library.text(document))
                        await asyncio.to_thread(prepare, [source])
                        done.add(document.id)

    async def close(self) -> None:
        for connection in self.audience.connections:
            connection.outbox.cut_off.set()
        await self.runner.close()
        await stop(self._tasks)
        await self.room.close()
        await self.room.services.store.unlisten(self.room.id)
