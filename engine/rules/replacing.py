"""Replace all: it rewrites the matches that its writer could have seen, and names the others."""

import re

from engine.limits import COMMAND_MAX_BYTES, EDIT_MAX_CELLS
from engine.rules import commands as cmd
from engine.rules import edits
from engine.rules.footprint import obstacles, stopped_by
from engine.rules.receipts import Refusal, Spared
from engine.rules.turn import Accepted, Turn, Verdict, find_box, refuse
from engine.sheet.finding import pattern_of, searched, spelt
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId
from engine.sheet.workbook import Cell

_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?)(%?)")


def replace_all(turn: Turn, command: cmd.Replace) -> Verdict:
    state, book, within = turn.state, turn.state.book, None
    seen = book.layout.seen_by(turn.sight)
    if command.range:
        found = find_box(turn, seen, command.range)
        if isinstance(found, Refusal):
            return found
        area, box = found
        within = book.layout.sheets[area.sheet], box
    pattern = pattern_of(command.find, command.match_case, command.whole_cell)
    changes, newer, chars = list[cmd.Change](), list[CellId](), 0
    for where, cell in searched(book, within):
        is_seen = turn.sight.sees(cell.stamp)
        old = spelt(cell.content, cell.format, seen if is_seen else book.layout, where.sheet)
        new = pattern.sub(lambda _: command.replacement, old)
        if new != old and not is_seen:
            newer.append(where)
        elif new != old:
            if isinstance(cell.content, Formula) and cell.content.array:
                message = f"{seen.address(where)} holds a fixed array formula; change it by hand"
                return refuse("would_break", message)
            changes.append(_change(seen.address(where), cell, new))
            if len(changes) > EDIT_MAX_CELLS:
                return refuse("over_limit", f"One edit changes at most {EDIT_MAX_CELLS:,} cells")
            if (chars := chars + len(new)) > COMMAND_MAX_BYTES:
                message = f"One replacement writes at most {COMMAND_MAX_BYTES:,} characters"
                return refuse("over_limit", message)
    if not changes:
        if newer:
            cells = [(where, None) for where in newer]
            return stopped_by(state, "conflict", cells, lambda c: f"{c.cell} was written meanwhile")
        return refuse("unchanged", "Nothing that was entered there would change")
    fields = {name: getattr(command, name) for name in cmd.WorkbookCommand.model_fields}
    verdict = edits.change_workbook(turn, cmd.Edit(**fields, changes=tuple(changes)))
    skipped = tuple(obstacles(state, [(where, None) for where in newer]))
    return verdict._replace(spared=Spared(skipped)) if isinstance(verdict, Accepted) else verdict


def _change(address: str, cell: Cell, text: str) -> cmd.Change:
    """What is left is read as if typed, but text never becomes a formula."""
    version = cell.stamp.version
    if isinstance(cell.content, Formula) and text.startswith("="):
        return cmd.FormulaChange(cell=address, base_version=version, formula=text)
    # A number was spelt with a decimal point, whatever the room's locale.
    if not isinstance(cell.content, str) and (number := _NUMBER.fullmatch(text)):
        value = float(number[1] + "e-2" * len(number[2]))
        return cmd.ValueChange(cell=address, base_version=version, value=value)
    if not text or text.startswith(("=", "'")) or re.match(r"[+-].*[A-Za-z]", text):
        return cmd.ValueChange(cell=address, base_version=version, value=text or None)
    return cmd.TypedChange(cell=address, base_version=version, typed=text)
