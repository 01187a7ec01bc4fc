"""The real calculator, run in this process, and at a time of the seed's choosing."""

import asyncio
from collections import deque

from engine.calc.messages import packed
from engine.calc.pool import Calculators
from engine.calc.replica import Closed
from engine.calc.worker import Held

_LATENCY_S = 0.01


class _Child:
    """It is its own seat."""

    closed, requests = False, 0

    def __init__(self):
        self.unwanted, self._held = deque(), {}

    def occupant(self):
        return self

    def ask(self, request, rows):
        while self.unwanted:
            self._held.pop(self.unwanted.popleft(), None)
        if request.replica not in self._held:
            self._held[request.replica] = Held(memoryview(bytearray(8)).cast("q"))
        return self._held[request.replica].update(request, packed(rows))


class LocalCalculators(Calculators):
    def __init__(self, chance):
        self._chance, self._child = chance, _Child()

    def warm_up(self):
        pass

    async def run(self, replica, job):
        if outcome := replica.run_without_child(job):
            return outcome
        await asyncio.sleep(self._chance.delay(_LATENCY_S, "calculator slow"))
        if self._child.closed:
            raise Closed
        return replica.run(self._child, job)

    async def close(self):
        self._child.closed = True
