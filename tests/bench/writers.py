"""Fifty writers in one room, each sending its next edit on its last receipt.

Each has a cell of its own, and all receive every edit. The independent checker then judges
Sheetroom's log against every command and receipt, and against all that one writer was sent.
"""

import asyncio
from pathlib import Path

from room.server import open_store
from tests.bench.figures import Figure, p99
from tests.bench.load import Seat, apply_load, own_room, peer_room
from tests.bench.stage import STORES
from tests.checker import History, check, fetch_log
from tests.checker.history import Note

WORK = "50 writers"
WARMUP_S, MEASURE_S = 2, 4
WRITER = Seat("writer", edit_ms=0)
PEERS = {
    "ShareDB": ["sharedb"],
    "Hocuspocus, default": ["hocuspocus", 0],
    "Hocuspocus": ["hocuspocus", 10],
}


async def stored_log(room):
    option, place = room.stage.store_options
    store = open_store(Path(place), None) if option == "--data" else open_store(None, place)
    try:
        return await fetch_log(store, room.id)
    finally:
        await store.close()


def history_of(load):
    history = History(complete=True)
    history.notes += (Note(at, name, name, *what) for at, name, *what in load.notes)
    return history


def figures(subject, load):
    yield load.rate(WORK, subject)
    yield from load.costs(WORK, subject)
    yield Figure(f"{WORK}: p99 to the last of them", subject, "ms", p99(load.times["delivery"]))


def peer(subject):
    with peer_room(*PEERS[subject], seats=[WRITER] * 50) as room:
        yield from figures(subject, apply_load(room, WARMUP_S, MEASURE_S))


def sheetroom(store):
    seats = [WRITER._replace(recorded="all"), *[WRITER._replace(recorded="receipts")] * 49]
    with own_room(store, seats=seats) as room:
        load = apply_load(room, WARMUP_S, MEASURE_S)
        log = asyncio.run(stored_log(room))
    violations = check(history_of(load), log)
    assert not violations, violations[:10]
    yield from figures(store, load)


def measure(runs):
    for _ in range(runs):
        for subject in PEERS:
            yield from peer(subject)
        for store in STORES:
            yield from sheetroom(store)
