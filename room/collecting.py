"""Keeps the interpreter's own pauses short: its garbage collections, and its threads' turns."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.allocating import return_large_blocks
from engine.tasks import stop

_YOUNG_EVERY_OBJECTS = 20_000
_NEVER = 2**31 - 1
_ALL_EVERY_S = 20
_BLOCKS_FOR_A_SECOND_MORE = 20_000
"""Looking through this many blocks of memory takes about 2 ms."""
_THREAD_TURN_S = 0.001


@asynccontextmanager
async def collecting() -> AsyncIterator[None]:
    """Edits and imports make many objects and few cycles, so Python looks at each object once.

    But each closed connection and unloaded room is a cycle, and an old one. Looking for those stops
    every room, so it goes by the clock, and the more there is to look through, the less often.
    """
    return_large_blocks()
    gc.freeze()
    gc.set_threshold(_YOUNG_EVERY_OBJECTS, _NEVER)
    # After each system call the loop waits out a busy thread's turn, and an edit makes a dozen.
    sys.setswitchinterval(_THREAD_TURN_S)
    task = asyncio.create_task(_collect_forever())
    try:
        yield
    finally:
        await stop([task])


async def _collect_forever() -> None:
    waited_s = 0
    while True:
        await asyncio.sleep(_ALL_EVERY_S)
        waited_s += _ALL_EVERY_S
        if waited_s >= sys.getallocatedblocks() / _BLOCKS_FOR_A_SECOND_MORE:
            gc.collect()
            waited_s = 0
