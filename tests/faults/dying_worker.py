"""Workers that die or stall at chosen points of a ten-step run.

    python -m tests.faults.dying_worker die|pause|live FOLDER [REDIS_URL]

Each is a fork of this process, so that only the first pays for the imports.
"""

import asyncio
import json
import os
import signal
import sys
from contextlib import aclosing, suppress
from pathlib import Path

import agent.attempt  # noqa: F401
import room.hub
from agent.conversation import Call, Reply
from agent.setup import Setup
from engine.calc.pool import Calculators
from engine.open_room import OpenRoom, Services
from engine.store.sqlite import SqliteStore
from room.server import open_store

STEPS, LEASE_S = 10, 0.2


class Doubling:
    """Writes 2, 4, 8… down column A, each from its last receipt. It logs each reply it gives."""

    def __init__(self, log):
        self.log = log

    async def reply(self, goal, turns, tools):
        with self.log.open("a") as log:
            print(len(turns), file=log)
        if len(turns) == STEPS:
            yield Reply("Done.", tokens=100)
            return
        last = turns[-1].results[0].data if turns else None
        value = 2 * (last.effects[0].after if last else 1)
        change = {"cell": f"Sheet1!A{len(turns) + 1}", "base_version": 0, "value": value}
        edit = {"as_of": last.version if last else 6, "changes": [change], "reason": "Double"}
        yield Reply(calls=(Call("apply_spreadsheet_delta", json.dumps(edit)),), tokens=100)


def first_time(marker):
    with suppress(FileExistsError):
        marker.touch(exist_ok=False)
        return True


def pause(store):
    """On SQLite, between two writes: one that is stopped halfway locks every other process out."""
    if isinstance(store, SqliteStore):
        store._file._writing.submit(signal.raise_signal, signal.SIGSTOP).result()
    else:
        signal.raise_signal(signal.SIGSTOP)


def sabotage(mode, folder):
    submit = OpenRoom.submit

    async def submit_badly(self, actor, command):
        record = getattr(command, "record", None)
        point = f"record-{record.at}" if record else command.type == "edit" and command.op_id
        if mode == "pause" and command.type == "edit" and first_time(folder / "paused"):
            pause(self.services.store)
            answer = submit(self, actor, command)
            answer.add_done_callback(lambda _: print(answer.result().model_dump_json(), flush=True))
            return await asyncio.shield(answer)
        receipt = await submit(self, actor, command)
        if mode == "die" and point and first_time(folder / f"died-{point}"):
            os.kill(os.getpid(), signal.SIGKILL)
        return receipt

    OpenRoom.submit = lambda *given: asyncio.ensure_future(submit_badly(*given))


async def work(mode, folder, redis_url):
    sabotage(mode, folder)
    setup = Setup(Doubling(folder / "replies"), lease_s=LEASE_S)
    services = Services(open_store(folder, redis_url), Calculators())
    async with aclosing(room.hub.Hub(services, setup)):
        while mode == "pause" or await services.store.unfinished():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def main(mode, folder, redis_url=None):
    room.hub._TICK_S = 0.02
    Setup().load_tools()
    if redis_url:
        import engine.store.redis  # noqa: F401
    while mode == "die" and (child := os.fork()):
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
            return
    asyncio.run(work(mode, Path(folder), redis_url))


if __name__ == "__main__":
    main(*sys.argv[1:])
