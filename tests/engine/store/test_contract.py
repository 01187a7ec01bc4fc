"""What every store promises."""

import asyncio
import random

import pytest

from engine.store.chunks import CHUNK_BYTES
from engine.store.interface import EMPTY, Head, Outcome, StoredReceipt
from tests.engine.store.logs import append_next, batch, until

EVERY_BYTE = bytes(range(256))


async def test_an_unknown_room_holds_nothing(store):
    assert await store.head("r") == EMPTY
    assert await store.read("r", 0, 10) == []
    assert await store.receipts("r", [b"k"]) == {}
    assert await store.receipts("r", []) == {}
    assert await store.blob("r", "snapshot") is None
    assert await store.present("r", 0) == set()
    assert await store.rooms() == []


async def test_what_was_appended_is_there_byte_for_byte_after_reopening(open_store):
    first, store = batch(3, EVERY_BYTE), open_store()
    receipts = [StoredReceipt(b"\0{\xff}", EVERY_BYTE), StoredReceipt(b"refused", b"", 60)]
    assert await store.append("r", EMPTY, first, receipts) is Outcome.APPENDED
    await store.close()

    store = open_store()
    assert await store.head("r") == first.head
    assert await store.read("r", 0, 10) == [first]
    assert await store.receipts("r", [b"\0{\xff}", b"other", b"refused"]) == {
        b"\0{\xff}": EVERY_BYTE,
        b"refused": b"",
    }


@pytest.mark.parametrize(
    ("after", "limit", "versions"),
    [
        (0, 9, [3, 4, 10]),
        (2, 9, [3, 4, 10]),
        (3, 9, [4, 10]),
        (6, 9, [10]),
        (10, 9, []),
        (0, 1, [3]),
    ],
)
async def test_a_read_starts_at_the_batch_holding_the_next_version(store, after, limit, versions):
    for version in (3, 4, 10):
        await store.append("r", await store.head("r"), batch(version), [])
    assert await store.read("r", after, limit) == [batch(version) for version in versions]


async def test_the_heads_of_many_rooms_come_at_once_but_for_those_with_no_log(store):
    for room in ("a", "b", "b", "not asked for"):
        await append_next(store, room)
    found = await store.heads(["a", "missing", "b"])
    assert found == {"a": batch(1).head, "b": batch(2).head}
    assert await store.heads([]) == {}


@pytest.mark.parametrize("expected", [EMPTY, Head(2, "ff"), batch(2).head._replace(version=5)])
@pytest.mark.parametrize("late", [batch(6), None])
async def test_an_append_to_another_head_stores_nothing(store, expected, late):
    await store.append("r", EMPTY, batch(2), [])
    assert await store.append("r", expected, late, [StoredReceipt(b"k", b"v")]) is Outcome.BEHIND
    assert await store.read("r", 0, 10) == [batch(2)]
    assert await store.receipts("r", [b"k"]) == {}


@pytest.mark.parametrize("first_ttl_s", [None, 60])
@pytest.mark.parametrize("second_ttl_s", [None, 60])
async def test_one_repeated_key_refuses_the_whole_append(store, first_ttl_s, second_ttl_s):
    await store.append("r", EMPTY, batch(1), [StoredReceipt(b"old", b"first", first_ttl_s)])
    again = [StoredReceipt(b"new", b"v"), StoredReceipt(b"old", b"second", second_ttl_s)]
    assert await store.append("r", batch(1).head, batch(2), again) is Outcome.DUPLICATE
    assert await store.head("r") == batch(1).head
    assert await store.receipts("r", [b"new", b"old"]) == {b"old": b"first"}


async def test_receipts_without_a_batch_neither_move_the_head_nor_make_a_room(store):
    assert await store.append("r", EMPTY, None, [StoredReceipt(b"k", b"v")]) is Outcome.APPENDED
    assert await store.receipts("r", [b"k"]) == {b"k": b"v"}
    assert await store.head("r") == EMPTY
    assert await store.rooms() == []


async def test_an_expired_receipt_frees_its_key_and_a_lasting_one_stays(store):
    receipts = [StoredReceipt(b"brief", b"no", 1), StoredReceipt(b"lasting", b"yes")]
    await store.append("r", EMPTY, batch(1), receipts)

    async def expired():
        return await store.receipts("r", [b"brief", b"lasting"]) == {b"lasting": b"yes"}

    await until(expired)
    reused = [StoredReceipt(b"brief", b"yes")]
    assert await store.append("r", batch(1).head, batch(2), reused) is Outcome.APPENDED
    assert await store.receipts("r", [b"brief"]) == {b"brief": b"yes"}


async def test_a_batch_may_hold_more_receipts_than_lua_can_unpack(store):
    bodies = {b"key %d" % n: b"body %d" % n for n in range(8_500)}
    receipts = [StoredReceipt(key, body) for key, body in bodies.items()]
    assert await store.append("r", EMPTY, batch(1), receipts) is Outcome.APPENDED
    assert await store.receipts("r", list(bodies)) == bodies


async def test_rooms_share_nothing_whatever_their_names(store):
    rooms = ["a", "A", "a}:blob:x", "a%7D:blob:x", "é *"]
    await store.put_blob("a", "x}:log", b"not a log")
    for room in rooms:
        own = room.encode()
        outcome = await store.append(room, EMPTY, batch(1, own), [StoredReceipt(b"k", own)])
        assert outcome is Outcome.APPENDED
        await store.put_blob(room, "b", own)
    assert await store.rooms() == sorted(rooms)
    for room in rooms:
        own = room.encode()
        assert await store.read(room, 0, 9) == [batch(1, own)]
        assert await store.receipts(room, [b"k"]) == {b"k": own}
        assert await store.blob(room, "b") == own


async def test_racing_writers_each_land_every_batch_once_and_in_order(open_store):
    async def write(store, name):
        for n in range(20):
            await append_next(store, "r", b"%b%d" % (name, n))

    names = [b"a", b"b", b"c"]
    await asyncio.gather(*(write(open_store(), name) for name in names))
    log = await open_store().read("r", 0, 100)
    assert [entry.head.version for entry in log] == list(range(1, 61))
    for name in names:
        own = [entry.body for entry in log if entry.body.startswith(name)]
        assert own == [b"%b%d" % (name, n) for n in range(20)]


async def test_a_busy_writer_cannot_starve_one_that_is_slower_to_decide(open_store):
    busy, slow, finished = open_store(), open_store(), asyncio.Event()

    async def keep_writing():
        while not finished.is_set():
            await append_next(busy, "r")

    writing = asyncio.create_task(keep_writing())
    attempts, outcome = 0, None
    while outcome is not Outcome.APPENDED and attempts < 20:
        head = await slow.head("r")
        await asyncio.sleep(0.05)  # Deciding, for as long as many of the other's appends.
        outcome = await slow.append("r", head, batch(head.version + 1), [])
        attempts += 1
    finished.set()
    await writing
    assert attempts <= 5  # Two, unless a stalled machine makes it miss a turn.


async def test_a_writer_that_vanishes_with_the_turn_is_waited_out_without_spinning(open_store):
    gone, staying = open_store(), open_store()
    await append_next(staying, "r")
    assert await gone.append("r", EMPTY, batch(1), []) is Outcome.BEHIND
    await gone.close()
    assert await append_next(staying, "r") <= 4


@pytest.mark.parametrize("size", [0, 1, CHUNK_BYTES, CHUNK_BYTES + 1])
async def test_a_blob_wholly_replaces_a_longer_one(store, size):
    content = random.Random(size).randbytes(size)
    await store.put_blob("r", "b", b"x" * (2 * CHUNK_BYTES + 1))
    await store.put_blob("r", "b", content)
    assert await store.blob("r", "b") == content


async def test_a_blob_that_is_being_replaced_is_read_whole(open_store):
    writer, reader = open_store(), open_store()
    versions = [bytes([n]) * ((2 + n % 3) * CHUNK_BYTES + n) for n in range(10)]
    await writer.put_blob("r", "b", versions[0])

    async def replace():
        for content in versions[1:]:
            await writer.put_blob("r", "b", content)

    replacing = asyncio.create_task(replace())
    while not replacing.done():
        content = await reader.blob("r", "b")
        assert versions.count(content) == 1
    await replacing
    assert await reader.blob("r", "b") == versions[-1]


async def test_presence_ends_at_its_time_unless_refreshed(store):
    now = 1_800_000_000.25
    await store.touch("r", {1: now + 300, 2: now + 300})
    await store.touch("other", {3: now + 900})
    assert await store.present("r", now + 299.999) == {1, 2}
    await store.touch("r", {2: now + 400})
    assert await store.present("r", now + 300) == {2}
    assert await store.present("r", now + 400) == set()


async def test_leaving_ends_presence_at_once_and_may_be_repeated(store):
    await store.touch("r", {1: 300, 2: 300})
    await store.leave("r", 1)
    await store.leave("r", 1)
    await store.leave("unknown", 1)
    assert await store.present("r", 0) == {2}


async def test_a_room_stays_listed_as_unfinished_until_unlisted_at_its_latest_version(open_store):
    store = open_store()
    for room, version in (("a", 9), ("a", 5), ("b", 2)):
        await store.list_unfinished(room, version)
    await store.unlist("a", 8)
    await store.unlist("b", 2)
    await store.unlist("c", 1)
    assert await open_store().unfinished() == {"a": 9}
