"""Counts what a run spends, and says when a budget is reached."""

from time import monotonic

from agent.conversation import ModelFailed, Reply
from agent.tools.tool import counted
from engine import limits
from engine.rules.jobs import Budgets, Spent
from engine.rules.state import State

UNPRICED = "A limit in dollars cannot be kept, because the model's price is not known."
UNPRICED_RUN = f"{UNPRICED} Ask without one, or have a host remove the room's spending cap."


class Meter:
    """Budgets count from `before`, which is what the run had spent when it was last continued."""

    def __init__(self, budgets: Budgets, spent: Spent, before: Spent) -> None:
        assert budgets.steps and budgets.seconds, "`Setup.budgets_for` gives every run these"
        self._budgets, self._spent, self._before = budgets, spent, before
        self._began, self._last = monotonic(), Spent()
        self._reply_dollars = 0.0
        self._steps, self.seconds = budgets.steps, budgets.seconds
        reserve = budgets.reserve_seconds
        reserve = min(limits.RUN_RESERVE_S, self.seconds / 2) if reserve is None else reserve
        self.deadline = self._began + self.seconds - reserve - (spent.seconds - before.seconds)

    @property
    def spent(self) -> Spent:
        return self._spent.plus(Spent(seconds=round(monotonic() - self._began, 3)))

    def count_reply(self, reply: Reply) -> None:
        priced = reply.dollars is not None
        self._last = Spent(tokens=reply.tokens, dollars=reply.dollars or 0, priced=priced)
        self._spent = self._spent.plus(self._last)

    def expect(self, reply: Reply) -> None:
        """Of a replayed reply too: continuing renews a run's budgets, but not the room's cap."""
        self._reply_dollars = reply.dollars or 0

    def count_step(self, dollars: float) -> None:
        self._spent = self._spent.plus(Spent(steps=1, dollars=dollars))

    def dollars_left(self, state: State) -> float | None:
        lefts = (self._own_dollars_left(), room_dollars_left(state))
        return min((left for left in lefts if left is not None), default=None)

    @property
    def tokens_left(self) -> int | None:
        tokens = self._budgets.tokens
        return tokens and tokens - self._spent.tokens + self._before.tokens

    def stops_a_step(self) -> str | None:
        reached = self._spent.steps - self._before.steps >= self._steps
        return f"its budget of {counted(self._steps, 'step')}" if reached else None

    def stops_a_reply(self, state: State) -> str | None:
        """A reply is sent all that the last one was, so it is taken to cost at least as much."""
        if not self._last.priced and self.dollars_left(state) is not None:
            raise ModelFailed(UNPRICED_RUN)
        tokens, own, rooms = (
            self._budgets.tokens,
            self._own_dollars_left(),
            room_dollars_left(state),
        )
        if tokens and _short(self.tokens_left or 0, self._last.tokens):
            return f"its budget of {counted(tokens, 'token')}"
        if own is not None and _short(own, self._last.dollars):
            return f"its budget of ${self._budgets.dollars:g}"
        if rooms is not None and _short(rooms, self._reply_dollars):
            return f"the room's spending cap of ${state.spending_cap:g}, which a host can raise"
        return None

    def _own_dollars_left(self) -> float | None:
        dollars = self._budgets.dollars
        return dollars and dollars - self._spent.dollars + self._before.dollars


def room_dollars_left(state: State) -> float | None:
    return None if state.spending_cap is None else state.spending_cap - state.dollars_spent


def _short(left: float, next_cost: float) -> bool:
    return left <= 0 or left < next_cost
