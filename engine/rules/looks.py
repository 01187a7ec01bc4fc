"""Formatting and arranging a sheet: what each command comes down to, and what stops it."""

from collections.abc import Iterator

from engine import limits
from engine.rules import commands as cmd
from engine.rules.footprint import Footprint, stopped_by
from engine.rules.receipts import Refusal
from engine.rules.state import State
from engine.rules.turn import find_area, find_lines, find_sheet, refuse
from engine.sheet import look_operations as looks
from engine.sheet import operations as ops
from engine.sheet.address import WHOLE_SHEET, Box, format_range, parse_range
from engine.sheet.layout import Area, CellId, Layout, Sheet
from engine.sheet.style import PROPERTIES, CellStyle, Patch, Property, patched
from engine.sheet.workbook import Workbook


def plan_looks(layout: Layout, command: cmd.Looks) -> list[ops.Operation] | Refusal:
    if isinstance(command, cmd.Format | cmd.Merge):
        area = find_area(layout, command.range)
        if isinstance(area, Refusal):
            return area
        sheet, box = layout.sheets[area.sheet], parse_range(command.range)[1]
        if isinstance(command, cmd.Format):
            return list(_format(sheet, box, command))
        if command.type == "merge" and box.height == box.width == 1:
            return refuse("merged", "A merge takes two cells or more")
        return [looks.MergeCells(sheet.id, (area,), command.type == "merge")]
    found = find_sheet(layout, command.sheet)
    return found if isinstance(found, Refusal) else _arrange(layout, found, command)


def _format(sheet: Sheet, box: Box, command: cmd.Format) -> Iterator[looks.StyleArea]:
    clears_all = command.clear == "all"
    keys = tuple(
        key
        for key in PROPERTIES
        if clears_all or key in command.clear or getattr(command.style, key) is not None
    )
    code = command.format or ("General" if clears_all else None)
    if keys or code:
        patch = Patch(keys, patched(None, command.style, keys), code)
        yield looks.StyleArea(sheet.id, sheet.area_at(box), patch)
    if line := command.outline:
        every = CellStyle(border_top=line, border_right=line, border_bottom=line, border_left=line)
        sides: dict[Property, Box] = {
            "border_top": box._replace(bottom=box.top),
            "border_right": box._replace(left=box.right),
            "border_bottom": box._replace(top=box.bottom),
            "border_left": box._replace(right=box.left),
        }
        for key, side in sides.items():
            patch = Patch((key,), patched(None, every, (key,)))
            yield looks.StyleArea(sheet.id, sheet.area_at(side), patch)


def _arrange(
    layout: Layout,
    sheet: Sheet,
    command: cmd.Resize | cmd.Hide | cmd.Freeze | cmd.HideSheet | cmd.MoveSheet,
) -> list[ops.Operation] | Refusal:
    match command:
        case cmd.Resize() | cmd.Hide():
            return _on_lines(sheet, command)
        case cmd.Freeze():
            row = sheet.rows.id_at(command.rows) if command.rows else None
            column = sheet.columns.id_at(command.columns) if command.columns else None
            return [looks.Freeze(sheet.id, row, column)]
        case cmd.HideSheet():
            return [looks.HideSheet(sheet.id, command.type == "hide_sheet")]
        case cmd.MoveSheet():
            others = [id_ for id_ in layout.sheets if id_ != sheet.id]
            return [looks.MoveSheet(sheet.id, next(iter(others[command.to - 1 :]), None))]


def _on_lines(sheet: Sheet, command: cmd.Resize | cmd.Hide) -> list[ops.Operation] | Refusal:
    found = find_lines(command)
    if isinstance(found, Refusal):
        return found
    dimension, last = found
    lines = tuple(sheet.axis(dimension).lines(command.at, last))
    if isinstance(command, cmd.Resize):
        return [looks.SizeLines(sheet.id, dimension, tuple((each, command.size) for each in lines))]
    return [looks.HideLines(sheet.id, dimension, lines, command.type.startswith("hide"))]


def restyles(book: Workbook, layout: Layout, op: ops.Operation, area: Area) -> bool:
    """Whether it formats, merges or hides a range that reaches into the area."""
    if not (isinstance(op, looks.LookOperation) and op.sheet == area.sheet):
        return False
    box = layout.box(area)
    return bool(box and any(each and each.overlaps(box) for each in _reach(book, layout, op)))


def _reach(book: Workbook, layout: Layout, op: looks.LookOperation) -> Iterator[Box | None]:
    match op:
        case looks.StyleArea():
            yield layout.box(op.area)
        case looks.MergeCells():
            undone = book.arrangement(op.sheet).merges_in(op.areas, layout)
            yield from map(layout.box, (*op.areas, *undone))
        case looks.HideLines(hidden=True):
            yield from layout.sheets[op.sheet].bands(op.dimension, op.lines)
        case looks.HideSheet(hidden=True):
            yield WHOLE_SHEET
        case _:
            pass


def misarranged(state: State, reach: Footprint) -> Refusal | None:
    """Whether the plan would leave a filled cell under a merge, or nothing in view, or too much."""
    book, layout = state.book, reach.layout
    after = book if reach.only_writes else _rearranged(book, reach)
    if isinstance(after, Refusal):
        return after
    for id_, now in after.arrangements.items():
        was = book.arrangement(id_)
        if len(now.backdrop.layers) > limits.FORMATTED_RANGES_MAX:
            message = (
                f"A sheet holds at most {limits.FORMATTED_RANGES_MAX:,} large formatted ranges"
            )
            return refuse("over_limit", f"{message}; clear the formats of some")
        if len(now.merges) > limits.MERGES_MAX:
            return refuse("over_limit", f"A sheet holds at most {limits.MERGES_MAX:,} merges")
        if now.merges and id_ in book.layout.sheets and id_ in layout.sheets:
            made = set() if now.merges is was.merges else set(now.merges) - set(was.merges)
            if any(isinstance(op, ops.ReviveLines) for _, op in reach.stages):
                made |= set(_widened(book.layout, layout, now.merges))
            if refusal := _covered(state, reach, id_, now.merges, made):
                return refusal
    return None


def _rearranged(book: Workbook, reach: Footprint) -> Workbook | Refusal:
    after = Workbook(reach.layout, arrangements=book.arrangements)
    for _, op in reach.stages:
        if isinstance(op, looks.StyleArea | looks.Arranging):
            after.arrange(op)
    if all(after.arrangement(sheet).hidden for sheet in reach.layout.sheets):
        return refuse("last_sheet", "A room keeps at least one sheet in view")
    is_changed = after.arrangements is not book.arrangements
    if is_changed and after.arranged_rows() > max(limits.ARRANGED_ROWS_MAX, book.arranged_rows()):
        rows = f"{limits.ARRANGED_ROWS_MAX:,} rows that are hidden or have their own height"
        return refuse("over_limit", f"A room holds at most {rows}")
    return after


def _widened(before: Layout, after: Layout, merges: tuple[Area, ...]) -> Iterator[Area]:
    for area in merges:
        old, new = before.box(area), after.box(area)
        if old and new and (old.height, old.width) != (new.height, new.width):
            yield area


def _covered(
    state: State, reach: Footprint, sheet: int, merges: tuple[Area, ...], made: set[Area]
) -> Refusal | None:
    layout, cells = reach.layout, state.book.cells
    filled = {
        where: cell.content is not None
        for area in made
        if (box := layout.box(area))
        for _, _, where, cell in cells.within(layout.sheets[sheet], box)
    }
    filled |= {t.where: t.new is not None for t in reach.touches if t.where.sheet == sheet}
    for _, op in reach.stages if made else ():  # What returns with its line is not among touches.
        if isinstance(op, ops.WriteCells) and op.sheet == sheet:
            filled |= {CellId(sheet, w.row, w.column): w.content is not None for w in op.writes}
    by_row: dict[int, list[tuple[int, CellId]]] = {}
    for where in filter(filled.get, filled):
        if at := layout.position(where):
            by_row.setdefault(at[0], []).append((at[1], where))
    for box in filter(None, map(layout.box, merges if by_row else ())):
        rows = range(box.top, box.bottom + 1)
        hidden = [
            (where, None)
            for row in (rows if len(rows) < len(by_row) else by_row)
            for column, where in by_row.get(row, ())
            if box.holds(row, column) and (row, column) != box[:2]
        ]
        if hidden:
            rule = (
                f"Merged, {format_range(layout.sheets[sheet].name, box)} shows its first cell only"
            )
            message = f"{rule}, so what is in {layout.address(hidden[0][0])} would be hidden"
            return stopped_by(state, "merged", hidden, lambda _: message)  # noqa: B023
    return None
