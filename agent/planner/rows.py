"""Finds a row of numbers by its label, and the total at its end."""

from typing import NamedTuple

from agent.planner.labels import Fit, best, labels_like, not_found, senses
from agent.planner.neighbours import ACROSS, header_of
from agent.planner.requests import pattern
from agent.planner.script import Decline, Script
from agent.planner.view import Spot, View
from engine.sheet.values import is_number

_TOTAL_HEADER = pattern(r"\b(?:totals?|sum|year|fy ?\d*|ytd)\b")


class Row(NamedTuple):
    name: str
    entries: list[Spot]
    total: Spot | None


def find_row(view: View, phrase: str) -> Script[Row]:
    labels = yield from labels_like(view, phrase)
    quality, matched = max((best(labels, s) for s in senses(view, phrase)), key=lambda b: b[0])
    if quality < Fit.CLOSE or matched[1:]:
        raise not_found(phrase, labels)
    [(name, label, _)] = matched
    yield from view.load(label, right=ACROSS + 1)
    beside = (label.moved(0, step) for step in range(1, ACROSS + 2))
    numbers = [spot for spot in beside if is_number(view[spot].value)]
    if not numbers or numbers[-1].column > label.column + ACROSS:
        raise Decline(f"I cannot tell where the numbers of {name} in {label} begin and end.")
    totals = []
    for spot in numbers:
        header = yield from header_of(view, label, spot)
        if _TOTAL_HEADER.search(header) or _adds_its_row(view[spot].formula or "", spot.row):
            totals.append(spot)
    if totals == numbers:  # Such as FY24 and FY25, of which neither totals the other.
        totals = []
    apart = numbers[-1].column - numbers[0].column >= len(numbers) + len(totals)
    if apart or totals not in ([], numbers[-1:]):
        raise Decline(f"The row of {name} in {label} holds more than one run of numbers.")
    return Row(name, numbers[: len(numbers) - len(totals)], totals[0] if totals else None)


def _adds_its_row(formula: str, row: int) -> bool:
    own = rf"\$?[A-Z]+\$?{row}"
    return bool(pattern(rf"=\+?(?:SUM\({own}:{own}\)|{own}(?:\+{own})+)").fullmatch(formula))
