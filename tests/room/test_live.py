"""The websocket's frames."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from websockets.asyncio.client import connect

from engine import limits
from engine.limits import LISTED_CELLS_MAX
from room import frames
from room.client import Client, RequestError, commands
from room.server import sqlite_path


def results(seat):
    told = [r for f in seat.frames if isinstance(f, frames.Values) for r in f.results or ()]
    return {result.cell.removeprefix("Sheet1!"): result.value for result in told}


async def test_edits_values_and_chat_reach_everyone(any_table):
    ana, ben, *_ = any_table
    await ana.write(A1=2, A2="=A1*21")
    await ana.do("say", text="<b>done</b>")
    await ben.sees(frames.Values, lambda _: results(ben) == {"A2": 42})
    await ben.sees(frames.Events, lambda frame: frame.events[-1].type == "message_said")
    edited, said = ben.events[-2:]
    assert [(c.cell, c.value, c.formula) for c in edited.changes] == [
        ("Sheet1!A1", 2, None),
        ("Sheet1!A2", None, "=A1*21"),
    ]
    assert (said.author.name, said.text) == ("Ana", "<b>done</b>")


async def test_a_spill_is_told_as_it_grows_shrinks_and_is_cleared(table):
    ana = table.ana
    await ana.write(A1=3, B1="=SEQUENCE(A1)")
    await ana.sees(frames.Values, lambda _: results(ana) == {"B1": 1, "B2": 2, "B3": 3})
    assert (await ana.cell("B3")).spilled_from == "Sheet1!B1"
    await ana.write(A1=2)
    await ana.sees(frames.Values, lambda _: results(ana)["B3"] is None)
    ana.frames.clear()
    await ana.write(B2=None)
    await ana.sees(frames.Values, lambda _: results(ana).get("B2") == 2)


async def test_a_newcomer_gets_the_watched_cells_and_the_chat(table, sit):
    ana = table.ana
    await ana.write(A1=2, A2="=A1*21", Z99="far")
    await ana.do("say", text="hello")
    late = await sit(Client(ana.client.url, ana.client.room, ana.client.token), ["Sheet1!A1:C9"])
    assert [message.text for message in (await late.sees(frames.Snapshot)).chat] == ["hello"]
    assert [cell.value for cell in (await late.sees(frames.Watched)).cells] == [2, 42]


async def test_a_bulk_edit_is_announced_without_its_cells(table):
    await table.ana.write(**{f"A{row}": row for row in range(1, LISTED_CELLS_MAX + 2)})
    event = table.ana.events[-1]
    assert (event.changes, event.operations[0].count) == (None, LISTED_CELLS_MAX + 1)


async def test_a_malformed_frame_is_explained_and_the_socket_stays_open(table):
    ana = table.ana.client
    async with connect(f"ws{ana.url[4:]}/api/rooms/{ana.room}/live") as socket:
        await socket.send(json.dumps({"type": "hello", "token": ana.token}))
        for frame in (
            "{",
            '{"type": "edit", "op_id": "7"}',
            '{"type":"say","op_id":"8","text":"x"}',
        ):
            await socket.send(frame)
        received = []
        while not any(frame["type"] == "receipt" for frame in received):
            received += json.loads(await socket.recv())
    problems = [frame for frame in received if frame["type"] == "error"]
    assert [problem["op_id"] for problem in problems] == [None, "7"]
    assert "as_of" in problems[1]["message"]


async def test_a_wrong_token_or_a_full_room_is_told_so(table, sit, monkeypatch):
    ana = table.ana.client
    with pytest.raises(RequestError, match="not one of this room's"):
        await sit(Client(ana.url, ana.room, "guess"))
    monkeypatch.setattr(limits, "CONNECTIONS_MAX", 4)
    await sit(Client(ana.url, ana.room, ana.token))
    with pytest.raises(RequestError, match="at most 4 connections"):
        await sit(Client(ana.url, ana.room, ana.token))


async def test_everyone_is_told_what_an_import_had_to_change(table):
    await table.ana.client.upload("costs.csv", b"Rent,100\n")
    [warning] = (await table.ana.client.upload("costs.csv", b"Rent,200\n")).warnings
    told = await table.ben.sees(frames.Events, lambda f: f.events[0].type == "message_said")
    assert (told.events[0].author.name, warning in told.events[0].text) == ("Sheetroom", True)


async def test_the_first_to_connect_is_told_of_the_end_of_a_lock_just_taken(serve, sit):
    ana = await Client.create((await serve()).url, "Q3", "Ana")
    lock = commands.Lock(op_id="1", range="Sheet1!A1", as_of=(await ana.info()).version)
    assert (await ana.send(lock)).ok
    seat = await sit(ana)
    assert (await seat.sees(frames.Snapshot)).room.locks
    assert (await seat.do("unlock", range="A1")).ok
    await seat.sees(frames.Locks, lambda frame: not frame.locks)


async def test_a_room_that_cannot_be_read_says_so(serve, sit, tmp_path):
    async with await Client.create((await serve()).url, "Q3", "Ana") as ana:
        with closing(sqlite3.connect(sqlite_path(tmp_path))) as db, db:
            db.execute("UPDATE batches SET body = substr(body, 1, 20)")
    with pytest.raises(RequestError, match="The log") as failure:
        await asyncio.wait_for(sit(Client((await serve()).url, ana.room, ana.token)), 20)
    assert (failure.value.status, failure.value.error) == (500, "unreadable_log")
