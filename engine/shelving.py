"""Brings a file into a room as a source document."""

from hashlib import sha256

from engine.documents.parts import Progress
from engine.documents.reader import read_document
from engine.evidence.source import Document, Fetched
from engine.evidence.text import DocumentKind, Text
from engine.op_ids import new_op_id
from engine.open_room import OpenRoom
from engine.rules.documents import document_id, full
from engine.rules.internal import AddDocument, KeepFetched
from engine.rules.private import own_documents, private_id, too_many
from engine.rules.receipts import Refusal, Refused
from engine.rules.turn import Actor


async def add_document(
    room: OpenRoom,
    actor: Actor,
    name: str,
    content: bytes,
    kind: DocumentKind = "document",
    on_progress: Progress | None = None,
) -> Document | Refusal:
    """Raises `BadFile` if it cannot be read."""
    if settled := _known(room, name, sha256(content).hexdigest()) or full(room.state):
        return settled
    text = await read_document(name, content, on_progress)
    return await shelve(room, actor, name, content, text, kind)


async def shelve(
    room: OpenRoom, actor: Actor, name: str, content: bytes, text: Text, kind: DocumentKind
) -> Document | Refusal:
    """For a file that has been read. The same file under the same name is added once."""
    blobs = await room.library.keep(text, content)
    if known := _known(room, name, blobs[1]):
        return known
    document = Document("", name, kind, *blobs, text.pages, text.unread_pages, actor.participant)
    receipt = await room.submit(actor, AddDocument(op_id=new_op_id(), document=document))
    if isinstance(receipt, Refused):
        return receipt
    return room.state.documents[document_id(receipt.version)]


async def add_private(
    room: OpenRoom,
    actor: Actor,
    name: str,
    content: bytes,
    kind: DocumentKind,
    on_progress: Progress | None = None,
) -> Document | Refusal:
    """Like `add_document`, but for the actor's eyes alone."""
    file = sha256(content).hexdigest()
    for each in own_documents(room.state, actor.participant).values():
        if (each.name, each.file) == (name, file):
            return each
    if refusal := too_many(room.state, actor.participant):
        return refusal
    text = await read_document(name, content, on_progress)
    blobs = await room.library.keep(text, content)
    document = Document("", name, kind, *blobs, text.pages, text.unread_pages, actor.participant)
    command = AddDocument(op_id=new_op_id(), document=document, private=True)
    receipt = await room.submit(actor, command)
    if isinstance(receipt, Refused):
        return receipt
    return document._replace(id=private_id(receipt.version))


async def keep_fetched(
    room: OpenRoom, actor: Actor, op_id: str, fetched: Fetched
) -> Document | Refusal:
    """A page that reads as it did is not added again. A repeated `op_id` gives its first copy."""
    name, kind, url, file, text = fetched
    blobs = await room.library.keep(text, file)
    for each in room.state.sources:
        if (each.url, each.content, each.superseded_by) == (url, blobs[0], None):
            return each
    document = Document("", name, kind, *blobs, text.pages, text.unread_pages, 0, url=url)
    receipt = await room.submit(actor, KeepFetched(op_id=op_id, document=document))
    if isinstance(receipt, Refused):
        return receipt
    return room.state.documents[document_id(receipt.version)]


def _known(room: OpenRoom, name: str, file: str) -> Document | None:
    return next(
        (each for each in room.state.sources if (each.name, each.file) == (name, file)), None
    )
