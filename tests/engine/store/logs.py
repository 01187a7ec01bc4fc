"""What the store tests write and listen with."""

import asyncio

from engine.store.interface import Batch, Head, Listener, Outcome

HINT = "appended"


def batch(version, body=b"events"):
    return Batch(Head(version, f"{version:08x}"), body)


async def append_next(store, room, body=b"events"):
    """Append as an open room does, at once again when behind. Gives the number of attempts."""
    attempts = 0
    while True:
        attempts += 1
        head = await store.head(room)
        if await store.append(room, head, batch(head.version + 1, body), []) is Outcome.APPENDED:
            return attempts


async def listen(store, room):
    """A queue of all that is heard: messages, and `HINT` for each hint."""
    heard = asyncio.Queue()
    await store.listen(room, Listener(lambda: heard.put_nowait(HINT), heard.put_nowait))
    return heard


async def until(condition):
    async with asyncio.timeout(30):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
