"""What work costs in a small sheet and in a large one.

One server holds a ledger of each size, and one person works in them in turn, over a websocket. A
time runs from sending a command to its receipt, or to the values that follow, which are checked.
"""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median

from engine.op_ids import new_op_id
from engine.rules.commands import ChangeLines, Edit, Move, Sort, SortKey, ValueChange
from room import frames
from room.client import Client
from room.client.requests import edit_of
from tests.bench.books import COLUMNS, SHEET, last_row, ledger
from tests.bench.figures import Figure
from tests.bench.stage import STORES, serving

SIZES = (10_000, 100_000, 1_000_000)
RESHAPED = 100_000
EDITS, READS, WINDOW_ROWS = 200, 20, 50
INPUT, OWN_ROW = f"{SHEET}!J2", f"{SHEET}!J13"
DEPENDENTS = {f"{SHEET}!J{row}": row for row in range(3, 13)}
"""Each is the input times this."""
BLOCK, BESIDE = f"{SHEET}!A21:J5020", f"{SHEET}!K21:T5020"


class Ledger:
    """Each piece of work gives its times in seconds, by what was waited for."""

    async def open(self, stack, url, cells):
        self.cells, self._values = cells, asyncio.Queue()
        self._client = await stack.enter_async_context(await Client.create(url, "Ledger", "Ana"))
        await self._client.upload("ledger.xlsx", ledger(cells))
        formulas = {cell: f"=J2*{times}" for cell, times in DEPENDENTS.items()}
        read = await self._client.cells(f"{SHEET}!J2:J13")
        await self._client.send(edit_of(read, formulas | {INPUT: 0.0, OWN_ROW: "=ROW()"}))
        self._base = (await self._cell(INPUT)).version
        self._live = await stack.enter_async_context(self._client.live(on_frame=self._hear))
        self._version = self._live.version
        return self

    def _hear(self, frame):
        if isinstance(frame, frames.Values):
            self._values.put_nowait((frame, time.perf_counter()))

    async def _cell(self, address):
        """A read waits for the values of the latest version."""
        [cell] = (await self._client.cells(address)).cells
        return cell

    async def _send(self, kind, **fields):
        command = kind(op_id=new_op_id(), as_of=self._version, **fields)
        self._sent = time.perf_counter()
        receipt = await self._live.send(command)
        assert receipt.status == "applied", receipt
        self._version = receipt.version
        return {"receipt": time.perf_counter() - self._sent}

    async def _shown(self, expected):
        while True:
            frame, heard = await self._values.get()
            if frame.version == self._version:
                assert {each.cell: each.value for each in frame.results} == expected
                return {"values": heard - self._sent}

    async def _read(self, address):
        value = (await self._cell(address)).value
        return value, {"values": time.perf_counter() - self._sent}

    async def edit(self):
        value = float(self._version)
        change = ValueChange(cell=INPUT, base_version=self._base, value=value)
        times = await self._send(Edit, changes=(change,))
        self._base = self._version
        return times | await self._shown({at: value * by for at, by in DEPENDENTS.items()})

    async def read_window(self):
        top, began = last_row(self.cells) // 2, time.perf_counter()
        read = await self._client.cells(f"{SHEET}!{top}:{top + WINDOW_ROWS - 1}")
        assert len(read.cells) == WINDOW_ROWS * len(COLUMNS)
        return {"answer": time.perf_counter() - began}

    async def insert_row(self):
        times = await self._send(ChangeLines, type="insert_rows", sheet=SHEET, at=1)
        return times | await self._shown({f"{SHEET}!J14": 14})

    async def delete_row(self):
        times = await self._send(ChangeLines, type="delete_rows", sheet=SHEET, at=1)
        return times | await self._shown({OWN_ROW: 13})

    async def sort(self):
        """By the net amount, the other way round from how it stands."""
        first, last = [(await self._cell(f"{SHEET}!G{row}")).value for row in (21, 5020)]
        key = SortKey(column="G", descending=first < last)
        times = await self._send(Sort, range=BLOCK, by=(key,))
        top, waited = await self._read(f"{SHEET}!G21")
        assert top >= last if key.descending else top <= last
        return times | waited

    async def move(self):
        """To the side. It is then moved back."""
        net = (await self._cell(f"{SHEET}!G21")).value
        times = await self._send(Move, range=BLOCK, to=f"{SHEET}!K21")
        moved, waited = await self._read(f"{SHEET}!Q21")
        assert moved == net
        await self._send(Move, range=BESIDE, to=f"{SHEET}!A21")
        await self._cell(INPUT)
        return times | waited


async def timed(work, step, ledgers, store, repeats=1):
    """The sheets take turns, so that a slow spell of the machine falls on all alike."""
    turns = [[await step(each) for each in ledgers] for _ in range(repeats)]
    return [
        Figure(
            f"{work}, to {until}",
            f"{each.cells:,} cells, {store}",
            "ms",
            median(turn[index][until] for turn in turns) * 1000,
        )
        for until in turns[0][0]
        for index, each in enumerate(ledgers)
    ]


async def work_in(url, store, runs):
    figures = []
    async with AsyncExitStack() as stack:
        ledgers = [await Ledger().open(stack, url, cells) for cells in SIZES]
        reshaped = [each for each in ledgers if each.cells == RESHAPED]
        for _ in range(runs):
            figures += await timed(
                "An edit with ten dependents", Ledger.edit, ledgers, store, EDITS
            )
            figures += await timed("Reading 500 cells", Ledger.read_window, ledgers, store, READS)
        for _ in range(runs):
            figures += await timed("Inserting a row at the top", Ledger.insert_row, reshaped, store)
            figures += await timed("Deleting it", Ledger.delete_row, reshaped, store)
        for _ in range(runs):
            figures += await timed("Sorting 50,000 cells", Ledger.sort, reshaped, store)
            figures += await timed("Moving 50,000 cells", Ledger.move, reshaped, store)
    return figures


def measure(runs):
    for store in STORES:
        with serving(store) as stage:
            yield from asyncio.run(work_in(stage.servers[0].url, store, runs))
