"""A store in memory that fails in every way that the interface allows."""

import asyncio
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

from engine.limits import TURN_MS
from engine.store.interface import EMPTY, Outcome, StoreUnavailable
from tests.simulation.chance import Chance

_LATENCY_S = 0.002


@dataclass
class _Room:
    batches: list = field(default_factory=list)
    receipts: dict = field(default_factory=dict)
    """By key: the body, when it expires, and how many batches there then were."""
    blobs: dict = field(default_factory=dict)
    present: dict = field(default_factory=dict)
    listeners: dict = field(default_factory=dict)
    turn: tuple = (None, 0)
    """Whose it is, and until when."""

    @property
    def head(self):
        return self.batches[-1].head if self.batches else EMPTY


class Disk:
    """What the stores of all processes share."""

    def __init__(self):
        self.rooms, self.unfinished, self.is_full = defaultdict(_Room), {}, False

    def cut(self, room, batches):
        """Go back to when the log had that many batches. Newer blobs stay, snapshots among them."""
        kept = self.rooms[room]
        del kept.batches[batches:]
        kept.receipts = {key: each for key, each in kept.receipts.items() if each[2] <= batches}


class FakeStore:
    """One process's link to the disk."""

    def __init__(self, disk, chance=None):
        self._disk, self._rooms, self._chance = disk, disk.rooms, chance or Chance()
        self.is_cut_off = False

    async def append(self, room, expected, batch, receipts, turn_ms=TURN_MS):
        while self._must_wait(room) and not self.is_cut_off:  # noqa: ASYNC110
            await asyncio.sleep(2 * _LATENCY_S)
        return await self._write(partial(self._append, room, expected, batch, receipts, turn_ms))

    def _must_wait(self, room):
        holder, until = self._rooms[room].turn
        return holder is not self and _now() < until

    def _append(self, room, expected, batch, receipts, turn_ms):
        kept = self._rooms[room]
        if self._must_wait(room):
            return Outcome.BEHIND
        if not self._is_head(kept, expected):
            kept.turn = self, _now() + turn_ms / 1_000
            return Outcome.BEHIND
        kept.turn = None, 0
        if self._receipts(room, [receipt.key for receipt in receipts]):
            return Outcome.DUPLICATE
        if batch:
            kept.batches.append(batch)
            self._tell(room, lambda listener: listener.appended())
        for key, body, ttl_s in receipts:
            kept.receipts[key] = body, _now() + (ttl_s or float("inf")), len(kept.batches)
        return Outcome.APPENDED

    def _is_head(self, kept, expected):
        return kept.head == expected

    async def head(self, room):
        return await self._call(lambda: self._rooms[room].head)

    async def heads(self, rooms):
        kept = self._rooms
        return await self._call(lambda: {id_: kept[id_].head for id_ in rooms if kept[id_].batches})

    async def read(self, room, after, limit):
        def read():
            batches = self._rooms[room].batches
            first = bisect_right(batches, after, key=lambda batch: batch.head.version)
            return batches[first : first + limit]

        return await self._call(read)

    async def receipts(self, room, keys):
        return await self._call(partial(self._receipts, room, keys))

    def _receipts(self, room, keys):
        kept = self._rooms[room].receipts
        return {key: kept[key][0] for key in keys if key in kept and _now() < kept[key][1]}

    async def put_blob(self, room, name, content):
        await self._write(lambda: self._rooms[room].blobs.update({name: content}))

    async def blob(self, room, name):
        return await self._call(lambda: self._rooms[room].blobs.get(name))

    async def rooms(self):
        return await self._call(lambda: sorted(id_ for id_, r in self._rooms.items() if r.batches))

    async def list_unfinished(self, room, version):
        listed = self._disk.unfinished
        await self._write(lambda: listed.update({room: max(version, listed.get(room, 0))}))

    async def unlist(self, room, version):
        listed = self._disk.unfinished
        await self._call(lambda: listed.get(room, version + 1) <= version and listed.pop(room))

    async def unfinished(self):
        return await self._call(self._disk.unfinished.copy)

    async def touch(self, room, until):
        await self._write(lambda: self._rooms[room].present.update(until))

    async def leave(self, room, participant):
        await self._call(lambda: self._rooms[room].present.pop(participant, None))

    async def present(self, room, now):
        present = self._rooms[room].present
        return await self._call(lambda: {id_ for id_, until in present.items() if now < until})

    async def publish(self, room, message):
        await self._call(lambda: self._tell(room, lambda listener: listener.message(message)))

    async def listen(self, room, listener):
        await self._call(lambda: self._rooms[room].listeners.update({self: listener}))

    async def unlisten(self, room):
        self._rooms[room].listeners.pop(self, None)

    async def close(self):
        self.is_cut_off = True

    def _tell(self, room, tell):
        for store, listener in self._rooms[room].listeners.items():
            if store is not self and not store.is_cut_off and not self._chance("hint lost"):
                delay = self._chance.delay(_LATENCY_S, "store slow")
                asyncio.get_running_loop().call_later(delay, tell, listener)

    async def _write(self, step):
        if self._disk.is_full:
            await asyncio.sleep(_LATENCY_S)
            raise StoreUnavailable("it is full")
        if not self.is_cut_off and self._chance("store write lands late"):
            asyncio.get_running_loop().call_later(self._chance.rng.uniform(0, 0.6), step)
            raise StoreUnavailable("it did not answer in time")
        return await self._call(step)

    async def _call(self, step):
        """The step is atomic, and is taken as the call begins or as it ends."""
        chance = self._chance
        if self.is_cut_off or chance("store refuses"):
            await asyncio.sleep(_LATENCY_S)
            raise StoreUnavailable("it cannot be reached")
        is_early = chance.rng and chance.rng.random() < 0.5
        result = step() if is_early else None
        await asyncio.sleep(chance.delay(_LATENCY_S, "store slow"))
        if not is_early and not self.is_cut_off:
            result = step()
        if self.is_cut_off or chance("store reply lost"):
            raise StoreUnavailable("its answer was lost")
        return result


def _now():
    return asyncio.get_running_loop().time()
