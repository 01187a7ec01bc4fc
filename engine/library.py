"""The texts of a room's documents, which the log names and the store's blobs hold."""

import asyncio
import zlib
from collections.abc import Sequence
from hashlib import sha256

from engine.evidence.source import Document, Source
from engine.evidence.text import Evidence, Text
from engine.log import UnreadableLog
from engine.rules.commands import Quote
from engine.rules.receipts import Refusal
from engine.rules.state import State
from engine.rules.turn import refuse
from engine.store.interface import Store


def _name_of(blob: bytes) -> str:
    return sha256(blob).hexdigest()


def _listing(url: str) -> bytes:
    """No file can be these bytes, since the readers refuse text with a NUL."""
    return b"listed\0" + url.encode()


class Library:
    def __init__(self, store: Store, room: str) -> None:
        self._store, self._room = store, room
        self._texts: dict[str, Text] = {}

    async def keep(self, text: Text, file: bytes) -> tuple[str, str]:
        """Store a text and the file that it was read from, and return their blobs' names."""
        packed = await asyncio.to_thread(lambda: zlib.compress(text.model_dump_json().encode()))
        content, original = _name_of(packed), _name_of(file)
        await self._store.put_blob(self._room, content, packed)
        await self._store.put_blob(self._room, original, file)
        self._texts[content] = text
        return content, original

    async def text(self, document: Document) -> Text:
        if document.content not in self._texts:
            packed = await self._blob(document, document.content)
            self._texts[document.content] = await asyncio.to_thread(
                lambda: Text.model_validate_json(zlib.decompress(packed))
            )
        return self._texts[document.content]

    async def file(self, document: Document) -> bytes:
        return await self._blob(document, document.file)

    async def check(self, document: Document) -> None:
        """Raises if what is stored of it is not what was kept."""
        for name in (document.content, document.file):
            await self._blob(document, name)

    async def sources(self, state: State) -> list[Source]:
        return [Source(document, await self.text(document)) for document in state.sources]

    async def note_listed(self, urls: Sequence[str]) -> None:
        """Remember, for every process, that a web search gave these."""
        for blob in map(_listing, urls):
            await self._store.put_blob(self._room, _name_of(blob), blob)

    async def was_listed(self, url: str) -> bool:
        return await self._store.blob(self._room, _name_of(_listing(url))) is not None

    async def evidence(
        self, state: State, quotes: Sequence[Quote]
    ) -> tuple[Evidence, ...] | Refusal:
        """Where each quote stands. Nothing is logged as evidence that its document does not say."""
        found = []
        for quote in quotes:
            if not (evidence := await self._find(state, quote)):
                message = f"No document {quote.document!r} in this room says {quote.quote[:80]!r}"
                return refuse("bad_evidence", f"{message}; a quote must be exact")
            found.append(evidence)
        return tuple(found)

    async def _find(self, state: State, quote: Quote) -> Evidence | None:
        for document in reversed(state.sources):
            if quote.document in (document.id, document.name):
                places = quote.places(document.id, await self.text(document))
                if found := await asyncio.to_thread(next, places, None):
                    return found
        return None

    async def _blob(self, document: Document, name: str) -> bytes:
        blob = await self._store.blob(self._room, name)
        if blob is None or await asyncio.to_thread(_name_of, blob) != name:
            raise UnreadableLog(f"The blob {name} of document {document.id} is missing or damaged")
        return blob
