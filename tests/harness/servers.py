"""Real servers for tests: in this process with a clock to wind on, or as `sheetroom` processes."""

import asyncio
import os
import re
import subprocess
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from agent.setup import Setup
from engine.calc.pool import Calculators
from engine.open_room import Services
from room import server
from room.app import make_app
from room.door import Door
from room.hub import Hub
from tests.harness.calculators import Borrowed
from tests.harness.ports import free_port

ROOT = Path(__file__).parents[2]
SHEETROOM = [sys.executable, "-m", "room"]


def clean_environment():
    return {name: value for name, value in os.environ.items() if "SHEETROOM_" not in name}


class Clock:
    """Stands still until it is wound on."""

    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


class Server(NamedTuple):
    url: str
    hub: Hub
    app: object


@asynccontextmanager
async def running(store, clock, model=None, door=None, calculators=None):
    setup = model if isinstance(model, Setup) else Setup(model)
    hub = Hub(Services(store, calculators or Calculators(), clock), setup)
    listening = server.listen("127.0.0.1", 0)
    web = server.web_server(make_app(hub, door or Door()))
    web.config.load()
    web.lifespan = web.config.lifespan_class(web.config)
    await web.startup([listening])
    try:
        yield Server(server.url_of(*listening.getsockname()), hub, web.config.app)
    finally:
        await web.shutdown([listening])


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def serve(clock, tmp_path):
    """`await serve()` starts a server in this process, on the test's SQLite file or on a store."""
    async with AsyncExitStack() as stack:

        async def start(store=None, model=None, door=None):
            store = store or server.open_store(tmp_path, None)
            serving = running(store, clock, model, door, Borrowed.take())
            return await stack.enter_async_context(serving)

        yield start


class ServerProcess:
    """`sheetroom ARGUMENTS…` on a free port. `link` is the host's, if it made a room."""

    def __init__(self, *arguments, env=None, program=SHEETROOM):
        self._env, self._program = clean_environment() | (env or {}), program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.start(*arguments)

    def start(self, *arguments):
        """After `kill`, it starts again on the same port."""
        command = [*self._program, *map(str, arguments), "--port", str(self.port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=self._env
        )
        self.output = ""
        while "Ctrl+C" not in self.output:
            line = self.process.stdout.readline()
            assert line, f"The server did not start:\n{self.output}"
            self.output += line
        links = re.findall(r"https?://\S+/r/\S+#\S+", self.output)
        self.link, self.invite_link = links or (None, None)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def spawn():
    """`spawn("serve", FILE, "--data", FOLDER)` starts a `ServerProcess` for this test."""
    started = []

    def start(*arguments, env=None):
        started.append(ServerProcess(*arguments, env=env))
        return started[-1]

    yield start
    for each in started:
        each.kill()


async def until(probe, timeout_s=20):
    """Poll a condition that nothing announces, and return its first true value."""
    async with asyncio.timeout(timeout_s):
        while True:
            found = probe()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.01)
