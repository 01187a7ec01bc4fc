"""What people do with the agent: talk to it, and start, stop and continue its runs."""

import re

from engine import limits
from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.ids import run_id
from engine.rules.jobs import Job
from engine.rules.receipts import Refusal
from engine.rules.state import Run, State
from engine.rules.turn import Accepted, Turn, Verdict, missing_document, refuse
from engine.rules.work import ending

MENTION = re.compile(r"@agent\b[\s,:]*", re.IGNORECASE)
_CONTINUE = re.compile(
    r"(please\W+)?(continue|resume|go on|carry on)(\W+please)?\W*", re.IGNORECASE
)
_RECHECK = "Check the workbook against the documents"


def say(turn: Turn, command: cmd.Say) -> Verdict:
    for document in command.attachments:
        if refusal := missing_document(turn.state, document):
            return refusal
    said, mention = ev.MessageSaid(command.text, command.attachments), MENTION.match(command.text)
    if not mention:
        return Accepted([said])
    if not turn.state.is_person(turn.actor.participant):
        return refuse("forbidden", "An agent cannot start a run")
    request = ev.RunRequested(run_id(turn.state.version + 2), command.text[mention.end() :])
    return _start(turn, request, said)


def ask(turn: Turn, command: cmd.Ask) -> Verdict:
    not_before = command.not_before.timestamp() if command.not_before else 0
    if not_before > turn.moment.now + limits.RUN_MAX_DELAY_DAYS * 86_400:
        return refuse("over_limit", f"A run starts within {limits.RUN_MAX_DELAY_DAYS} days")
    job = Job(command.priority, not_before, command.budgets, command.scopes)
    id_ = run_id(turn.state.version + 1)
    return _start(turn, ev.RunRequested(id_, command.text, command.frame, job))


def _start(turn: Turn, request: ev.RunRequested, *said: ev.MessageSaid) -> Verdict:
    if refusal := _crowded(turn.state):
        return refusal
    waiting = [run for run in turn.state.runs.values() if run.status == "handoff"]
    plain = request.job._replace(budgets=None) == Job() and not request.frame
    if waiting and plain and _CONTINUE.fullmatch(request.text):
        own = [run for run in waiting if run.asked_by == turn.actor.participant]
        latest = (own or waiting)[-1].id
        return Accepted([*said, ev.RunContinued(latest, request.job.budgets)], latest)
    return Accepted([*said, request], request.run)


def _crowded(state: State) -> Refusal | None:
    if len(state.unfinished_runs) < limits.UNFINISHED_RUNS_MAX:
        return None
    return refuse("over_limit", f"At most {limits.UNFINISHED_RUNS_MAX} runs wait or work at once")


def stop(turn: Turn, command: cmd.Stop) -> Verdict:
    run = turn.state.runs.get(command.run)
    if not run or run.ended:
        return refuse("not_found", f"Run {command.run} is not waiting or working")
    reason = f"{turn.state.participant(turn.actor.participant).name} stopped it."
    return Accepted(ending(turn.state, ev.RunEnded(run.id, "cancelled", reason=reason)), run.id)


def continue_(turn: Turn, command: cmd.Continue) -> Verdict:
    run = turn.state.runs.get(command.run)
    if not run or run.status != "handoff":
        return refuse("not_found", f"Run {command.run} is not waiting to be continued")
    return _crowded(turn.state) or Accepted([ev.RunContinued(run.id, command.budgets)], run.id)


def recheck(turn: Turn) -> list[ev.RunRequested]:
    """To go first among a command's events. Documents that arrive together share one check."""

    def is_due(run: Run) -> bool:
        unstarted = run.status == "queued" and not run.recorded
        return unstarted and (run.job.priority, run.text) == ("background", _RECHECK)

    state = turn.state
    if not state.recheck or any(map(is_due, state.runs.values())) or _crowded(state):
        return []
    job = Job("background", turn.moment.now + limits.RECHECK_DELAY_S, scopes=("edit",))
    return [ev.RunRequested(run_id(state.version + 1), _RECHECK, job=job)]
