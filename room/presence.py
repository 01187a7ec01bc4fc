"""Who is in a room and what they have selected, shared between processes and never logged."""

import asyncio
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from engine.files.progress import Report, Stage
from engine.limits import PRESENCE_TTL_S
from engine.open_room import OpenRoom
from engine.rules.receipts import Author
from engine.rules.standing import attending
from engine.rules.state import AGENT
from engine.store.interface import StoreUnavailable
from room import frames
from room.audience import Audience

_REFRESH_EVERY_S = 1
_SHARE_EVERY_S = 0.05
_SHARE_EVERY_S_A_CLIENT = 0.000_25
"""Each round is a send to every client, so a crowd gets fewer, with more in each."""


class _News(BaseModel):
    """What one process tells the others."""

    selections: dict[int, str | None] = {}
    drafts: dict[str, frames.Draft] = {}
    """The latest of each run."""
    progress: dict[int, dict[str, frames.Progress]] = {}
    """The latest, by participant and file."""
    arrived: bool = False
    """Someone is new, perhaps on a process that knows no selections yet."""
    left: list[int] = []


class Presence:
    def __init__(self, room: OpenRoom, audience: Audience) -> None:
        self._room, self._store, self._audience = room, room.services.store, audience
        self._present = {AGENT.id}
        self._selections: dict[int, str | None] = {}
        self._seen: dict[int, float] = {}
        self._news = _News(arrived=True)
        self._changed = asyncio.Event()
        self._refreshing = asyncio.Lock()
        self._stale = True

    def greeting(self) -> tuple[frames.Presence, frames.Selections]:
        present = frames.Presence(present=self._authors(self._present))
        return present, self._selected(self._selections)

    def seen(self, participant: int) -> None:
        self._seen[participant] = self._room.services.clock()
        if participant not in self._present:
            self._news.arrived = self._stale = True
            self._changed.set()

    def left(self, participant: int) -> None:
        self._seen.pop(participant, None)
        self._news.left.append(participant)
        self._stale = True
        self.select(participant, None)

    def select(self, participant: int, range_: str | None) -> None:
        self._news.selections[participant] = range_
        self._changed.set()

    def draft(self, run: str, text: str) -> None:
        self._news.drafts[run] = frames.Draft(run=run, text=text)
        self._changed.set()

    def reporter(self, participant: int, name: str) -> Report:
        """Tells the participant, on any process, how far the work on their file has come."""
        loop = asyncio.get_running_loop()

        def note(stage: Stage, done: int, total: int) -> None:
            frame = frames.Progress(name=name, stage=stage, done=done, total=total)
            self._news.progress.setdefault(participant, {})[name] = frame
            self._changed.set()

        def report(stage: Stage, done: int, total: int) -> None:
            loop.call_soon_threadsafe(note, stage, done, total)

        return report

    def heard(self, message: bytes) -> None:
        """News from another process."""
        try:
            news = _News.model_validate_json(message)
        except ValidationError:
            return  # It may be running another release.
        self._show(news)
        if not (news.arrived or news.left):
            return
        here = {connection.participant for connection in self._audience.connections}
        for id_ in here.intersection([*news.left, *(self._selections if news.arrived else ())]):
            self._news.selections.setdefault(id_, self._selections.get(id_))
        for id_ in here.intersection(news.left):  # They closed one device, and have another.
            self.seen(id_)
        self._stale = True
        self._changed.set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        refreshed_at = loop.time()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _REFRESH_EVERY_S)
            self._changed.clear()
            if loop.time() - refreshed_at >= _REFRESH_EVERY_S:
                self._stale, refreshed_at = True, loop.time()
            with suppress(StoreUnavailable):
                await self._share()
            crowd = len(self._audience.connections)
            await asyncio.sleep(max(_SHARE_EVERY_S, _SHARE_EVERY_S_A_CLIENT * crowd))

    async def refresh(self) -> None:
        """Store who came and went here, and learn who is present anywhere."""
        self._stale = True
        await self._share()

    async def _share(self) -> None:
        async with self._refreshing:
            news, self._news = self._news, _News()
            self._show(news)
            if self._stale:
                self._stale = False
                await self._exchange(news.left)
            if news != _News():
                await self._store.publish(self._room.id, news.model_dump_json().encode())

    async def _exchange(self, left: list[int]) -> None:
        room, seen, self._seen = self._room.id, self._seen, {}
        await asyncio.gather(*(self._store.leave(room, id_) for id_ in left))
        if seen:
            await self._store.touch(room, {id_: at + PRESENCE_TTL_S for id_, at in seen.items()})
        stored = await self._store.present(room, self._room.services.clock())
        present = attending(self._room.state, stored)
        if present != self._present:
            came, gone, self._present = present - self._present, self._present - present, present
            self._show(_News(selections=dict.fromkeys(gone)))
            went = [author.name for author in self._authors(gone)]
            self._audience.tell(frames.Attendance(came=self._authors(came), went=went))

    def _show(self, news: _News) -> None:
        shown = self._selections
        if moved := {id_: to for id_, to in news.selections.items() if to != shown.get(id_)}:
            merged = shown | moved
            self._selections = {id_: range_ for id_, range_ in merged.items() if range_}
            self._audience.tell(self._selected(moved))
        for draft in news.drafts.values():
            self._audience.tell(draft)
        for connection in self._audience.connections if news.progress else ():
            for progress in news.progress.get(connection.participant, {}).values():
                connection.tell(progress)

    def _authors(self, participants: set[int]) -> list[Author]:
        state = self._room.state
        return [state.author(id_) for id_ in sorted(participants & state.participants.keys())]

    def _selected(self, selections: dict[int, str | None]) -> frames.Selections:
        known = self._room.state.participants
        named = {known[id_].name: range_ for id_, range_ in selections.items() if id_ in known}
        return frames.Selections(selections=named)
