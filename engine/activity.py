"""Reads the log backwards, as a feed. A page's cost is bounded whatever the filter matches."""

import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple

from engine import bulk
from engine.log import Log, Packed
from engine.rules import events as ev
from engine.rules.fold import author_of, operations_of
from engine.rules.ids import version_in
from engine.rules.receipts import Kind
from engine.rules.state import SERVER, State
from engine.rules.threads import Commented, ThreadSettled
from engine.sheet.cell_lists import size
from engine.sheet.layout import Area, CellId
from engine.sheet.operations import WriteCells
from engine.sheet.stamps import Sight
from engine.views import events, evidence, plans, wording
from engine.views.activity import Activity, Deletion, Delta, Feed, Scene, deltas
from engine.views.people import author_if_any, time_of
from engine.whereabouts import Whereabouts

_PAGE_ENTRIES = 1_000
_PAGE_CELLS = 20_000
_COUNTED_CHUNKS = 2
_CELLS_SHOWN = 5
_PROPOSAL_LOOKED_BACK = 200


class Filter(NamedTuple):
    after: int = 0
    by: int | None = None
    """Who did it, asked for it or approved it."""
    kind: Kind | None = None
    area: Area | None = None
    edits: bool = False


class Reader:
    """Serves one request."""

    def __init__(self, log: Log, state: State, wanted: Filter) -> None:
        self.log, self.state, self.wanted = log, state, wanted
        self._whereabouts, self._cells_read = Whereabouts(log, state.shuffles), 0

    async def page(self, start: int, limit: int) -> Feed:
        items, version = list[Activity](), min(start, self.state.version)
        last = max(version - _PAGE_ENTRIES, self.wanted.after)
        async for packed in self.log.backwards(version, last):
            if item := await self._item(packed):
                items.append(item)
            version -= 1
            self._cells_read += size(operations_of(packed.entry.event))
            if len(items) == limit or self._cells_read >= _PAGE_CELLS:
                break
        more = version > self.wanted.after
        return Feed(version=self.state.version, items=items, next=version if more else None)

    async def whole(self) -> AsyncIterator[Activity]:
        """Every item with all its cells. A bulk edit comes in several parts."""
        async for packed in self.log.backwards(self.state.version, self.wanted.after):
            if not (item := await self._item(packed)):
                continue
            if item.count == len(item.cells):
                yield item
                continue
            scene = await self._scene(item.version)
            async for _, found in self._parts(packed, scene):
                if cells := await asyncio.to_thread(list, map(scene.shown, found)):
                    yield item.model_copy(update={"cells": cells})

    async def _item(self, packed: Packed) -> Activity | None:
        entry, state, wanted = packed.entry, self.state, self.wanted
        event = entry.event
        doer = event.id if isinstance(event, ev.ParticipantJoined) else author_of(entry)
        plan = event.plan if isinstance(event, ev.EditApplied | ev.ProposalMade) else None
        author, involved = state.author(doer), (doer, entry.by, plan and plan.asked_by)
        is_edit = isinstance(event, ev.EditApplied) and bool(event.plan.operations)
        if (
            (wanted.by and wanted.by not in involved)
            or wanted.kind not in (None, author.kind)
            or (wanted.edits and not is_edit)
            or event.type == "proposal_narrowed"  # The decision that follows it is the news.
            or (doer == SERVER.id and isinstance(event, ev.EditApplied | ev.LocaleSet))  # Set-up.
        ):
            return None
        item = Activity(
            version=entry.version, at=time_of(entry.at), kind="room", author=author, summary=""
        )
        if isinstance(event, ev.ProposalClosed):
            return await self._closed(item, event)
        if plan:
            return await self._planned(item, packed, plan)
        if wanted.area:
            scene = await self._scene(entry.version)
            if not any(scene.holds(wanted.area, where) for where in _cells_of(event)):
                return None
        summary = wording.of_the_room(events.event(state, entry))
        return item.model_copy(update={"summary": summary}) if summary else None

    async def _scene(self, version: int, reached: int | None = None) -> Scene:
        """`reached` is where the reader is in the log, if that is not at `version`."""
        return Scene.at(self.state, version, await self._whereabouts.after(reached or version))

    async def _planned(self, item: Activity, packed: Packed, plan: ev.Plan) -> Activity | None:
        state, entry = self.state, packed.entry
        scene = await self._scene(entry.version)
        if not (touched := await self._touched(packed, scene)):
            return None
        found, is_counted = touched
        told: dict[str, object] = {
            "reason": plan.reason,
            "asked_by": author_if_any(state, plan.asked_by),
            "evidence": evidence.citations(state, plan.evidence),
        }
        if isinstance(event := entry.event, ev.ProposalMade):
            summary = "Added to an earlier proposal"
            if version_in(event.proposal, "p") == entry.version:
                summary = f"Proposed to {wording.to_do(scene.before, plan, not packed.chunks)}"
            return item.model_copy(update=told | {"kind": "review", "summary": summary})
        assert isinstance(event, ev.EditApplied)
        told |= {
            "kind": "edit" if plan.operations or plan.reversal else "notebook",
            "summary": await self._summary(packed),
            "approved_by": state.author(entry.by) if event.proposal else None,
            "approval_reason": event.approval_reason,
            "cells": [scene.shown(each) for each in found[:_CELLS_SHOWN]],
            "count": len(found) if is_counted else None,
        }
        return item.model_copy(update=told)

    async def _closed(self, item: Activity, event: ev.ProposalClosed) -> Activity | None:
        made, area = await self.log.packed(version_in(event.proposal, "p")), self.wanted.area
        plan, scene = _plan(made), await self._scene(made.entry.version, item.version)
        proposer = self.state.author(plan.author)
        what = "a proposal" if proposer == item.author else f"{proposer.name}'s proposal"
        if event.cells:
            scene = await self._scene(item.version)
            if area and not any(scene.holds(area, where) for where in event.cells):
                return None
            what = f"the part of {what} that changes {wording.counted(scene.after, event.cells)}"
        elif area and not await self._touched(made, scene):
            return None
        elif await self._is_as_made(event.proposal, item.version):
            what += f" to {wording.to_do(scene.before, plan, not made.chunks)}"
        else:
            what = f"all that was pending of {what} of version {made.entry.version}"
        verb = "Rejected" if event.type == "proposal_rejected" else "Withdrew"
        told = {"kind": "review", "summary": f"{verb} {what}", "reason": event.reason}
        return item.model_copy(update=told)

    async def _is_as_made(self, proposal: str, version: int) -> bool:
        """False if it was extended or partly decided, or if that is too far back to look."""
        opened = version_in(proposal, "p")
        if version - opened > _PROPOSAL_LOOKED_BACK:
            return False
        async for (*_, event), _ in self.log.backwards(version - 1, opened):
            self._cells_read += _PAGE_CELLS // _PAGE_ENTRIES + size(operations_of(event))
            if isinstance(event, ev.ProposalMade) and event.proposal == proposal:
                return False
        return True

    async def _summary(self, packed: Packed) -> str:
        """An undo or a redo is told with the edit that it comes down to."""
        plan = _plan(packed)
        if not (back := plan.reversal):
            before = self.state.book.layout.seen_by(Sight(packed.entry.version - 1))
            return wording.done(before, plan, not packed.chunks)
        said = plans.gone_back(back).capitalize()
        if back.how == "restore" or back.run:
            return said
        subject = await self.log.packed(back.subject)
        who = self.state.author(_plan(subject).author).name
        return f"{said}, in which {who} {wording.lowered(await self._summary(subject))}"

    async def _touched(self, packed: Packed, scene: Scene) -> tuple[list[Delta], bool] | None:
        """Its changes, and whether those are all. None if it has no bearing on the range."""
        found, area, parts = list[Delta](), self.wanted.area, 0
        async for is_last, some in self._parts(packed, scene):
            found += some
            parts += 1
            if len(found) > _CELLS_SHOWN and parts >= _COUNTED_CHUNKS and not is_last:
                return found, False
        operations = _plan(packed).operations
        if area and not found and not any(scene.reshapes(area, op) for op in operations):
            return None
        return found, True

    async def _parts(self, packed: Packed, scene: Scene) -> AsyncIterator[tuple[bool, list[Delta]]]:
        """Its changes within the range, a blob at a time, each with whether it is the last."""
        area = self.wanted.area
        groups = _groups(packed, area and area.sheet) if packed.chunks else [[]]
        for chunks in groups:
            event = (await self.log.unpacked(packed.entry, chunks)).event
            assert isinstance(event, ev.EditApplied | ev.ProposalMade)
            every = list(deltas(event))
            self._cells_read += max(len(every), size(event.plan.operations)) if chunks else 0
            inside = [each for each in every if not area or scene.holds(area, each.where)]
            yield chunks is groups[-1], inside


def _groups(packed: Packed, sheet: int | None) -> list[list[bulk.Chunk]]:
    """Each blob of cells written or deleted, with those that hold what its cells replaced."""
    own, event = _plan(packed).operations, packed.entry.event
    replaced = event.replaced if isinstance(event, ev.EditApplied) else None
    inverses = replaced.inverses if replaced else ()
    operations = [*own, *(each.operation for each in inverses)]
    chunks = [
        (chunk, inverses[chunk.operation - len(own)].of if chunk.operation >= len(own) else None)
        for chunk in packed.chunks
        if isinstance(op := operations[chunk.operation], WriteCells) and sheet in (None, op.sheet)
    ]
    return [
        [chunk, *(old for old, of in chunks if of == chunk.operation and _share_rows(old, chunk))]
        for chunk, undoes in chunks
        if undoes is None or isinstance(own[undoes], Deletion)
    ]


def _cells_of(event: ev.Event) -> list[CellId]:
    match event:
        case Commented() | ThreadSettled() | ev.TieEvent():
            return [event.cell]
        case ev.TiesMarked():
            return [mark.cell for mark in event.marks]
        case _:
            return []


def _share_rows(one: bulk.Chunk, other: bulk.Chunk) -> bool:
    return one.lowest_row <= other.highest_row and other.lowest_row <= one.highest_row


def _plan(packed: Packed) -> ev.Plan:
    event = packed.entry.event
    assert isinstance(event, ev.EditApplied | ev.ProposalMade)
    return event.plan


async def version_at(log: Log, latest: int, time: float) -> int:
    """The last version made by that time, found by halving. 0 if the room is younger."""
    low, high = 0, latest
    while low < high:
        middle = (low + high + 1) // 2
        is_by_then = (await log.packed(middle)).entry.at <= time
        low, high = (middle, high) if is_by_then else (low, middle - 1)
    return low
