"""Tests whether the cash lasts: finds the runway, checks its inputs, and compares."""

import re

from agent.display import display
from agent.planner.checking import Scope, compare, correct, findings
from agent.planner.labels import labels_like
from agent.planner.locating import Target
from agent.planner.neighbours import values_of
from agent.planner.script import Decline, NoSuchLabel, Outcome, Script, listed
from agent.planner.view import Spot, View
from agent.tools.doubts import Doubt
from agent.words import words
from engine.sheet.address import parse_cell
from engine.sheet.values import Value, is_number

_REMAINING = frozenset(["cash", "left", "remaining", "cover", "coverage", "funding", "liquidity"])
_MONTHS_IN = {"month": 1, "year": 12, "quarter": 3, "week": 12 / 52, "day": 12 / 365}
_LABELS_READ_MAX = 8
_TITLE_ROWS = 3
_QUOTIENT = re.compile(r"=\s*([A-Z]+\d+)\s*/\s*([A-Z]+\d+)\s*")


def lasts(view: View, runway: Target, months: float, outcome: Outcome) -> Script[None]:
    """Adds to the outcome as it goes, so that a step that fails loses nothing before it."""
    cell, said, verdicts = view[runway.spot], outcome.said, outcome.verdicts
    verdicts.append(f"{runway} is {_against(cell.value, cell.format, runway, months)}.")
    said.append(verdicts[-1])
    verdict_at = len(said) - 1
    if not view.outline.documents:
        return
    scope = Scope(str(runway.spot), is_cell=True, with_inputs=True)
    tied = yield from compare(view, scope)
    unsourced = tied.counts["numbers"] > tied.counts["agrees"] + tied.counts["differs"]
    said.append(f"{findings(tied)} {tied.summary if unsourced else ''}".strip())
    if tied.doubts:
        cells = listed([each.cell for each in tied.doubts])
        caveat = f"{runway} rests on {cells}, which the documents do not confirm."
        outcome.gaps.append(caveat)
        verdicts.append(caveat)
    elif not tied.counts["numbers"]:
        outcome.gaps.append(f"The documents give no source for the numbers behind {runway}.")
    fixed = yield from correct(view, tied, scope)
    said.append(fixed.said)
    value, basis = (
        cell.value,
        "With the corrections" if tied.doubts else "On the documents' figures",
    )
    for effect in fixed.effects:
        if effect.cell == cell.cell and is_number(effect.after):
            value, then = effect.after, _against(effect.after, cell.format, runway, months)
            verdicts.append(f"{basis}, {runway} would be {then}.")
            said[verdict_at] += f" {basis} it would be {then}."
    for doubt in tied.doubts:
        for side, result in (yield from _on_each_side(view, runway.spot, value, doubt)):
            then = _against(result, cell.format, runway, months)
            verdicts.append(f"With {side:.15g} in {doubt.cell}, {runway} would be {then}.")
            said[verdict_at] += f" {verdicts[-1]}"


def _on_each_side(
    view: View, runway: Spot, value: Value, doubt: Doubt
) -> Script[list[tuple[float, float]]]:
    """Each disputed figure with the runway that it gives, where that is one input over another."""
    quotient = _QUOTIENT.fullmatch((view[runway].formula or "").replace("$", ""))
    if not (quotient and isinstance(value, int | float) and doubt.value and doubt.sides):
        return []
    over, under = (Spot(runway.sheet, *parse_cell(f"S!{each}")[1:]) for each in quotient.groups())
    if (yield from view.cell(over)).formula or (yield from view.cell(under)).formula:
        return []
    power = (doubt.cell == str(over)) - (doubt.cell == str(under))
    return [(side, value * (side / doubt.value) ** power) for side in doubt.sides if side]


def require_plain(view: View, runway: Target, extra: str) -> Script[None]:
    """`extra` is what a question says beyond asking. Only the company's name changes nothing."""
    wanted = set(words(extra)) - {*words(view.outline.title), *words(runway.spot.sheet)}
    if not extra or not wanted:
        return
    for label in (yield from labels_like(view, extra)):
        if label.spot.row <= _TITLE_ROWS and wanted <= set(words(label.text)):
            beside = yield from view.cell(label.spot.moved(0, 1))
            if beside.value is None:  # So it is a title, and no row's label.
                return
    raise Decline(
        f'I cannot apply "{extra}": I can test {runway} only as the workbook has it. Ask without '
        "those words, or change the inputs first."
    )


def _against(value: Value, format: str | None, runway: Target, months: float) -> str:
    assert isinstance(value, int | float)
    unit = next((word for word in words(runway.label or "") if word in _MONTHS_IN), "month")
    spare = round(value * _MONTHS_IN[unit] - months, 9)
    shown = display(value, format if format and format != "General" else "0.0")
    if spare < 0 and display(months / _MONTHS_IN[unit], format or "0.0") == shown:
        # 17.96 must not read "18.0, which falls short of 18".
        finer = (f"{value:.{places}f}" for places in range(1, 12))
        exact = next(each for each in finer if float(each) * _MONTHS_IN[unit] < months)
        shown = f"{exact} (shown as {shown})"
    verdict = f"{'falls short of' if spare < 0 else 'covers'} {months:g} months"
    return f"{shown}, which {verdict}{' with nothing to spare' * (spare == 0)}"


def find_runway(view: View) -> Script[Target]:
    """The formula labelled "runway", or else one like "Months of cash left"."""
    labels = yield from labels_like(view, "runway months")
    named = [label for label in labels if "runway" in words(label.text)]
    alike = [
        label
        for label in labels
        if "months" in label.text.lower() and _REMAINING.intersection(words(label.text))
    ]
    for candidates in (named, alike):
        found = []
        for label in candidates[:_LABELS_READ_MAX]:
            spots = yield from values_of(view, label.spot)
            found += [Target(spot, label.text) for spot in spots if is_number(view[spot].value)]
        found = [each for each in found if view[each.spot].formula] or found * (candidates is named)
        if found[1:]:
            raise Decline(f"The runway could be {listed([str(each) for each in found], 'or')}.")
        if found:
            return found[0]
    raise NoSuchLabel("I found no runway in the workbook, so I cannot tell how long cash lasts.")
