"""Ties: what a cell's number was checked against, and who signed it off."""

from collections.abc import Iterable

from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.inputs import Input
from engine.rules.internal import MarkTies
from engine.rules.receipts import Refusal
from engine.rules.staleness import input_changed
from engine.rules.turn import Accepted, Moment, Turn, Verdict, find_cell, refuse
from engine.sheet.labels import labels
from engine.sheet.layout import Area, CellId
from engine.sheet.stamps import Sight


def mark_ties(turn: Turn, command: MarkTies) -> Verdict:
    """The agent's marks leave a person's link or signature alone while it holds."""
    marks = tuple(mark for mark in command.marks if not vouched_for(turn.moment, mark.cell))
    return Accepted([ev.TiesMarked(marks)])


def vouched_for(moment: Moment, cell: CellId) -> bool:
    tie = moment.state.ties.get(cell)
    by_person = tie and (tie.signed_by or moment.state.is_person(tie.marked_by))
    return bool(tie and by_person and not is_stale(moment, tie.mark))


def tie(turn: Turn, command: cmd.Link | cmd.SignOff | cmd.Unlink) -> Verdict:
    """A person vouches only for the number that they saw."""
    cell = find_cell(turn, command.cell)
    if isinstance(cell, Refusal):
        return cell
    found = turn.state.ties.get(cell)
    if found and found.version > command.as_of:
        latest = found.signed_by or found.marked_by
        if latest != turn.actor.participant:
            deed = "signed off" if found.signed_by else "changed the source of"
            who = turn.state.participant(latest).name
            return refuse("conflict", f"{who} {deed} {command.cell} after you read it")
    if isinstance(command, cmd.Unlink):
        return Accepted([ev.TieEvent("tie_removed", cell)])
    named_by = labels(turn.state.book, cell)
    if changed := _changed(turn.moment, (cell, *named_by), turn.sight):
        return changed
    if isinstance(command, cmd.Link):
        mark = ev.Mark(cell, turn.state.version, "linked", turn.evidence[0], labels=named_by)
        return Accepted([ev.TiesMarked((mark,))])
    if not (found and found.mark.evidence) or is_stale(turn.moment, found.mark):
        return refuse("not_found", f"Link {command.cell} to a source, or check it again, first")
    return Accepted([ev.TieEvent("signed_off", cell)])


def is_stale(moment: Moment, mark: ev.Mark) -> bool:
    """Whether the cell, its labels or what feeds it has changed, or its source no longer stands."""
    if mark.evidence and moment.state.documents[mark.evidence.document].retired:
        return True
    return _changed(moment, (mark.cell, *mark.labels), Sight(mark.as_of)) is not None


def _changed(moment: Moment, cells: Iterable[CellId], sight: Sight) -> Refusal | None:
    areas = (Area(sheet, row, column, row, column) for sheet, row, column in cells)
    return next(filter(None, (input_changed(moment, Input(each, sight)) for each in areas)), None)
