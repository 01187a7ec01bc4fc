"""Runs load.js against a room of Sheetroom or of a peer, and times each process meanwhile."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from room.client import Client
from tests.bench.figures import Figure
from tests.bench.stage import STORES, Stage, cpu_s, resident_bytes, serving

HERE = Path(__file__).parent


class Seat(NamedTuple):
    """What one connection does. All of them receive every edit in their room."""

    role: str
    edit_ms: float | None = None
    """It edits once in each such period, or with 0, on each receipt. One edit is out at a time."""
    cells: int = 1
    server: int = 0
    move_ms: float | None = None
    follows_selections: bool = False
    recorded: str | None = None
    """For the checker: its commands, with their "receipts" or with "all" that it receives."""
    cell: str | None = None
    """In a room that has a workbook: the cell to write."""
    tour: list[str] | None = None
    """And the cells to select."""


class Room(NamedTuple):
    protocol: str
    seats: list[dict]
    processes: dict[str, list]
    """By what they are."""
    id: str | None = None
    stage: Stage | None = None

    def read(self, reading):
        """What `await reading(store, room)` finds in Sheetroom's store."""

        async def opened():
            store = self.stage.open_store()
            try:
                return await reading(store, self.id)
            finally:
                await store.close()

        return asyncio.run(opened())


class Load(NamedTuple):
    """Of the measured time. `times` has the milliseconds from sending an edit to its receipt, by
    role, and to its `delivery` to the last connection; from a `selection` to its follower; and
    what `joining` took, for all together."""

    edits: int
    seconds: float
    times: dict[str, list[float]]
    notes: list
    cpu_s: dict[str, float]
    resident_bytes: int

    def rate(self, work, subject):
        return Figure(work, subject, "edits/s", self.edits / self.seconds)

    def costs(self, work, subject):
        for what, spent_s in self.cpu_s.items():
            yield Figure(f"{work}: {what} CPU", subject, "µs an edit", spent_s / self.edits * 1e6)


@cache
def node():
    """The peers come from npm, and so does the Node 22 that runs them and the generator."""
    program, installed = HERE / "node_modules/node/bin/node", HERE / "node_modules/installed.json"
    wanted = (HERE / "package-lock.json").read_text()
    if not installed.exists() or installed.read_text() != wanted:
        subprocess.run([shutil.which("npm"), "ci", "--silent"], cwd=HERE, check=True)
        installed.write_text(wanted)
    return program


@contextmanager
def peer_room(protocol, *arguments, seats):
    command = [node(), HERE / f"{protocol}.js", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            url = f"ws://127.0.0.1:{int(process.stdout.readline())}"
            taken = [seat._asdict() | {"url": url, "recorded": None} for seat in seats]
            yield Room(protocol, taken, {"server": [process]})
        finally:
            process.kill()


@contextmanager
def own_room(store, *, seats):
    """Each seat is another participant's."""

    async def invite(servers):
        async with await Client.create(servers[0].url, "Benchmark", "Host") as host:
            link, taken = await host.invite_link(), []
            for number, seat in enumerate(seats):
                async with await Client.join(link, name := f"Guest {number}") as guest:
                    url = f"ws{servers[seat.server].url[4:]}/api/rooms/{host.room}/live"
                    taken.append(seat._asdict() | {"name": name, "token": guest.token, "url": url})
        return host.room, taken

    with serving(store, 1 + max(seat.server for seat in seats)) as stage:
        room, taken = asyncio.run(invite(stage.servers))
        yield Room("sheetroom", taken, stage.processes, room, stage)


def rivals(*flush_delays_ms):
    """By name, what makes a room of each. Hocuspocus runs with each of these `flushDelay`s, which
    is its one setting that bears on speed. ShareDB has none."""
    return {
        "ShareDB": partial(peer_room, "sharedb"),
        **{f"Hocuspocus, {ms} ms": partial(peer_room, "hocuspocus", ms) for ms in flush_delays_ms},
        **{store: partial(own_room, store) for store in STORES},
    }


def apply_load(room, warmup_s, measure_s, samples=1):
    """It goes on, if need be, until the first seat's role has had so many receipts."""
    command, pipe = [node(), HERE / "load.js"], subprocess.PIPE
    with (
        tempfile.NamedTemporaryFile() as report,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as generator,
    ):
        plan = {"protocol": room.protocol, "seats": room.seats, "report": report.name}
        plan |= {"warmup_ms": warmup_s * 1000, "measure_ms": measure_s * 1000, "samples": samples}
        with generator.stdin as given:
            json.dump(plan, given)
        processes = room.processes | {"generator": [generator]}

        def spent_when(word):
            assert generator.stdout.readline().strip() == word, "The load generator failed"
            return {what: sum(map(cpu_s, each)) for what, each in processes.items()}

        before, after = spent_when("began"), spent_when("ended")
        resident = sum(map(resident_bytes, processes["server"]))
        assert generator.wait() == 0, "The load generator failed"
        spent = {what: after[what] - before[what] for what in after}
        return Load(**json.load(report), cpu_s=spent, resident_bytes=resident)
