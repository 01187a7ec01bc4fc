"""Commenting on a cell, replying, resolving and reopening. A comment changes no cell."""

from engine import limits
from engine.rules import commands as cmd
from engine.rules import runs
from engine.rules.receipts import Refusal
from engine.rules.state import State
from engine.rules.threads import Commented, Thread, ThreadSettled
from engine.rules.turn import Accepted, Turn, Verdict, find_cell, refuse
from engine.sheet.layout import CellId


def discuss(turn: Turn, command: cmd.Discussing) -> Verdict:
    if isinstance(command, cmd.AddComment):
        cell = _cell(turn, command.cell)
        if isinstance(cell, Refusal):
            return cell
        return _full(turn.state, 1) or _comment(turn, command, None, cell)
    if not (thread := turn.state.threads.get(command.thread)):
        return refuse("not_found", f"There is no thread {command.thread}")
    if isinstance(command, cmd.SettleThread):
        return _settle(turn, command, thread)
    if len(thread.comments) >= limits.THREAD_MAX_COMMENTS:
        message = f"A thread holds at most {limits.THREAD_MAX_COMMENTS} comments; start another"
        return refuse("over_limit", message)
    more = 1 + (len(thread.comments) if thread.resolved else 0)
    return _full(turn.state, more) or _comment(turn, command, command.thread, thread.cell)


def _cell(turn: Turn, address: str) -> CellId | Refusal:
    state, cell = turn.state, find_cell(turn, address)
    if isinstance(cell, Refusal):
        return cell
    if not turn.sight.sees(moved := state.book.cell(cell).moved):
        deed = f"{state.participant(moved.author).name} sorted or moved cells after you read them"
        return refuse("cell_moved", f"{deed}, and {address} is among them")
    return cell


def _comment(
    turn: Turn, command: cmd.AddComment | cmd.ReplyToThread, thread: int | None, cell: CellId
) -> Verdict:
    state, mention = turn.state, runs.MENTION.match(command.text)
    if not mention:
        return Accepted([Commented(thread or state.version + 1, cell, command.text)])
    if not state.is_person(turn.actor.participant):
        return refuse("forbidden", "An agent cannot start a run")
    if not state.book.layout.position(cell):
        return refuse("cell_deleted", "That thread's cell has been deleted")
    request = f"On {state.book.layout.address(cell)}: {command.text[mention.end() :]}"
    asked = runs.ask(turn, cmd.Ask(op_id=command.op_id, text=request))
    if not isinstance(asked, Accepted):
        return asked
    version = state.version + len(asked.events) + 1
    said = Commented(thread or version, cell, command.text, asked.run)
    return asked._replace(events=[*asked.events, said])


def _settle(turn: Turn, command: cmd.SettleThread, thread: Thread) -> Verdict:
    state, resolves = turn.state, command.type == "resolve_thread"
    if resolves == bool(thread.resolved):
        return refuse("unchanged", f"That thread is {'resolved' if resolves else 'open'} already")
    if not resolves:
        reopened = ThreadSettled("thread_reopened", command.thread, thread.cell)
        return _full(state, len(thread.comments)) or Accepted([reopened])
    for comment in thread.comments:
        if comment.version > command.as_of and comment.author != turn.actor.participant:
            who = state.participant(comment.author).name
            return refuse("conflict", f"{who} replied after you read that thread")
    return Accepted([ThreadSettled("thread_resolved", command.thread, thread.cell)])


def _full(state: State, more: int) -> Refusal | None:
    held = sum(len(each.comments) for each in state.threads.values() if not each.resolved)
    if held + more <= limits.OPEN_COMMENTS_MAX:
        return None
    rule = f"Open threads hold at most {limits.OPEN_COMMENTS_MAX:,} comments"
    return refuse("over_limit", f"{rule}; resolve some")
