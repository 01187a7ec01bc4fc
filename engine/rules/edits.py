"""Commands that change the workbook, and the proposals that an agent's become."""

from dataclasses import replace

from engine.limits import EDIT_MAX_CELLS, PENDING_PROPOSALS_MAX
from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules import gates, review
from engine.rules.fold import joined_plans
from engine.rules.ids import proposal_id
from engine.rules.internal import FailFormulas, Import
from engine.rules.planning import Planned, make_plan
from engine.rules.receipts import Refusal
from engine.rules.staleness import misshapen
from engine.rules.state import Proposal, State
from engine.rules.turn import Accepted, Held, Turn, Verdict, refuse, scopes_of
from engine.sheet import operations as ops
from engine.sheet.axis import Lines
from engine.sheet.charts import SetChart
from engine.sheet.stamps import Sight


def change_workbook(turn: Turn, command: Planned) -> Verdict:
    state, extends = turn.state, command.extends or turn.proposal
    for named in (extends, command.replaces):
        if named and isinstance(own := _own(turn, named), Refusal):
            return own
    if extends and command.replaces:
        return refuse("forbidden", "A command extends a proposal or replaces one, not both")
    if extends and (refusal := _unaddressable(state, state.proposals[extends], command.as_of)):
        return refusal
    plan = make_plan(turn, command, state.proposals[extends].plan if extends else None)
    if isinstance(plan, Refusal):
        return plan
    if extends:
        return _extend(turn, state.proposals[extends], plan)
    closed = [ev.ProposalClosed("proposal_withdrawn", command.replaces)] if command.replaces else []
    match gates.judge(turn.moment, plan, command.propose):
        case Refusal() as refusal:
            return refusal
        case gates.Review():
            return _propose(turn, plan, closed)
        case None:
            notice = command.notice if isinstance(command, Import) else None
            told = [ev.MessageSaid(notice, by_server=True)] if notice else []
            return Accepted([*closed, *told, ev.EditApplied(plan)])


def _propose(turn: Turn, plan: ev.Plan, closed: list[ev.ProposalClosed]) -> Verdict:
    state, blocked_by = turn.state, gates.blocked_by(turn.moment, plan, None)
    gist = _gist(plan)
    for pending in () if closed else state.proposals.values():
        # One that stands on less than this does would survive a change that should stop it.
        same = _grounds(pending.plan) >= _grounds(plan) and _gist(pending.plan) == gist
        if same and gates.blocked_by(turn.moment, pending.plan, None) == blocked_by:
            return Held([], pending.id, blocked_by)
    if len(state.proposals) - len(closed) >= PENDING_PROPOSALS_MAX:
        return refuse("over_limit", f"At most {PENDING_PROPOSALS_MAX} proposals wait at once")
    id_ = proposal_id(state.version + len(closed) + 1)
    made = ev.ProposalMade(id_, plan, replaces=closed[0].proposal if closed else None)
    return Held([*closed, made], id_, blocked_by)


def _grounds(plan: ev.Plan) -> set[object]:
    return {*(each.area for each in plan.inputs), *plan.evidence}


def _gist(plan: ev.Plan) -> list[object]:
    """The author and the changes, without the ids and sights that differ on every asking."""
    gist: list[object] = [plan.author]
    for op in plan.operations:
        match op:
            case ops.InsertLines():
                gist.append(replace(op, lines=Lines(0, op.lines.size)))
            case SetChart(base=0):
                gist.append(replace(op, id=0))
            case ops.CreateSheet():
                gist.append(op.name)
            case ops.DeleteLines() | ops.NameSheet() | ops.DropSheet() | ops.SetName():
                gist.append(replace(op, sight=Sight(0)))
            case ops.ReviveLines() | ops.ReviveSheet():
                gist.append(replace(op, sight=Sight(0)))
            case ops.WriteCells():
                gist.append((op.sheet, sorted(map(repr, op.writes))))  # As TRUE == 1 in Python.
            case _:
                gist.append(op)
    for id_, base, block, before in plan.blocks:
        cells = block and [each.area for each in block.cells]
        gist.append((base and id_, base, block and block._replace(cells=()), cells, before))
    return gist


def _unaddressable(state: State, pending: Proposal, as_of: int) -> Refusal | None:
    """An extension's addresses are read as the proposal leaves the sheet, which must be clear."""
    if as_of < pending.narrowed:  # The approved part may have taken rows with it.
        message = "Part of that proposal has been approved or rejected since you read. Read again."
        return refuse("proposal_changed", message)
    if refusal := misshapen(state, pending.plan):
        message = f"{refusal.message}, so that proposal cannot be extended; replace it instead"
        return refuse(refusal.reason, message)
    return None


def _extend(turn: Turn, pending: Proposal, part: ev.Plan) -> Verdict:
    if part.run != pending.plan.run:
        return refuse("forbidden", "That proposal is another run's; replace it instead")
    if part.reversal or pending.plan.reversal:  # History would tell the whole as the first part.
        return refuse("forbidden", "An undo or a restore is a proposal of its own")
    whole = joined_plans(pending.plan, part)
    size = sum(len(op.writes) if isinstance(op, ops.WriteCells) else 1 for op in whole.operations)
    if size + len(whole.blocks) > EDIT_MAX_CELLS:
        return refuse("over_limit", f"A proposal grows to at most {EDIT_MAX_CELLS:,} changes")
    blocked_by = gates.blocked_by(turn.moment, whole, None)
    # A part cannot be taken out again, so one bad step would otherwise spoil a long job.
    spoils = blocked_by and not gates.blocked_by(turn.moment, pending.plan, None)
    if blocked_by and (spoils or blocked_by.reason == "locked"):
        return blocked_by
    return Held([ev.ProposalMade(pending.id, part)], pending.id, blocked_by)


def fail_formulas(state: State, command: FailFormulas) -> Verdict:
    flags = tuple(
        ops.FlagFailed(*where)
        for where, version in command.cells
        if not (cell := state.book.cell(where)).failed and cell.stamp.version == version
    )
    if not flags:
        return refuse("conflict", "Those formulas have been flagged or replaced")
    return Accepted([ev.FormulaFailed(flags)])


def withdraw(turn: Turn, command: cmd.Withdraw) -> Verdict:
    own = _own(turn, command.proposal)
    if isinstance(own, Refusal):
        return own
    return Accepted([ev.ProposalClosed("proposal_withdrawn", own.id, command.reason)])


def _own(turn: Turn, proposal: str) -> Proposal | Refusal:
    pending = review.find_pending(turn.state, proposal)
    if isinstance(pending, Refusal):
        return pending
    plan, run = pending.plan, turn.actor.run
    if plan.author != turn.actor.participant:
        return refuse("forbidden", "Only its author can extend, replace or withdraw a proposal")
    scope = "edit" if plan.operations else "notebook"
    if scope not in scopes_of(turn.state, turn.actor):
        return refuse("forbidden", f"That proposal takes the scope {scope!r}, which was not given")
    # All runs share one author. A correction follows the documents, whoever asked for the check.
    anothers = run and plan.asked_by != turn.state.runs[run].asked_by and not plan.evidence
    if anothers and not gates.blocked_by(turn.moment, plan, None):
        return refuse("forbidden", "Someone else asked for that proposal; a person can reject it")
    return pending
