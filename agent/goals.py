"""A run's goal: the request, and the chat just before it."""

from agent.conversation import Goal, Remark
from engine import limits
from engine.rules.runs import MENTION
from engine.rules.state import AGENT, Run, State
from engine.rules.threads import Thread, origin_of


def goal_of(state: State, run: Run) -> Goal:
    """A request made by `say` is both a message and a run; one made by `ask` is only a run."""
    if origin := origin_of(state.threads, run.id):
        return _of_a_comment(state, state.threads[origin[0]], origin[1])
    said = {each.version: (each.author, each.text) for each in state.chat}
    requests = {each.version - 1 for each in state.runs.values()}
    remarks = [
        (version, Remark(state.participant(author).name, text))
        for version, (author, text) in said.items()
        if not (version in requests and MENTION.match(text))
    ]
    for earlier in state.runs.values():
        asker = state.participant(earlier.asked_by).name
        remarks.append((earlier.version, Remark(asker, f"@agent {earlier.text}")))
        if outcome := earlier.answer or earlier.reason:
            remarks.append((earlier.version, Remark(AGENT.name, outcome)))
    remarks.sort(key=lambda each: each[0])
    latest = [each for each in remarks if each[0] < run.version][-limits.CONTEXT_MESSAGES_MAX :]
    chat = tuple(said for _, said in latest)
    people = {each.name for each in state.participants.values() if state.is_person(each.id)}
    # An answer can repeat an earlier one, so any earlier run's reading counts.
    repeats = any(step.read_prose for each in state.runs.values() for step in each.steps)
    quotes = any(repeats if who == AGENT.name else who not in people for who, _ in chat)
    return Goal(run.text, state.participant(run.asked_by).name, chat, run.frame, quotes)


def _of_a_comment(state: State, thread: Thread, index: int) -> Goal:
    """Its context is its thread. The cell is named where it stands as the run begins."""
    asked, said = thread.comments[index], []
    for comment in thread.comments[:index]:
        said.append((comment.author, comment.text))
        if comment.reply:
            said.append((AGENT.id, comment.reply.answer or comment.reply.reason or ""))
    said = said[-limits.CONTEXT_MESSAGES_MAX :]
    return Goal(
        MENTION.sub("", asked.text, count=1),
        state.participant(asked.author).name,
        tuple(Remark(state.participant(author).name, text) for author, text in said),
        chat_quotes=not all(state.is_person(author) for author, _ in said),
        cell=state.book.layout.address(thread.cell),
        cell_as_of=state.version,
    )
