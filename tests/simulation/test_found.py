"""What the simulation has found. A seed would stop finding it after any change to the room."""

import asyncio
import json
from types import SimpleNamespace

from engine.calc.errors import CIRCULAR
from engine.calc.messages import Request, packed
from engine.calc.worker import Held
from engine.sheet.formula import anchor
from engine.sheet.layout import CellId
from engine.sheet.operations import CreateSheet
from engine.sheet.results import Result, Results, value_of
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import Workbook
from room import access, live
from room.outbox import Outbox
from tests.simulation.chance import Chance
from tests.simulation.network import Wire
from tests.simulation.server import Server
from tests.simulation.store import Disk

A1, A2 = CellId(1, 1, 1), CellId(1, 2, 1)
BOOK = Workbook().after([CreateSheet(1, "Sheet1")], UNWRITTEN)


def test_a_cleared_formula_does_not_show_the_result_that_trails_it():
    results = Results()
    results.put(A1, Result(420.0))
    results.put(A2, Result(2.0, anchor=A1))
    assert [value_of(at, BOOK, results) for at in (A1, A2)] == [None, 2]


def test_a_formula_that_reads_its_own_cell_does_not_end_the_calculator():
    held = Held(memoryview(bytearray(8)).cast("q"))
    held.update(Request(1, 0, 0, BOOK), packed([(1, 1, {1: anchor("=1+1", BOOK.layout, 1)})]))
    own = packed([(1, 2, {1: anchor("=A2+1", BOOK.layout, 1)})])
    changes = held.update(Request(1, 0, 0, None), own)
    assert dict(changes)[A2].value == CIRCULAR


async def test_a_resume_that_races_a_cut_is_sent_nothing(monkeypatch):
    disk, chance = Disk(), Chance()
    server = Server(disk, chance, lambda: 0)
    created = await server.hub.create_room("Q3", "Ana")
    async with server.hub.room(created.room) as served:
        history, batches = served.room.history, len(disk.rooms[created.room].batches)
        await access.admit(served.room, "Ben", "member")

    def cut_first(*arguments, events_after=live.events_after):
        disk.cut(created.room, batches)
        return events_after(*arguments)

    monkeypatch.setattr(live, "events_after", cut_first)
    heard = asyncio.Queue()
    wire = Wire(chance, created.room, heard.put_nowait, lambda: heard.put_nowait("closed"))
    server.accept(wire)
    wire.send(json.dumps({"type": "hello", "token": created.token, "history": history}))
    assert await heard.get() == "closed"
    await server.stop(crash=False)


async def test_an_edit_after_a_deletion_that_crossed_another_never_lands_a_row_off(table):
    ana, ben, *_ = table
    read = await ben.read()
    await ana.do("delete_rows", at=2)
    deletion = await ben.do("delete_rows", at=2, count=2, as_of=read.version)
    receipt = await ben.write(read, {"after": deletion.op_id}, A3="meant for the fifth row")
    assert await ana.values() == {}
    assert (deletion.reason, receipt.reason) == ("cell_deleted", "after_refused")


async def test_a_proposal_whose_deletion_has_been_overtaken_is_not_extended(table):
    ana, _, bot, _ = table
    proposed = await bot.do("delete_rows", at=2)
    read = await bot.read()
    await ana.do("delete_rows", at=2)
    receipt = await bot.write(read, {"extends": proposed.proposal}, A3=420)
    assert receipt.reason == "cell_deleted"
    assert [proposal.changes for proposal in await ana.proposals()] == [[]]


async def test_an_extension_does_not_guess_between_two_sheets_of_one_name(table):
    ana, _, bot, _ = table
    proposed = await bot.do("rename_sheet", sheet="Sheet1", name="Plan")
    await ana.do("add_sheet", name="Plan")
    read = await bot.read()
    await ana.do("rename_sheet", sheet="Plan", name="Other")
    receipt = await bot.write(read, {"extends": proposed.proposal}, **{"Plan!A1": 420})
    assert receipt.reason == "name_taken"


def test_a_client_that_is_cut_off_is_sent_nothing_from_after_the_cut():
    sent = []
    outbox = Outbox(SimpleNamespace(is_full=False, send_now=sent.append), lambda: 0)
    outbox.put(b"95")
    outbox.cut_off.set()
    outbox.put(b"110")
    outbox.open()
    assert sent == [b"[95]"]
