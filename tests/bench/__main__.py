"""python -m tests.bench [NAME…] [--runs N], or --plot. Run nothing beside it."""

import argparse
import time
from importlib import import_module
from itertools import chain

from tests.bench.figures import gather, save, saved, table

BENCHMARKS = [
    "writers",
    "alone",
    "watchers",
    "crowd",
    "turns",
    "sheets",
    "page",
    "files",
    "rooms",
    "aging",
    "starting",
    "documents",
]
"""Modules of this package. Each has `measure(runs)`, which yields figures."""

parser = argparse.ArgumentParser(prog="python -m tests.bench")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}")
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--plot", action="store_true", help="only draw the saved figures, for the docs")
asked = parser.parse_args()
if unknown := set(asked.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark called {', '.join(sorted(unknown))}")
if asked.plot:
    import_module("tests.bench.plot").draw(gather(chain(*saved().values())))
    parser.exit()
for name in asked.names or BENCHMARKS:
    started = time.monotonic()
    save(name, figures := [*import_module(f"tests.bench.{name}").measure(asked.runs)])
    heading = f"## {name}, in {time.monotonic() - started:.0f} s"
    print(f"\n{heading}\n\n{table(gather(figures))}", flush=True)
