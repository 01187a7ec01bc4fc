"""Turns what happens in a room into frames for its clients."""

import asyncio
import logging
from collections.abc import Iterable

from engine import reading
from engine.calc.replica import Closed
from engine.limits import LISTED_CELLS_MAX
from engine.open_room import Follower, OpenRoom
from engine.rules.events import Entry
from engine.rules.fold import operations_of
from engine.rules.gates import blocked_by
from engine.rules.standing import shut_out
from engine.rules.state import State
from engine.rules.turn import Moment
from engine.sheet import cell_lists
from engine.sheet.cell_lists import size
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId
from engine.views import events, outline, shapes
from room import frames
from room.audience import Audience

logger = logging.getLogger(__name__)


class Broadcast(Follower):
    def __init__(self, room: OpenRoom, audience: Audience) -> None:
        self._room, self._audience = room, audience
        self._locks = self.locks()
        self._proposals: dict[int | None, frames.Proposals] = {None: frames.Proposals(proposals=[])}
        self._proposals_stale = asyncio.Event()

    def sheets(self) -> frames.Sheets:
        book = self._room.state.book
        return frames.Sheets(sheets=outline.sheets(book), names=outline.names(book))

    def locks(self) -> frames.Locks:
        return frames.Locks(locks=outline.locks(self._room.state, self._room.services.clock()))

    def proposals(self, reader: int) -> frames.Proposals:
        return self._proposals.get(reader, self._proposals[None])

    def committed(self, entries: list[Entry], before: State) -> None:
        if not self._audience.connections:
            return
        state = self._room.state
        if state.removed is not before.removed or state.stage == "draft":
            self._turn_out(state)
        shown = [events.event(state, entry) for entry in entries]
        history = self._room.history
        self._audience.tell(frames.Events(version=state.version, history=history, events=shown))
        book = state.book
        reshaped = book.layout is not before.book.layout or book.names is not before.book.names
        if reshaped or book.arrangements is not before.book.arrangements:
            self._audience.tell(self.sheets())
        if reshaped or state.locks is not before.locks:
            self.check_locks()
        if state.proposals or before.proposals:
            self.check_proposals()
        self._show_spills_again(entries)

    def calculated(self, version: int, changed: list[CellId]) -> None:
        if not (changed and self._audience.connections):
            return
        if len(changed) > LISTED_CELLS_MAX:
            self._audience.tell(frames.Values(version=version, results=None))
            return
        # A cell written since is left out: its event has told of it, or its own result will.
        cell = self._room.state.book.cell
        self._tell_results(version, (at for at in changed if cell(at).stamp.version <= version))

    def reloaded(self) -> None:
        """A token may mean someone else now. Each client signs in again, and learns of the cut."""
        for connection in self._audience.connections:
            connection.outbox.cut_off.set()

    def check_locks(self) -> None:
        """Locks also end by expiring, which no event tells of."""
        if (locks := self.locks()) != self._locks:
            self._locks = locks
            self._audience.tell(locks)
            self.check_proposals()

    def check_proposals(self) -> None:
        self._proposals_stale.set()

    async def follow_proposals(self) -> None:
        """Their effects take calculating, so they follow the events, at a bounded share of time."""
        loop = asyncio.get_running_loop()
        while True:
            await self._proposals_stale.wait()
            self._proposals_stale.clear()
            started, moment = loop.time(), self._room.moment()
            try:
                pending = await reading.pending_proposals(self._room, None)
            except Closed:  # The log was cut. Each client that comes back asks anew.
                continue
            except Exception:
                logger.exception("The proposals of room %s could not be shown", self._room.id)
                continue
            if moment.state.book.layout is self._room.state.book.layout:
                self._tell_proposals(moment, pending)
            await asyncio.sleep(min(2, 0.02 + 3 * (loop.time() - started)))

    def _turn_out(self, state: State) -> None:
        """They are told nothing more, and learn why when they try to come back."""
        for connection in list(self._audience.connections):
            if shut_out(state, connection.participant):
                self._audience.connections.discard(connection)
                connection.outbox.cut_off.set()

    def _tell_proposals(self, moment: Moment, pending: list[shapes.Proposal]) -> None:
        """An approver's own lock is no obstacle, so those who hold one are told apart."""
        told: dict[int | None, frames.Proposals] = {None: frames.Proposals(proposals=pending)}
        for holder in {lock.holder for lock in moment.state.live_locks(moment.now)}:
            theirs = list(pending)
            for index, shown in enumerate(pending):
                if shown.blocked_by and shown.blocked_by.reason == "locked":
                    refusal = blocked_by(moment, moment.state.proposals[shown.id].plan, holder)
                    theirs[index] = shown.model_copy(update={"blocked_by": refusal})
            if theirs != pending:
                told[holder] = frames.Proposals(proposals=theirs)
        if told != self._proposals:
            self._proposals = told
            self._audience.tell(told[None], instead=told)

    def _show_spills_again(self, entries: list[Entry]) -> None:
        """Clearing a cell that an array spills into leaves the array's value showing.

        After a larger edit than events list, clients read their cells afresh."""
        calculation = self._room.calculation
        cleared = (
            where
            for entry in entries
            if size(operations := operations_of(entry.event)) <= LISTED_CELLS_MAX
            for where, write in cell_lists.written(operations)
            if write.content is None and (was := calculation.results.get(where)) and was.anchor
        )
        self._tell_results(calculation.version, cleared)

    def _tell_results(self, version: int, cells: Iterable[CellId]) -> None:
        book, results = self._room.state.book, []
        for where in cells:
            if isinstance(book.cell(where).content, Formula | None) and book.layout.position(where):
                value, anchor, doubt = self._room.calculation.results.get(where) or (None,) * 3
                origin = book.layout.address(anchor) if anchor else None
                cell = book.layout.address(where)
                results.append(
                    frames.Result(cell=cell, value=value, spilled_from=origin, flagged=bool(doubt))
                )
        if results:
            self._audience.tell(frames.Values(version=version, results=results))
