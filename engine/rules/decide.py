"""Decides one command: which events it causes, and its receipt."""

from hashlib import blake2b
from typing import NamedTuple

from engine.evidence.text import Evidence
from engine.rules import commands as cmd
from engine.rules import documents, edits, internal, locks, members, review, runs, ties, work
from engine.rules import events as ev
from engine.rules.checkpoints import checkpoint
from engine.rules.comments import discuss
from engine.rules.hosts import govern
from engine.rules.internal import AnyCommand
from engine.rules.jobs import Scope
from engine.rules.planning import Planned
from engine.rules.private import add_private, change_private
from engine.rules.receipts import Applied, Proposed, Receipt, Refusal, Refused
from engine.rules.replacing import replace_all
from engine.rules.restore import restore
from engine.rules.standing import barred
from engine.rules.state import SERVER, State
from engine.rules.turn import (
    Accepted,
    Actor,
    Denied,
    Held,
    Moment,
    Recalled,
    Turn,
    Verdict,
    refuse,
    scopes_of,
)
from engine.rules.undo import undo
from engine.sheet.stamps import Sight

# The commands that an agent may send, each with the scope that it takes.
_AGENTS_MAY: dict[str, Scope | None] = {
    "edit": "edit",
    "edit_range": "edit",
    "insert_rows": "edit",
    "delete_rows": "edit",
    "insert_columns": "edit",
    "delete_columns": "edit",
    "add_sheet": "edit",
    "rename_sheet": "edit",
    "delete_sheet": "edit",
    "define_name": "edit",
    **dict.fromkeys(("format", "merge", "unmerge", "freeze", "move_sheet"), "edit"),
    **dict.fromkeys(("resize_rows", "hide_rows", "unhide_rows"), "edit"),
    **dict.fromkeys(("resize_columns", "hide_columns", "unhide_columns"), "edit"),
    **dict.fromkeys(("hide_sheet", "unhide_sheet"), "edit"),
    **dict.fromkeys(("add_chart", "change_chart", "remove_chart"), "edit"),
    **dict.fromkeys(("comment", "reply"), "chat"),
    "import": "edit",
    "undo": "edit",
    "restore": "edit",
    "lock": "edit",
    "unlock": "edit",
    "mark_ties": "edit",
    "edit_notebook": "notebook",
    "write_memo": "notebook",
    "say": "chat",
    "keep_fetched": "web",
    "withdraw": None,
    "hold_run": None,
    "record_reply": None,
    "record_step": None,
    "end_run": None,
}


class Answered(NamedTuple):
    """What is remembered of a command."""

    digest: bytes
    chain: int
    receipt: Receipt


class Past(NamedTuple):
    """What deciding needs from outside the state. The caller fetches it first."""

    same_op: Answered | None = None
    after: Answered | None = None
    history_holds: bool = True
    evidence: tuple[Evidence, ...] | Refusal = ()
    recalled: Recalled | Refusal = Recalled()


class Decision(NamedTuple):
    receipt: Receipt
    entries: list[ev.Entry]
    remember: Answered | None
    """None for a repeat, whose first receipt stands."""


def decide(moment: Moment, actor: Actor, command: AnyCommand, past: Past) -> Decision:
    body = actor.call or command.type + command.model_dump_json(exclude_defaults=True)
    digest = blake2b(body.encode(), digest_size=8).digest()
    if fenced := work.fenced(moment.state, actor):
        # It is not remembered, because the run's next worker will use the same op_id.
        return Decision(_receipt(fenced, command.op_id, 0), [], None)
    if past.same_op:  # Gate 1
        # A run's op_id names one call of its journal, which a replay may word from a later read.
        if past.same_op.digest == digest or actor.run:
            return Decision(past.same_op.receipt, [], None)
        reused = refuse("op_id_reused", "This op_id was already used for a different command")
        return Decision(_receipt(reused, command.op_id, 0), [], None)
    head = moment.state.version
    verdict = _inadmissible(moment, actor, command, past) or _consider(moment, actor, command, past)
    inherited = past.after.chain if past.after else 0
    chain = inherited or head + 1
    entries = [
        ev.Entry(version, moment.now, actor.participant, command.op_id, chain, event)
        for version, event in enumerate(
            () if isinstance(verdict, Refusal) else verdict.events, head + 1
        )
    ]
    receipt = _receipt(verdict, command.op_id, head + len(entries))
    # With no event of its own, a command must not claim the chain that the next one will start.
    return Decision(receipt, entries, Answered(digest, chain if entries else inherited, receipt))


def _inadmissible(moment: Moment, actor: Actor, command: AnyCommand, past: Past) -> Refusal | None:
    state = moment.state
    from_the_future = isinstance(command, cmd.Addressed) and command.as_of > state.version
    known = actor.participant == SERVER.id or actor.participant in state.participants
    if from_the_future or not past.history_holds or not known:
        message = "The room's history is not the one you read: it may have been restored. Reload."
        return refuse("history_changed", message)
    if refusal := barred(state, actor.participant, command.type):
        return refusal
    is_agent = actor.participant != SERVER.id and not state.is_person(actor.participant)
    if is_agent and (refusal := beyond_an_agent(state, actor, command.type)):
        return refusal
    if command.after and not (past.after and past.after.receipt.ok):
        fate = "was refused" if past.after else "has not arrived"
        return refuse("after_refused", f"The earlier command that this builds on {fate}")
    return None


def beyond_an_agent(state: State, actor: Actor, command: str) -> Refusal | None:
    if command not in _AGENTS_MAY:
        return refuse("forbidden", f"An agent cannot send {command}; ask a person")
    if (scope := _AGENTS_MAY[command]) and scope not in scopes_of(state, actor):
        return refuse("forbidden", f"{command} takes the scope {scope!r}, which was not given")
    return None


def _consider(moment: Moment, actor: Actor, command: AnyCommand, past: Past) -> Verdict:
    if isinstance(past.evidence, Refusal):
        return past.evidence
    if isinstance(past.recalled, Refusal):
        return past.recalled
    as_of = command.as_of if isinstance(command, cmd.Addressed) else moment.state.version
    sight, proposal = Sight(as_of), None
    if past.after and not isinstance(earlier := past.after.receipt, Refused):
        sight = Sight(as_of, past.after.chain, earlier.version)
        proposal = earlier.proposal if isinstance(earlier, Proposed) else None
    return _judge(Turn(moment, actor, sight, proposal, past.evidence, past.recalled), command)


def _judge(turn: Turn, command: AnyCommand) -> Verdict:
    match command:
        case _ if isinstance(command, Planned):
            return edits.change_workbook(turn, command)
        case _ if isinstance(command, cmd.Discussing):
            return discuss(turn, command)
        case cmd.Replace():
            return replace_all(turn, command)
        case cmd.Undo():
            return undo(turn, command)
        case cmd.Restore():
            return restore(turn, command)
        case cmd.NameCheckpoint() | cmd.RemoveCheckpoint():
            return checkpoint(turn, command)
        case cmd.Withdraw():
            return edits.withdraw(turn, command)
        case cmd.Approve() | cmd.Reject() | cmd.DecideAll():
            return review.decide_on(turn, command)
        case cmd.Lock() | cmd.Unlock():
            return locks.lock_or_unlock(turn, command)
        case cmd.SetReview():
            return Accepted([ev.ReviewSet(command.on)])
        case cmd.Say():
            return runs.say(turn, command)
        case cmd.Ask():
            return runs.ask(turn, command)
        case cmd.Stop():
            return runs.stop(turn, command)
        case cmd.Continue():
            return runs.continue_(turn, command)
        case internal.ClaimRun():
            return work.claim(turn, command)
        case (
            internal.HoldRun() | internal.RecordReply() | internal.RecordStep() | internal.EndRun()
        ):
            return work.report(turn, command)
        case _ if isinstance(command, cmd.Hosting | cmd.SetSpendingCap | cmd.SetRecheck):
            return govern(turn, command)
        case internal.AddDocument(private=True):
            return add_private(turn, command)
        case cmd.ChangePrivateDocument():
            return change_private(turn, command)
        case internal.AddDocument():
            return documents.add_document(turn, command)
        case internal.KeepFetched():
            return documents.keep_fetched(turn, command)
        case cmd.SetDocumentKind() | cmd.Supersede() | cmd.RemoveDocument():
            return documents.change_document(turn.state, command)
        case internal.MarkTies():
            return ties.mark_ties(turn, command)
        case cmd.Link() | cmd.SignOff() | cmd.Unlink():
            return ties.tie(turn, command)
        case internal.CreateRoom():
            return members.create_room(turn.state, command)
        case internal.Join():
            return members.join(turn.state, command)
        case internal.AddKey():
            return Accepted(
                [ev.KeyAdded(command.key_hash, command.participant, command.invites_as)]
            )
        case internal.FailFormulas():
            return edits.fail_formulas(turn.state, command)


def _receipt(verdict: Verdict, op_id: str, version: int) -> Receipt:
    match verdict:
        case Accepted(_, run, (skipped, notes)):
            return Applied(op_id=op_id, version=version, run=run, skipped=skipped, notes=notes)
        case Held(_, id_, blocked_by, (skipped, notes)):
            return Proposed(
                op_id=op_id,
                version=version,
                proposal=id_,
                blocked_by=blocked_by,
                skipped=skipped,
                notes=notes,
            )
        case Denied():
            return _receipt(verdict.refusal, op_id, version)
        case Refusal():
            return Refused(op_id=op_id, **dict(verdict))
