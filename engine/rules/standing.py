"""Who may be in a room, and who may change it, by their role and the room's stage."""

from engine.rules.receipts import Refusal
from engine.rules.state import AGENT, SERVER, State
from engine.rules.turn import refuse

IS_A_DRAFT = refuse("room_draft", "This room is a draft: only its hosts can come in for now")
_HAS_ENDED = refuse("room_ended", "This room has ended, and is read-only until a host reopens it")

# An ended room still decides who reads it, and notes a formula that stops the calculator.
_WHEN_ENDED = {
    "add_key",
    "fail_formulas",
    "join",
    "remove_agent",
    "remove_participant",
    "revoke_invites",
    "set_listed",
    "set_role",
    "set_stage",
}


def shut_out(state: State, participant: int) -> Refusal | None:
    """Why they may not even read."""
    _, name, role = state.participant(participant)
    if participant in state.removed:
        return refuse("forbidden", f"{name} has been removed from the room")
    is_ours = participant in (SERVER.id, AGENT.id)
    return IS_A_DRAFT if state.stage == "draft" and role != "host" and not is_ours else None


def attending(state: State, seen: set[int]) -> set[int]:
    """Those lately seen who may still be here. The built-in agent is wherever the room is open."""
    known = seen & state.participants.keys()
    return {id_ for id_ in known if not shut_out(state, id_)} | {AGENT.id}


def barred(state: State, participant: int, command: str) -> Refusal | None:
    """It names what is allowed, so a new kind of command is refused without a word here."""
    if refusal := shut_out(state, participant):
        return refusal
    if state.participant(participant).role == "viewer":
        return refuse("forbidden", "A viewer can read and export, but not change the room")
    return _HAS_ENDED if state.stage == "ended" and command not in _WHEN_ENDED else None
