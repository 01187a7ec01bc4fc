"""On each store, keeps a room that uses every event and operation, and all that is read of it.

    python -m tests.formats.record

Run it once for each new format. The files of earlier formats stay as they are.
"""

import asyncio
import gzip
import io
import json
import sqlite3
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import httpx2
import xlsxwriter

from engine.log import FORMAT, Log
from engine.rules.events import Event
from engine.rules.fold import operations_of
from engine.rules.internal import ClaimRun, HoldRun
from engine.rules.state import AGENT, SERVER
from engine.rules.turn import Actor
from engine.sheet.operations import Operation
from room.client import Client
from room.server import open_store
from tests.harness.seats import Seat
from tests.harness.servers import Clock, running, until
from tests.harness.stores import RedisServer

HERE = Path(__file__).parent
MINUTES = b"# Minutes\n\nChurn fell to 2%.\n\n| $ thousands | 2026 |\n|---|---|\n| Burn | 420 |\n"
QUOTE = [{"document": "minutes.md", "quote": "Churn fell to 2%"}]
BOMB = '=LEN(SUBSTITUTE(SUBSTITUTE(REPT("a",30000),"a",REPT("a",30000)),"a",REPT("a",30000)))'


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Model")
        for row, cells in enumerate([("$ thousands", 2026), ("Burn", 510), ("Cash", 7560)]):
            sheet.write_row(row, 0, cells)
        sheet.write_formula("B4", "=B3/B2", book.add_format({"num_format": "0.0"}), 99)
        sheet.write("A5", "Note", book.add_format({"italic": True}))
        sheet.set_column(0, 0, 30)
        sheet.data_validation("B2", {"validate": "decimal", "criteria": ">", "value": 0})
        sheet.add_table("D1:D3", {"name": "Codes", "data": [["a"], ["b"]]})
        book.add_worksheet("Bulk").write_column(0, 0, range(2_001))
    return file.getvalue()


async def ended(seat, receipt):
    async def has_ended():
        return (await seat.client.run(receipt.run)).status not in ("queued", "running")

    await until(has_ended)
    return receipt.run


async def arrange(ben):
    await ben.do("format", range="Model!A1:B1", style={"bold": True})
    await ben.do("format", range="Gone!C:C", format="0.0")
    await ben.do("merge", range="Gone!A1:B1")
    await ben.do("hide_rows", sheet="Gone", at=3, count=1)
    await ben.do("freeze", sheet="Model", rows=1, columns=0)
    await ben.do("move_sheet", sheet="Gone", to=1)
    await ben.do("hide_sheet", sheet="Gone")
    await ben.do("add_chart", range="Model!A1:B4", kind="bar", title="Cash")
    thread = (await ben.do("comment", cell="Model!B2", text="Too low?")).version
    await ben.do("resolve_thread", thread=thread)
    await ben.do("checkpoint", name="Arranged")


async def govern(ana, ben):
    private = (await ben.client.add_document("mine.txt", b"Mine.", private=True)).document
    await ben.do("remove_private_document", document=private.id)
    await ana.do("set_role", name="Ben", role="host")
    await ana.do("revoke_invites")
    await ana.do("set_listed", on=True)
    await ana.do("set_locale", locale="en-CA")
    for stage in ("draft", "live"):
        await ana.do("set_stage", stage=stage)


async def use(ana, ben, bot):
    await ana.client.upload("model.xlsx", workbook())
    minutes = (await ana.client.add_document("minutes.md", MINUTES)).document
    draft = (await ben.client.add_document("draft.txt", b"Churn rose.")).document
    await ben.do("supersede", document=draft.id, by=minutes.id)
    await ana.do("set_recheck", on=False)
    await ana.do("set_spending_cap", dollars=5)
    await ana.do("set_review", on=True)
    await ben.do("add_sheet", name="Scratch")
    await ben.do("rename_sheet", sheet="Scratch", name="Gone")
    await ben.do("undo", version=(await ben.do("delete_sheet", sheet="Gone")).version)
    await arrange(ben)
    await govern(ana, ben)
    await ben.do("define_name", name="Burn", formula="=Model!$B$2")
    await ben.do("insert_rows", sheet="Bulk", at=2, count=2)
    await ben.do("delete_rows", sheet="Bulk", at=3, count=2)
    await ben.do("undo", version=(await ben.do("delete_rows", sheet="Bulk", at=5)).version)
    await ben.do("sort", range="Bulk!A1:A5", by=[{"column": "A", "descending": True}])
    await ben.write(await ben.read("Model"), **{"Model!F1": BOMB, "Model!F2": True})
    await ben.read("Model")
    await ben.do("lock", range="Model!H1:H2")
    await ana.do("lock", range="Model!H2")
    await ben.do("unlock", range="Model!H1")
    for fate, seat, value in (("reject", ana, 1), ("withdraw", bot, 2)):
        made = await bot.write(await bot.read("Model"), **{"Model!G1": value})
        await seat.do(fate, proposal=made.proposal, reason="Not now")
    await bot.write(await bot.read("Model"), **{f"Model!G{row}": row for row in (1, 2, 3)})
    for fate, cell in ("approve", "Model!G1"), ("reject", "Model!G2"):
        [shown] = await ana.proposals()
        part = {"cells": [cell], "as_of": shown.as_of}
        await ana.do(fate, proposal=shown.id, version=shown.version, part=part, reason="Checked")
    await ana.do("remove_agent", name="Bot")
    runs = [await ended(ana, await ana.do("say", text="@agent check Model against the documents"))]
    await ben.do("approve", proposal=(await ben.proposals())[0].id)
    frame = {"goal": "Churn", "expected_context": ["minutes.md"]}
    asked = await ana.do("ask", text="Did churn fall? Write a memo", frame=frame)
    runs.append(await ended(ana, asked))
    asked = await ana.do("ask", text="set cash to 8000", budgets={"steps": 1})
    await ended(ana, asked)
    runs.append(await ended(ana, await ana.do("continue", run=asked.run)))
    for cell in ("Model!B3", "Model!B4"):
        await ana.do("link", cell=cell, evidence=QUOTE)
    await ben.do("sign_off", cell="Model!B3")
    await ana.do("unlink", cell="Model!B4")
    claim = {"kind": "claim", "text": "Churn fell", "evidence": QUOTE, "cells": ["Model!B2"]}
    claim["styles"] = [{"start": 0, "end": 5, "style": "bold"}]
    await ana.do("edit_notebook", blocks=[{"id": "a", "base_version": 0, "content": claim}])
    return runs, minutes.id


async def hold_and_stop(ana, served):
    await served.runner.close()
    run = (await ana.do("ask", text="Wait")).run
    claim = await served.room.submit(Actor(SERVER.id), ClaimRun(op_id="c", run=run, lease_s=9))
    await served.room.submit(Actor(AGENT.id, run, claim.version), HoldRun(op_id="h", lease_s=9))
    await ana.do("stop", run=run)


async def check_that_all_is_used(log):
    events = [entry.event async for entry in log.entries(0)]
    used = {*map(type, events), *(type(op) for event in events for op in operations_of(event))}
    unused = {kind for union in (Event, Operation) for kind in get_args(get_args(union)[0])} - used
    assert not unused, unused


async def read(url, room, token, routes):
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
        answers = {route: await http.get(f"{url}/api/rooms/{room}{route}") for route in routes}
    return {route: answer.raise_for_status().json() for route, answer in answers.items()}


async def record(store):
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(running(store, Clock()))
        host = await Client.create(server.url, "Stored", "Ana")
        member = await Client.join(await host.invite_link(), "Ben")
        agent = Client(server.url, host.room, await host.add_agent("Bot", ("edit",)))
        ana, ben, bot = seats = [
            Seat(await stack.enter_async_context(c)) for c in (host, member, agent)
        ]
        for seat in seats:
            await stack.enter_async_context(seat.live)
        runs, document = await use(ana, ben, bot)
        async with server.hub.room(host.room) as served:
            await hold_and_stop(ana, served)
        await check_that_all_is_used(Log(server.hub.services.store, host.room))
        routes = ["", "/events?after=0", "/cells?range=Model", "/cells?range=Bulk!A1:A5", "/ties"]
        routes += ["/history?cell=Model!B2", "/history?cell=Bulk!A2000", "/notebook"]
        routes += ["/charts", "/comments"]
        routes += [f"/documents/{document}", *(f"/runs/{run}" for run in runs)]
        answers = await read(server.url, host.room, host.token, routes)
    del answers[""]["present"]
    return {"room": host.room, "token": host.token, "handoff": runs[-1], "answers": answers}


def record_on_sqlite():
    with TemporaryDirectory() as name:
        recorded = asyncio.run(record(open_store(Path(name), None)))
        with closing(sqlite3.connect(Path(name) / "rooms.sqlite3")) as db:
            db.execute("VACUUM INTO ?", [str(copy := Path(name) / "copy")])
        (HERE / f"{FORMAT}.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
    (HERE / f"{FORMAT}.json.gz").write_bytes(gzip.compress(json.dumps(recorded).encode()))


def record_on_redis():
    with RedisServer() as redis:
        recorded = asyncio.run(record(open_store(None, redis.url)))
        keys = redis.client.keys()
        recorded["keys"] = {key.hex(): redis.client.dump(key).hex() for key in keys}
    (HERE / f"{FORMAT}.redis.json.gz").write_bytes(gzip.compress(json.dumps(recorded).encode()))


if __name__ == "__main__":
    record_on_sqlite()
    record_on_redis()
