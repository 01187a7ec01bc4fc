"""Replays a room from its first event, and holds all else that is stored against that."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from engine import answers, snapshots
from engine.evidence.source import Document
from engine.library import Library
from engine.log import BrokenChain, Log, UnreadableLog
from engine.rules.events import Entry
from engine.rules.fold import apply
from engine.rules.state import State
from engine.store.interface import EMPTY, CopyableStore, Head, StoreUnavailable

_RECEIPTS_A_READ = 500


class Fault(NamedTuple):
    version: int
    problem: str
    in_snapshot: bool = False


@dataclass
class Report:
    title: str = ""
    head: Head = EMPTY
    """As far as the log is sound."""
    unfinished: bool = False
    snapshots: int = 0
    faults: list[Fault] = field(default_factory=list)


async def verify(store: CopyableStore, room: str) -> Report:
    """It only reads, and the room may be in use."""
    return await _Replay(store, room).run()


class _Replay:
    def __init__(self, store: CopyableStore, room: str) -> None:
        self._store, self._room = store, room
        self._state, self._report = State(), Report()
        self._owed: dict[bytes, int] = {}
        """By its key, the version that a command's receipt must give."""

    async def run(self) -> Report:
        # Before the head is read, so that no receipt is of a later batch.
        latest = await self._latest_receipt()
        end, report = await self._store.head(self._room), self._report
        slots = await snapshots.slots(self._store, self._room)
        async for entries in self._batches(end):
            for entry in entries:
                self._owed[answers.key_of(entry.by, entry.op_id)] = entry.version
                if isinstance(document := getattr(entry.event, "document", None), Document):
                    await self._check_document(entry.version, document)
            if len(self._owed) >= _RECEIPTS_A_READ:
                await self._check_receipts()
            if report.head in slots:
                await self._check_snapshot(slots[report.head])
        await self._check_receipts()
        if latest > end.version:
            self._fault(latest, f"it has a receipt, but the log ends at version {end.version}")
        report.title, report.unfinished = self._state.title, bool(self._state.unfinished_runs)
        return report

    async def _batches(self, end: Head) -> AsyncIterator[list[Entry]]:
        """Each once it is folded in. They stop at the first that is unsound."""
        report, state = self._report, self._state
        problem = f"the log stops short of its head, version {end.version}"
        try:
            async for head, entries in Log(self._store, self._room).following(EMPTY, to_undo=True):
                expected = range(state.version + 1, head.version + 1)
                if [entry.version for entry in entries] != list(expected):
                    problem = "its batch is filed under another version"
                    break
                for entry in entries:
                    apply(state, entry)
                report.head = head
                yield entries
                if head == end:
                    return
        except StoreUnavailable:
            raise
        except BrokenChain:
            problem = "the hash chain breaks: its batch was altered or is missing"
        except UnreadableLog as error:
            problem = str(error)
        except Exception as error:
            problem = f"its batch cannot be replayed ({type(error).__name__})"
        self._fault(report.head.version + 1, problem)

    async def _latest_receipt(self) -> int:
        latest = 0
        async for page in self._store.lasting_receipts(self._room):
            latest = max([latest, *(answers.version_in(each.body) or 0 for each in page)])
        return latest

    async def _check_receipts(self) -> None:
        owed, self._owed = self._owed, {}
        found = await self._store.receipts(self._room, list(owed))
        for key, version in owed.items():
            if answers.version_in(found.get(key, b"")) != version:
                self._fault(version, "its receipt is missing or damaged")

    async def _check_document(self, version: int, document: Document) -> None:
        try:
            await Library(self._store, self._room).check(document)
        except UnreadableLog as error:
            self._fault(version, str(error))

    async def _check_snapshot(self, slot: int) -> None:
        at = self._report.head
        try:
            saved, head = await snapshots.load(self._store, self._room, slot)
        except snapshots.Damaged:
            self._report.faults.append(Fault(at.version, "its snapshot is damaged", True))
            return
        if head == at:  # Else a server has just written a later one there.
            self._report.snapshots += 1
            parts = (part.name for part in fields(State))
            if wrong := [p for p in parts if getattr(saved, p) != getattr(self._state, p)]:
                problem = f"its snapshot differs from the log in: {', '.join(wrong)}"
                self._report.faults.append(Fault(at.version, problem, True))

    def _fault(self, version: int, problem: str) -> None:
        self._report.faults.append(Fault(version, problem))
