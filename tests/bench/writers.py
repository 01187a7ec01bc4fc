"""Fifty writers in one room, each sending its next edit on its last receipt.

Each has a cell of its own, and all receive every edit. The independent checker then judges
Sheetroom's log against every command and receipt, and against all that one writer was sent.
"""

from tests.bench.figures import delays
from tests.bench.load import Seat, apply_load, rivals
from tests.checker import History, check, fetch_log
from tests.checker.history import Note

WORK = "50 writers"
WARMUP_S, MEASURE_S = 2, 4
SEATS = [Seat("writer", 0, recorded="all"), *[Seat("writer", 0, recorded="receipts")] * 49]
SUBJECTS = rivals(0, 10, 25)


def violations(notes, log):
    history = History(complete=True)
    history.notes += (Note(at, name, name, *what) for at, name, *what in notes)
    return check(history, log)


def run(subject):
    with SUBJECTS[subject](seats=SEATS) as room:
        load = apply_load(room, WARMUP_S, MEASURE_S)
        if room.stage:
            found = violations(load.notes, room.read(fetch_log))
            assert not found, found[:10]
    yield load.rate(WORK, subject)
    yield from load.costs(WORK, subject)
    yield from delays(f"{WORK}: to the last of them", subject, load.times["delivery"])


def measure(runs):
    for subject in [*SUBJECTS] * runs:
        yield from run(subject)
