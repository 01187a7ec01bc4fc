"""What processes share through Redis beside the log: presence, hints and messages."""

import asyncio

import pytest

from engine.store.interface import Listener
from tests.engine.store.logs import HINT, append_next, listen

pytestmark = pytest.mark.parametrize("open_store", ["redis", "cluster", "fakeredis"], indirect=True)


async def test_a_dead_servers_people_stay_present_until_their_time(open_store):
    dead, alive = open_store(), open_store()
    await dead.touch("r", {1: 1300})
    await dead.close()
    assert await alive.present("r", now=1299) == {1}
    assert await alive.present("r", now=1300) == set()


async def test_a_listener_hears_other_processes_in_its_room_and_never_its_own(open_store):
    here, there = open_store(), open_store()
    heard = await listen(here, "r")
    await append_next(here, "r")
    await here.publish("r", b"own")
    await there.publish("elsewhere", b"another room")
    await there.publish("r", b"\0cursor")
    await append_next(there, "r")
    await there.publish("r", b"")
    assert [await heard.get() for _ in range(3)] == [b"\0cursor", HINT, b""]


async def test_only_a_rooms_latest_listener_hears(open_store):
    here, there = open_store(), open_store()
    old = await listen(here, "r")
    await here.unlisten("r")
    new = await listen(here, "r")
    await there.publish("r", b"hello")
    while await new.get() != b"hello":
        pass
    assert old.empty()


async def test_a_listener_that_raises_does_not_deafen_other_rooms(open_store, caplog):
    here, there = open_store(), open_store()
    await here.listen("broken", Listener(lambda: None, lambda _: 1 / 0))
    heard = await listen(here, "r")
    await there.publish("broken", b"x")
    await there.publish("r", b"still heard")
    assert await heard.get() == b"still heard"
    assert "ZeroDivisionError" in caplog.text


async def test_closing_just_after_unlistening_never_hangs(open_store):
    for pauses in range(30):
        store = open_store()
        await store.listen("r", Listener(lambda: None, lambda _: None))
        await store.unlisten("r")
        for _ in range(pauses % 10):
            await asyncio.sleep(0)
        await asyncio.wait_for(store.close(), 5)
