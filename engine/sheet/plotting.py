"""Which cells of a chart's range are labels, and which are series. The page and exports agree."""

from collections.abc import Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from engine.limits import CHART_MAX_CELLS, CHART_MAX_SERIES
from engine.sheet.address import Box
from engine.sheet.charts import Chart
from engine.sheet.dates import YEARS
from engine.sheet.layout import Area, Dimension
from engine.sheet.results import Results, value_of
from engine.sheet.typed import look_of
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook

TOO_MANY_CELLS = f"A chart draws at most {CHART_MAX_CELLS:,} cells"


class Point(NamedTuple):
    row: int
    column: int
    value: Value
    format: str | None

    @property
    def is_figure(self) -> bool:
        return isinstance(self.value, float) and look_of(self.format) != "date"


class Series(NamedTuple):
    name: Point | None
    points: Sequence[Point]


class Plot(NamedTuple):
    series_in: Dimension
    labels: Sequence[Point] = ()
    series: Sequence[Series] = ()
    problem: str | None = None
    """Why nothing is drawn."""


def plot(book: Workbook, results: Results, chart: Chart) -> Plot:
    series_in = chart.series_in or "columns"
    if not book.layout.box(chart.area):
        return Plot(series_in, problem="Its range has been deleted")
    box = filled_part(book, results, chart.area)
    if box and is_too_large(box):
        return Plot(series_in, problem=TOO_MANY_CELLS)
    rows = _shown(book, results, chart.area.sheet, box) if box else []
    if not any(point.is_figure for row in rows for point in row):
        return Plot(series_in, problem="Its range shows no numbers")
    columns = list(zip(*rows, strict=True))
    top, left = int(_heads(rows)), int(_heads(columns))
    if not chart.series_in:
        series_in = "columns" if len(rows) - top > len(columns) - left else "rows"
    lines, labelled, named = (columns, left, top) if series_in == "columns" else (rows, top, left)
    series = [
        Series(line[0] if named else None, line[named:])
        for line in lines[labelled:]
        if any(point.is_figure for point in line[named:])
    ]
    if not series:
        return Plot(series_in, problem="Its range shows no numbers beside its labels")
    if len(series) > CHART_MAX_SERIES:
        rule = f"A chart draws at most {CHART_MAX_SERIES} series"
        return Plot(series_in, problem=f"{rule}, and its {series_in} make {len(series):,}")
    return Plot(series_in, lines[0][named:] if labelled else (), series)


def filled_part(book: Workbook, results: Results, area: Area) -> Box | None:
    """The range without its empty margins. Past the limit, only enough of it to tell that."""
    if not (box := book.layout.box(area)):
        return None
    sheet = book.layout.sheets[area.sheet]
    stored = (each for each in book.cells.within(sheet, box) if each[3].content is not None)
    spilled = (each for each in results.within(sheet, box) if each[3].anchor)
    places = [each[:2] for each in islice(chain(stored, spilled), 2 * CHART_MAX_CELLS + 1)]
    if not places:
        return None
    rows, columns = zip(*places, strict=True)
    return Box(min(rows), min(columns), max(rows), max(columns))


def is_too_large(box: Box) -> bool:
    return box.height * box.width > CHART_MAX_CELLS


def _shown(book: Workbook, results: Results, sheet_id: int, box: Box) -> list[Sequence[Point]]:
    """As in Excel, hidden rows and columns are left out."""
    sheet, hidden = book.layout.sheets[sheet_id], book.arrangement(sheet_id).hidden_lines

    def lines(dimension: Dimension, first: int, last: int) -> list[int]:
        id_at = sheet.axis(dimension).id_at
        return [at for at in range(first, last + 1) if id_at(at) not in hidden[dimension]]

    def point(row: int, column: int) -> Point:
        where = sheet.cell_at(row, column)
        return Point(row, column, value_of(where, book, results), book.cell(where).format)

    columns = lines("columns", box.left, box.right)
    return [[point(row, at) for at in columns] for row in lines("rows", box.top, box.bottom)]


def _heads(lines: Sequence[Sequence[Point]]) -> bool:
    """Whether the first line labels the others. Its first cell may be the other labels' own."""
    if len(lines) < 2:
        return False
    first = lines[0]
    if len(first) > 1 and first[0].value is None:
        return True
    filled = [point for point in first[1:] or first if point.value is not None]
    words = sum(isinstance(p.value, str | float) and not p.is_figure for p in filled)
    return 2 * words > len(filled) or _are_years(filled)


def _are_years(points: Sequence[Point]) -> bool:
    """Beside a corner that has a word in it, Excel would draw them."""
    years = [p.value for p in points if isinstance(p.value, float) and p.value in YEARS]
    steps = {later - year for year, later in pairwise(years)}
    return len(years) == len(points) and steps in ({1}, {-1})
