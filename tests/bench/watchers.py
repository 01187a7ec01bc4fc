"""Ten writers at ten edits a second each, and 500 watchers.

A writer edits at a random moment of each tenth of a second. An edit is timed from its sending until
the last of the 510 has it. A writer waits for its receipt, so a server that cannot keep up is sent
less: read each delay beside its rate.
"""

from tests.bench.figures import delays
from tests.bench.load import Seat, apply_load, rivals

WORK = "500 watchers"
WARMUP_S, MEASURE_S = 1, 5
SEATS = [Seat("writer", edit_ms=100)] * 10 + [Seat("watcher")] * 500
SUBJECTS = rivals(0, 10)


def run(subject):
    with SUBJECTS[subject](seats=SEATS) as room:
        load = apply_load(room, WARMUP_S, MEASURE_S)
    yield load.rate(WORK, subject)
    yield from delays(f"{WORK}: to the last of them", subject, load.times["delivery"])
    yield from load.costs(WORK, subject)


def measure(runs):
    for subject in [*SUBJECTS] * runs:
        yield from run(subject)
