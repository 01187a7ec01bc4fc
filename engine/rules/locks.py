"""Gate 2, and the commands that take and release locks."""

from engine.limits import LOCKS_MAX
from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.coverage import Coverage, Listing
from engine.rules.footprint import Footprint, stopped_by
from engine.rules.looks import restyles
from engine.rules.receipts import Refusal
from engine.rules.state import Lock, State
from engine.rules.turn import Accepted, Denied, Moment, Turn, Verdict, find_box, refuse
from engine.sheet import operations as ops
from engine.sheet.layout import Area, CellId, Layout


def locked(moment: Moment, plan: ev.Plan, reach: Footprint, approver: int | None) -> Refusal | None:
    if not moment.state.locks:
        return None
    state, own = moment.state, ((plan.author, plan.run), (approver, None))
    theirs = [lock for lock in state.live_locks(moment.now) if (lock.holder, lock.run) not in own]
    for layout, op in reach.stages if theirs else ():
        coverage = Coverage(layout, op) if isinstance(op, Listing) else None
        for lock in theirs:
            if coverage and (cells := coverage.inside(lock.area)):
                return _stopped(state, lock, cells)
            if _cuts_into(layout, op, lock.area) or restyles(state.book, layout, op, lock.area):
                return refuse("locked", _held(state, lock))
    return None


def _stopped(state: State, lock: Lock, cells: list[CellId]) -> Refusal:
    return stopped_by(
        state, "locked", [(cell, None) for cell in cells], lambda _: _held(state, lock)
    )


def _cuts_into(layout: Layout, op: ops.Operation, area: Area) -> bool:
    if not (isinstance(op, ops.DeleteLines | ops.DropSheet) and op.sheet == area.sheet):
        return False
    box = layout.box(area)
    if not box or isinstance(op, ops.DropSheet):
        return bool(box)
    return any(map(box.overlaps, layout.sheets[op.sheet].bands(op.dimension, op.lines)))


def _held(state: State, lock: Lock) -> str:
    holder = state.participant(lock.holder).name
    return f"{holder} has locked {state.book.layout.address(lock.area)}"


def lock_or_unlock(turn: Turn, command: cmd.Lock | cmd.Unlock) -> Verdict:
    state, layout = turn.state, turn.state.book.layout
    found = find_box(turn, layout.seen_by(turn.sight), command.range)
    if isinstance(found, Refusal):
        return found
    area, box = found
    live = state.live_locks(turn.moment.now)
    overlapping = [
        lock
        for lock in live
        if lock.area.sheet == area.sheet and (held := layout.box(lock.area)) and held.overlaps(box)
    ]
    me, run = turn.actor.participant, turn.actor.run
    theirs = [lock for lock in overlapping if (lock.holder, lock.run) != (me, run)]
    if isinstance(command, cmd.Lock):
        if theirs:
            denial = refuse("locked", _held(state, theirs[0]))
            return Denied([ev.LockAsked("lock_denied", area, run)], denial)
        if len(live) >= LOCKS_MAX:
            return refuse("over_limit", f"A room holds at most {LOCKS_MAX:,} locks")
        return Accepted([ev.LockAsked("lock_taken", area, run)])
    is_host = state.participant(me).role == "host"
    if released := [lock for lock in overlapping if is_host or lock not in theirs]:
        return Accepted([ev.LockReleased(lock.id, lock.area) for lock in released])
    if theirs:
        return refuse("locked", f"{_held(state, theirs[0])}; only they or a host can release it")
    return refuse("not_found", f"Nothing in {command.range} is locked")
