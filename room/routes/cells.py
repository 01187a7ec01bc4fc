"""Routes that read cells."""

import asyncio

from engine import reading
from engine.views import shapes
from engine.views.edge import edge
from room import bodies
from room.endpoint import Call


async def cells(call: Call, query: bodies.CellsQuery) -> shapes.Cells:
    """The cells of a range that were ever written or computed, now or at an earlier version."""
    return await asyncio.to_thread((await reading.read(call.room, query.at)).cells, query.range)


async def history(call: Call, query: bodies.HistoryQuery) -> shapes.History:
    """Who wrote a cell, when and why, newest first."""
    return await reading.cell_history(call.room, query.cell, query.start, query.limit)


async def find_edge(call: Call, query: bodies.EdgeQuery) -> bodies.Edge:
    """The end of a block of cells, or the start of the next."""
    now = await reading.read(call.room)
    sheet, box = now.locate(query.cell)
    return bodies.Edge(cell=edge(now.state, now.results, sheet, box.top, box.left, query.direction))
