"""python -m tests.simulation --seeds 4000 --commands 250"""

import argparse
import json
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.simulation.coverage import gaps, report, total
from tests.simulation.simulator import explain, run_one, simulate


def replay(seed, commands, save):
    result = simulate(seed, commands)
    if result.violations:
        print(explain(seed, commands, result.violations))
    if save:
        save.write_text(json.dumps({"notes": result.history.notes, "log": result.log}))
    print(f"digest {result.digest}")
    return bool(result.violations)


def run_all(seeds, commands, jobs):
    coverage, failed, spent_s = Counter(), [], 0
    with ProcessPoolExecutor(jobs) as pool:
        outcomes = zip(seeds, pool.map(partial(run_one, commands), seeds), strict=True)
        for done, (seed, (covered, complaint, seconds)) in enumerate(outcomes, 1):
            coverage += covered
            spent_s += seconds
            if complaint:
                failed.append(seed)
                print(complaint, flush=True)
            if done % 100 == 0:
                print(f"{done:,} seeds, {total(coverage, 'sent'):,} commands", flush=True)
    sent, missed = total(coverage, "sent"), gaps(coverage)
    print(report(coverage), end="\n\n")
    print(f"{sent:,} commands over {len(seeds):,} seeds, in {spent_s:,.0f} s of CPU")
    print(f"Seeds with a violation: {failed or 'none'}. Never exercised: {missed or 'nothing'}.")
    return bool(failed or missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.simulation")
    parser.add_argument("--seeds", type=int, default=20, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--commands", type=int, default=250, help="for each seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes to use")
    parser.add_argument("--seed", type=int, help="run only this one, and print its digest")
    parser.add_argument("--save", type=Path, help="with --seed: write its history and log here")
    asked = parser.parse_args()
    if asked.seed is not None:
        sys.exit(replay(asked.seed, asked.commands, asked.save))
    sys.exit(run_all(range(asked.first, asked.first + asked.seeds), asked.commands, asked.jobs))
