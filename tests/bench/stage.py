"""The real servers that the benchmarks measure, on either store, and what their processes cost."""

import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from room.server import open_store
from tests.harness.servers import ServerProcess
from tests.harness.stores import RedisServer

STORES = ("SQLite", "Redis")


class Stage(NamedTuple):
    servers: list[ServerProcess]
    redis: RedisServer | None
    store_options: tuple[str, str]

    @property
    def processes(self):
        """By what they are."""
        servers = {"server": [server.process for server in self.servers]}
        return servers | ({"Redis": [self.redis.process]} if self.redis else {})

    def open_store(self):
        _, place = self.store_options
        return open_store(None, place) if self.redis else open_store(Path(place), None)


@contextmanager
def serving(store, processes=1, command=("serve",)):
    """Servers that share a new, empty store, which syncs every write."""
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer()) if store == "Redis" else None
        if redis:
            options = ("--redis-url", redis.url)
        else:
            options = ("--data", stack.enter_context(tempfile.TemporaryDirectory()))
        servers = []
        for _ in range(processes):
            servers.append(ServerProcess(*command, *options))
            stack.callback(servers[-1].kill)
        yield Stage(servers, redis, options)


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_s(process):
    """With its children's, such as the calculator's."""
    return sum(sum(each.cpu_times()[:4]) for each in family(process))


def resident_bytes(process):
    """With its children's."""
    return sum(each.memory_info().rss for each in family(process))
