"""An event loop whose time jumps to the next timer, and in which one seed decides everything."""

import asyncio
import gc
import selectors
from contextlib import ExitStack, contextmanager
from itertools import count
from unittest.mock import patch
from uuid import UUID

from room.audience import Connection


class _Idle(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Every task waits, and no timer is set"
        self.now += timeout
        return []


class _Task(asyncio.Task):
    """A set of tasks is walked in the order of their hashes, which are otherwise addresses."""

    def __init__(self, coroutine, number, **options):
        self._number = number
        super().__init__(coroutine, **options)

    def __hash__(self):
        return self._number


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self, rng):
        self._idle, self._rng, numbers = _Idle(), rng, count()
        super().__init__(self._idle)
        self.set_task_factory(
            lambda loop, job, **more: _Task(job, next(numbers), loop=loop, **more)
        )

    def time(self):
        return self._idle.now

    def run_in_executor(self, executor, function, *arguments):
        """There are no threads: the work is done at one moment, a little later."""
        future = self.create_future()

        def work():
            if not future.cancelled():
                try:
                    future.set_result(function(*arguments))
                except Exception as error:
                    future.set_exception(error)

        self.call_later(self._rng.expovariate(1_000), work)
        return future


@contextmanager
def without_chance(rng):
    """Takes from the seed all that the room would take from the machine."""
    numbers = count()
    stand_ins = {
        "engine.op_ids.uuid4": lambda: UUID(int=rng.getrandbits(128)),
        "secrets.token_bytes": rng.randbytes,
        "secrets.randbits": rng.getrandbits,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        numbered = lambda each: vars(each).setdefault("number", next(numbers))  # noqa: E731
        stack.enter_context(patch.object(Connection, "__hash__", numbered))
        if gc.isenabled():  # A collection closes abandoned generators, at no moment of the seed's.
            gc.disable()
            stack.callback(gc.enable)
        yield
