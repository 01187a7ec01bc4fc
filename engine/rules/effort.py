"""Tells beforehand which commands are too slow to decide where others would wait for them."""

from engine.rules import commands as cmd
from engine.rules.contents import formula_chars
from engine.rules.internal import AnyCommand, EditRange, Import
from engine.rules.state import State
from engine.rules.turn import Actor
from engine.sheet.cell_lists import size

_FEW_CELLS = 1_000
_FEW_CHARS = 4_000


def may_take_long(state: State, actor: Actor, command: AnyCommand) -> bool:
    if state.proposals and _reads_proposals(state, actor, command):
        pending = (each.plan.operations for each in state.proposals.values())
        if sum(map(size, pending)) > _FEW_CELLS:
            return True
    is_large = state.book.stored > _FEW_CELLS
    if type(command) is cmd.Edit or isinstance(command, EditRange):
        if len(command.changes) > _FEW_CELLS or (is_large and command.inputs):
            return True
        return sum(map(formula_chars, command.changes)) > _FEW_CHARS
    if isinstance(command, Import) and not is_large:
        return len(command.operations) + size(command.operations) > _FEW_CELLS
    return is_large and isinstance(command, cmd.WorkbookCommand | cmd.Approve | cmd.DecideAll)


def _reads_proposals(state: State, actor: Actor, command: AnyCommand) -> bool:
    """An agent's change is compared with those that are pending, or gated with one of them."""
    sender = state.participants.get(actor.participant)
    if sender and sender.role == "agent":
        return isinstance(command, cmd.WorkbookCommand | cmd.Withdraw)
    return type(command) in (cmd.Approve, cmd.Reject, cmd.DecideAll)
