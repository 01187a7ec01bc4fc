"""Fills rooms with edits such as people make, in this process, through the open room.

A sheet has ten columns. A room's first edits fill it, and later ones overwrite cells at random, so
its size stays the same as it ages. An edit is one cell as the page sends it, with a random `op_id`
of 32 digits: an amount, or in the last two columns a word and a formula. The calculator runs, and
snapshots are taken, as on a server.
"""

import asyncio
import random
from contextlib import asynccontextmanager
from typing import NamedTuple

from engine.calc.pool import Calculators
from engine.op_ids import new_op_id
from engine.open_room import OpenRoom, Services
from engine.rules.commands import Edit
from engine.rules.turn import Actor
from engine.sheet.address import column_name
from room import access

RETYPED, RETYPINGS = "Sheet1!A1", 100
"""This cell is written that many times, evenly through a room's life, however long that is."""
_COLUMNS = 10
_WORDS = ("Paid", "Overdue", "Disputed", "Written off", "Part paid", "Ask the auditor")


class Filled(NamedTuple):
    id: str
    tokens: list[str]


@asynccontextmanager
async def services_on(stage):
    services = Services(stage.open_store(), Calculators())
    try:
        yield services
    finally:
        await services.calculators.close()
        await services.store.close()


async def _new_room(services, people):
    room = await OpenRoom.load(services, random.randbytes(8).hex())
    tokens = [(await access.found(room, "Benchmark", "Host", None)).token]
    tokens += [await access.admit(room, f"Typist {n}", "member") for n in range(1, people)]
    return room, tokens


async def pasted_room(services, people, cells):
    (room, tokens), rng = await _new_room(services, people), random.Random(0)
    host = Actor(access.authenticate(room, tokens[0]).id)
    assert (await room.submit(host, _edit(room, range(cells), rng))).ok
    await room.close()
    return Filled(room.id, tokens)


async def typed_room(services, people, cells, edits):
    room, tokens = await _new_room(services, people)
    await type_into(room, tokens, cells, edits)
    return Filled(room.id, tokens)


async def type_into(room, tokens, cells, edits):
    """All the people send an edit at once, so each batch holds one of each. It closes the room."""
    actors = [Actor(access.authenticate(room, token).id) for token in tokens]
    rng, is_new = random.Random(0), not room.state.book.filled
    for done in range(0, edits, len(actors)):
        if is_new and done < cells:
            places = list(range(done, done + len(actors)))
        else:
            places = rng.sample(range(1, cells), len(actors))
        if edits >= RETYPINGS * len(actors) and done % (edits // RETYPINGS) == 0:
            places[0] = 0
        edited = (_edit(room, [place], rng) for place in places)
        receipts = await asyncio.gather(*map(room.submit, actors, edited))
        assert all(receipt.ok for receipt in receipts), receipts
    await room.calculation.settled()
    await room.close()


def _edit(room, places, rng):
    changes = [_change(room, place, rng) for place in places]
    return Edit(op_id=new_op_id(), as_of=room.state.version, history=room.history, changes=changes)


def _change(room, place, rng):
    book, row, column = room.state.book, place // _COLUMNS + 1, place % _COLUMNS + 1
    if column == _COLUMNS:
        typed = f"=SUM(A{row}:H{row})*{rng.randrange(100, 130) / 100}"
    else:
        typed = rng.choice(_WORDS) if column == _COLUMNS - 1 else f"{rng.randrange(10**7) / 100}"
    [sheet] = book.layout.sheets.values()
    base = book.cell(sheet.cell_at(row, column)).stamp.version
    return {"cell": f"Sheet1!{column_name(column)}{row}", "base_version": base, "typed": typed}
