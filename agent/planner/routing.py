"""Takes each thing that a request asks for in turn. One that fails does not stop the next."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from agent.conversation import Goal, Reply
from agent.display import excerpt
from agent.planner.agenda import Agenda, Horizon, agenda_of
from agent.planner.asking import collect, from_sheet, inquire
from agent.planner.browsing import browse, errand_in
from agent.planner.checking import check, fix
from agent.planner.lasting import find_runway, lasts, require_plain
from agent.planner.pointing import aimed, explain, wants_explaining
from agent.planner.requests import (
    AddTotal,
    Change,
    bare,
    earlier,
    is_order,
    is_question,
    meant,
    understand,
)
from agent.planner.script import Decline, Failed, NoSuchLabel, Outcome, Script, Stale, use
from agent.planner.setting import set_value
from agent.planner.totalling import add_total
from agent.planner.view import Spot, View
from agent.tools.memo import WRITE_MEMO, MemoArguments
from engine.limits import TITLE_MAX_CHARS

_ATTEMPTS = 3
_UNABLE = (
    "I cannot do that without a language model. I can answer a question from the documents, check "
    'numbers against them ("check Model against the documents"), write a memo, set a value ("set '
    'price to 420", "raise B2 by 5%"), add a total ("add a total under Amount"), and look things '
    'up ("what is the margin?", "what is the average of Amount?"). For anything else, start '
    "Sheetroom with --model."
)


def carry_out(goal: Goal, offered: Collection[str]) -> Script[Reply]:
    text = meant(goal)
    if goal.cell == "#REF!":
        return Reply("That comment's cell has been deleted.", declined=True)
    if goal.cell and wants_explaining(text):
        return (yield from _explanation(goal, goal.cell))
    text = aimed(text, goal.cell) if goal.cell else text
    if errand := errand_in(text):
        return (yield from browse(errand, offered))
    agenda = agenda_of(text)
    if agenda == Agenda(memo=True):
        text, agenda = _subject(goal)
    if agenda == Agenda(agenda.rest) and not understand(text) and (is_order(text) or not text):
        return Reply(_UNABLE, declined=True)
    run = _Run(goal)
    # Whether a model holds up is a review, and a review leaves a memo.
    memo = agenda.memo or agenda.horizon is not None
    if memo or (goal.frame and goal.frame.expected_context):
        yield from run.attempt(lambda _: _context(text))
    if agenda.rest:
        yield from run.attempt(lambda view: _rest(view, agenda.rest, run))
    if horizon := agenda.horizon:
        yield from run.attempt(lambda view: _horizon(view, horizon, run))
    if agenda.check is not None:
        yield from run.attempt(lambda view: check(view, agenda.check or ""))
    # A check has proposed its corrections already, and so has a test of the runway.
    if agenda.fix or (agenda.fix == "" and agenda.check is None and not horizon):
        yield from run.attempt(lambda view: fix(view, agenda.fix or ""))
    declined = not any(run.outcome.said)
    if agenda.memo or (memo and run.view and run.view.outline.documents):
        yield from run.attempt(lambda _: _memo(text, run.outcome))
    said, gap = "\n\n".join(filter(None, run.outcome.said)), " ".join(run.outcome.gaps)
    return Reply(f"{gap} {said}", declined=True) if declined else Reply(said, gap=gap or None)


@dataclass
class _Run:
    goal: Goal
    outcome: Outcome = field(default_factory=Outcome)
    view: View | None = None
    moved_to: str | None = None
    """Where a cell was when the last attempt met a conflict in it."""

    def attempt(self, task: Callable[[View], Script[str]]) -> Script[None]:
        news, self.moved_to, before = "", None, self.outcome.copy()
        for _ in range(_ATTEMPTS):
            try:
                self.view = self.view or (yield from _opened(self.goal))
                said = yield from task(self.view)
                self.outcome.said.append(f"{news}{said}".strip())
                return
            except Stale as stale:
                news, self.moved_to = f"{stale.news} " if stale.news else "", stale.cell
                self.view, self.outcome = None, before.copy()
                if self.goal.cell:  # Trying a comment's address again could hit another cell.
                    break
            except Failed:
                return  # The run's ending tells of it.
            except Decline as decline:
                self.outcome.gaps.append(f"{news}{decline}")
                return
        self.outcome.gaps.append(
            f"{news}The sheet keeps changing as I work, so I stopped. Ask again shortly."
        )


def _opened(goal: Goal) -> Script[View]:
    """Raises `Stale` if a comment's cell may no longer be at the address that the goal gives."""
    view = yield from View.open(goal.asked_by)
    if goal.cell and (
        view.outline.layout_version > goal.cell_as_of
        or (yield from view.cell(Spot.of(goal.cell))).version > goal.cell_as_of
    ):
        raise Stale
    return view


def _explanation(goal: Goal, cell: str) -> Script[Reply]:
    run = _Run(goal)
    yield from run.attempt(lambda view: explain(view, cell))
    said, gaps = run.outcome.said, run.outcome.gaps
    return Reply(" ".join(said or gaps), declined=not said)


def _subject(goal: Goal) -> tuple[str, Agenda]:
    """A memo with no subject is about the asker's last question, or else the whole workbook."""
    for text in earlier(goal):
        agenda = agenda_of(text)
        changes = isinstance(understand(agenda.rest), Change | AddTotal) or is_order(agenda.rest)
        if agenda != Agenda(memo=True) and not changes:
            return text, agenda._replace(memo=True)
    return "Check the workbook against the documents", Agenda(check="", memo=True)


def _context(text: str) -> Script[str]:
    yield from collect(text)
    return ""


def _rest(view: View, text: str, run: _Run) -> Script[str]:
    match request := understand(text):
        case Change():
            return (yield from set_value(view, request, run.moved_to))
        case AddTotal():
            return (yield from add_total(view, request))
        case _ if view.outline.documents and (request or not is_order(text)):
            return (yield from inquire(view, text, request, run.outcome.gaps))
        case None:
            raise Decline(f"The room has no documents to answer from. {_UNABLE}")
        case _:
            return (yield from from_sheet(view, request))


def _horizon(view: View, horizon: Horizon, run: _Run) -> Script[str]:
    try:
        runway = yield from find_runway(view)
    except NoSuchLabel:
        if not view.outline.documents:
            raise
        return (yield from inquire(view, horizon.text, None, run.outcome.gaps))
    yield from require_plain(view, runway, horizon.extra)
    yield from lasts(view, runway, horizon.months, run.outcome)
    return ""


def _heading(text: str) -> str:
    """A question as it was put. For an instruction, what it is about."""
    agenda = agenda_of(text)
    if is_question(text) and not agenda.memo and agenda.fix is None:
        return bare(text) + "?" * text.endswith("?")
    topics = [bare(agenda.rest) + "?" * is_question(agenda.rest)]
    if agenda.horizon:
        topics.append(f"runway against {agenda.horizon.months:g} months")
    if agenda.check is not None or agenda.fix is not None:
        topics.append(f"tie-out of {agenda.check or agenda.fix or 'the workbook'}")
    return "; ".join(filter(None, topics))


def _memo(text: str, outcome: Outcome) -> Script[str]:
    title = excerpt(_heading(text) or "Memo", TITLE_MAX_CHARS)
    arguments = MemoArguments(title=title[0].upper() + title[1:], claims=tuple(outcome.verdicts))
    memo = yield from use(WRITE_MEMO, arguments)
    if not memo.written:
        raise Decline(f"I could not write the memo. {memo.message}.")
    return memo.message
