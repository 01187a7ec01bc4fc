"""A thousand participants in one room, each moving its selection once a second.

They join fifty at a time. Two of them also make ten edits a second each, which all receive. One
times every selection that it is shown, and must end with everyone's last. A connection's memory is
the server's growth since the same room had only the first writer in it.
"""

from tests.bench.figures import Figure, delays
from tests.bench.load import Seat, apply_load, own_room
from tests.bench.stage import STORES

WORK = "1,000 connections"
WARMUP_S, MEASURE_S = 1, 6
MOVER = Seat("mover", move_ms=1000)
SEATS = [MOVER._replace(role="writer", edit_ms=100)] * 2 + [MOVER] * 997
SEATS += [MOVER._replace(follows_selections=True)]


def run(store):
    with own_room(store, seats=SEATS) as room:
        alone = apply_load(room._replace(seats=room.seats[:1]), warmup_s=0, measure_s=1)
        load = apply_load(room, WARMUP_S, MEASURE_S, samples=100)
    yield Figure(f"{WORK}: all have joined", store, "s", load.times["joining"][0] / 1000)
    yield from delays(f"{WORK}: receipt", store, load.times["writer"])
    yield from delays(f"{WORK}: an edit to the last of them", store, load.times["delivery"])
    yield from delays(f"{WORK}: a selection to another", store, load.times["selection"])
    busy = load.cpu_s["server"] / load.seconds
    yield Figure(f"{WORK}: server CPU", store, "% of a core", 100 * busy)
    grown = (load.resident_bytes - alone.resident_bytes) / (len(SEATS) - 1)
    yield Figure(f"{WORK}: memory", store, "kB a connection", grown / 1000)


def measure(runs):
    for store in STORES * runs:
        yield from run(store)
