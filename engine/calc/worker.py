"""The child process: holds rooms' workbooks, and answers writes with the results that changed."""

import gc
import mmap
import os
import queue
import sys
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from engine.calc.messages import Change, Request, Row, receive_request, send_changes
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
        self._contents: dict[tuple[int, int], dict[int, Content]] = {}
        """By sheet and row, then by column."""
        self._results: dict[CellId, Result] = {}
        self._chars = 0
        self._frame = Workbook()
        self._model: Model | None = None

    def update(self, request: Request, rows: list[Row]) -> list[Change]:
        """Gives the results that changed, and those of the formulas that were written."""
        entered = _formulas_in(rows) if self._results else set()
        self._store(rows)
        found = None
        if self._model and not request.frame:
            found = self._model.write(rows, request.clock)
        if found is None:
            self._frame, self._model = request.frame or self._frame, None
            self._model = Model(self._frame, request.seed, self._running)
            held = ((*line, contents) for line, contents in self._contents.items())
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
            [self._running[0]] = Places(self._frame.layout).of([(sheet, row, {column: None})])
            os._exit(1)
        return changes

    def _store(self, rows: list[Row]) -> None:
        for sheet, row, writes in rows:
            held = self._contents.pop((sheet, row), None)
            contents = held | writes if held else writes
            if None in contents.values():
                contents = {at: content for at, content in contents.items() if content is not None}
            if contents:
                self._contents[sheet, row] = contents

    def _wordiest(self) -> CellId:
        """The formula that, with its copies, gives the most text."""
        chars, examples = Counter[tuple[str, ...]](), dict[tuple[str, ...], CellId]()
        for cell, result in self._results.items():
            at = result.anchor or cell
            if isinstance(formula := self._contents[at.sheet, at.row][at.column], Formula):
                chars[formula.wording] += _chars(result)
                if _chars(result):
                    examples.setdefault(formula.wording, at)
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


def _listen(requests: queue.SimpleQueue[tuple[Request, list[Row]]], beacon: Path) -> None:
    """The pipe closes however the server ends, and this hears it even amid an endless formula."""
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
            while True:
                requests.put(receive_request(pipe))
    finally:
        with suppress(OSError):
            beacon.unlink()
        os._exit(0)


def main(beacon: Path) -> None:
    gc.set_threshold(_COLLECT_EVERY_OBJECTS)
    with beacon.open("r+b") as file:
        running = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
    requests = queue.SimpleQueue[tuple[Request, list[Row]]]()
    threading.Thread(target=_listen, args=(requests, beacon), daemon=True).start()
    held: dict[int, Held] = {}
    while True:
        request, rows = requests.get()
        for replica in request.forget:
            held.pop(replica, None)
        if request.replica not in held:
            held[request.replica] = Held(running)
        send_changes(sys.stdout.buffer, held[request.replica].update(request, rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
