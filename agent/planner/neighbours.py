"""Reads a sheet's layout as a person would: which cells a label names, and what names a cell."""

from itertools import takewhile

from agent.planner.script import Script
from agent.planner.view import Spot, View
from engine.sheet.dates import YEARS
from engine.sheet.typed import look_of

ACROSS = 24
"""How many columns to either side are looked at."""
_GAP_MAX = 3
_HEADER_REACH = 15


def values_of(view: View, label: Spot) -> Script[list[Spot]]:
    """The cells to the label's right or below it that it may name."""
    yield from view.load(label, up=2, down=2, right=ACROSS)
    row = [label.moved(0, step) for step in range(1, ACROSS + 1)]
    start = next((at for at, spot in enumerate(row[: _GAP_MAX + 1]) if view.filled(spot)), ACROSS)
    right, below = list(takewhile(view.filled, row[start:])), label.moved(1, 0)
    if start and not any(map(view.is_figure, right[:2])):
        right = []  # Text beyond a gap belongs to something else.
    figures = [spot for spot in right if view.is_figure(spot)]
    if view.is_figure(label):  # A year or a month heads a row or a column, or it is just a number.
        return [*right, *filter(view.filled, [below])]
    if view.is_figure(below):
        column = [below, *filter(view.is_figure, [label.moved(2, 0)])]
        return [row[0], *column] if view.is_figure(row[0]) else column
    if figures:
        # One text before a figure is its unit. More make a record, any field of which may be meant.
        return figures if figures[0] in right[:2] else right
    above, corner, higher = (view.filled(label.moved(*by)) for by in ((-1, 0), (-1, 1), (-2, 0)))
    in_a_list = (above and (corner or higher)) or (not right and view.filled(label.moved(1, 1)))
    if in_a_list or view.text(label).endswith(":") or not view.filled(below):
        return right or row[:1]
    return [*(right[:1] or row[:1]), below]


def header_of(view: View, label: Spot, spot: Spot) -> Script[str]:
    """What heads the column of a cell in the label's row: a word, a date or a year."""
    yield from view.load(label, up=_HEADER_REACH, right=ACROSS)
    above = [spot.moved(-step, 0) for step in range(1, min(spot.row, _HEADER_REACH + 1))]
    beside = label.column - spot.column
    run = list(takewhile(lambda at: view.filled(at) or view.filled(at.moved(0, beside)), above))
    texts = [each for each in run if view.is_text(each)]
    if texts and view.is_figure(spot):
        return view.text(texts[0])
    if not 0 < len(run) < _HEADER_REACH:
        return ""
    top = view[run[-1]]
    heads = texts or look_of(top.format) == "date" or top.value in YEARS
    return view.text(run[-1]) if heads else ""


def label_of(view: View, spot: Spot) -> Script[str]:
    """The text just to the cell's left, if that is where its row starts."""
    yield from view.load(spot, left=2)
    left = spot.moved(0, -1)
    starts = view.is_text(left) and not view.filled(spot.moved(0, -2))
    return view.text(left).rstrip(": ")[:60] if starts else ""


def joined(view: View, header: Spot, label: Spot) -> Script[bool]:
    """Whether a header reaches rightwards to a label's column, and so is of the same table."""
    yield from view.load(header, right=(gap := label.column - header.column))
    return all(view.filled(header.moved(0, step)) for step in range(1, gap))
