"""Charts: what each command comes down to, what stops it, and how a chart goes back."""

from collections.abc import Iterator
from dataclasses import replace

from engine.limits import CHARTS_MAX
from engine.rules import commands as cmd
from engine.rules.footprint import Footprint
from engine.rules.receipts import Refusal
from engine.rules.state import State
from engine.rules.turn import Turn, find_area, find_sheet, refuse
from engine.sheet.charts import Chart, Charted, SetChart
from engine.sheet.grid import Grid
from engine.sheet.layout import Area, Layout
from engine.sheet.operations import DropSheet, Operation
from engine.sheet.plotting import TOO_MANY_CELLS, filled_part, is_too_large
from engine.sheet.repointing import Block, after_move
from engine.sheet.stamps import Sight
from engine.sheet.workbook import Workbook


def plan_chart(turn: Turn, seen: Layout, command: cmd.Charting) -> list[Operation] | Refusal:
    if isinstance(command, cmd.AddChart):
        area = _area(turn, seen, command.range)
        if isinstance(area, Refusal):
            return area
        sheet = find_sheet(seen, command.sheet) if command.sheet else seen.sheets[area.sheet]
        if isinstance(sheet, Refusal):
            return sheet
        return [SetChart(sheet.id, turn.state.version + 1, 0, _chart(area, command))]
    if not (held := turn.state.book.charts.get(command.chart)):
        return refuse("not_found", f"There is no chart {command.chart}; it may have been removed")
    base = held.stamp.version if turn.sight.wrote(held.stamp) else command.base_version
    if isinstance(command, cmd.RemoveChart):
        return [SetChart(held.sheet, command.chart, base)]
    area = _area(turn, seen, command.range) if command.range else held.chart.area
    if isinstance(area, Refusal):
        return area
    return [SetChart(held.sheet, command.chart, base, _chart(area, command))]


def _chart(area: Area, command: cmd.AddChart | cmd.ChangeChart) -> Chart:
    return Chart(area, command.kind, command.title or None, command.series_in)


def _area(turn: Turn, seen: Layout, address: str) -> Area | Refusal:
    area, book = find_area(seen, address), turn.state.book
    if isinstance(area, Refusal):
        return area
    if book.layout.seen_by(turn.sight).box(area) and not book.layout.box(area):
        return refuse("cell_deleted", f"{address} has been deleted")
    filled = filled_part(book, Grid(), area)
    return refuse("over_limit", TOO_MANY_CELLS) if filled and is_too_large(filled) else area


def stale_charts(state: State, reach: Footprint) -> Refusal | None:
    """Gate 4. A chart goes with its sheet, so deleting that conflicts with a newer chart too."""
    charts = state.book.charts
    for _, op in reach.stages:
        if isinstance(op, SetChart):
            held = charts.get(op.id)
            if op.base != (held.stamp.version if held else 0):
                return _changed(state, held)
        elif isinstance(op, DropSheet):
            for held in charts.values():
                if held.sheet == op.sheet and not op.sight.sees(held.stamp):
                    return _changed(state, held)
    return None


def _changed(state: State, held: Charted | None) -> Refusal:
    if not held:
        return refuse("conflict", "That chart has been removed")
    who = state.participant(held.stamp.author).name
    return refuse("conflict", f"{who} changed the {named(state.book.layout, held.chart)} first")


def too_many_charts(state: State, reach: Footprint) -> Refusal | None:
    added = {op.id: op for _, op in reach.stages if isinstance(op, SetChart)}
    if not added or not any(op.chart and not op.base for op in added.values()):
        return None
    sheets = {id_: held.sheet for id_, held in state.book.charts.items() if id_ not in added}
    sheets |= {id_: op.sheet for id_, op in added.items() if op.chart}
    if sum(sheet in reach.layout.sheets for sheet in sheets.values()) > CHARTS_MAX:
        return refuse("over_limit", f"A room holds at most {CHARTS_MAX} charts")
    return None


def named(layout: Layout, chart: Chart) -> str:
    title = f" “{chart.title}”" if chart.title else ""
    return f"{chart.kind} chart{title} of {layout.address(chart.area)}"


def chart_inverse(book: Workbook, op: SetChart) -> SetChart:
    held = book.charts.get(op.id)
    return replace(op, base=0, chart=held.chart if held else None)


def undone_chart(
    state: State, draft: Workbook, op: SetChart, back: SetChart
) -> SetChart | str | None:
    """What takes the operation back, or a note of why the chart stays. None if it is back."""
    held, stored = draft.charts.get(op.id), state.book.charts.get(op.id)
    if (now := held and held.chart) == back.chart:
        return None
    base = stored.stamp.version if stored else 0
    if now == op.chart:
        return replace(back, base=base)
    if now and op.chart and back.chart:  # A cut is undone though the title has changed since.
        was = {k: v for k, v in back.chart._asdict().items() if v != getattr(op.chart, k)}
        if all(getattr(now, key) == getattr(op.chart, key) for key in was):
            return replace(back, base=base, chart=now._replace(**was))
    if not held:
        return "The chart has been removed since"
    who = state.participant(held.stamp.author).name
    return f"{who} has changed the {named(draft.layout, held.chart)} since"


def restored_charts(now: Workbook, then: Workbook, sight: Sight) -> Iterator[SetChart]:
    """A chart that is newer than the writer's read is spared, or gets a base that conflicts."""
    for id_, (sheet, *_) in (now.charts | then.charts).items():
        held, old = now.charts.get(id_), then.charts.get(id_)
        chart = old.chart if old else None
        if sheet not in now.layout.sheets or chart == (held and held.chart):
            continue
        if not held or sight.sees(held.stamp):
            yield SetChart(sheet, id_, held.stamp.version if held else 0, chart)
        elif old or id_ <= sight.as_of:
            yield SetChart(sheet, id_, sight.as_of, chart)


def moved_charts(book: Workbook, source: Block, target: Block) -> Iterator[SetChart]:
    """A chart follows a cut as a formula does. One that is pasted over draws what lands there."""
    layout = book.layout
    for id_, (sheet, chart, stamp) in book.charts.items():
        if sheet in layout.sheets and (box := layout.box(chart.area)):
            old = Block(chart.area.sheet, box)
            if (new := after_move(source, target, old)) and new != old:
                area = layout.sheets[new.sheet].area_at(new.box)
                yield SetChart(sheet, id_, stamp.version, chart._replace(area=area))
