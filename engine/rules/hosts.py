"""What only a host decides: who is in the room and as what, its stage, and its settings."""

from collections.abc import Iterable

from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.state import AGENT, Lock, Participant, Run, State
from engine.rules.turn import Accepted, Turn, Verdict, refuse
from engine.rules.work import ending

_LAST_HOST = refuse("last_host", "A room needs a host. Make someone else a host first.")


def govern(turn: Turn, command: cmd.Hosting | cmd.SetSpendingCap | cmd.SetRecheck) -> Verdict:
    state, host = turn.state, turn.state.participant(turn.actor.participant)
    if host.role != "host":
        return refuse("forbidden", f"Only a host can send {command.type}")
    match command:
        case cmd.RemoveAgent():
            return _remove_agent(state, command.name)
        case cmd.RemoveParticipant() | cmd.SetRole():
            return _change_person(state, command)
        case cmd.RevokeInvites():
            return Accepted([ev.InvitesRevoked()])
        case cmd.SetLocale():
            return Accepted([ev.LocaleSet(command.locale)])
        case cmd.SetListed():
            return Accepted([ev.ListedSet(command.on)])
        case cmd.SetRecheck():
            return Accepted([ev.RecheckSet(command.on)])
        case cmd.SetSpendingCap():
            return Accepted([ev.SpendingCapSet(command.dollars)])
        case cmd.SetStage(stage="ended"):
            why = f"{host.name} ended the room."
            halted = _halt(state, state.unfinished_runs, state.locks.values(), why)
            return Accepted([*halted, ev.StageSet("ended")])
        case cmd.SetStage():
            return Accepted([ev.StageSet(command.stage)])


def _remove_agent(state: State, name: str) -> Verdict:
    agent = _named(state, name)
    if not agent or agent.role != "agent" or agent == AGENT:
        return refuse("not_found", f"There is no outside agent named {name!r}")
    return Accepted(_dismissal(state, agent))


def _dismissal(state: State, agent: Participant) -> list[ev.Event]:
    """What it wrote stays. Its locks and its pending proposals go with it."""
    why = f"{agent.name} was removed"
    proposals = (each for each in state.proposals.values() if each.plan.author == agent.id)
    rejected = [ev.ProposalClosed("proposal_rejected", each.id, why) for each in proposals]
    return [*_halt_one(state, agent, why), *rejected, ev.ParticipantRemoved(agent.id)]


def _change_person(state: State, command: cmd.RemoveParticipant | cmd.SetRole) -> Verdict:
    person = _named(state, command.name)
    if not person or person.role == "agent":
        return refuse("not_found", f"There is no person named {command.name!r} in this room")
    role = command.role if isinstance(command, cmd.SetRole) else None
    if role == person.role:
        return refuse("unchanged", f"{person.name} is already a {role}")
    if state.hosts == [person]:
        return _LAST_HOST
    change = ev.RoleSet(person.id, role) if role else ev.ParticipantRemoved(person.id)
    if role in ("host", "member"):
        return Accepted([change])
    why = f"{person.name} was {'made a viewer' if role else 'removed'}."
    # They hold the token of each agent that they added.
    agents = (id_ for id_, by in state.added_by.items() if by == person.id)
    present = (state.participants[id_] for id_ in agents if id_ not in state.removed)
    dismissed = [event for agent in present for event in _dismissal(state, agent)]
    # They may hold any invite, and could come back by it under another name.
    return Accepted([*_halt_one(state, person, why), *dismissed, ev.InvitesRevoked(), change])


def _named(state: State, name: str) -> Participant | None:
    present = (each for each in state.participants.values() if each.id not in state.removed)
    return next((each for each in present if each.name == name), None)


def _halt_one(state: State, who: Participant, why: str) -> list[ev.Event]:
    runs = (run for run in state.unfinished_runs if run.asked_by == who.id)
    locks = (lock for lock in state.locks.values() if lock.holder == who.id)
    return _halt(state, runs, locks, why)


def _halt(state: State, runs: Iterable[Run], locks: Iterable[Lock], why: str) -> list[ev.Event]:
    """A run's own locks go with its ending."""
    stopped = (ev.RunEnded(run.id, "cancelled", reason=why) for run in runs)
    return [
        *(event for ended in stopped for event in ending(state, ended)),
        *(ev.LockReleased(lock.id, lock.area) for lock in locks if not lock.run),
    ]
