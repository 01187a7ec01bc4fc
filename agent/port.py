"""The agent's only way into a room. It submits the same commands as a browser."""

import asyncio
from dataclasses import dataclass, replace
from typing import Protocol

from agent.preview import Preview, Trial, Witness
from engine import reading, shelving
from engine.evidence.source import Fetched, Source
from engine.open_room import OpenRoom
from engine.rules import gates
from engine.rules.commands import Change, Edit
from engine.rules.events import EditApplied, Plan, ProposalMade
from engine.rules.internal import AgentCommand, EditRange
from engine.rules.planning import make_plan
from engine.rules.receipts import Applied, Data, Proposed, Receipt, Refusal
from engine.rules.standing import attending
from engine.rules.state import Proposal, State
from engine.rules.turn import Actor, Moment, Turn
from engine.sheet import cell_lists
from engine.sheet.stamps import UNWRITTEN, Sight
from engine.views import plans, shapes
from engine.views.outline import locks
from engine.views.people import author_if_any

_IMPOSSIBLE = ("name_taken", "last_sheet", "over_limit", "cell_deleted")


class Pending(Data):
    """One of the agent's own proposals that waits for a person."""

    id: str
    asked_by: str | None
    reason: str | None
    quotes: bool
    """Whether it rests on a document."""
    changes: list[shapes.Change]
    blocked_by: Refusal | None


class RoomTools(Protocol):
    def now(self) -> float: ...

    async def state(self) -> State: ...

    async def sources(self) -> list[Source]: ...

    async def keep(self, op_id: str, fetched: Fetched) -> Source | Refusal:
        """Only for what the web gave: an agent's own words must never become a source."""

    async def note_listed(self, urls: list[str]) -> None: ...

    async def was_listed(self, url: str) -> bool:
        """Whether a web search in this room gave it."""

    async def present(self) -> int:
        """How many participants are in the room now, the agent among them."""

    async def read(self, proposal: str | None = None) -> reading.Reading:
        """The room with calculated values, now or as the agent's own proposal would leave it."""

    async def what_if(self, changes: tuple[Change, ...], proposal: str | None) -> Preview | Refusal:
        """Calculates the changes, after the proposal if one is named, and writes nothing."""

    async def submit(self, command: AgentCommand) -> Receipt: ...

    async def edit(self, command: Edit | EditRange) -> tuple[Receipt, Preview]:
        """Submits it, and tells what it did or would do. A refusal's preview is empty."""

    async def locks(self) -> list[shapes.Lock]: ...

    async def pending(self) -> list[Pending]:
        """Oldest first."""


@dataclass(frozen=True)
class OpenRoomTools:
    room: OpenRoom
    actor: Actor

    def now(self) -> float:
        return self.room.services.clock()

    async def state(self) -> State:
        await self.room.sync()
        return self.room.state

    async def sources(self) -> list[Source]:
        return await self.room.library.sources(await self.state())

    async def keep(self, op_id: str, fetched: Fetched) -> Source | Refusal:
        await self.room.sync()
        kept = await shelving.keep_fetched(self.room, self.actor, op_id, fetched)
        if isinstance(kept, Refusal):
            return kept
        return Source(kept, await self.room.library.text(kept))

    async def note_listed(self, urls: list[str]) -> None:
        await self.room.library.note_listed(urls)

    async def was_listed(self, url: str) -> bool:
        return await self.room.library.was_listed(url)

    async def present(self) -> int:
        stored = await self.room.services.store.present(self.room.id, self.now())
        return len(attending(self.room.state, stored))

    async def read(self, proposal: str | None = None) -> reading.Reading:
        await self.room.sync()
        if not proposal:
            return await reading.read(self.room)
        state, history, plan = self.room.state, self.room.history, self._own(proposal)
        results = await self.room.calculation.what_if(plan.operations)
        return reading.Reading(await asyncio.to_thread(_through, state, plan), results, history)

    async def what_if(self, changes: tuple[Change, ...], proposal: str | None) -> Preview | Refusal:
        version, earlier = (await self.state()).version, self._own(proposal) if proposal else None
        turn = Turn(self.room.moment(), Actor(self.actor.participant), Sight(version), None, ())
        plan = make_plan(turn, Edit(op_id="-", as_of=version, changes=changes), earlier)
        if isinstance(plan, Refusal):
            return plan
        return await Trial.of(self.room, earlier.operations if earlier else (), plan).preview()

    async def submit(self, command: AgentCommand) -> Receipt:
        await self.room.learn_spills(self.actor)
        return await self.room.submit(self.actor, command)

    async def edit(self, command: Edit | EditRange) -> tuple[Receipt, Preview]:
        witness = Witness(self.room, self.actor.participant, command.op_id)
        self.room.followers.append(witness)
        try:
            receipt = await self.submit(command)
        finally:
            self.room.followers.remove(witness)
        trial = None
        if isinstance(receipt, Applied):
            trial = witness.trial or await self._replayed(receipt.version)
        elif isinstance(receipt, Proposed) and not receipt.blocked_by:
            trial = await self._proposed(receipt, bool(command.extends))
        return receipt, await trial.preview() if trial else Preview(self.room.state.book)

    async def locks(self) -> list[shapes.Lock]:
        return locks(self.room.state, self.room.services.clock())

    async def pending(self) -> list[Pending]:
        moment = self.room.moment()
        proposals = moment.state.proposals.values()
        return [_pending(moment, p) for p in proposals if p.plan.author == self.actor.participant]

    def _own(self, id_: str) -> Plan:
        proposal = self.room.state.proposals.get(id_)
        if not proposal or proposal.plan.author != self.actor.participant:
            fate = "If it was approved, read without it"
            raise reading.NotFound(f"You have no pending proposal {id_}. {fate}")
        refusal = gates.blocked_by(self.room.moment(), proposal.plan, None)
        if refusal and refusal.reason in _IMPOSSIBLE:
            raise reading.NotFound(f"Proposal {id_} no longer fits the workbook: {refusal.message}")
        return proposal.plan

    async def _replayed(self, version: int) -> Trial:
        """Only for a repeated command, whose edit was made before."""
        event, before = (
            await self.room.log.event(version),
            await reading.read(self.room, version - 1),
        )
        assert isinstance(event, EditApplied)
        after = await reading.read(self.room, version)
        now, then = (asyncio.sleep(0, each.results) for each in (before, after))
        return Trial(before.state.book, (), event.plan, now, then)

    async def _proposed(self, receipt: Proposed, extends: bool) -> Trial | None:
        """Of a proposal that was just extended, only the new part is tried."""
        part = await self.room.log.event(receipt.version) if extends else None
        if not (pending := self.room.state.proposals.get(receipt.proposal)):
            return None
        if isinstance(part, ProposalMade) and pending.version == receipt.version:
            earlier = pending.plan.operations[: -len(part.plan.operations)]
            return Trial.of(self.room, earlier, part.plan)
        return Trial.of(self.room, (), pending.plan)


def _through(state: State, plan: Plan) -> State:
    """A cell that the plan writes keeps its version, which is what an extension must quote."""
    book = state.book.after(plan.operations, UNWRITTEN)
    for where, _ in cell_lists.written(plan.operations):
        if cell := book.cells.get(where):
            stamp = state.book.cell(where).stamp._replace(author=plan.author)
            book.put(where, cell._replace(stamp=stamp))
    return replace(state, book=book)


def _pending(moment: Moment, proposal: Proposal) -> Pending:
    plan = proposal.plan
    _, layout = plans.describe(moment.state.book.layout, plan.operations)
    asker = author_if_any(moment.state, plan.asked_by)
    return Pending(
        id=proposal.id,
        asked_by=asker.name if asker else None,
        reason=plan.reason,
        quotes=bool(plan.evidence),
        changes=list(plans.changes(layout, plan.operations)),
        blocked_by=gates.blocked_by(moment, plan, None),
    )
