"""One seed: starts servers and clients, breaks things, heals them, and asks the checker."""

import asyncio
import gc
import json
import logging
import random
import time
import traceback
from collections import Counter, defaultdict
from contextlib import ExitStack
from hashlib import sha256
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from engine.tasks import stop
from room import access
from room.errors import RequestError
from tests.checker import History, Violation, check, decode_log
from tests.simulation.chance import Chance
from tests.simulation.clients import Caller, Socketeer, Worker
from tests.simulation.loop import VirtualLoop, without_chance
from tests.simulation.server import Server
from tests.simulation.store import Disk
from tests.simulation.workload import WEIGHTS

DISASTERS = (
    *("crash", "restart", "cut off from the store", "store full"),
    *("clock jumps", "snapshot damaged", "log cut"),
)
# Each is shrunk in some runs, so that a short run takes the paths of a large and old room.
_KNOBS = {
    "engine.open_room._SNAPSHOT_MIN_WEIGHT": (150, 300, 600),
    "engine.open_room._HEADS_KEPT": (2, 512),
    "engine.waiting._BATCH_MAX_COMMANDS": (3, 500, 500),
    "engine.log._BATCHES_A_READ": (2, 200, 200),
    "engine.bulk._INLINE_MAX_CELLS": (8, 2_000),
    "engine.bulk._CHUNK_CELLS": (5, 5_000),
    "engine.limits.RESUME_MAX_EVENTS": (10, 5_000, 5_000),
}
_EPOCH = 1_800_000_000
_CUTS_MAX = 2
_HEALING_S = 30
_STALL_S = 120


class Result(NamedTuple):
    violations: list
    coverage: Counter
    """By section and name."""
    history: History
    log: dict

    @property
    def digest(self):
        return sha256(json.dumps([self.history.notes, self.log]).encode()).hexdigest()[:16]


def simulate(seed, commands, weights=WEIGHTS):
    """`weights` says how often each type of command is sent."""
    rng = random.Random(seed)
    loop = VirtualLoop(rng)
    world = World(rng, commands, weights, loop)
    loop.set_exception_handler(
        lambda _, fault: world.fail("error", f"{fault['message']}: {fault.get('exception')!r}")
    )
    with ExitStack() as stack:
        stack.enter_context(without_chance(rng))
        for knob, values in _KNOBS.items():
            stack.enter_context(patch(knob, rng.choice(values)))
        stack.enter_context(patch.object(logging.root, "handlers", [_Complaints(world)]))
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            try:
                runner.run(world.run())
            except Exception:
                world.fail("error", traceback.format_exc())
        log = world.log()
        violations = [*check(world.history, log), *world.violations]
    world.coverage.update({("fault", name): n for name, n in world.chance.happened.items()})
    return Result(violations, world.coverage, world.history, log)


def run_one(commands, seed):
    """Its coverage, what went wrong, and its seconds of CPU.

    A process that is spawned, not forked, could not import this from a package's `__main__`."""
    started = time.process_time()
    violations, coverage = simulate(seed, commands)[:2]
    gc.collect()
    gc.freeze()  # What is left is modules and schemas, which later collections may pass over.
    complaint = explain(seed, commands, violations) if violations else None
    return coverage, complaint, time.process_time() - started


def explain(seed, commands, violations):
    replay = f"python -m tests.simulation --seed {seed} --commands {commands}"
    heading = f"Seed {seed} has {len(violations):,} violations. Replay it with: {replay}"
    return "\n  ".join([heading, *map(str, violations[:5])])


class _Complaints(logging.Handler):
    """A server logs a traceback only for a fault of its own."""

    def __init__(self, world):
        super().__init__()
        self._world = world

    def emit(self, record):
        if record.exc_info:
            self._world.fail("error", self.format(record))


class World:
    def __init__(self, rng, commands, weights, loop):
        self.rng, self.chance, self.disk = rng, Chance(rng), Disk()
        self.history = History(loop.time, complete=True)
        self.coverage, self.violations, self.private = Counter(), [], defaultdict(list)
        self.mix = {kind: weight * rng.choice([1, 1, 1, 3]) for kind, weight in weights.items()}
        self.mix |= {kind: 12 for kind in self.mix if weights[kind] < 5 and rng.random() < 0.15}
        self.has_formulas = rng.random() < 0.6
        self.pace_s = rng.choice([0.005, 0.01, 0.02, 0.05])
        self.number = count(1).__next__
        self.is_over, self.servers, self.clients = False, [], []
        self._loop, self._left, self._jumped, self._cuts, self._busy_at = loop, commands, 0, 0, 0

    @property
    def is_spent(self):
        return self._left <= 0

    def count(self, command):
        self._left, self._busy_at = self._left - 1, self._loop.time()
        self.coverage["sent", command["type"]] += 1

    def tally(self, command, receipt):
        outcome = (receipt["status"], command["type"]) if receipt["ok"] else None
        self.coverage[outcome or ("refused", receipt["reason"])] += 1
        self.coverage["seen", "part decided"] += bool(outcome and command.get("part"))

    def greeted(self, frame):
        told = "history changed" if frame.get("history_changed") else frame["type"]
        self.coverage["seen", {"events": "resume"}.get(told, told)] += 1

    def fail(self, rule, message):
        self.violations.append(Violation(rule, message))

    def log(self):
        kept = self.disk.rooms[self.room]
        return decode_log(kept.batches, kept.blobs)

    async def run(self):
        rng, founder = self.rng, Server(self.disk, Chance(), lambda: _EPOCH)
        created = await founder.hub.create_room("Q3 close", "Ana")
        self.room, self._token = created.room, created.token
        await founder.stop(crash=False)
        self._floor = len(self.disk.rooms[self.room].batches)
        self.servers = [self._start() for _ in range(rng.choice([1, 2, 2, 3]))]
        self.host = Socketeer(self, "Ana", "host", self._token)
        self.clients = [self.host, Caller(self, "Ana", "host", self._token)]
        self.clients += [Worker(self) for _ in range(rng.randint(1, 2))]
        guests = [self._guest("Ben", "member"), self._guest("Bot", "agent")]
        guests += [self._guest("Cy", "member")] if rng.random() < 0.5 else []
        jobs = [asyncio.create_task(job) for job in (*(c.work() for c in self.clients), *guests)]
        await self._break_things()
        await self._heal(jobs)
        self.is_over = True
        for server in self.servers:
            await server.stop(crash=False)
        await stop(jobs)

    def _start(self):
        skew = self.rng.choice([0, self.rng.uniform(-0.5, 0.5)])
        return Server(
            self.disk, self.chance, lambda: _EPOCH + self._loop.time() + self._jumped + skew
        )

    async def _guest(self, name, role):
        """One who is removed, or whose joining was cut from the log, comes back as someone new."""
        while not self.is_spent:
            called = f"{name} {self.number()}"
            try:
                token = await self.rng.choice(self.servers).request(
                    self.room, lambda room, called=called: access.admit(room, called, role)
                )
            except (ConnectionError, RequestError):
                await asyncio.sleep(0.1)
                continue
            self.clients.append(client := Socketeer(self, called, role, token))
            await client.work()

    async def _break_things(self):
        rng = self.rng
        possible = [disaster for disaster in DISASTERS if rng.random() < 0.7]
        apart_s = self.pace_s * rng.choice([25, 60])
        while not self.is_spent:
            await asyncio.sleep(rng.expovariate(1 / apart_s))
            if self._loop.time() - self._busy_at > _STALL_S or self.violations:
                self._left = 0
            elif possible:
                await self._strike(rng.choice(possible), rng.randrange(len(self.servers)))

    async def _strike(self, disaster, index):
        rng, server, kept = self.rng, self.servers[index], self.disk.rooms[self.room]
        lasting_s = rng.uniform(0, 15 * self.pace_s)
        match disaster:
            case "crash" | "restart":
                await server.stop(crash=disaster == "crash")
                await asyncio.sleep(lasting_s)
                self.servers[index] = self._start()
            case "cut off from the store":
                server.store.is_cut_off = True
                await asyncio.sleep(lasting_s)
                server.store.is_cut_off = False
            case "store full":
                self.disk.is_full = True
                await asyncio.sleep(lasting_s)
                self.disk.is_full = False
            case "clock jumps":
                self._jumped += rng.uniform(100, 400)
            case "snapshot damaged" if names := [n for n in kept.blobs if "snapshot" in n]:
                name = rng.choice(names)
                kept.blobs[name] = kept.blobs[name][:-3]
            case "log cut" if self._cuts < _CUTS_MAX and len(kept.batches) > self._floor:
                self._cuts += 1
                self.history.cut(self.log())
                lost = rng.choice([1, 3, 30])
                self.disk.cut(self.room, max(self._floor, len(kept.batches) - lost))
            case _:
                return
        self.coverage["fault", disaster] += 1

    async def _heal(self, jobs):
        """With nothing failing, every command must be answered, and every client catch up."""
        self.chance.calm()
        deadline, host = self._loop.time() + _HEALING_S, self.clients[1]
        while waiting := self._waiting(jobs):
            if self._loop.time() > deadline:
                self.fail("stuck", f"{_HEALING_S} s after the last fault: {waiting}")
                return
            await asyncio.sleep(0.25)
        await asyncio.sleep(0.5 + self.chance.longest_s)  # Results follow their events.
        for client in self.clients:
            if isinstance(client, Socketeer) and client.is_live:
                client.recorder.finished()
                self.coverage["seen", "client converged"] += 1
        self.servers.append(self._start())  # It must open the room from the store alone.
        for server in self.servers:
            for sheet in self.host.mirror.sheets:
                await host.read(sheet, server)
        self.coverage["seen", "snapshot kept"] += "snapshots" in self.disk.rooms[self.room].blobs
        await asyncio.gather(*jobs)

    def _waiting(self, jobs):
        head = self.disk.rooms[self.room].head
        is_draft = self.host.mirror.stage == "draft"
        present = [
            client
            for client in self.clients
            if isinstance(client, Socketeer) and not client.is_shut_out
            if client is self.host or not is_draft
        ]
        return [
            *(f"{job.get_coro().__qualname__} is at work" for job in jobs if not job.done()),
            *(f"{c.name} awaits {list(c.unanswered)}" for c in present if c.unanswered),
            *(
                f"{c.name} is at {c.mirror.history}, not {head}"
                for c in present
                if not c.is_live or c.mirror.history != f"{head.version}-{head.hash}"
            ),
        ]
