"""Makes a room of files and messages, by the same commands as people would send."""

import asyncio
from pathlib import Path

from agent.sources.search import prepare
from engine import importing, shelving
from engine.documents.reader import read_documents
from engine.evidence.text import Text
from engine.files.refusal import BadFile
from engine.limits import UPLOAD_MAX_BYTES
from engine.op_ids import new_op_id
from engine.open_room import OpenRoom
from engine.rules import commands as cmd
from engine.rules.receipts import Refusal
from engine.rules.state import State
from engine.rules.turn import Actor
from room import access
from room.bodies import CreatedRoom, NewRoom
from room.contents import BadContents, Contents, Paper, Remark
from room.hub import Hub


async def make_room(
    hub: Hub, contents: Contents, host: str, locale: str | None = None
) -> tuple[CreatedRoom, list[str]]:
    """Gives warnings too. Raises `BadContents`."""
    wanted = NewRoom(title=contents.title, name=host, locale=locale)
    empty = State(locales=((0, wanted.locale),) if wanted.locale else ())
    # Read before the room is made, so that a bad file leaves no empty room behind.
    reading = asyncio.create_task(_papers(contents.documents))
    try:
        first = [await _workbook(empty, path) for path in contents.sheets[:1]]
        if any(file.upload.saved for file in first):
            hub.services.calculators.warm_up()
        papers = await reading
    finally:
        reading.cancel()
    made, warnings = await hub.create_room(wanted.title, wanted.name, wanted.locale), []
    async with hub.room(made.room) as served:
        room = served.room
        actor = Actor(access.authenticate(room, made.token).id)
        for path in contents.sheets:
            file = first.pop() if first else await _workbook(room.state, path)
            file = file._replace(as_of=room.state.version)
            receipt, _, notes = await importing.import_file(room, actor, file, new_op_id())
            _accepted(path.name, receipt)
            warnings += [f"{path.name}: {note}" for note in notes]
        ids = await _shelve(room, actor, papers)
        for message in contents.messages:
            await _say(room, message, ids)
    for paper, _, text in papers:
        if pages := ", ".join(map(str, text.unread_pages)):
            warnings.append(f"{paper.file.name}: these pages have no text to read: {pages}")
    return made, warnings


async def _shelve(
    room: OpenRoom, actor: Actor, papers: list[tuple[Paper, bytes, Text]]
) -> dict[Path, str]:
    ids = {}
    for paper, content, text in papers:
        added = await shelving.shelve(room, actor, paper.file.name, content, text, paper.kind)
        if isinstance(added, Refusal):
            raise BadContents(f"{paper.file.name}: {added.message}")
        ids[paper.file] = added.id
    for paper, *_ in papers:
        if by := paper.superseded_by:
            command = cmd.Supersede(op_id=new_op_id(), document=ids[paper.file], by=ids[by])
            _accepted(paper.file.name, await room.submit(actor, command))
    if papers:
        await asyncio.to_thread(prepare, await room.library.sources(room.state))
    return ids


async def _say(room: OpenRoom, message: Remark, ids: dict[Path, str]) -> None:
    name = message.author
    known = (p for p in room.state.participants.values() if p.name.casefold() == name.casefold())
    author = next(known, None) or access.authenticate(
        room, await access.admit(room, name, "member")
    )
    attached = tuple(ids[path] for path in message.attachments)
    say = cmd.Say(op_id=new_op_id(), text=message.text, attachments=attached)
    _accepted(f"{name}'s message", await room.submit(Actor(author.id), say))


def _accepted(what: str, receipt: object) -> None:
    if isinstance(receipt, Refusal):
        raise BadContents(f"{what}: {receipt.message}")


async def _workbook(state: State, path: Path) -> importing.File:
    try:
        return await importing.read_file(state, path.name, _content(path))
    except BadFile as error:
        raise BadContents(f"{path.name}: {error.message}") from None


async def _papers(papers: list[Paper]) -> list[tuple[Paper, bytes, Text]]:
    files = [(paper.file.name, _content(paper.file)) for paper in papers]
    texts, refusal = await read_documents(files) if files else ([], None)
    if refusal:
        raise BadContents(f"{files[len(texts)][0]}: {refusal.message}")
    return list(zip(papers, (content for _, content in files), texts, strict=True))


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(UPLOAD_MAX_BYTES + 1)
    except OSError as error:
        raise BadContents(f"{path.name}: {error.strerror}") from None
