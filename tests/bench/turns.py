"""One room over two and four servers, which only Redis can join.

A quiet writer has the first server to itself, and 49 writers on the others each send their next
edit on their last receipt. The quiet one's receipts are timed: for a cell, and then for a paste
over the same 2,000 cells each time. All receive every edit.
"""

from tests.bench.figures import delays
from tests.bench.load import Seat, apply_load, own_room

QUIET = {
    "a cell": {"cells": 1, "edit_ms": 20},
    "2,000 cells": {"cells": 2000, "edit_ms": 100},
}
WARMUP_S, MEASURE_S, SAMPLES = 1, 4, 100


def run(servers):
    busy = [Seat("busy", edit_ms=0, server=1 + n % (servers - 1)) for n in range(49)]
    subject = f"Redis, {servers} servers"
    with own_room("Redis", seats=[Seat("quiet"), *busy]) as room:
        for what, habit in QUIET.items():
            room.seats[0] |= habit
            load = apply_load(room, WARMUP_S, MEASURE_S, SAMPLES)
            yield from delays(f"A quiet writer of {what}", subject, load.times["quiet"])
            yield load.rate(f"A quiet writer of {what}: the whole room", subject)


def measure(runs):
    for servers in (2, 4) * runs:
        yield from run(servers)
