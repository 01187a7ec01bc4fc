"""Who and when, as they are shown."""

from datetime import UTC, datetime
from functools import lru_cache

from engine.rules.jobs import Scope
from engine.rules.receipts import Author
from engine.rules.state import Participant, State, as_author
from engine.views import shapes


def time_of(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def author_if_any(state: State, participant: int | None) -> Author | None:
    return state.author(participant) if participant else None


def member(state: State, participant: int) -> shapes.Member:
    who, scopes = state.participant(participant), state.scopes.get(participant)
    return _member(who, scopes, participant in state.removed)


@lru_cache(maxsize=4_096)  # Everyone who connects is sent every member.
def _member(who: Participant, scopes: tuple[Scope, ...] | None, removed: bool) -> shapes.Member:
    listed = None if scopes is None else list(scopes)
    return shapes.Member(**dict(as_author(who)), role=who.role, scopes=listed, removed=removed)
