"""Routes that read source documents, and the ties of cells to them."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from engine import reading
from engine.evidence.source import Document
from engine.rules.private import own_documents
from engine.rules.turn import Moment
from engine.views import evidence, schedule
from room import bodies
from room.downloads import XLSX, download
from room.endpoint import Call


async def document(request: Request, call: Call) -> bodies.DocumentText:
    """A document as it was read. Citations point into its blocks."""
    found = _document(request, call)
    shown, text = evidence.document(call.room.state, found), await call.room.library.text(found)
    return bodies.DocumentText(**dict(shown), blocks=text.blocks)


async def document_file(request: Request, call: Call) -> Response:
    """A document as it was uploaded."""
    found = _document(request, call)
    return download(await call.room.library.file(found), found.name, "application/octet-stream")


def _document(request: Request, call: Call) -> Document:
    id_ = request.path_params["document"]
    visible = call.room.state.documents | own_documents(call.room.state, call.caller.id)
    if id_ not in visible:
        raise reading.NotFound(f"There is no document {id_!r}")
    return visible[id_]


async def private_documents(call: Call) -> bodies.Documents:
    """The documents that only the caller sees."""
    state = call.room.state
    own = own_documents(state, call.caller.id).values()
    return bodies.Documents(documents=[evidence.document(state, each) for each in own])


async def ties(call: Call) -> bodies.Ties:
    """Each cell that was checked against the documents, or linked to one."""
    state, results, _ = await reading.read(call.room)
    moment = Moment(state, call.room.services.clock(), results)
    return bodies.Ties(version=state.version, ties=await asyncio.to_thread(evidence.ties, moment))


async def export_ties(call: Call) -> Response:
    """The tie-out schedule."""
    content = await asyncio.to_thread(schedule.schedule_xlsx, (await ties(call)).ties)
    return download(content, f"{call.room.state.title} tie-out.xlsx", XLSX)
