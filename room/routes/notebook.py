"""Routes that read and export the notebook."""

import asyncio

from starlette.responses import Response

from engine.views import memo, notebook
from room import bodies
from room.downloads import download
from room.endpoint import Call

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


async def read_notebook(call: Call) -> bodies.Notebook:
    """The notebook's blocks, in order. Those that wait for review are in their proposals."""
    moment = call.room.moment()
    blocks = await asyncio.to_thread(notebook.blocks, moment)
    return bodies.Notebook(version=moment.state.version, blocks=blocks)


async def export_markdown(call: Call) -> Response:
    """The notebook as Markdown."""
    content = await asyncio.to_thread(memo.markdown, (await read_notebook(call)).blocks)
    return download(content.encode(), f"{call.room.state.title} notebook.md", "text/markdown")


async def export_word(call: Call) -> Response:
    """The notebook as a Word document."""
    title = call.room.state.title
    content = await asyncio.to_thread(memo.word, title, (await read_notebook(call)).blocks)
    return download(content, f"{title} notebook.docx", DOCX)
