"""The typed-in numbers of a sheet, as labelled panels."""

import re
from collections import defaultdict
from itertools import takewhile

from agent.tieout.figures import read_figure, typed_figure
from agent.tieout.labels import read_label
from agent.tieout.panels import Item, Panel, Row, read_panels
from agent.tieout.units import scale_in
from engine.documents.units import currency_in
from engine.files.shown import Shown, shown_cells
from engine.sheet.dates import LAST_SERIAL, LIKELY_YEARS, moment_of, period_text
from engine.sheet.layout import Sheet
from engine.sheet.results import Results
from engine.sheet.typed import look_of
from engine.sheet.workbook import Workbook

_SHOWN_SCALED = re.compile(r"[0#],+(?![0#,])")
_LIKELY_SERIALS = range(36_526, 54_789)  # The years 2000 to 2049.


def sheet_panels(book: Workbook, results: Results, sheet: Sheet) -> list[Panel]:
    cells = shown_cells(book, results, sheet)
    grid: dict[int, Row] = defaultdict(dict)
    for row, column in sorted(cells):
        if item := _item(cells[row, column]):
            grid[row][column] = item
    panels = list(read_panels(dict(grid), scale_in(sheet.name)))
    top = takewhile(lambda row: len(row) == 1, grid.values())
    title = read_label(" ".join([sheet.name, *(item.text for row in top for item in row.values())]))
    for panel in panels:
        panel.title = title
        panel.figures = {at: each for at, each in panel.figures.items() if _is_typed(cells[at])}
    return [panel for panel in panels if panel.figures]


def _is_typed(cell: Shown) -> bool:
    return isinstance(cell.value, float) and not cell.formula and not cell.anchor


def _item(cell: Shown) -> Item | None:
    value, look = cell.value, look_of(cell.format)
    if isinstance(value, str) and value.strip():
        text = " ".join(value.split())
        return Item(text, None if text.isdigit() and len(text) == 4 else read_figure(text))
    if not isinstance(value, float) or look == "time":
        return None
    if look == "date":
        return Item(period_text(value, cell.format)) if 1 <= value <= LAST_SERIAL else None
    plain = value.is_integer() and look != "percent" and "," not in (cell.format or "")
    figure = typed_figure(value, look == "percent")
    if cell.format:  # In "[$€-407]" the dollar sign is syntax.
        figure = figure._replace(currency=currency_in(cell.format.replace("[$", "[")))
    if _SHOWN_SCALED.search(cell.format or ""):
        figure = figure._replace(scale=1.0)  # The title gives the unit shown, not the one held.
    return Item(f"{value:.15g}", figure, _as_date(int(value)) if plain else None)


def _as_date(number: int) -> str | None:
    if number in LIKELY_YEARS:
        return str(number)
    # A date that lost its format is known only by falling at the turn of a month.
    if number in _LIKELY_SERIALS and moment_of(number + 1).day <= 2:
        return period_text(number, None)
    return None
