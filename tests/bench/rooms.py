"""A thousand rooms over two servers on Redis, and on SQLite's one.

A room has 100 pasted cells, ten of them formulas (see typists.py), and two connections to one
server: a writer's and a watcher's. So every batch is of one edit. First all sit idle; then each
writer edits every two seconds; then each sends its next edit on its last receipt. Memory is the
growth of the servers and their calculators, from when they had served one room, so it includes the
connections.

Twenty rooms of 10,000 cells then give the memory of a larger room, with no connection. Last, a hub
in this process opens and unloads rooms, and `tracemalloc` counts what is left.
"""

import asyncio
import gc
import tracemalloc
from itertools import cycle

from agent.setup import Setup
from room.client import Client
from room.hub import IDLE_S, Hub
from tests.bench.figures import Figure, delays
from tests.bench.load import Room, Seat, apply_load
from tests.bench.stage import STORES, family, resident_bytes, serving
from tests.bench.typists import pasted_room, services_on
from tests.harness.servers import Clock

ROOMS, CELLS, PACE_MS, UNLOADED = 1_000, 100, 2_000, 200
LARGE_ROOMS, LARGE_CELLS = 20, 10_000


async def fill(stage, count, people, cells):
    async with services_on(stage) as services:
        return [await pasted_room(services, people, cells) for _ in range(count)]


def seated(stage, rooms, edit_ms):
    seats, pair = [], (Seat("writer", edit_ms), Seat("watcher"))
    for room, server in zip(rooms, cycle(stage.servers)):
        url = f"ws{server.url[4:]}/api/rooms/{room.id}/live"
        for seat, token in zip(pair, room.tokens, strict=True):
            where = {"room": room.id, "url": url, "token": token, "has_formulas": True}
            seats.append(seat._asdict() | where)
    return Room("sheetroom", seats, stage.processes)


def restart(stage, warming):
    """Each server has then served one room."""
    for server in stage.servers:
        server.kill()
        server.start("serve", *stage.store_options)
    apply_load(seated(stage, warming, 0), warmup_s=0, measure_s=0.5)


def small_rooms(store, stage, rooms):
    work, before = f"{ROOMS:,} rooms", sum(resident_bytes(each.process) for each in stage.servers)
    idle = apply_load(seated(stage, rooms, None), warmup_s=1, measure_s=4, samples=0)
    yield Figure(
        f"{work}: memory", store, "kB a room", (idle.resident_bytes - before) / ROOMS / 1e3
    )
    for what in stage.processes:
        spent_us = idle.cpu_s[what] / idle.seconds / ROOMS * 1e6
        yield Figure(f"{work}, idle: {what} CPU", store, "µs a second, a room", spent_us)
    paced = apply_load(seated(stage, rooms, PACE_MS), warmup_s=1, measure_s=4)
    yield from delays(f"{work}, paced: receipt", store, paced.times["writer"])
    yield from paced.costs(f"{work}, paced", store)
    busy = apply_load(seated(stage, rooms, 0), warmup_s=1, measure_s=4)
    yield busy.rate(f"{work}, busy", store)
    yield from busy.costs(f"{work}, busy", store)
    if stage.redis:
        count = (len(stage.redis.client.client_list()) - 1) / len(stage.servers)
        yield Figure(f"{work}: connections to Redis", store, "a server", count)


def large_rooms(stage, rooms):
    [server, *_] = stage.servers

    def sizes():
        own, *children = (each.memory_info().rss for each in family(server.process))
        return {"server": own, "calculator": sum(children)}

    async def open_(room):
        async with Client(server.url, room.id, room.tokens[0]) as client:
            assert (await client.cells("Sheet1!J1000")).cells[0].value > 0

    asyncio.run(open_(rooms[0]))
    before = sizes()
    for room in rooms[1:]:
        asyncio.run(open_(room))
    for what, size in sizes().items():
        each_mb = (size - before[what]) / len(rooms[1:]) / 1e6
        yield Figure(f"An open room of {LARGE_CELLS:,} cells", what, "MB", each_mb)


async def left_by_unloading(stage, rooms):
    """Bytes a room. The first round grows the tables that all rooms share."""
    async with services_on(stage) as services:
        hub, sizes = Hub(services._replace(clock=(clock := Clock())), Setup(None)), []
        tracemalloc.start()
        for some in rooms[:UNLOADED], rooms[UNLOADED : 2 * UNLOADED]:
            for room in some:
                async with hub.room(room.id) as served:
                    assert list(await served.room.calculation.settled())
            del served
            clock.now += IDLE_S + 1
            await hub.tick()
            assert not hub.open_rooms
            await asyncio.sleep(3)  # Until the next poll, the last one still holds its rooms.
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        await hub.aclose()
    return (sizes[1] - sizes[0]) / UNLOADED


def measure(runs):
    for store in STORES:
        with serving(store, processes=2 if store == "Redis" else 1) as stage:
            warming, rooms = (
                asyncio.run(fill(stage, count, 2, CELLS)) for count in (len(stage.servers), ROOMS)
            )
            for _ in range(runs):
                restart(stage, warming)
                yield from small_rooms(store, stage, rooms)
            if stage.redis:
                large = asyncio.run(fill(stage, 1 + LARGE_ROOMS, 1, LARGE_CELLS))
                restart(stage, warming)
                yield from large_rooms(stage, large)
                left = asyncio.run(left_by_unloading(stage, rooms))
                yield Figure("Left by an unloaded room", store, "bytes", left)
