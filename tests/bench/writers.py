"""Fifty writers in one room, each sending its next edit on its last receipt."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path

from room.client import Client
from tests.bench.figures import Figure
from tests.bench.stage import STORES, cpu_s, serving

HERE = Path(__file__).parent
WRITERS = 50


def load(subject, process, **options):
    options |= {"writers": WRITERS, "warmupMs": 2000, "measureMs": 8000}
    before = cpu_s(process)
    done = json.loads(subprocess.check_output(["node", HERE / "load.js", json.dumps(options)]))
    yield Figure("50 writers", subject, "edits/s", done["rate"])
    yield Figure("CPU an edit", subject, "µs", (cpu_s(process) - before) / done["edits"] * 1e6)


async def make_room(url):
    async with await Client.create(url, "Benchmark", "Host") as host:
        link, tokens = await host.invite_link(), []
        for number in range(WRITERS):
            async with await Client.join(link, f"Writer {number}") as writer:
                tokens.append(writer.token)
    return {"url": f"ws{url[4:]}/api/rooms/{host.room}/live", "tokens": tokens}


def sheetroom(store):
    with serving(store) as stage:
        [server] = stage.servers
        room = asyncio.run(make_room(server.url))
        yield from load(store, server.process, server="sheetroom", **room)


def sharedb():
    with subprocess.Popen(["node", HERE / "sharedb.js"], stdout=subprocess.PIPE) as process:
        try:
            url = f"ws://127.0.0.1:{int(process.stdout.readline())}"
            yield from load("ShareDB", process, server="sharedb", url=url)
        finally:
            process.kill()


def measure(runs):
    subprocess.run([shutil.which("npm"), "ci", "--silent"], cwd=HERE, check=True)
    for _ in range(runs):
        yield from sharedb()
        for store in STORES:
            yield from sheetroom(store)
