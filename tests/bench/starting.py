"""How soon a server answers, and how small it is when idle."""

import time
import urllib.request

from tests.bench.figures import Figure
from tests.bench.stage import resident_bytes, serving

SETTLING_S = 3


def measure(runs):
    for command in ("serve", "demo") * runs:
        started, subject = time.perf_counter(), f"`sheetroom {command}`"
        with serving("SQLite", command=[command]) as stage:
            [server] = stage.servers
            urllib.request.urlopen(f"{server.url}/healthz").close()
            yield Figure("Ready", subject, "s", time.perf_counter() - started)
            time.sleep(SETTLING_S)
            yield Figure("Idle memory", subject, "MB", resident_bytes(server.process) / 1e6)
