"""A room that any release stored opens whole."""

import gzip
import json

import pytest

from engine.log import FORMAT
from engine.verifying import verify
from room.client import Client
from room.server import open_store
from tests.formats.record import HERE, ended, read


def as_far_as(found, expected):
    """Later releases may add fields."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found


@pytest.mark.parametrize("format_", range(1, FORMAT + 1))
async def test_a_stored_room_reads_as_it_did_and_its_run_goes_on(format_, tmp_path, serve, sit):
    stored = json.loads(gzip.decompress((HERE / f"{format_}.json.gz").read_bytes()))
    file = gzip.decompress((HERE / f"{format_}.sqlite3.gz").read_bytes())
    (tmp_path / "rooms.sqlite3").write_bytes(file)
    where = ((await serve()).url, stored["room"], stored["token"])
    assert as_far_as(await read(*where, stored["answers"]), stored["answers"]) == stored["answers"]
    ana = await sit(Client(*where))
    run = await ended(ana, await ana.do("continue", run=stored["handoff"], budgets={"steps": 9}))
    assert (await ana.client.run(run)).status == "ok"
    assert (await ana.proposals())[-1].changes[0].value == 8000


@pytest.mark.parametrize("format_", range(1, FORMAT + 1))
async def test_a_room_stored_in_redis_reads_as_it_did_and_keeps_its_receipts(
    format_, redis_url, shared_redis, serve
):
    stored = json.loads(gzip.decompress((HERE / f"{format_}.redis.json.gz").read_bytes()))
    for key, dumped in stored["keys"].items():
        shared_redis.client.restore(bytes.fromhex(key), 0, bytes.fromhex(dumped))
    server = await serve(store := open_store(None, redis_url))
    assert await store.rooms() == [stored["room"]]
    report = await verify(store, stored["room"])
    assert (report.title, report.faults) == ("Stored", [])
    found = await read(server.url, stored["room"], stored["token"], stored["answers"])
    assert as_far_as(found, stored["answers"]) == stored["answers"]
