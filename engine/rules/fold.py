"""Applies events to a state. It judges nothing: the gates have already spoken."""

from collections.abc import Sequence
from dataclasses import replace

from engine.limits import LOCK_TTL_S
from engine.rules import events as ev
from engine.rules import threads
from engine.rules.coverage import Coverage
from engine.rules.displacement import recorded
from engine.rules.following import followed
from engine.rules.notebook import written
from engine.rules.progress import progressed, requested
from engine.rules.state import (
    SERVER,
    Checkpoint,
    Decided,
    Lock,
    Message,
    Participant,
    Proposal,
    State,
    Tie,
    Written,
)
from engine.sheet import operations as ops
from engine.sheet.stamps import Stamp

_MESSAGES_KEPT = 200
_ENDED_RUNS_KEPT = 50


def apply(state: State, entry: ev.Entry) -> None:
    """Move a fork on by one event."""
    state.version, event = entry.version, entry.event
    match event:
        case ev.RoomCreated():
            state.title, state.seed = event.title, event.seed
        case ev.ParticipantJoined():
            joined = Participant(event.id, event.name, event.role)
            state.participants = state.participants | {event.id: joined}
            state.scopes = state.scopes | {event.id: event.scopes}
            state.added_by = state.added_by | {event.id: event.added_by}
            state.removed -= {event.id}
        case ev.ParticipantRemoved():
            state.removed |= {event.id}
            state.tokens = {hash_: id_ for hash_, id_ in state.tokens.items() if id_ != event.id}
        case ev.KeyAdded():
            if event.participant is None:
                state.invites = state.invites | {event.hash: event.invites_as}
            else:
                state.tokens = state.tokens | {event.hash: event.participant}
        case ev.InvitesRevoked():
            state.invites = {}
        case ev.RoleSet():
            changed = state.participants[event.id]._replace(role=event.role)
            state.participants = state.participants | {event.id: changed}
        case ev.StageSet():
            state.stage = event.stage
        case ev.LocaleSet():
            state.locales = (*state.locales, (entry.version, event.locale))
        case ev.ListedSet():
            state.listed = event.on
        case ev.EditApplied():
            if event.plan.operations:
                state.threads = followed(state.threads, state.book, event.plan, entry.version)
                _edit(state, entry)
            if maker := state.runs.get(event.plan.run or ""):
                maker = maker._replace(edits=(*maker.edits, entry.version))
                state.runs = state.runs | {maker.id: maker}
            if event.plan.blocks:
                _write_blocks(state, event, entry)
            if event.proposal:
                _settle(state, entry)
            elif state.locks:
                _renew_locks(state, event.plan, entry.at)
        case ev.FormulaFailed():
            _edit(state, entry)
        case ev.ProposalMade():
            _propose(state, event, entry.version)
        case ev.ProposalClosed():
            _settle(state, entry)
        case ev.LockAsked():
            if event.type == "lock_taken":
                _lock(state, event, entry)
        case ev.LockReleased():
            state.locks = {id_: lock for id_, lock in state.locks.items() if id_ != event.lock}
        case ev.CheckpointSet():
            key = event.name.casefold()
            state.checkpoints = {k: each for k, each in state.checkpoints.items() if k != key}
            if event.type == "checkpoint_named":
                state.checkpoints[key] = Checkpoint(event.name, event.version, entry.by, entry.at)
        case ev.ReviewSet():
            state.review = event.on
        case ev.RecheckSet():
            state.recheck = event.on
        case ev.SpendingCapSet():
            state.spending_cap = event.dollars
        case ev.MessageSaid():
            message = Message(
                entry.version, author_of(entry), entry.at, event.text, event.attachments
            )
            state.chat = (*state.chat, message)[-_MESSAGES_KEPT:]
        case threads.Commented():
            comment = threads.Comment(entry.version, entry.by, entry.at, event.text, event.run)
            state.threads = threads.commented(state.threads, event, comment)
        case threads.ThreadSettled():
            resolution = threads.Resolution(entry.version, entry.by, entry.at)
            state.threads = threads.settled(state.threads, event, resolution)
        case ev.RunRequested():
            ended = [run.id for run in state.runs.values() if run.ended][:-_ENDED_RUNS_KEPT]
            kept = {id_: run for id_, run in state.runs.items() if id_ not in ended}
            state.runs = kept | {event.run: requested(event, entry)}
        case (
            ev.RunContinued()
            | ev.RunClaimed()
            | ev.RunHeld()
            | ev.ReplyRecorded()
            | ev.StepRecorded()
            | ev.RunEnded()
        ):
            before = state.runs[event.run]
            run = progressed(before, event, entry.version)
            state.runs = state.runs | {run.id: run}
            state.dollars_spent += run.spent.dollars - before.spent.dollars
            if isinstance(event, ev.RunEnded):
                reply = threads.Reply(
                    entry.at, run.answer, run.reason, run.confidence, run.citations
                )
                state.threads = threads.answered(state.threads, run.id, reply)
        case ev.DocumentSet():
            state.documents = state.documents | {
                event.document.id: event.document._replace(version=entry.version)
            }
        case ev.PrivateDocumentAdded():
            state.private_documents = state.private_documents | {event.document.id: event.document}
        case ev.PrivateDocumentDropped():
            held = state.private_documents.items()
            state.private_documents = {id_: each for id_, each in held if id_ != event.document}
        case ev.TiesMarked():
            for mark in event.marks:
                lapsed = _last_signature(state.ties.get(mark.cell))
                state.ties.put(mark.cell, Tie(mark, entry.version, entry.by, lapsed=lapsed))
        case ev.TieEvent():
            tie = state.ties.get(event.cell) if event.type == "signed_off" else None
            tie = tie and tie._replace(
                version=entry.version, signed_by=entry.by, signed_at=entry.at
            )
            state.ties.put(event.cell, tie)


def operations_of(event: ev.Event) -> Sequence[ops.Operation]:
    """What the event does to the workbook."""
    if isinstance(event, ev.EditApplied):
        return event.plan.operations
    return event.flags if isinstance(event, ev.FormulaFailed) else ()


def author_of(entry: ev.Entry) -> int:
    """Whose words or change it is. That is not always who sent the command."""
    match entry.event:
        case ev.EditApplied(plan):
            return plan.author
        case ev.MessageSaid(by_server=True):
            return SERVER.id
        case _:
            return entry.by


def stamp_of(state: State, entry: ev.Entry) -> Stamp:
    return Stamp(entry.version, author_of(entry), entry.chain, state.is_person(entry.by))


def decision_of(entry: ev.Entry) -> Decided | None:
    match event := entry.event:
        case ev.EditApplied(proposal=str(id_)):
            return Decided(id_, "approved", entry.by, event.approval_reason, event.in_part)
        case ev.ProposalClosed("proposal_rejected", id_, reason, cells):
            return Decided(id_, "rejected", entry.by, reason, bool(cells))
        case ev.ProposalClosed(_, id_, reason):
            return Decided(id_, "withdrawn", entry.by, reason)
        case _:
            return None


def joined_plans(first: ev.Plan, second: ev.Plan) -> ev.Plan:
    reasons = dict.fromkeys(plan.reason for plan in (first, second) if plan.reason)
    return replace(
        first,
        as_of=min(first.as_of, second.as_of),
        operations=first.operations + second.operations,
        evidence=tuple(dict.fromkeys(first.evidence + second.evidence)),
        blocks=first.blocks + second.blocks,
        inputs=first.inputs + second.inputs,
        reason="; ".join(reasons) or None,
    )


def _edit(state: State, entry: ev.Entry) -> None:
    stamp, operations = stamp_of(state, entry), operations_of(entry.event)
    plan = entry.event.plan if isinstance(entry.event, ev.EditApplied) else None
    inputs = tuple([each.area for each in plan.inputs]) if plan else ()
    layout = state.book.layout
    for operation in operations:
        state.book.apply(operation, stamp, inputs)
    if state.locks and state.book.layout is not layout:  # A lock does not return with its cells.
        box = state.book.layout.box
        state.locks = {id_: lock for id_, lock in state.locks.items() if box(lock.area)}
    if plan:
        state.shuffles = recorded(state.shuffles, state.book.layout, plan, stamp)
    _reserve_ids(state, operations)
    state.edited_version, state.edited_at = entry.version, entry.at


def _write_blocks(state: State, event: ev.EditApplied, entry: ev.Entry) -> None:
    approver = entry.by if event.proposal else None
    by = Written(None, stamp_of(state, entry), entry.at, event.plan.asked_by, approver)
    state.notebook = written(state.notebook, event.plan.blocks, by)


def _last_signature(tie: Tie | None) -> tuple[int, float] | None:
    if tie and tie.signed_by and tie.signed_at:
        return tie.signed_by, tie.signed_at
    return tie.lapsed if tie else None


def _reserve_ids(state: State, operations: Sequence[ops.Operation]) -> None:
    for op in operations:
        if isinstance(op, ops.InsertLines):
            state.lines_inserted = max(state.lines_inserted, -op.lines.first)


def _propose(state: State, event: ev.ProposalMade, version: int) -> None:
    id_, plan = event.proposal, event.plan
    if not (pending := state.proposals.get(id_)):
        pending = Proposal(id_, version, plan, grown=version, replaces=event.replaces)
    elif event.type == "proposal_narrowed":
        pending = pending._replace(version=version, plan=plan, narrowed=version + 1)
    else:
        plan = joined_plans(pending.plan, plan)
        pending = pending._replace(version=version, plan=plan, grown=version)
    state.proposals = state.proposals | {id_: pending}
    _reserve_ids(state, event.plan.operations)


def _settle(state: State, entry: ev.Entry) -> None:
    decided = decision_of(entry)
    assert decided
    id_, maker = decided.proposal, state.proposals[decided.proposal].plan.run
    # A later run that asks for the same change is given the same proposal.
    state.runs = state.runs | {
        run.id: run._replace(decisions=(*run.decisions, decided))
        for run in state.runs.values()
        if run.id == maker or id_ in run.proposals
    }
    if not decided.in_part:
        state.proposals = {key: each for key, each in state.proposals.items() if key != id_}


def _lock(state: State, event: ev.LockAsked, entry: ev.Entry) -> None:
    taken = Lock(entry.version, event.area, entry.by, event.run, entry.at + LOCK_TTL_S)
    # Nobody else can hold this area, so a lock on it is the one being taken again.
    kept = {lock.id: lock for lock in state.live_locks(entry.at) if lock.area != event.area}
    state.locks = kept | {taken.id: taken}


def _renew_locks(state: State, plan: ev.Plan, now: float) -> None:
    own = [
        lock for lock in state.live_locks(now) if (lock.holder, lock.run) == (plan.author, plan.run)
    ]
    for op in plan.operations if own else ():
        if isinstance(op, ops.WriteCells):
            coverage = Coverage(state.book.layout, op)
            state.locks = state.locks | {
                lock.id: lock._replace(expires_at=now + LOCK_TTL_S)
                for lock in own
                if coverage.inside(lock.area)
            }
