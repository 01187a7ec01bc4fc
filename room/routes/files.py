"""Routes that bring files in, and take the workbook out."""

import asyncio
from functools import partial

from starlette.responses import Response

from agent.sources.search import prepare
from engine import importing, reading, shelving
from engine.evidence.source import Source
from engine.files.export import write_csv, write_xlsx
from engine.files.marks import Mark
from engine.op_ids import new_op_id
from engine.rules.receipts import Refusal
from engine.views import comments, evidence
from room import access, bodies
from room.downloads import XLSX, download
from room.endpoint import Call
from room.errors import RequestError


async def upload(
    call: Call, query: bodies.FileQuery, body: bytes
) -> bodies.Imported | bodies.Added:
    """Add a file, sent as the body: the sheets of an .xlsx or .csv, or a source document."""
    access.check_may_send(call.room, call.caller.id, "import")
    if query.as_ != "sheet":
        return await _add_document(call, query, body)
    report, op_id = call.reporter(query.name), query.op_id or new_op_id()
    file = await importing.read_file(call.room.state, query.name, body, query.locale, report)
    done = await importing.import_file(call.room, call.actor, file, op_id, report)
    return bodies.Imported(sheets=done.sheets, warnings=done.warnings, receipt=done.receipt)


async def _add_document(call: Call, query: bodies.FileQuery, body: bytes) -> bodies.Added:
    if call.caller.role == "agent":  # It could then cite words of its own as evidence.
        raise RequestError(403, "forbidden", "An agent cannot add a source; ask a person")
    add = shelving.add_private if query.as_ == "private_document" else shelving.add_document
    progress = partial(call.reporter(query.name), "reading")
    added = await add(call.room, call.actor, query.name, body, query.kind, progress)
    if isinstance(added, Refusal):
        raise RequestError(422, added.reason, added.message)
    if query.as_ == "document":
        await asyncio.to_thread(prepare, [Source(added, await call.room.library.text(added))])
    pages = ", ".join(map(str, added.unread_pages))
    warnings = [f"These pages have no text to read, and may be scans: {pages}"] if pages else []
    return bodies.Added(document=evidence.document(call.room.state, added), warnings=warnings)


async def export_xlsx(call: Call) -> Response:
    """The workbook, with its formulas and their results."""
    state, results, history = await reading.read(call.room)
    mark = Mark(call.room.id, history)
    notes, report = comments.notes(state), call.reporter("export.xlsx")
    content = await asyncio.to_thread(write_xlsx, state.book, results, notes, mark, report)
    return download(content, f"{state.title}.xlsx", XLSX)


async def export_csv(call: Call, query: bodies.CsvQuery) -> Response:
    """One sheet's values."""
    now = await reading.read(call.room)
    book = now.state.book
    sheet = now.sheet(query.sheet) if query.sheet else next(iter(book.layout.sheets.values()))
    report = call.reporter("export.csv")
    content = await asyncio.to_thread(write_csv, book, now.results, sheet, report)
    return download(content, f"{sheet.name}.csv", "text/csv")
