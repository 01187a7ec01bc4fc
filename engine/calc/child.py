"""Starts one child process, talks to it, and kills it if it passes a limit. Calls here block."""

import mmap
import pickle
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from engine.allocating import engine_settings
from engine.calc.messages import Change, Request, Row, receive_changes, send_request
from engine.calc.places import Place
from engine.metrics import CALCULATOR_RESTARTS
from engine.spawning import spawn, usage

_WATCH_INTERVAL_S = 0.05


class Allowance(NamedTuple):
    """Times are processor time, so that a busy or sleeping machine condemns no formula."""

    memory_bytes: int
    formula_s: float
    calculation_s: float


class Death(NamedTuple):
    formula: Place | None
    """The one that was being worked on, if it may be the cause."""
    timed_out: bool


class Child:
    def __init__(self, allowance: Allowance) -> None:
        self.unwanted = deque[int]()
        """Replicas for it to drop. Any thread may add to them."""
        self.requests = 0
        self._allowance = allowance
        self._busy = False
        self._verdicts: dict[int, Death] = {}
        """By request, since a kill may land just after its request was answered."""
        self._stopped = threading.Event()
        # A word of shared memory, where the child keeps the formula it is on. It outlives a crash.
        with tempfile.NamedTemporaryFile(prefix="sheetroom-", delete=False) as file:
            file.write(bytes(8))
            file.flush()
            self._beacon, self._running = Path(file.name), mmap.mmap(file.fileno(), 0)
        self._process = spawn("engine.calc.worker", str(self._beacon), **engine_settings())
        self._watchman = threading.Thread(target=self._watch, daemon=True)
        self._watchman.start()

    def ask(self, request: Request, rows: Iterable[Row]) -> Iterable[Change] | Death:
        assert self._process.stdin and self._process.stdout
        self.requests += 1
        self._busy = True
        forget = tuple(self.unwanted.popleft() for _ in range(len(self.unwanted)))
        try:
            send_request(self._process.stdin, request._replace(forget=forget), rows)
            return receive_changes(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            CALCULATOR_RESTARTS.inc()
            return self._verdicts.get(self.requests) or Death(self._formula(), timed_out=False)
        finally:
            self._busy = False

    def kill(self) -> None:
        """Any thread may call this. It ends an `ask` at once."""
        self._process.kill()

    def close(self) -> None:
        self._stopped.set()
        self._watchman.join()
        with suppress(OSError), self._process:
            self.kill()
        self._process.wait()
        self._running.close()
        with suppress(OSError):
            self._beacon.unlink()

    def _formula(self) -> Place | None:
        return int.from_bytes(self._running[:], sys.byteorder) or None

    def _watch(self) -> None:
        request, formula, request_began_s, formula_began_s = 0, None, 0.0, 0.0
        while not self._verdicts and not self._stopped.wait(_WATCH_INTERVAL_S):
            if not self._busy:
                continue
            try:
                used_s, memory_bytes = usage(self._process)
            except psutil.Error:
                return
            if request != self.requests:
                request, formula, request_began_s = self.requests, None, used_s
            if formula != (now := self._formula()):
                formula, formula_began_s = now, used_s
            if memory_bytes > self._allowance.memory_bytes:
                self._verdicts[request] = Death(formula, timed_out=False)
            elif formula and used_s - formula_began_s > self._allowance.formula_s:
                self._verdicts[request] = Death(formula, timed_out=True)
            elif used_s - request_began_s > self._allowance.calculation_s:
                self._verdicts[request] = Death(None, timed_out=True)
        if self._verdicts:
            self.kill()
