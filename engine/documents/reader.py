"""Reads a document of any format that is taken, in a child process."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from engine.documents.child import read_in_child
from engine.documents.parts import Progress
from engine.evidence.text import Text
from engine.files.refusal import BadFile
from engine.limits import READERS_MAX

# Each thread waits on one child, so further documents queue here.
_WAITERS = ThreadPoolExecutor(READERS_MAX, "reader")


async def read_document(name: str, content: bytes, on_progress: Progress | None = None) -> Text:
    """Raises BadFile. `on_progress` is called on the event loop. Cancelling ends the child."""
    texts, refusal = await read_documents([(name, content)], on_progress)
    if refusal:
        raise refusal
    return texts[0]


async def read_documents(
    files: Sequence[tuple[str, bytes]], on_progress: Progress | None = None
) -> tuple[list[Text], BadFile | None]:
    """Stops at a file that cannot be read. One child reads all, as starting one takes a while."""
    loop, abandoned = asyncio.get_running_loop(), threading.Event()

    def report(done: int, total: int) -> None:
        if on_progress and not abandoned.is_set():
            loop.call_soon_threadsafe(on_progress, done, total)

    try:
        return await loop.run_in_executor(_WAITERS, read_in_child, files, report, abandoned)
    finally:
        abandoned.set()
