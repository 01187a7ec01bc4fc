"""Finds the open rooms whose logs have changed, since a hint of that can be lost."""

import asyncio
from collections.abc import Callable

from engine.open_room import OpenRoom
from engine.store.interface import EMPTY, Store, StoreUnavailable

_POLL_S = 2


async def poll_forever(store: Store, open_rooms: Callable[[], list[OpenRoom]]) -> None:
    """One question covers them all, so an idle room costs next to nothing."""
    while True:
        await asyncio.sleep(_POLL_S)
        if rooms := open_rooms():
            try:
                heads = await store.heads([room.id for room in rooms])
            except StoreUnavailable:
                heads = {}  # Each then finds out for itself whether its part of the store answers.
            for room in rooms:
                if heads.get(room.id, EMPTY) != room.head:
                    room.nudge()
