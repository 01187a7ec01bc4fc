"""Reads a workbook command in the layout that its writer saw, and turns it into operations."""

from dataclasses import replace

from engine import limits
from engine.rules import commands as cmd
from engine.rules.charts import plan_chart
from engine.rules.contents import formula_chars, read_change, read_formula
from engine.rules.displacement import unseen
from engine.rules.events import Plan
from engine.rules.inputs import Input
from engine.rules.internal import EditRange, Import, Revert
from engine.rules.looks import plan_looks
from engine.rules.moving import plan_move
from engine.rules.notebook import read_blocks
from engine.rules.receipts import Refusal
from engine.rules.sorting import plan_sort
from engine.rules.turn import Turn, find_area, find_lines, find_sheet, refuse
from engine.sheet import operations as ops
from engine.sheet.address import is_plain_name, parse_cell
from engine.sheet.axis import Lines
from engine.sheet.layout import CellId, Layout, Sheet
from engine.sheet.look_operations import StyleCells
from engine.sheet.stamps import Sight, Stamp
from engine.sheet.style import PLAIN, CellStyle
from engine.sheet.workbook import reshaped

Planned = (
    cmd.Edit
    | EditRange
    | cmd.Reshape
    | cmd.Looks
    | cmd.Move
    | cmd.Sort
    | cmd.Charting
    | cmd.BlockEdits
    | Import
    | Revert
)


def make_plan(turn: Turn, command: Planned, extends: Plan | None) -> Plan | Refusal:
    layout = turn.state.book.layout
    for op in extends.operations if extends else ():
        layout = reshaped(layout, op, Stamp(command.as_of, 0, 0, False))
    layout = layout.seen_by(turn.sight)
    if extends and len({s.name.casefold() for s in layout.sheets.values()}) < len(layout.sheets):
        return refuse(
            "name_taken", "That proposal gives a sheet a name that another had. Read again."
        )
    operations = _operations(turn, layout, command)
    if isinstance(operations, Refusal):
        return operations
    blocks = read_blocks(turn, layout, command) if isinstance(command, cmd.BlockEdits) else ()
    if isinstance(blocks, Refusal):
        return blocks
    inputs = []
    for address in command.inputs:
        area = find_area(layout, address)
        if isinstance(area, Refusal):
            return area
        inputs.append(Input(area, turn.sight))
    author, run = turn.actor.participant, turn.actor.run
    asked_by = turn.state.runs[run].asked_by if run else None
    shuffles = turn.state.shuffles
    saw_more = shuffles and unseen(shuffles, turn.sight) != unseen(shuffles, Sight(command.as_of))
    return Plan(
        author,
        command.as_of,
        tuple(operations),
        tuple(inputs),
        command.reason,
        run,
        asked_by,
        turn.evidence[: len(command.evidence)],
        command.blocks if isinstance(command, Revert) else blocks,
        command.reversal if isinstance(command, Revert) else None,
        turn.sight if saw_more else None,
    )


def _operations(turn: Turn, layout: Layout, command: Planned) -> list[ops.Operation] | Refusal:
    match command:
        case cmd.Edit() | EditRange():
            return _edit(turn, layout, command)
        case _ if isinstance(command, cmd.Looks):
            return plan_looks(layout, command)
        case _ if isinstance(command, cmd.Charting):
            return plan_chart(turn, layout, command)
        case cmd.Move():
            return plan_move(turn, layout, command)
        case cmd.Sort():
            return plan_sort(turn, layout, command)
        case cmd.BlockEdits():
            return []
        case Revert():
            return list(command.operations)
        case Import() if _reuses_lines(turn, command):
            return refuse("conflict", "Someone inserted rows or columns meanwhile; try again")
        case Import():
            return [
                replace(op, sight=turn.sight) if isinstance(op, ops.SetName) else op
                for op in command.operations
            ]
        case cmd.DefineName():
            return _define_name(turn, layout, command)
        case cmd.AddSheet():
            unused_id = turn.state.version + 1
            return _bad_sheet_name(command.name) or [ops.CreateSheet(unused_id, command.name)]
        case cmd.RenameSheet() | cmd.DeleteSheet() | cmd.ChangeLines():
            sheet = find_sheet(layout, command.sheet)
            return sheet if isinstance(sheet, Refusal) else _reshape(turn, sheet, command)


def _reuses_lines(turn: Turn, command: Import) -> bool:
    """An update from a copy has chosen the ids of its new lines before it is queued."""
    inserted = (op.lines for op in command.operations if isinstance(op, ops.InsertLines))
    return any(-lines.ids[-1] <= turn.state.lines_inserted for lines in inserted)


def _reshape(
    turn: Turn, sheet: Sheet, command: cmd.RenameSheet | cmd.DeleteSheet | cmd.ChangeLines
) -> list[ops.Operation] | Refusal:
    match command:
        case cmd.RenameSheet():
            renamed = ops.NameSheet(sheet.id, command.name, turn.sight)
            return _bad_sheet_name(command.name) or [renamed]
        case cmd.DeleteSheet():
            return [ops.DropSheet(sheet.id, turn.sight)]
        case cmd.ChangeLines():
            found = find_lines(command)
            if isinstance(found, Refusal):
                return found
            dimension, last = found
            axis = sheet.axis(dimension)
            if command.type.startswith("delete"):
                doomed = tuple(axis.lines(command.at, last))
                return [ops.DeleteLines(sheet.id, dimension, doomed, turn.sight)]
            lines = Lines(-turn.state.lines_inserted - command.count, command.count)
            return [ops.InsertLines(sheet.id, dimension, axis.id_at(command.at), lines)]


def _edit(
    turn: Turn, layout: Layout, command: cmd.Edit | EditRange
) -> list[ops.Operation] | Refusal:
    if len(command.changes) > limits.EDIT_MAX_CELLS:
        return refuse("over_limit", f"One edit changes at most {limits.EDIT_MAX_CELLS:,} cells")
    if sum(map(formula_chars, command.changes)) > limits.EDIT_MAX_FORMULA_CHARS:
        most = f"{limits.EDIT_MAX_FORMULA_CHARS:,} characters of formulas"
        return refuse("over_limit", f"One edit holds at most {most}; do it in parts")
    writes: dict[int, dict[CellId, ops.Write]] = {}
    formats: dict[int, list[tuple[int, int, str]]] = {}
    styles: dict[int, list[tuple[int, int, CellStyle | None]]] = {}
    book, locale = turn.state.book, turn.state.locale_at(command.as_of)
    for change in command.changes:
        name, row, column = parse_cell(change.cell)
        sheet = find_sheet(layout, name)
        if isinstance(sheet, Refusal):
            return sheet
        where, written = sheet.cell_at(row, column), writes.setdefault(sheet.id, {})
        if where in written:
            return refuse("cell_repeated", f"{change.cell} is changed twice in this edit")
        cell = book.cell(where)
        content, implied_format = read_change(change, book, layout, where, locale)
        if isinstance(content, Refusal):
            return refuse(content.reason, f"{change.cell}: {content.message}")
        # Nobody conflicts with themselves: `after` vouches for the writer's own unanswered edits.
        base = cell.stamp.version if turn.sight.wrote(cell.stamp) else change.base_version
        if isinstance(command, EditRange):  # A newer cell keeps the quoted version, and conflicts.
            base = min(base, command.as_of, cell.stamp.version)
        written[where] = ops.Write(where.row, where.column, base, content)
        if change.style and change.style != (cell.style or PLAIN):
            styles.setdefault(sheet.id, []).append((where.row, where.column, change.style))
        if code := change.format or implied_format:
            formats.setdefault(sheet.id, []).append((where.row, where.column, code))
    operations: list[ops.Operation] = []
    operations += [ops.WriteCells(sheet, tuple(each.values())) for sheet, each in writes.items()]
    operations += [ops.FormatCells(sheet, tuple(each)) for sheet, each in formats.items()]
    return operations + [StyleCells(sheet, tuple(each)) for sheet, each in styles.items()]


def _define_name(
    turn: Turn, layout: Layout, command: cmd.DefineName
) -> list[ops.Operation] | Refusal:
    if not is_plain_name(command.name):
        message = "A name starts with a letter, has no spaces, and does not look like a cell"
        return refuse("bad_name", message)
    formula = None if command.formula is None else read_formula(command.formula, layout, None)
    if isinstance(formula, Refusal):
        return formula
    scope = None if command.sheet is None else find_sheet(layout, command.sheet)
    if isinstance(scope, Refusal):
        return scope
    return [ops.SetName(command.name, turn.sight, formula, scope.id if scope else None)]


def _bad_sheet_name(name: str) -> Refusal | None:
    fits = name.isprintable() and len(name.encode("utf-16-le")) <= 2 * limits.SHEET_NAME_MAX_CHARS
    if fits and name.strip() and name == name.strip("'") and not set(name) & set("[]:*?/\\"):
        return None
    return refuse(
        "bad_name",
        f"A sheet's name has 1 to {limits.SHEET_NAME_MAX_CHARS} characters, none of "
        "[ ] : * ? / \\, and no apostrophe at either end",
    )
