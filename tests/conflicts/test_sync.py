"""Drops, resumes, restores, and stores that fail."""

import asyncio
import json
import socket
import threading
from itertools import count

import pytest
from websockets.asyncio.client import connect

from engine import deciding, limits, open_room
from engine.calc.pool import Calculators
from engine.recall import recall
from engine.rules import effort
from engine.rules.decide import decide
from engine.rules.turn import Actor
from engine.store.interface import StoreUnavailable
from room import access, frames, hub, outbox, status
from room.client import Client, RequestError
from room.server import open_store
from tests.harness.link import Link
from tests.harness.seats import edit
from tests.harness.servers import until


@pytest.fixture
async def far(table, sit):
    """Ben on a second device, over a link that the test can cut."""
    async with Link(table.servers[0].url) as link:
        ben = table.ben.client
        yield await sit(Client(link.url, ben.room, ben.token), ["Sheet1!A1:C9"]), link


async def test_an_edit_whose_receipt_was_lost_is_resent_and_applies_once(table, far):
    ben, link = far
    command = edit(await ben.read(), B2=1)
    link.replies_arrive = False
    sending = asyncio.create_task(ben.live.send(command))
    await until(table.ana.values)
    link.cut()
    link.mend()
    receipt = await sending
    assert [w.version for w in (await table.ana.client.history("Sheet1!B2")).writes] == [
        receipt.version
    ]


async def test_a_client_resumes_with_exactly_the_events_that_it_missed(table, far):
    ben, link = far
    start = ben.live.version
    link.cut()
    await table.ana.write(A1=2)
    await table.ana.do("insert_rows", at=1)
    await table.ana.write(B2="=A2*2")
    await table.ana.values()  # A resume does not wait long for a cold calculator.
    link.mend()
    last = await table.ana.do("say", text="done")
    await ben.sees(frames.Events, lambda frame: frame.version == last.version)
    assert [event.version for event in ben.events] == list(range(start + 1, last.version + 1))
    assert ben.events[0].changes[0].cell == "Sheet1!A1"
    assert sum(isinstance(frame, frames.Snapshot) for frame in ben.frames) == 1
    await ben.sees(frames.Watched, lambda frame: [c.value for c in frame.cells] == [2, 4])


async def test_a_long_sleeper_gets_a_snapshot_and_their_edits_are_judged(table, far, monkeypatch):
    monkeypatch.setattr(limits, "RESUME_MAX_EVENTS", 3)
    ben, link = far
    read = await ben.read()
    link.cut()
    unsent = asyncio.gather(ben.write(read, A1="clash"), ben.write(read, B1="free"))
    for number in range(5):
        await table.ana.write(A1=number)
    link.mend()
    clash, free = await unsent
    assert (clash.reason, free.ok) == ("conflict", True)
    snapshot = await ben.sees(frames.Snapshot, lambda frame: frame.room.version > read.version)
    assert not snapshot.history_changed


async def test_clients_of_two_servers_see_one_order(any_table):
    ana, ben, *_ = any_table
    read = await ana.read()
    receipts = await asyncio.gather(
        *(
            seat.write(read, **{f"{column}{row}": row})
            for row in range(1, 101)
            for seat, column in ((ana, "A"), (ben, "B"))
        )
    )
    last = max(receipt.version for receipt in receipts)
    for seat in (ana, ben):
        await seat.sees(frames.Events, lambda frame: frame.version == last)
    assert ana.events[-200:] == ben.events[-200:]
    assert [event.version for event in ana.events[-200:]] == list(range(last - 199, last + 1))


async def test_a_read_on_one_server_sees_what_another_acknowledged(any_table):
    for number in range(10):
        await any_table.ana.write(A1=number, B1="=A1*2")
        assert await any_table.ben.values() == {"A1": number, "B1": number * 2}


async def test_a_read_under_load_has_the_values_of_the_version_that_it_reports(table):
    ana, ben, *_ = table
    await ana.write(A1=0, B1="=A1*2")

    async def keep_writing():
        for number in range(1, 60):
            await ana.write(A1=number)

    writing = asyncio.create_task(keep_writing())
    while not writing.done():
        values = await ben.values()
        assert values["B1"] == values["A1"] * 2
    await writing


async def test_someone_who_comes_while_the_room_unloads_gets_a_live_room(serve, sit, clock):
    server = await serve()
    client = await Client.create(server.url, "Idle", "Ana")
    await client.send(edit(await client.cells("Sheet1"), A1=1))
    clock.now += hub.IDLE_S + 1
    await server.hub.tick()
    assert server.hub.open_rooms == []

    async def come():
        async with server.hub.room(client.room) as served:
            host = access.authenticate(served.room, client.token)
            return await served.room.submit(Actor(host.id), command)

    command = edit(await client.cells("Sheet1"), A2=2)
    clock.now += hub.IDLE_S + 1
    _, receipt = await asyncio.gather(server.hub.tick(), come())
    assert receipt.ok
    assert await (await sit(client)).values() == {"A1": 1, "A2": 2}


@pytest.mark.parametrize("by", ["deadline", "backlog"])
async def test_a_client_that_stops_reading_is_cut_off_and_holds_up_nobody(
    table, clock, monkeypatch, by
):
    ana, _, _, [server] = table
    if by == "backlog":
        monkeypatch.setattr(outbox, "OUTBOX_MAX_BYTES", 2_000_000)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    address = f"ws{server.url[4:]}/api/rooms/{ana.client.room}/live"
    deaf = await connect(address, sock=narrow)
    await deaf.send(json.dumps({"type": "hello", "token": ana.client.token}))
    await deaf.recv()
    deaf.transport.pause_reading()
    async with server.hub.room(ana.client.room) as served:
        assert len(served.audience.connections) == 4
        for column in "ABCDEFGHIJKLMNOPQRST":
            big = {f"{column}{row}": "x" * 30_000 for row in range(1, 21)}
            assert (await ana.write(await ana.read("Sheet1!Z1"), **big)).ok
        for seat in table[:3]:
            await seat.sees(frames.Events, lambda frame: frame.version == ana.live.version)
        if by == "deadline":
            assert len(served.audience.connections) == 4
            clock.now += limits.SEND_DEADLINE_S + 1
            await server.hub.tick()
        await until(lambda: len(served.audience.connections) == 3)
    deaf.transport.abort()


async def test_an_append_whose_answer_is_lost_is_learnt_from_the_log(table, monkeypatch):
    store = table.servers[0].hub.services.store
    append = store.append

    async def append_and_lose_the_answer(*arguments):
        monkeypatch.setattr(store, "append", append)
        await append(*arguments)
        raise StoreUnavailable("the connection dropped")

    monkeypatch.setattr(store, "append", append_and_lose_the_answer)
    receipt = await table.ana.write(B2=1)
    assert receipt.ok
    assert [e.version for e in table.ana.events if e.type == "edit_applied"] == [receipt.version]


async def test_while_redis_is_full_nobody_is_told_saved_and_edits_wait(
    own_redis, serve, gather_round
):
    ana, ben, *_ = await gather_round([await serve(open_store(None, own_redis.url))])
    read = await ana.read()
    own_redis.client.config_set("maxmemory", 1)
    waiting = asyncio.create_task(ana.write(read, A1=1))
    await ben.sees(frames.Status, lambda frame: not frame.can_save)
    over_http = edit(read, A2=2)
    with pytest.raises(RequestError) as failure:
        await ben.client.send(over_http)
    assert (failure.value.status, failure.value.error) == (503, "store_unavailable")
    with pytest.raises(RequestError, match="cannot be reached or is full"):
        await Client.create(ana.client.url, "Another", "Ana")
    assert not waiting.done()
    assert await ben.values() == {}
    own_redis.client.config_set("maxmemory", 0)
    assert (await waiting).ok
    assert (await ben.client.send(over_http)).ok
    assert await ben.values() == {"A1": 1, "A2": 2}


def back_up(redis):
    """Gives a function that puts Redis back as it is now."""
    backup = {key: redis.dump(key) for key in redis.scan_iter()}

    def restore():
        with redis.pipeline() as pipeline:
            pipeline.flushall()
            for key, dumped in backup.items():
                pipeline.restore(key, 0, dumped)
            pipeline.execute()

    return restore


async def test_after_a_restore_nothing_from_the_lost_history_applies(
    own_redis, serve, gather_round
):
    ana, ben, *_ = await gather_round([await serve(open_store(None, own_redis.url))])
    await ana.write(A1="kept")
    restore = back_up(own_redis.client)
    await ben.write(A2="lost")
    sleeping = await ben.read()
    restore()
    for row in range(3, 6):
        await ana.client.send(edit(await ana.read(), **{f"A{row}": row}))
    assert (await ana.read()).version > sleeping.version
    await ben.sees(frames.Snapshot, lambda frame: frame.history_changed)
    assert (await ben.write(sleeping, B2="stale")).reason == "history_changed"
    assert await ben.values() == {"A1": "kept", "A3": 3, "A4": 4, "A5": 5}


async def test_an_undo_whose_edit_is_cut_from_the_log_as_it_is_read_is_refused(
    own_redis, serve, gather_round, monkeypatch
):
    ana, *_ = await gather_round([await serve(open_store(None, own_redis.url))])
    restore = back_up(own_redis.client)
    written = await ana.write(A1="lost")

    async def recall_after_a_restore(*arguments):
        monkeypatch.setattr(open_room, "recall", recall)
        restore()
        return await recall(*arguments)

    monkeypatch.setattr(open_room, "recall", recall_after_a_restore)
    assert not (await ana.do("undo", version=written.version)).ok


async def test_clients_are_told_while_results_are_behind(table, monkeypatch):
    ana, ben, *_ = table
    run, may_run = Calculators.run, asyncio.Event()

    async def held(*arguments):
        await may_run.wait()
        return await run(*arguments)

    monkeypatch.setattr(status, "_LAG_S", 0.01)
    monkeypatch.setattr(Calculators, "run", held)
    await ana.write(A1=2)
    await ben.sees(frames.Status, lambda frame: frame.calculating)
    ben.frames.clear()
    may_run.set()
    await ben.sees(frames.Status, lambda frame: not frame.calculating)


async def test_a_large_paste_is_not_starved_by_typing_on_another_server(redis_url, spawn, sit):
    here, there = (spawn("serve", "--redis-url", redis_url).url for _ in range(2))
    ana = await sit(await Client.create(here, "Busy", "Ana"))
    ben = await sit(await Client.join((await ana.client.invite_link()).replace(here, there), "Ben"))
    read = await ben.read()
    paste = asyncio.create_task(ana.write(read, **{f"B{row}": row for row in range(1, 30_001)}))
    for row in count(1):
        await ben.write(read, **{f"A{row}": row})
        if paste.done():
            break
    assert paste.result().ok


async def test_a_large_paste_takes_its_turn_before_it_is_decided(serve, gather_round, monkeypatch):
    def counted(moment, actor, command, past):
        decided.append(command.op_id)
        return decide(moment, actor, command, past)

    ana, ben, *_ = await gather_round([await serve(), await serve()])
    await ben.write(A1=1)
    read, decided = await ana.read(), []
    await ben.write(A2=2)  # On SQLite, her server gets no word of this.
    monkeypatch.setattr(deciding, "decide", counted)
    assert (await ana.write(read, **{f"B{row}": row for row in range(1, 1_002)})).ok
    assert len(decided) == 1


async def test_reads_go_on_while_a_full_store_gives_a_large_paste_no_turn(
    serve, gather_round, monkeypatch
):
    async def full(*_):
        raise StoreUnavailable("it is full")

    ana, ben, _, servers = await gather_round([await serve(), await serve()])
    await ben.write(A1=1)
    read = await ana.read()
    await ben.write(A2=2)
    with monkeypatch.context() as patch:
        patch.setattr(servers[0].hub.services.store, "append", full)
        paste = asyncio.create_task(ana.write(read, **{f"B{row}": 1 for row in range(1, 1_002)}))
        await ana.sees(frames.Status, lambda frame: not frame.can_save)
        assert await asyncio.wait_for(ana.values(), 20) == {"A1": 1, "A2": 2}
    assert (await paste).ok


async def test_a_large_proposal_is_extended_and_approved_off_the_event_loop(table, monkeypatch):
    def noted(moment, actor, command, past):
        on_the_loop[command.op_id] = threading.current_thread() is loop_thread
        return decide(moment, actor, command, past)

    ana, _, bot, _ = table
    on_the_loop, loop_thread = {}, threading.current_thread()
    monkeypatch.setattr(effort, "_FEW_CELLS", 2)
    proposal = (await bot.write(A1=1, A2=2, A3=3)).proposal
    monkeypatch.setattr(deciding, "decide", noted)
    await ana.write(options={"op_id": "type"}, B1=1)
    await bot.write(options={"op_id": "extend", "extends": proposal}, A4=4)
    await ana.do("approve", op_id="approve", proposal=proposal)
    assert on_the_loop == {"type": True, "extend": False, "approve": False}


async def test_a_fault_in_deciding_one_command_fails_no_other(table, monkeypatch):
    def faulty(moment, actor, command, past):
        assert command.op_id != "fault"
        return decide(moment, actor, command, past)

    monkeypatch.setattr(deciding, "decide", faulty)
    read, write = await table.ana.read(), table.ana.write
    sends = write(read, A1=1), write(read, {"op_id": "fault"}, A2=2), write(read, A3=3)
    _, failed, _ = await asyncio.gather(*sends, return_exceptions=True)
    assert failed.error == "server_error"
    assert await table.ana.values() == {"A1": 1, "A3": 3}


async def test_one_frame_larger_than_the_outbox_is_still_delivered(table, sit, monkeypatch):
    ana = table.ana.client
    await table.ana.write(A1="x" * 30_000)
    monkeypatch.setattr(outbox, "OUTBOX_MAX_BYTES", 10_000)
    late = await sit(Client(ana.url, ana.room, ana.token), ["Sheet1"])
    await late.sees(frames.Status)
