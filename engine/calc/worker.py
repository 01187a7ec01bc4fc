"""The child process: holds rooms' workbooks, and answers writes with the results that changed."""

import gc
import mmap
import os
import pickle
import queue
import sys
import threading
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.allocating import return_large_blocks
from engine.calc.messages import Change, Parcel, Request, Row, send_changes, unpacked
from engine.calc.model import Model
from engine.calc.places import Places
from engine.limits import ROOM_MAX_CHARS
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId
from engine.sheet.results import Result, same
from engine.sheet.workbook import Workbook

_COLLECT_EVERY_OBJECTS = 500_000
"""A load makes millions of objects and no cycles. Looking for some took a fifth of its time."""


class Held:
    """The child's side of a replica."""

    def __init__(self, running: memoryview) -> None:
        self._running = running
        self._first: list[bytes] = []
        """The cells as they first came, compressed. Only a new model needs them again."""
        self._since: dict[tuple[int, int], dict[int, Content]] = {}
        """What has been written over those, by sheet and row, then by column."""
        self._results: dict[CellId, Result] = {}
        self._chars = 0
        self._frame = Workbook()
        self._model: Model | None = None

    def update(self, request: Request, parcels: Iterable[Parcel]) -> list[Change]:
        """Gives the results that changed, and those of the formulas that were written."""
        found, entered = None, set[CellId]()
        if self._model:
            rows = list(unpacked(parcels))
            entered = _formulas_in(rows)
            for sheet, row, writes in rows:
                self._since.setdefault((sheet, row), {}).update(writes)
            found = None if request.frame else self._model.write(rows, request.clock)
        if found is None:
            held = self._rows() if self._model else unpacked(self._keeping(parcels))
            self._frame, self._model = request.frame or self._frame, None
            self._model = Model(self._frame, request.seed, self._running)
            found = self._model.load(held, request.clock)
            found |= dict.fromkeys(self._results.keys() - found.keys())
        changes = [
            (at, new)
            for at, new in found.items()
            if at in entered or not same(new, self._results.get(at))
        ]
        for cell, result in changes:
            self._chars += _chars(result) - _chars(self._results.get(cell))
            if result:
                self._results[cell] = result
            else:
                del self._results[cell]
        if self._chars > ROOM_MAX_CHARS:
            # The server would keep them all. It takes this for a formula that ran out of memory.
            sheet, row, column = self._wordiest()
            [(self._running[0], _)] = Places(self._frame.layout).of([(sheet, row, {column: None})])
            os._exit(1)
        return changes

    def _keeping(self, parcels: Iterable[Parcel]) -> Iterator[Parcel]:
        for parcel in parcels:
            self._first.append(zlib.compress(parcel, level=1))
            yield parcel

    def _rows(self) -> Iterator[Row]:
        since = self._since.copy()
        for sheet, row, contents in unpacked(map(zlib.decompress, self._first)):
            yield sheet, row, contents | since.pop((sheet, row), {})
        yield from ((*line, contents) for line, contents in since.items())

    def _wordiest(self) -> CellId:
        """The formula that, with its copies, gives the most text."""
        chars, examples = Counter[tuple[str, ...]](), dict[tuple[str, ...], CellId]()
        wordings = {
            CellId(sheet, row, column): content.wording
            for sheet, row, contents in self._rows()
            for column, content in contents.items()
            if isinstance(content, Formula)
        }
        for cell, result in self._results.items():
            if _chars(result) and (at := result.anchor or cell) in wordings:
                chars[wordings[at]] += _chars(result)
                examples.setdefault(wordings[at], at)
        return examples[chars.most_common(1)[0][0]]


def _formulas_in(rows: list[Row]) -> set[CellId]:
    return {
        CellId(sheet, row, column)
        for sheet, row, writes in rows
        for column, content in writes.items()
        if isinstance(content, Formula)
    }


def _chars(result: Result | None) -> int:
    return len(result.value) if result and isinstance(result.value, str) else 0


def _listen(heard: queue.SimpleQueue[Any], beacon: Path) -> None:
    """The pipe closes however the server ends, and this hears it even amid an endless formula."""
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
            while True:
                heard.put(pickle.load(pipe))
    finally:
        with suppress(OSError):
            beacon.unlink()
        os._exit(0)


def main(beacon: Path) -> None:
    return_large_blocks()
    gc.set_threshold(_COLLECT_EVERY_OBJECTS)
    with beacon.open("r+b") as file:
        running = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
    heard = queue.SimpleQueue[Any]()
    threading.Thread(target=_listen, args=(heard, beacon), daemon=True).start()
    held: dict[int, Held] = {}
    while True:
        # A load begins while the server is still sending its parcels.
        request, parcels = heard.get(), iter(heard.get, None)
        for replica in request.forget:
            held.pop(replica, None)
        if request.replica not in held:
            held[request.replica] = Held(running)
        send_changes(sys.stdout.buffer, held[request.replica].update(request, parcels))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
