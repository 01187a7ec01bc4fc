"""Matches the words of a request to the labels in a workbook."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from agent.planner.script import NoSuchLabel, Script, listed
from agent.planner.view import Spot, View
from agent.words import words
from engine.sheet.dates import YEAR

_UNIT = re.compile(
    r"\([^)]*\)|\[[^\]]*\]|[$€£¥]\s?(?:k|mm?|bn?|'?000s?)\b|,? in (?:\w+nd|\w+on)s", re.I
)
_QUALIFIER = re.compile(r"\s(?:on|of|in|at|per|for|to)\s.*|,.*", re.IGNORECASE)
_GENERIC = frozenset(["rate", "balance", "amount", "value", "name", "usd", "eur", "gbp", "%"])
_ASIDES = frozenset(["sheet", "tab", "column", "row", "cell", "value", "current", "under"])
_EXTRA_WORDS_MAX = 3


class Fit(IntEnum):
    NONE = 0
    LOOSE = 1
    """Like "revenue" for "Revenue growth": enough to look up, but not to write."""
    CLOSE = 2
    """Like "price" for "Unit price"."""
    EXACT = 3


class Label(NamedTuple):
    text: str
    spot: Spot
    unlisted: bool
    """Whether more cells show this text than the search listed."""


class Sense(NamedTuple):
    """One way to take a phrase: the words to match, and the sheet that the rest of it names."""

    wanted: frozenset[str]
    sheet: str | None


def fit(wanted: frozenset[str], label: str) -> Fit:
    bare = _UNIT.sub(" ", label)
    every, core = set(words(label)), set(words(bare))
    if not wanted or not wanted <= every:
        return Fit.NONE
    if core <= wanted:
        return Fit.EXACT
    if wanted == every - core and any(aside.upper() == aside for aside in _UNIT.findall(label)):
        return Fit.CLOSE  # The short form in "Annual recurring revenue (ARR)".
    if len(core - wanted) > _EXTRA_WORDS_MAX:
        return Fit.NONE
    nouns = [word for word in words(YEAR.sub("", _QUALIFIER.sub("", bare))) if word not in _GENERIC]
    return Fit.CLOSE if nouns and nouns[-1] in wanted else Fit.LOOSE


def senses(view: View, phrase: str) -> Iterator[Sense]:
    """The most literal first."""
    every = frozenset(words(phrase))
    for wanted in dict.fromkeys([every, every - {"sheet", "tab", "column"}, every - _ASIDES]):
        yield Sense(wanted, None)
        for sheet in view.outline.sheets:
            if (own := set(words(sheet.name))) and own <= every and wanted - own:
                yield Sense(wanted - own, sheet.name)


def labels_like(view: View, phrase: str) -> Script[list[Label]]:
    return [
        Label(
            " ".join(match.text.split()).rstrip(": "), Spot.of(cell), match.count > len(match.cells)
        )
        for match in (yield from view.find(phrase))
        for cell in match.cells
    ]


def best(labels: list[Label], sense: Sense) -> tuple[Fit, list[Label]]:
    """All that match in part are rivals, unless one matches exactly."""
    fits = [
        (fit(sense.wanted, label.text), label)
        for label in labels
        if sense.sheet in (None, label.spot.sheet)
    ]
    top = max((each for each, _ in fits), default=Fit.NONE)
    least = Fit.EXACT if top is Fit.EXACT else Fit.LOOSE
    return top, [label for each, label in fits if each >= least]


def not_found(phrase: str, labels: list[Label]) -> NoSuchLabel:
    near = {label.text: label for label in reversed(labels) if len(label.text) <= 40}
    texts = [text for text in dict.fromkeys(label.text for label in labels) if text in near]
    hints = listed([f'"{text}" in {near[text].spot}' for text in texts[:4]])
    nearest = f" The nearest I see: {hints}." if hints else ""
    return NoSuchLabel(
        f'I found nothing labelled "{phrase}".{nearest} Use the label as the sheet has it, or the '
        "cell's address."
    )
