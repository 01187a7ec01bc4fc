"""A backup is each room at one head, and goes into either store whole or not at all."""

import asyncio
import itertools
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

from agent.setup import Setup
from engine import answers, snapshots
from engine.store.backup_file import BadBackup, writing
from engine.store.interface import EMPTY, RoomRestoring, StoreUnavailable
from engine.store.redis_blobs import RedisBlobs
from room import frames, hosting, server, upkeep
from room.client import Client, RequestError
from room.options import Storage
from tests.harness.seats import edit

BID = {"kind": "heading", "text": "The bid"}
LEDGER = "\n".join(f"{row},{row * 2},=A{row}+B{row}" for row in range(1, 801)).encode()


async def everything(client, version):
    """All that a person can read of the room as it was at a version."""
    events, after = [], 0
    while after is not None:
        page = await client.events(after)
        events, after = events + page.events, page.next
    return (
        [(await client.cells(sheet, at=version)).cells for sheet in ("Sheet1", "Ledger")],
        [event for event in events if event.version <= version],
        await client.history("Ledger!C700"),
        [await client.document(each.id) for each in (await client.info()).documents],
        await client.export_notebook(),
    )


class Busy:
    """A store in which something happens before each of a backup's reads."""

    def __init__(self, store, meanwhile):
        self._store, self._meanwhile = store, meanwhile

    def __getattr__(self, name):
        async def call(*arguments):
            await self._meanwhile()
            return await getattr(self._store, name)(*arguments)

        async def pages(*arguments):
            await self._meanwhile()
            async for page in getattr(self._store, name)(*arguments):
                yield page

        return pages if name.endswith("_receipts") else call


@pytest.mark.parametrize(
    ("source", "target"), [("sqlite", "redis"), ("redis", "cluster"), ("cluster", "sqlite")]
)
async def test_a_backup_taken_under_load_restores_into_the_other_store(
    source, target, storages, serve, gather_round, sit, said, tmp_path, monkeypatch
):
    ana, ben, *_ = await gather_round([await serve(storages[source].open())])
    await ana.write(C1="=1+1")
    await ana.client.upload("Ledger.csv", LEDGER)  # Its cells go in chunks.
    await ana.client.add_document("Offer.txt", b"We bid 7 million.")
    await ana.do("edit_notebook", blocks=[{"id": "a", "base_version": 0, "content": BID}])
    await ana.do("lock", range="D1")
    stale = await ana.read()
    first, loser = edit(stale, A1="first"), edit(stale, A1="second")
    receipts = [await ana.live.send(first), await ana.live.send(loser)]
    sent, wrote = [], asyncio.Event()

    async def keep_writing():
        for row in itertools.count(2):
            command = edit(stale, **{f"B{row}": row})
            sent.append((command, await ben.live.send(command)))
            denied = await ben.command("lock", range="D1", after=command.op_id)
            assert (await ben.live.send(denied)).reason == "locked"  # A refusal that is logged.
            wrote.set()

    async def another_edit():
        wrote.clear()
        await wrote.wait()

    load, file = asyncio.create_task(keep_writing()), tmp_path / "rooms.backup"
    with monkeypatch.context() as patch:
        busy = Busy(storages[source].open(), another_edit)
        patch.setattr(Storage, "open", lambda _: busy)
        assert (await said(upkeep.back_up(storages[source], file))).ok
    load.cancel()
    assert file.stat().st_mode & 0o777 == 0o600
    assert not list(tmp_path.glob("rooms.backup?*"))

    assert (await said(upkeep.restore(storages[target], file, (), False))).ok
    url = (await serve(storages[target].open())).url
    ana_there = await sit(Client(url, ana.client.room, ana.client.token))
    ben_there = await sit(Client(url, ben.client.room, ben.client.token))
    version = (await ana_there.client.info()).version
    assert sent[0][1].version <= version < sent[-1][1].version
    there = await everything(ana_there.client, version)
    assert all(there) and there == await everything(ana.client, version)
    await ana_there.write(A1="third")
    assert [await ana_there.live.send(each) for each in (first, loser)] == receipts
    kept = [each for each in sent if each[1].version <= version]
    assert await ben_there.live.send(kept[-1][0]) == kept[-1][1]
    # An edit from after the head has no receipt there, so it is applied, not just acknowledged.
    assert (await ben_there.live.send(sent[len(kept)][0])).version == version + 2
    assert (await said(upkeep.verify(storages[target], None, (), False))).ok


async def test_a_stored_room_is_replaced_only_when_asked_and_its_clients_are_told(
    storage, serve, gather_round, said, opened, tmp_path
):
    ana, ben, *_ = await gather_round([await serve(storage.open())])
    await ana.write(A1="kept")
    await said(upkeep.back_up(storage, file := tmp_path / "b"))
    assert "already there" in (await said(upkeep.restore(storage, file, (), False))).text
    read = await ana.read()
    cut = [edit(read, A1="cut"), edit(read, A1="refused")]
    assert [(await ana.live.send(each)).ok for each in cut] == [True, False]
    sleeping = await ben.read()

    refused = await said(upkeep.restore(storage, file, (), False))
    assert not refused.ok and "--replace" in refused.text and ana.client.room in refused.text
    assert await ana.values() == {"A1": "cut"}

    lost = (await ana.read()).version
    replaced = await said(upkeep.restore(storage, file, (), True))
    assert replaced.ok and f"in place of version {lost}" in replaced.text
    await ben.sees(frames.Snapshot, lambda frame: frame.history_changed)
    assert await ben.values() == {"A1": "kept"}
    assert (await ben.write(sleeping, B2="stale")).reason == "history_changed"
    keys = [answers.key_of(who, each.op_id) for each in cut for who in range(9)]
    assert await opened(storage).receipts(ana.client.room, keys) == {}
    assert (await said(upkeep.verify(storage, None, (), False))).ok


async def test_an_interrupted_restore_is_run_again_and_lists_the_unfinished_run(
    storages, serve, gather_round, said, opened, tmp_path, monkeypatch
):
    source, target = storages["sqlite"], storages["redis"]
    ana, *_ = await gather_round([await serve(source.open(), Setup(takes_runs=False))])
    await ana.client.add_document("Offer.txt", b"We bid 7 million.")
    asked = await ana.do("say", text="@agent what do we bid?")
    await said(upkeep.back_up(source, file := tmp_path / "b"))

    async def cut_off(*_):
        raise StoreUnavailable("the link is down")

    with monkeypatch.context() as patch, pytest.raises(StoreUnavailable):
        patch.setattr(RedisBlobs, "put", cut_off)
        await upkeep.restore(target, file, (), False)
    there = await serve(target.open(), Setup(takes_runs=False))
    async with Client(there.url, ana.client.room, ana.client.token) as client:
        with pytest.raises(RequestError, match="store"):
            await client.info()
        with pytest.raises(RoomRestoring):
            await opened(target).append(client.room, EMPTY, None, [])
        assert "being restored" in (await said(upkeep.verify(target, None, (), False))).text
        assert await upkeep.title_of(opened(target), client.room) is None
        assert "being restored" in (await said(hosting.list_rooms(there.hub))).text
        assert (await said(upkeep.restore(target, file, (), False))).ok
        assert await opened(target).unfinished() == {client.room: asked.version}
        assert (await client.run(asked.run)).status == "queued"


async def test_a_damaged_or_cut_backup_is_refused_before_anything_changes(recorded, said, tmp_path):
    await said(upkeep.back_up(recorded[0], file := tmp_path / "b"))
    whole, target = file.read_bytes(), Storage(data=tmp_path / "new")
    assert "never replaces" in (await said(upkeep.back_up(recorded[0], file))).text
    middle = len(whole) // 2
    for content, words in (
        (whole[:middle], "cut short"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (whole[:63] + b"\x63" + whole[64:], "newer Sheetroom"),
        (server.sqlite_path(recorded[0].data).read_bytes(), "not a backup"),
        (b"", "not a backup"),
    ):
        file.write_bytes(content)
        refused = await said(upkeep.restore(target, file, (), True))
        assert not refused.ok and words in refused.text
    assert not target.data.exists()


def test_a_file_that_appears_during_a_backup_is_kept(tmp_path):
    with pytest.raises(BadBackup, match="never replaces"), writing(file := tmp_path / "b"):
        file.write_text("Another's")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["Another's"]


async def test_a_backup_in_format_1_is_restored(recorded, said, tmp_path):
    """The file is made as docs/operations.md describes it, by none of today's code."""
    content = bytearray(server.sqlite_path(recorded[0].data).read_bytes())
    content[68:72] = b"ShRm"
    (file := tmp_path / "b").write_bytes(content + sha256(content).digest())
    target = Storage(data=tmp_path / "new")
    assert (await said(upkeep.restore(target, file, (), False))).ok
    found = await said(upkeep.verify(target, None, (), False))
    assert found.ok and recorded[1]["room"] in found.text


LAST = "version = (SELECT max(version) FROM batches)"


@pytest.mark.parametrize(
    ("tampering", "words"),
    [
        ("UPDATE batches SET body = zeroblob(9) WHERE rowid = 1", "version 1: the hash chain"),
        ("DELETE FROM batches WHERE rowid = 3", "the hash chain"),
        (f"UPDATE batches SET version = version + 1 WHERE {LAST}", "under another version"),
        (f"DELETE FROM batches WHERE {LAST}", "has a receipt, but the log ends"),
        ("DELETE FROM receipts", "receipt is missing"),
        ("UPDATE chunks SET content = x'00' WHERE length(name) = 64", "of document"),
        ("DELETE FROM chunks WHERE length(name) = 24", "The blob"),
    ],
)
async def test_tampering_is_found_and_is_never_restored(tampering, words, recorded, said, tmp_path):
    storage, known = recorded
    with closing(sqlite3.connect(server.sqlite_path(storage.data))) as db, db:
        assert db.execute(tampering).rowcount
    found = await said(upkeep.verify(storage, None, (), False))
    assert not found.ok and f"Room {known['room']}, version" in found.text and words in found.text
    if "FROM chunks" in tampering:
        file = tmp_path / "b"
        assert not (await said(upkeep.back_up(storage, file))).ok
        refused = await said(upkeep.restore(Storage(data=tmp_path / "new"), file, (), False))
        assert "Nothing was restored" in refused.text and not (tmp_path / "new").exists()


async def test_a_snapshot_is_held_against_the_log(recorded, said, opened):
    storage, room = recorded[0], recorded[1]["room"]
    state, head, _ = await snapshots.replay(store := opened(storage), room)
    await snapshots.save(store, room, state, head)
    assert "snapshots compared: 1" in (await said(upkeep.verify(storage, None, (), False))).text
    state.book.cells.put(next(iter(state.book.cells))[0], None)
    await snapshots.save(store, room, state, head)
    found = await said(upkeep.verify(storage, None, (), False))
    assert not found.ok and f"version {head.version}: its snapshot differs" in found.text
    assert (await said(upkeep.verify(storage, None, (), True))).ok
