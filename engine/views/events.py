"""The log as participants see it. Only what is spelt out here leaves the server."""

from datetime import datetime
from typing import TypedDict

from engine.limits import LISTED_CELLS_MAX
from engine.rules import events as ev
from engine.rules.fold import author_of
from engine.rules.receipts import Author
from engine.rules.state import State
from engine.rules.threads import Commented, ThreadSettled
from engine.sheet.cell_lists import size
from engine.sheet.layout import CellId, Layout
from engine.sheet.locales import locale_of
from engine.sheet.stamps import Sight
from engine.views import evidence, outline, plans, shapes
from engine.views.conventions import conventions
from engine.views.people import author_if_any, member, time_of


class _Heading(TypedDict):
    version: int
    at: datetime
    author: Author


def event(state: State, entry: ev.Entry) -> shapes.Event:
    """Its addresses are in the layout of its own time. `state` is any state since."""
    layout = state.book.layout.seen_by(Sight(entry.version - 1))
    happened = entry.event
    by = author_of(entry)
    heading = _Heading(version=entry.version, at=time_of(entry.at), author=state.author(by))
    match happened:
        case ev.EditApplied():
            return _edit(state, layout, entry, happened, heading)
        case ev.ProposalMade(proposal, plan):
            return shapes.ProposalEvent(
                **heading, type=happened.type, proposal=proposal, reason=plan.reason
            )
        case ev.ProposalClosed(type_, proposal, reason, cells):
            return shapes.ProposalEvent(
                **heading, type=type_, proposal=proposal, reason=reason, in_part=bool(cells)
            )
        case ev.LockAsked() | ev.LockReleased():
            where = layout.address(happened.area)
            return shapes.LockEvent(**heading, type=happened.type, range=where)
        case ev.CheckpointSet(act, name, named):
            return shapes.CheckpointEvent(**heading, type=act, name=name, checkpoint=named)
        case ev.ReviewSet(on):
            return shapes.ReviewSet(**heading, on=on)
        case ev.ParticipantJoined(id_, _, role):
            heading["author"] = state.author(id_)
            joined = member(state, id_).model_copy(update={"removed": False, "role": role})
            return shapes.MemberEvent(**heading, type=happened.type, member=joined)
        case ev.ParticipantRemoved(id_):
            gone = member(state, id_).model_copy(update={"removed": True})
            return shapes.MemberEvent(**heading, type=happened.type, member=gone)
        case ev.RoleSet(id_, role):
            changed = member(state, id_).model_copy(update={"removed": False, "role": role})
            return shapes.MemberEvent(**heading, type=happened.type, member=changed)
        case ev.InvitesRevoked():
            return shapes.InvitesRevoked(**heading)
        case ev.StageSet(stage):
            return shapes.StageSet(**heading, stage=stage)
        case ev.LocaleSet(tag):
            return shapes.LocaleSet(**heading, locale=tag, conventions=conventions(locale_of(tag)))
        case ev.ListedSet(on):
            return shapes.ListedSet(**heading, on=on)
        case ev.RecheckSet(on):
            return shapes.RecheckSet(**heading, on=on)
        case ev.SpendingCapSet(dollars):
            return shapes.SpendingCapSet(**heading, dollars=dollars)
        case ev.MessageSaid(text, attachments):
            return shapes.Said(**heading, text=text, attachments=list(attachments))
        case Commented(thread=thread, cell=on) | ThreadSettled(thread=thread, cell=on):
            said = happened.text if isinstance(happened, Commented) else None
            return shapes.ThreadEvent(
                **heading, type=happened.type, thread=thread, cell=layout.address(on), text=said
            )
        case ev.RunRequested(run, text, frame, job):
            due = time_of(job.not_before) if job.not_before else None
            return shapes.RunRequested(
                **heading, run=run, text=text, frame=frame, priority=job.priority, not_before=due
            )
        case ev.RunClaimed(run) | ev.RunContinued(run):
            return shapes.RunEvent(**heading, type=happened.type, run=run)
        case ev.RunHeld(run, 0):
            return shapes.RunEvent(**heading, type="run_released", run=run)
        case ev.ReplyRecorded(run, record):
            return shapes.ReplyRecorded(**heading, run=run, spent=record.spent)
        case ev.StepRecorded(run, step, result):
            spent = result.spent if result else None
            return shapes.StepRecorded(**heading, run=run, step=step, spent=spent)
        case ev.RunEnded(run, status):
            outcome = dict(outline.outcome(state, happened))
            return shapes.RunEnded(
                **heading, run=run, status=status, spent=happened.spent, **outcome
            )
        case ev.DocumentSet(kind, document):
            shown = evidence.document(state, document)
            return shapes.DocumentEvent(**heading, type=kind, document=shown)
        case ev.TiesMarked(marks):
            only = layout.address(marks[0].cell) if len(marks) == 1 else None
            return shapes.TieEvent(**heading, type=happened.type, cell=only, count=len(marks))
        case ev.TieEvent(deed, tied):
            return shapes.TieEvent(**heading, type=deed, cell=layout.address(tied), count=1)
        case ev.FormulaFailed(flags):
            cell = layout.address(CellId(flags[0].sheet, flags[0].row, flags[0].column))
            return shapes.FormulaFailed(**heading, cell=cell, count=len(flags))
        case ev.PrivateDocumentAdded() | ev.PrivateDocumentDropped():
            return shapes.Hidden(version=entry.version)
        case ev.RoomCreated() | ev.KeyAdded() | ev.RunHeld():
            return shapes.Hidden(version=entry.version)


def _edit(
    state: State, layout: Layout, entry: ev.Entry, edit: ev.EditApplied, heading: _Heading
) -> shapes.EditApplied:
    plan = edit.plan
    operations, layout = plans.describe(layout, plan.operations)
    is_bulk = size(plan.operations) > LISTED_CELLS_MAX
    return shapes.EditApplied(
        **heading,
        op_id=entry.op_id,
        operations=operations,
        changes=None if is_bulk else list(plans.changes(layout, plan.operations)),
        blocks=[write.id for write in plan.blocks],
        reason=plan.reason,
        proposal=edit.proposal,
        run=plan.run,
        reverts=plans.reversal(state, plan),
        asked_by=author_if_any(state, plan.asked_by),
        approved_by=state.author(entry.by) if edit.proposal else None,
        approval_reason=edit.approval_reason,
        in_part=edit.in_part,
    )
