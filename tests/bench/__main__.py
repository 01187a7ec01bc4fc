"""python -m tests.bench [NAME…] [--runs N]. Run nothing beside it."""

import argparse
import time
from importlib import import_module

from tests.bench.figures import gather, table

BENCHMARKS = [
    "writers",
    "alone",
    "watchers",
    "crowd",
    "turns",
    "sheets",
    "page",
    "files",
    "starting",
]
"""Modules of this package. Each has `measure(runs)`, which yields figures."""

parser = argparse.ArgumentParser(prog="python -m tests.bench")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}")
parser.add_argument("--runs", type=int, default=3)
asked = parser.parse_args()
if unknown := set(asked.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark called {', '.join(sorted(unknown))}")
for name in asked.names or BENCHMARKS:
    started = time.monotonic()
    figures = gather(import_module(f"tests.bench.{name}").measure(asked.runs))
    print(f"\n## {name}, in {time.monotonic() - started:.0f} s\n\n{table(figures)}", flush=True)
