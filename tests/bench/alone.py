"""One writer in an idle room, beside the store's own synced write.

It edits a cell about every 10 ms, and each is timed from its sending to its receipt. Then, at the
same pace, the body of the log's last batch is written bare: as one row and one commit, in a SQLite
file with Sheetroom's pragmas in the same folder, or as one XADD to the same Redis.
"""

import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from engine.store.sqlite_file import _prepare
from tests.bench.figures import Figure, delays
from tests.bench.load import Seat, apply_load, own_room
from tests.bench.stage import STORES

EDITS, PAUSE_MS = 300, 10


async def last_body(store, room):
    [batch] = await store.read(room, (await store.head(room)).version - 1, 1)
    return batch.body


@contextmanager
def bare_writer(stage):
    if stage.redis:
        yield lambda body: stage.redis.client.xadd("bare", {"body": body})
        return
    path = Path(stage.store_options[1]) / "bare.sqlite3"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        _prepare(db, path)
        db.execute("CREATE TABLE bare (body)")
        yield lambda body: db.execute("INSERT INTO bare VALUES (?)", [body])


def bare_times(room):
    body = room.read(last_body)
    with bare_writer(room.stage) as write:
        for _ in range(EDITS):
            time.sleep(PAUSE_MS / 1000)
            began = time.perf_counter()
            write(body)
            yield (time.perf_counter() - began) * 1000


def run(store):
    with own_room(store, seats=[Seat("writer", PAUSE_MS)]) as room:
        load = apply_load(room, warmup_s=1, measure_s=0, samples=EDITS)
        bare = list(bare_times(room))
    receipts = load.times["writer"]
    yield from delays("One writer: receipt", store, receipts)
    yield from delays("One writer: the store's own write", store, bare)
    yield Figure("One writer: between the medians", store, "ms", median(receipts) - median(bare))
    yield from load.costs("One writer", store)


def measure(runs):
    for store in STORES * runs:
        yield from run(store)
