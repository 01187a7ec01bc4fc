"""Pools of real calculators that pass from test to test, as one takes a while to start."""

import asyncio

import pytest

from engine.calc.pool import Calculators

_returned = []


class Borrowed(Calculators):
    """It has one user at a time. Closing it hands it on, unless it is still at work."""

    @classmethod
    def take(cls):
        while _returned:
            if (pool := _returned.pop()).is_idle:
                return pool
        return cls()

    @property
    def is_idle(self):
        """A job that outlives its test's event loop never gives its child back."""
        return len(self._free) == len(self._seats)

    async def close(self):
        if not self.is_idle:
            await super().close()
        elif not self._closed and self not in _returned:
            _returned.append(self)


@pytest.fixture
async def calculators():
    yield (pool := Borrowed.take())
    await pool.close()


def pytest_sessionfinish():
    async def close_all():
        while _returned:
            await Calculators.close(_returned.pop())

    asyncio.run(close_all())
