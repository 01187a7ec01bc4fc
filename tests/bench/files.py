"""Importing and exporting a ledger, and what that does to another room on the same server.

A server that has read one small file imports the ledger, is asked for its last values, exports it,
and is restarted to open it again. Meanwhile a writer in another room is due to edit a cell 20 times
a second. Each wait runs from when its edit was due, so a pause counts against every edit that it
holds up. Memory is the highest sum over the server and its children, read 20 times a second.
openpyxl reads the same bytes twice, read-only: for formulas, and for saved values. A million cells
are run once on each store.
"""

import asyncio
import io
import itertools
import math
import time
import zipfile
from contextlib import asynccontextmanager, suppress

import openpyxl
import psutil

from engine.rules.commands import Edit, ValueChange
from room import frames
from room.client import Client
from tests.bench import books
from tests.bench.figures import Figure, p99
from tests.bench.stage import STORES, cpu_s, resident_bytes, serving

SMALL, LARGE = 100_000, 1_000_000
EVERY_S = 0.05


def openpyxl_s(content):
    started = time.perf_counter()
    for data_only in (False, True):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for _ in book.active.iter_rows(values_only=True):
            pass
    return time.perf_counter() - started


class Bystander:
    """The other room's writer. Each edit is to a new cell, so none waits for the one before."""

    def __init__(self, client):
        self._client, self._rows = client, itertools.count(1)

    @asynccontextmanager
    async def editing(self):
        """Gives a list, which in the end holds each edit's wait in ms."""
        waits_ms, version = [], (await self._client.info()).version

        async def edit(due, row):
            change = ValueChange(cell=f"{books.SHEET}!Z{row}", base_version=0, value=row)
            assert (await live.send(Edit(op_id=f"e{row}", as_of=version, changes=(change,)))).ok
            waits_ms.append((time.perf_counter() - due) * 1000)

        async def pace():
            for due in itertools.count(time.perf_counter(), EVERY_S):
                await asyncio.sleep(due - time.perf_counter())
                edits.create_task(edit(due, next(self._rows)))

        async with self._client.live() as live, asyncio.TaskGroup() as edits:
            pacing = edits.create_task(pace())
            yield waits_ms
            pacing.cancel()


class Watch:
    """Measures each piece of work that one server does."""

    def __init__(self, server, bystander, cells, store):
        self._server, self._bystander, self._cells, self._store = server, bystander, cells, store
        self.figures = []

    def note(self, work, unit, amount):
        self.figures.append(Figure(f"{self._cells:,} cells: {work}", self._store, unit, amount))

    @asynccontextmanager
    async def over(self, work):
        process, sizes = self._server.process, []

        async def weigh():
            while True:
                with suppress(psutil.NoSuchProcess):  # A child ended as it was weighed.
                    sizes.append(await asyncio.to_thread(resident_bytes, process))
                await asyncio.sleep(EVERY_S)

        async with self._bystander.editing() as waits_ms:
            weighing = asyncio.create_task(weigh())
            started, before = time.perf_counter(), cpu_s(process)
            yield
            self.note(work, "s", time.perf_counter() - started)
            self.note(f"{work}, CPU", "s", cpu_s(process) - before)
            weighing.cancel()
        self.note(f"{work}, peak memory", "MB", max(sizes) / 1e6)
        if self._cells == LARGE:
            self.note(f"{work}, another room's p99", "ms", p99(waits_ms))
            self.note(f"{work}, another room's worst", "ms", max(waits_ms))


async def check_last_row(client, cells, expected):
    row = books.last_row(cells)
    read = await client.cells(f"{books.SHEET}!A{row}:{books.COLUMNS[-1]}{row}")
    for cell, value in zip(read.cells, expected, strict=True):
        assert math.isclose(cell.value, value[1]) if cell.formula else cell.value == value


async def exercise(stage, store, cells, reference_s):
    [server], content, told = stage.servers, books.ledger(cells), []
    *_, last = books.rows(cells)
    async with (
        await Client.create(server.url, "Ledger", "Ana") as ana,
        await Client.create(server.url, "Other", "Ben") as ben,
    ):
        assert (await ben.upload("Small.xlsx", books.ledger(100))).receipt.ok
        watch = Watch(server, Bystander(ben), cells, store)
        async with ana.live(on_frame=told.append):
            async with watch.over("import to values"):
                started = time.perf_counter()
                imported = await ana.upload("Ledger.xlsx", content)
                await check_last_row(ana, cells, last)
                watch.note(
                    "import, to openpyxl's", "times", (time.perf_counter() - started) / reference_s
                )
            assert imported.receipt.ok
            assert not imported.warnings
            async with watch.over("export"):
                exported = await ana.export_xlsx()
        assert zipfile.ZipFile(io.BytesIO(exported)).read(books.SHEET_PART).count(b"<c ") == cells
        reports = sum(isinstance(frame, frames.Progress) for frame in told)
        watch.note("progress, of both", "reports", reports)
        server.kill()
        server.start("serve", *stage.store_options)
        async with watch.over("reopening to values"):
            await check_last_row(ana, cells, last)
    return watch.figures


def measure(runs):
    for cells in [SMALL] * runs + [LARGE]:
        reference_s = openpyxl_s(books.ledger(cells))
        yield Figure(f"{cells:,} cells: two passes", "openpyxl", "s", reference_s)
        for store in STORES:
            with serving(store) as stage:
                yield from asyncio.run(exercise(stage, store, cells, reference_s))
