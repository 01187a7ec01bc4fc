"""A deleted room is gone from the store and from every process, and stays gone."""

import asyncio
import os

import pytest
from typer.testing import CliRunner

from engine.store.interface import EMPTY, Batch, Copy, Head, RoomDeleted, StoredReceipt
from room import cli, upkeep
from room.client import RequestError
from room.options import Storage
from tests.harness.servers import until


async def fill(store, room, batches=1):
    """Returns random bytes that are in each part of the room."""
    secret, head = os.urandom(12), EMPTY
    for version in range(1, batches + 1):
        receipts = [StoredReceipt(os.urandom(16), secret * 3, ttl_s) for ttl_s in (None, 60) * 10]
        batch = Batch(Head(version, "ab"), secret * (version % 90 + 1))
        await store.append(room, head, batch, receipts)
        head = batch.head
    for size in (9_000, 5_000):  # The first leaves pages free.
        await store.put_blob(room, "snapshot-0", secret * size)
    await store.list_unfinished(room, 1)
    await store.touch(room, {1: 9e9})
    return secret


async def write_late(store, room):
    for head in (EMPTY, Head(1, "ab")):
        with pytest.raises(RoomDeleted):
            await store.append(room, head, Batch(Head(2, ""), b"late"), [StoredReceipt(b"k", b"")])
    with pytest.raises(RoomDeleted):
        await store.put_blob(room, "snapshot-1", b"late")
    await store.list_unfinished(room, 2)
    await store.touch(room, {2: 9e9})
    assert (await store.rooms(), list(await store.unfinished())) == (["other"], ["other"])


async def test_nothing_of_it_stays_readable_in_the_sqlite_file(tmp_path, opened):
    store, slow = opened(Storage(data=tmp_path)), opened(Storage(data=tmp_path))
    secret, kept = await asyncio.gather(fill(store, "room", 100), fill(store, "other", 100))
    await store.delete("room")
    assert await store.heads(["room"]) == {}
    await write_late(slow, "room")
    on_disk = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert (on_disk.count(secret), kept in on_disk, b"late" in on_disk) == (0, True, False)


async def test_only_its_id_stays_in_redis_even_when_that_is_full(own_redis, opened):
    store, redis = opened(Storage(redis_url=own_redis.url)), own_redis.client
    await fill(store, "room"), await fill(store, "other")
    others = set(redis.keys("sr:{other}*"))
    redis.config_set("maxmemory", 1)
    await store.delete("room")
    redis.config_set("maxmemory", 0)
    await write_late(store, "room")
    assert redis.keys("sr:{room}*") == [b"sr:{room}:head"]
    assert set(redis.keys("sr:{other}*")) == others

    redis.set("sr:{other}:head", "deleted")  # As if its deleter had died at once.
    assert await store.rooms() == [] and redis.keys("sr:{other}*") == [b"sr:{other}:head"]


async def test_a_slow_deletion_spares_a_room_that_was_restored_meanwhile(
    redis_url, opened, monkeypatch
):
    deleter, restorer = (opened(Storage(redis_url=redis_url)) for _ in range(2))
    await fill(deleter, "room")
    batch, scan = Batch(Head(1, "cd"), b"back"), deleter._rooms._scan

    async def scan_late(pattern):
        await restorer.replace("room", Copy(batch.head, [batch], [], [("blob", b"back")], False))
        async for page in scan(pattern):
            yield page

    monkeypatch.setattr(deleter._rooms, "_scan", scan_late)
    await deleter.delete("room")
    assert (await restorer.rooms(), await restorer.read("room", 0, 9)) == (["room"], [batch])
    assert await restorer.blob("room", "blob") == b"back"


def test_an_operator_is_asked_first(recorded):
    arguments = ["delete", recorded[1]["room"], "--data", str(recorded[0].data)]
    declined, done, again = (CliRunner().invoke(cli.app, arguments, f"{key}\n") for key in "nyy")
    assert (declined.exit_code, done.exit_code, again.exit_code) == (1, 0, 1)
    assert "for everyone" in declined.output and "has no room" in again.output


async def test_a_host_deletes_it_and_every_server_drops_it(
    storage, serve, gather_round, said, tmp_path
):
    ana, ben, bot, servers = await gather_round([await serve(storage.open()) for _ in range(2)])
    await ana.write(A1="secret")
    await said(upkeep.back_up(storage, file := tmp_path / "b"))
    for seat in (ben, bot):
        with pytest.raises(RequestError, match="Only a host"):
            await seat.client.delete_room()
    late = await ben.command("say", text="Anyone?")

    await ana.client.delete_room()
    for attempt in (ben.live.send(late), ana.live.send(late), ben.read(), ana.read()):
        with pytest.raises(RequestError, match="This room was deleted") as raised:
            await attempt
        assert (raised.value.status, raised.value.error) == (410, "room_deleted")
    for each in servers:
        await until(lambda hub=each.hub: not hub.open_rooms)

    assert "it was deleted" in (await said(upkeep.restore(storage, file, (), True))).text
    assert await servers[0].hub.services.store.rooms() == []
    assert (await said(upkeep.restore(storage, file, [ana.client.room], False))).ok
    assert await ben.values() == {"A1": "secret"}
