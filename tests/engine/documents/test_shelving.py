from collections import OrderedDict

from agent.sources import index
from engine import shelving
from room.client import Client
from tests.harness.servers import until


async def test_a_file_that_is_there_already_is_not_read_again(table, monkeypatch):
    added = await table.ana.client.add_document("a.txt", b"Burn is 420.")
    monkeypatch.delattr(shelving, "read_document")
    assert await table.ben.client.add_document("a.txt", b"Burn is 420.") == added


async def test_documents_are_indexed_when_someone_connects(serve, sit, monkeypatch):
    host = await Client.create((await serve()).url, "Deal", "Ana")
    await host.add_document("a.txt", b"Burn is 420.")
    monkeypatch.setattr(index._indexes, "_kept", indexes := OrderedDict())  # As after a restart.
    await sit(host)
    [built] = (await until(lambda: indexes)).values()
    assert built.holds("420")
