"""Two rooms of 10,000 cells: one that has had 10,000 edits, and one that has had a million.

Fifty people fill each on Redis, once, in batches of fifty (see typists.py), and a backup copies
both to SQLite. Redis's memory is the growth of `used_memory`, so it has the log, receipts,
snapshots and keys. At the end one person makes 20,000 more edits in the old room, a batch each.

Each run starts a server, and warms it on a third room. Opening is the first read of a screen of
cells, with their results. A history is the first page for a cell that was written 100 times over
the room's life. A backup holds no snapshots, so the first opening on SQLite reads the whole log,
as the first after an upgrade does.
"""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from engine import backups, snapshots
from engine.open_room import OpenRoom
from engine.store.backup_file import Backup
from engine.verifying import Report
from room.client import Client
from tests.bench.figures import Figure
from tests.bench.stage import serving
from tests.bench.typists import RETYPED, services_on, type_into, typed_room
from tests.harness.servers import until

CELLS, YOUNG, OLD, SINGLY, PEOPLE = 10_000, 10_000, 1_000_000, 20_000, 50
SCREEN = "Sheet1!A1:J40"


async def fill(stage, edits):
    async with services_on(stage) as services:
        return await typed_room(services, PEOPLE, CELLS, edits)


async def type_singly(stage, room):
    async with services_on(stage) as services:
        await type_into(await OpenRoom.load(services, room.id), room.tokens[:1], CELLS, SINGLY)


def growth(stage, work):
    """The work's result, and the bytes that it added to Redis. Syncing changes neither."""
    client = stage.redis.client
    client.config_set("appendfsync", "no")
    before, result = client.info("memory")["used_memory"], asyncio.run(work)
    client.config_set("appendfsync", "always")
    return result, client.info("memory")["used_memory"] - before


async def copy(source, target):
    with tempfile.TemporaryDirectory() as folder:
        async with services_on(source) as (store, *_), services_on(target) as (other, *_):
            await backups.back_up(store, file := Path(folder) / "backup")
            backup = Backup(file)
            for room in await backup.rooms():
                await backups.restore_room(
                    backup, room, Report(head=await backup.head(room)), other, ()
                )
            await backup.close()


async def timed(reading):
    began, found = time.perf_counter(), await reading
    return found, (time.perf_counter() - began) * 1000


async def visit(stage, room):
    """The milliseconds that opening takes, and then a history."""
    async with Client(stage.servers[0].url, room.id, room.tokens[0]) as client:
        screen, opening_ms = await timed(client.cells(SCREEN))
        assert sum(isinstance(cell.value, float | int) for cell in screen.cells) > 300
        histories = [await timed(client.history(RETYPED)) for _ in range(5)]
        assert all(history.next for history, _ in histories), "A page was not full"
    return opening_ms, median(ms for _, ms in histories)


async def visit_with_no_snapshot(stage, room):
    opening_ms, _ = await visit(stage, room)
    async with services_on(stage) as (store, *_):
        await until(lambda: snapshots.slots(store, room.id))
    return opening_ms


def compare(store, stage, warming, young, old):
    [server] = stage.servers
    server.kill()
    server.start("serve", *stage.store_options)
    _, at_first, later = (asyncio.run(visit(stage, room)) for room in (warming, young, old))
    for work, young_ms, old_ms in zip(("Opening", "A history"), at_first, later, strict=True):
        yield Figure(f"{work}, after {YOUNG:,} edits", store, "ms", young_ms)
        yield Figure(f"{work}, after {OLD:,} edits", store, "ms", old_ms)
        yield Figure(f"{work}, old against young", store, "times", old_ms / young_ms)


def measure(runs):
    with serving("Redis") as redis, serving("SQLite") as sqlite:
        warming, _ = growth(redis, fill(redis, YOUNG))
        young, size = growth(redis, fill(redis, YOUNG))
        yield Figure(f"Memory, after {YOUNG:,} edits", "Redis", "kB a room", size / 1e3)
        old, size = growth(redis, fill(redis, OLD))
        yield Figure(f"Memory, after {OLD:,} edits", "Redis", "bytes an edit", size / OLD)
        asyncio.run(copy(redis, sqlite))
        rooms = warming, young, old
        *_, replay_ms = (asyncio.run(visit_with_no_snapshot(sqlite, room)) for room in rooms)
        yield Figure(f"Opening, {OLD:,} edits and no snapshot", "SQLite", "s", replay_ms / 1000)
        for store, stage in (("SQLite", sqlite), ("Redis", redis)) * runs:
            yield from compare(store, stage, *rooms)
        redis.servers[0].kill()  # It would follow the room, and take snapshots of its own.
        _, size = growth(redis, type_singly(redis, old))
        yield Figure("Memory, for later batches of one", "Redis", "bytes an edit", size / SINGLY)
