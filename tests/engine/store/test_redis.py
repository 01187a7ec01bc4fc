"""What only a real Redis shows: its failures, its memory and its connections."""

import asyncio
import random

import pytest
from fakeredis import FakeAsyncRedis

from engine.store.chunks import CHUNK_BYTES
from engine.store.interface import EMPTY, Outcome, StoredReceipt, StoreUnavailable
from engine.store.redis import RedisStore
from tests.engine.store.logs import HINT, append_next, batch, listen, until


@pytest.fixture
def open_store(own_redis, closing):
    return lambda: closing(RedisStore.connect(own_redis.url))


async def test_a_full_redis_refuses_appends_whole_and_still_answers_reads(store, own_redis):
    await store.append("r", EMPTY, batch(1), [StoredReceipt(b"old", b"v")])
    # A full Redis allows a pop, and would then let a script with no `#!lua` line write on.
    own_redis.client.rpush("sr:{r}:queue", store._writer)
    own_redis.client.config_set("maxmemory", 1)
    second = ("r", batch(1).head, batch(2), [StoredReceipt(b"new", b"v")])
    with pytest.raises(StoreUnavailable, match="memory"):
        await store.append(*second)
    assert await store.read("r", 0, 9) == [batch(1)]
    assert await store.receipts("r", [b"old", b"new"]) == {b"old": b"v"}

    own_redis.client.config_set("maxmemory", 0)
    assert await store.append(*second) is Outcome.APPENDED


async def test_a_blob_that_does_not_fit_leaves_the_old_one_and_frees_its_memory(store, own_redis):
    await store.put_blob("r", "b", b"old")
    used = own_redis.client.info("memory")["used_memory"]
    own_redis.client.config_set("maxmemory", used + 8 * CHUNK_BYTES)
    with pytest.raises(StoreUnavailable, match="memory"):
        await store.put_blob("r", "b", bytes(16 * CHUNK_BYTES))
    assert await store.blob("r", "b") == b"old"
    assert own_redis.client.keys() == [b"sr:{r}:blob:b"]
    assert own_redis.client.ttl("sr:{r}:blob:b") == -1


async def test_a_redis_too_old_for_the_scripts_is_told_so(closing):
    store = closing(RedisStore(FakeAsyncRedis(version=6)))
    with pytest.raises(StoreUnavailable, match=r"7\.0 or later"):
        await append_next(store, "r")


async def test_every_call_reports_a_dead_redis_as_unavailable(store, own_redis):
    await append_next(store, "r")
    own_redis.kill()
    failures = await asyncio.gather(
        store.append("r", batch(1).head, batch(2), []),
        store.head("r"),
        store.heads(["r"]),
        store.read("r", 0, 1),
        store.receipts("r", [b"k"]),
        store.put_blob("r", "b", b""),
        store.blob("r", "b"),
        store.rooms(),
        store.touch("r", {1: 1}),
        store.leave("r", 1),
        store.present("r", 0),
        store.publish("r", b""),
        listen(store, "r"),
        return_exceptions=True,
    )
    assert {type(failure) for failure in failures} == {StoreUnavailable}


async def test_killing_redis_under_load_loses_and_tears_no_append(store, own_redis):
    acknowledged = 0

    async def write():
        nonlocal acknowledged
        head = EMPTY
        while True:
            entry = batch(head.version + 1)
            await store.append("r", head, entry, [StoredReceipt(b"%d" % entry.head.version, b"v")])
            head, acknowledged = entry.head, entry.head.version

    async def under_way():
        return acknowledged >= 50

    writing = asyncio.create_task(write())
    await until(under_way)
    own_redis.kill()
    with pytest.raises(StoreUnavailable):
        await writing
    own_redis.start()

    last = (await store.head("r")).version
    assert last in (acknowledged, acknowledged + 1)
    assert await store.read("r", 0, last + 9) == [batch(n) for n in range(1, last + 1)]
    keys = [b"%d" % n for n in range(1, last + 9)]
    assert list(await store.receipts("r", keys)) == keys[:last]
    assert await append_next(store, "r") == 1


async def test_listeners_outlive_a_restart_and_are_told_to_catch_up(open_store, own_redis):
    here, there = open_store(), open_store()
    heard = {room: await listen(here, room) for room in ("a", "b")}
    own_redis.kill()
    own_redis.start()
    for room, queue in heard.items():
        assert await queue.get() == HINT
        await there.publish(room, b"back")
        assert await queue.get() == b"back"


async def test_a_hint_is_published_only_if_another_process_may_hear_it(open_store, own_redis):
    here, there = open_store(), open_store()
    await listen(here, "r")
    await append_next(here, "r")
    assert "cmdstat_publish" not in own_redis.client.info("commandstats")
    heard = await listen(there, "r")
    await append_next(here, "r")
    assert await heard.get() == HINT


async def test_many_rooms_share_one_listening_connection_and_a_bounded_pool(store, own_redis):
    rooms = [f"room{n}" for n in range(300)]
    await asyncio.gather(*(listen(store, room) for room in rooms))
    assert await asyncio.gather(*(append_next(store, room) for room in rooms)) == [1] * 300
    assert [client["sub"] for client in own_redis.client.client_list("pubsub")] == ["300"]

    async def unsubscribed():
        return not own_redis.client.pubsub_channels()

    for room in rooms:
        await store.unlisten(room)
    await until(unsubscribed)


async def test_waiting_writers_are_woken_in_the_order_they_came(open_store, own_redis, monkeypatch):
    monkeypatch.setattr("engine.store.redis.TURN_MS", 600_000)  # Only a wake-up can end a wait.
    first, *others = (open_store() for _ in range(4))
    await append_next(first, "r", b"start")
    assert await first.append("r", EMPTY, batch(1), []) is Outcome.BEHIND

    async def all_queued():
        return own_redis.client.llen("sr:{r}:queue") == len(waiting)

    waiting = []
    for n, other in enumerate(others):
        waiting.append(asyncio.create_task(append_next(other, "r", b"%d" % n)))
        await until(all_queued)
    await append_next(first, "r", b"first")
    assert max(await asyncio.gather(*waiting)) <= 3
    log = await first.read("r", 1, 9)
    assert [entry.body for entry in log] == [b"first", b"0", b"1", b"2"]


async def test_a_room_whose_maker_died_after_listing_it_is_hidden_until_made(store, own_redis):
    own_redis.client.sadd("sr:rooms", "r")
    assert await store.rooms() == []
    await append_next(store, "r")
    assert await store.rooms() == ["r"]


async def test_databases_of_one_server_do_not_hear_each_other(open_store, own_redis, closing):
    heard = await listen(open_store(), "r")
    await closing(RedisStore.connect(f"{own_redis.url}/1")).publish("r", b"another database")
    await open_store().publish("r", b"this one")
    assert await heard.get() == b"this one"


async def test_a_lasting_receipt_costs_little_more_than_its_bytes(store, own_redis):
    draw = random.Random(1).randbytes
    for _ in range(50):
        receipts = [StoredReceipt(draw(12), draw(18)) for _ in range(1000)]
        await store.append("r", EMPTY, None, receipts)
    client = own_redis.client
    used = sum(client.memory_usage(key, samples=0) for key in client.keys("*"))
    assert used / 50_000 < 50
