"""Follows any number of Redis channels on one connection, which comes back when it is lost."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from redis.asyncio.client import PubSub

from engine.store.redis_clients import FAILURES, Client, subscriber
from engine.tasks import stop

_SUBSCRIBE_DEADLINE_S = 5
_RECONNECT_PAUSE_S = 0.2

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Subscription:
    heard: Callable[[bytes], None]
    resumed: Callable[[], None]
    confirmed: asyncio.Event = field(default_factory=asyncio.Event)


class Channels:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._wanted: dict[bytes, _Subscription] = {}
        self._changed: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None

    def __contains__(self, channel: bytes) -> bool:
        return channel in self._wanted

    async def follow(
        self, channel: bytes, heard: Callable[[bytes], None], resumed: Callable[[], None]
    ) -> None:
        """Return once Redis has confirmed. `resumed` is called after a gap in listening."""
        subscription = self._wanted[channel] = _Subscription(heard, resumed)
        self._changed.put_nowait(channel)
        self._task = self._task or asyncio.create_task(self._stay_connected())
        try:
            async with asyncio.timeout(_SUBSCRIBE_DEADLINE_S):
                await subscription.confirmed.wait()
        except BaseException:
            if self._wanted.get(channel) is subscription:
                self.drop(channel)
            raise

    def drop(self, channel: bytes) -> None:
        if self._wanted.pop(channel, None):
            self._changed.put_nowait(channel)

    def reconnect(self) -> None:
        if self._task:
            self._changed.put_nowait(None)

    async def close(self) -> None:
        self._wanted.clear()
        await stop([self._task] if self._task else ())

    async def _stay_connected(self) -> None:
        while True:
            try:
                async with await subscriber(self._client) as pubsub, asyncio.TaskGroup() as tasks:
                    await pubsub.connect()  # type: ignore[no-untyped-call]
                    tasks.create_task(self._send_changes(pubsub))
                    tasks.create_task(self._receive(pubsub))
            except* FAILURES:
                pass  # Appends and polls report the outage; here there is only waiting to do.
            await asyncio.sleep(_RECONNECT_PAUSE_S)
            self._changed = asyncio.Queue()
            for channel in self._wanted:
                self._changed.put_nowait(channel)

    async def _send_changes(self, pubsub: PubSub) -> None:
        while not _is_cancelled():
            channel = await self._changed.get()
            if channel is None:
                raise ConnectionAbortedError
            if channel in self._wanted:
                await pubsub.subscribe(channel)
            else:
                await pubsub.unsubscribe(channel)

    async def _receive(self, pubsub: PubSub) -> None:
        while not _is_cancelled():
            # With no timeout the read waits for ever; TCP keep-alive notices a dead server.
            message = await pubsub.get_message(timeout=None)
            if not message or not (subscription := self._wanted.get(message["channel"])):
                continue
            try:
                match message["type"]:
                    case "message":
                        subscription.heard(message["data"])
                    case "subscribe" if subscription.confirmed.is_set():
                        subscription.resumed()
                    case "subscribe":
                        subscription.confirmed.set()
                    case _:
                        pass
            except Exception:
                logger.exception("A listener to %r failed", message["channel"])


def _is_cancelled() -> bool:
    """On Python 3.11 redis-py can lose a cancellation, and a task group sends only one."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())
