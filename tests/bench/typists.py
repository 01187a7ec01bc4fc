"""Fills a room with edits such as people make, in this process, through the open room.

The room is a sheet of 1,000 rows and ten columns. Its first 10,000 edits fill it, and later ones
overwrite cells at random, so its size stays the same as it ages. An edit is one cell as the page
sends it, with a random `op_id` of 32 digits: an amount, or in the last two columns a word and a
formula. The calculator runs, and snapshots are taken, as on a server.
"""

import asyncio
import random
from contextlib import asynccontextmanager

from engine.calc.pool import Calculators
from engine.op_ids import new_op_id
from engine.open_room import OpenRoom, Services
from engine.rules.commands import Edit
from engine.rules.turn import Actor
from room import access

CELLS = 10_000
RETYPED, RETYPINGS = "Sheet1!A1", 100
"""This cell is written that many times, evenly through a room's life, however long that is."""
_COLUMNS = "ABCDEFGHIJ"
_WORDS = ("Paid", "Overdue", "Disputed", "Written off", "Part paid", "Ask the auditor")


@asynccontextmanager
async def new_room(store, people):
    """An open room, its host's token, and its people."""
    services = Services(store, Calculators())
    room = await OpenRoom.load(services, random.randbytes(8).hex())
    try:
        token = (await access.found(room, "Benchmark", "Host", None)).token
        keys = [await access.admit(room, f"Typist {n}", "member") for n in range(people)]
        yield room, token, [Actor(access.authenticate(room, key).id) for key in keys]
    finally:
        await room.close()
        await services.calculators.close()


async def type_into(room, actors, edits):
    """All the people send an edit at once, so each batch holds one of each."""
    rng, versions = random.Random(0), {}
    for done in range(0, edits, len(actors)):
        first_time = done < CELLS
        places = range(done, done + len(actors))
        places = list(places if first_time else rng.sample(range(1, CELLS), len(actors)))
        if done % (edits // RETYPINGS) == 0:
            places[0] = 0
        receipts = [
            room.submit(actor, _edit(room, place, versions.get(place, 0), rng))
            for actor, place in zip(actors, places, strict=True)
        ]
        for place, receipt in zip(places, await asyncio.gather(*receipts), strict=True):
            assert receipt.ok, receipt
            versions[place] = receipt.version
    await room.calculation.settled()


def _edit(room, place, base, rng):
    row, column = place // len(_COLUMNS) + 1, _COLUMNS[place % len(_COLUMNS)]
    typed = f"{rng.randrange(10**7) / 100}"
    if column == "I":
        typed = rng.choice(_WORDS)
    elif column == "J":
        typed = f"=SUM(A{row}:H{row})*{rng.randrange(100, 130) / 100}"
    change = {"cell": f"Sheet1!{column}{row}", "base_version": base, "typed": typed}
    return Edit(op_id=new_op_id(), as_of=room.state.version, history=room.history, changes=[change])
