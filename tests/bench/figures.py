"""What a benchmark reports, and how it is saved and printed."""

import json
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

SAVED = Path(__file__).with_name("figures.json")


class Figure(NamedTuple):
    """One measurement from one run. Runs are gathered by all but `amount`."""

    work: str
    subject: str
    unit: str
    amount: float


def p99(amounts):
    return quantiles(amounts, n=100, method="inclusive")[-1]


def delays(work, subject, times_ms):
    yield Figure(f"{work}, median", subject, "ms", median(times_ms))
    yield Figure(f"{work}, p99", subject, "ms", p99(times_ms))


def saved():
    """By benchmark, the figures from the last time that it ran."""
    return json.loads(SAVED.read_text()) if SAVED.exists() else {}


def save(benchmark, figures):
    SAVED.write_text(json.dumps(saved() | {benchmark: figures}))


def gather(figures):
    gathered = {}
    for *what, amount in figures:
        gathered.setdefault(tuple(what), []).append(amount)
    return gathered


def spread(amounts):
    """The median, then the lowest and the highest."""
    size = abs(median(amounts))
    digits = 0 if size >= 100 else 1 if size >= 10 else 2
    low, middle, high = (f"{pick(amounts):,.{digits}f}" for pick in (min, median, max))
    return f"{middle} ({low} to {high})" if len(amounts) > 1 else middle


def table(gathered):
    rows = (
        f"| {work} | {subject} | {spread(amounts)} {unit} |"
        for (work, subject, unit), amounts in gathered.items()
    )
    return "\n".join(["| Work | Of | Measured |", "|---|---|---|", *rows])
