"""The Python client goes on working with a server that has learnt new things."""

import json

import pytest
from pydantic import ValidationError
from websockets.asyncio.server import serve

from engine.rules.receipts import Receipt
from engine.views import shapes
from room import bodies, frames
from room.client import Client, Refused, RequestError, commands
from room.client.answers import read

REFUSAL = {"ok": False, "op_id": "1", "reason": "embargoed", "message": "Not yet", "until": 5}
HEADING = {"at": "2027-01-05T10:00:00Z", "author": {"name": "Ana", "kind": "committee"}}
EVENTS = [
    {"type": "vote_cast", "version": 8, **HEADING},
    {"type": "stage_set", "version": 9, "stage": "sealed", "seal": "wax", **HEADING},
]


async def test_new_frames_and_events_are_passed_over_and_new_words_are_kept():
    async def newer(socket):
        await socket.recv()
        events = {"type": "events", "version": 9, "history": "9-a", "events": EVENTS}
        await socket.send(json.dumps([{"type": "weather"}, events]))
        await socket.recv()
        await socket.send(json.dumps([{"type": "receipt", "receipt": REFUSAL}]))
        await socket.recv()
        await socket.send(json.dumps([{"type": "error", "error": "banned", "message": "Go"}]))
        await socket.close(1008)

    seen = []
    async with serve(newer, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with Client(url, "room", "token") as client, client.live((), seen.append) as live:
            receipt = await live.send(commands.Say(op_id="1", text="Hello"))
            with pytest.raises(RequestError, match="Go") as failure:
                await live.send(commands.Say(op_id="2", text="Hello?"))
    assert isinstance(receipt, Refused) and (receipt.reason, receipt.cells) == ("embargoed", ())
    assert [type(frame) for frame in seen] == [frames.Events, frames.Answer, frames.Problem]
    [event] = seen[0].events
    assert (event.stage, event.author.kind, event.at.year) == ("sealed", "committee", 2027)
    assert (live.version, failure.value.error) == (9, "banned")


async def test_a_proxys_own_json_is_a_request_error():
    def refuse(connection, _):
        response = connection.respond(502, '{"detail": "No upstream"}')
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "application/json"
        return response

    async with serve(None, "127.0.0.1", 0, process_request=refuse) as proxy:
        url = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with Client(url, "room", "token") as client:
            with pytest.raises(RequestError, match="Bad Gateway"):
                await client.info()


async def test_a_real_answer_reads_the_same_with_a_new_field_in_every_object(table):
    def widened(sent):
        if isinstance(sent, dict):
            return {name: widened(each) for name, each in sent.items()} | {"novel": 1}
        return list(map(widened, sent)) if isinstance(sent, list) else sent

    await table.ana.write(A1="=1/0", A2=2)
    await table.ana.do("format", range="A1", style={"bold": True})
    await table.bot.write(A2=3)
    client = table.ana.client
    for answer in await client.info(), await client.events(), await client.cells("Sheet1"):
        assert read(type(answer), json.dumps(widened(answer.model_dump(mode="json")))) == answer


def test_a_new_flag_or_look_is_kept_beside_the_known_ones():
    sent = {"cell": "S!A1", "value": {"error": "#N/A"}, "version": 2, "author": None}
    flags, style = ("inputs_changed", "audited"), {"bold": True, "align": "fill", "shadow": 1}
    cell = read(shapes.Cell, json.dumps(sent | {"flags": flags, "style": style}))
    assert (cell.flags, cell.value.error) == (flags, "#N/A")
    assert (cell.style.bold, cell.style.align) == (True, "fill")


@pytest.mark.parametrize(
    ("shape", "sent"),
    [
        (Receipt, {"ok": False, "op_id": "1", "reason": "embargoed"}),
        (Receipt, REFUSAL | {"reason": 7}),
        (bodies.EventsPage, {"events": [EVENTS[1] | {"version": "ninth"}], "next": None}),
    ],
)
def test_what_is_broken_is_not_taken_for_new(shape, sent):
    with pytest.raises(ValidationError):
        read(shape, json.dumps(sent))
