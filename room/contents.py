"""What a new room is to hold: files, and whatever a `.toml` room file lists."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from engine.evidence.text import DocumentKind
from engine.limits import TITLE_MAX_CHARS
from engine.rules.commands import Message, Strict
from room.bodies import PersonName
from room.errors import explain

_SHEETS = (".xlsx", ".csv")


class BadContents(Exception):
    """A file cannot go into the room. The message names it, and says why."""


class Paper(Strict):
    file: Path
    kind: DocumentKind = "document"
    superseded_by: Path | None = None


class Remark(Strict):
    author: PersonName
    text: Message
    attachments: tuple[Path, ...] = ()


class _RoomFile(Strict):
    """Its paths start from its own folder."""

    title: str | None = None
    question: str | None = None
    sheets: tuple[Path, ...] = ()
    documents: tuple[Paper, ...] = ()
    messages: tuple[Remark, ...] = ()


class Contents(NamedTuple):
    title: str
    sheets: list[Path]
    documents: list[Paper]
    messages: list[Remark]
    question: str | None
    """One to suggest."""


def contents_of(files: Sequence[Path], documents: Sequence[Path] = ()) -> Contents:
    """A file that is named twice is taken once, as a room file or `documents` has it."""
    rooms = [_read(path) for path in files if path.suffix.lower() == ".toml"]
    loose = [path.absolute() for path in files if path.suffix.lower() != ".toml"]
    papers = {paper.file: paper for room in rooms for paper in room.documents}
    others = (path for path in loose if path.suffix.lower() not in _SHEETS)
    for path in (*others, *(each.absolute() for each in documents)):
        papers.setdefault(path, Paper(file=path))
    listed = (path for room in rooms for path in room.sheets)
    sheets = list(dict.fromkeys([*listed, *(path for path in loose if path not in papers)]))
    titles = [*(room.title for room in rooms), *(path.stem for path in (*sheets, *papers))]
    return Contents(
        next(filter(None, titles), "Room")[:TITLE_MAX_CHARS],
        sheets,
        list(papers.values()),
        [message for room in rooms for message in room.messages],
        next(filter(None, (room.question for room in rooms)), None),
    )


def _read(path: Path) -> _RoomFile:
    try:
        room = _RoomFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise BadContents(f"{path.name}: {explain(error)}") from None
    except (OSError, ValueError) as error:
        raise BadContents(f"{path.name}: {error}") from None
    folder, listed = path.absolute().parent, {paper.file for paper in room.documents}

    def document(name: Path) -> Path:
        if name not in listed:
            raise BadContents(f"{path.name}: {name} is not among its documents")
        return folder / name

    papers = (
        Paper(file=folder / file, kind=kind, superseded_by=by and document(by))
        for file, kind, by in ((p.file, p.kind, p.superseded_by) for p in room.documents)
    )
    messages = (
        said.model_copy(update={"attachments": tuple(map(document, said.attachments))})
        for said in room.messages
    )
    return _RoomFile(
        title=room.title,
        question=room.question,
        sheets=tuple(folder / sheet for sheet in room.sheets),
        documents=tuple(papers),
        messages=tuple(messages),
    )
