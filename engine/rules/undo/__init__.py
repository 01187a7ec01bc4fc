"""Undo: a new edit that takes earlier ones back, and spares what has been written since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.blocks import BlockWrite
from engine.rules.charts import undone_chart
from engine.rules.displacement import unseen
from engine.rules.inverses import has_its_sheet, standing
from engine.rules.receipts import Refusal
from engine.rules.reversal import Replaced, Reversal
from engine.rules.turn import Accepted, Held, Turn, Verdict, refuse, scopes_of
from engine.rules.undo.contents import disturbed, pairs, spares, unwrite
from engine.rules.undo.deletions import bring_back
from engine.rules.undo.draft import Undoing
from engine.rules.undo.insertions import broken_by, empty_lines
from engine.sheet import operations as ops
from engine.sheet.cell_lists import moving, only_cells
from engine.sheet.charts import SetChart
from engine.sheet.layout import CellId
from engine.sheet.stamps import Sight


def undo(turn: Turn, command: cmd.Undo) -> Verdict:
    state, entries = turn.state, turn.recalled.edits
    turn = turn._replace(sight=Sight(state.version))
    undoing = Undoing(turn)
    for entry in reversed(entries):
        if refusal := _take_back(undoing, entry):
            return refusal
    if undoing.blocks and "notebook" not in scopes_of(state, turn.actor):
        return refuse("forbidden", "That undo takes the scope 'notebook', which was not given")
    reversal = _reversal(entries, command.run)
    # Or an agent could bring back, with no review, what a person deleted or renamed.
    of_a_person = any(state.is_person(entry.by) for entry in entries)
    command = command.model_copy(update={"as_of": state.version})
    if not (undoing.operations or undoing.blocks or state.is_person(turn.actor.participant)):
        verdict: Verdict = refuse("conflict", "All of that has been changed or undone since")
    else:
        verdict = undoing.submit(command, reversal, propose=of_a_person)
    if isinstance(verdict, Accepted | Held):
        return verdict._replace(spared=undoing.spared())
    return verdict


def _reversal(entries: Sequence[ev.Entry], run: str | None) -> Reversal:
    """To undo an undo is to redo."""
    reversal = Reversal("undo", tuple(entry.version for entry in entries), run)
    edit = None if run else entries[0].event
    last = edit.plan.reversal if isinstance(edit, ev.EditApplied) else None
    if last and last.how == "undo" and not last.run:
        return reversal._replace(first=last.subject, redoes=not last.redoes)
    return reversal


def _take_back(draft: Undoing, entry: ev.Entry) -> Refusal | None:
    edit = entry.event
    assert isinstance(edit, ev.EditApplied)
    plan, replaced = edit.plan, edit.replaced or Replaced()
    draft.shuffles = unseen(draft.state.shuffles, Sight(entry.version))
    backs = defaultdict[int, list[ops.Operation]](list)
    for index, back in replaced.inverses:
        backs[index].append(back)
    if refusal := disturbed(draft, plan, entry.version):
        return refusal
    spared = {
        where
        for index, op in enumerate(plan.operations)
        if isinstance(op, ops.WriteCells)
        for where, write, back in pairs(op, backs[index])
        if spares(draft, where, write, back, entry.version)
    }
    if spared and moving(plan.operations):
        message = "A sort or a move is undone whole, and cells that its formulas read"
        return refuse("conflict", f"{message} have been sorted or moved since")
    for index, op in reversed(list(enumerate(plan.operations))):
        if isinstance(op, ops.DeleteLines | ops.DropSheet):
            if refusal := bring_back(draft, backs[index], entry.version):
                return refusal
        elif not has_its_sheet(draft.book.layout, op):
            if isinstance(op, ops.WriteCells | ops.InsertLines):
                name = draft.book.layout.including_deleted(op.sheet).name
                draft.notes.append(f"The sheet {name} has been deleted since")
        elif isinstance(op, ops.WriteCells):
            unwrite(draft, op, backs[index], entry.version)
        else:
            for back in backs[index]:
                _unset(draft, op, back, entry.version, spared)
    _unwrite_blocks(draft, plan.blocks, replaced.blocks)
    return None


def _unset(
    draft: Undoing, op: ops.Operation, back: ops.Operation, version: int, spared: set[CellId]
) -> None:
    book = draft.book
    match op, back:
        case _, ops.DeleteLines():
            if lines := tuple(empty_lines(draft, back, version)):
                draft.add(replace(back, lines=lines, sight=draft.sight))
        case _, ops.DropSheet():
            what = f"The sheet {book.layout.sheets[back.sheet].name}"
            filled = (cell for _, cell in book.removed_by(back) if cell.content is not None)
            if cell := next(filled, None):
                draft.stays(what, cell)
            elif any(each.sheet == back.sheet for each in book.charts.values()):
                draft.notes.append(f"{what} stays, because it has a chart")
            elif broken := next(broken_by(draft, back, version), None):
                draft.notes.append(f"{what} stays, because {broken[1]} refers to it")
            else:
                draft.add(replace(back, sight=draft.sight))
        case ops.NameSheet(), ops.NameSheet():
            stamp, name = book.layout.sheets[op.sheet].names[-1]
            if name == op.name:
                draft.add(replace(back, sight=draft.sight))
            else:
                draft.notes.append(f"{draft.who(stamp.author)} has renamed the sheet to {name}")
        case SetChart(), SetChart():
            if isinstance(undone := undone_chart(draft.state, book, op, back), str):
                draft.notes.append(undone)
            elif undone:
                draft.add(undone)
        case ops.SetName(), ops.SetName():
            defined = book.names[op.scope, op.name.casefold()]
            if defined.formula != op.formula:
                draft.notes.append(f"{draft.who(defined.stamp.author)} has redefined {op.name}")
            elif draft.outdated(back.formula):
                draft.notes.append(f"{op.name} stays, because the cells it named have moved")
            else:
                draft.add(replace(back, sight=draft.sight))
        case _:
            due = standing(book, op, back)
            if due and (
                part := only_cells(
                    due, lambda at: at not in spared and bool(book.layout.position(at))
                )
            ):
                draft.add(part)


def _unwrite_blocks(
    draft: Undoing, writes: Sequence[BlockWrite], replaced: Sequence[BlockWrite]
) -> None:
    old = {write.id: write.block for write in replaced}
    for id_, block in {write.id: write.block for write in writes}.items():
        now = draft.state.notebook[id_]
        if (draft.blocks[id_].block if id_ in draft.blocks else now.block) == block:
            draft.blocks[id_] = BlockWrite(id_, now.stamp.version, old.get(id_))
        else:
            draft.notes.append(f"{draft.who(now.stamp.author)} has changed a notebook block")
