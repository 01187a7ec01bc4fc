import pytest
from fakeredis import FakeServer

from engine.limits import LOCK_TTL_S, PRESENCE_TTL_S
from engine.store.redis import RedisStore
from room import frames
from room.client import Client
from room.server import open_store
from tests.harness.link import Link
from tests.harness.servers import until
from tests.harness.stores import FakeRedis


@pytest.fixture(params=["sqlite", "fakeredis", "redis"])
def stores(request):
    if request.param == "sqlite":
        return [None]
    if request.param == "redis":
        return [open_store(None, request.getfixturevalue("redis_url")) for _ in range(2)]
    shared = FakeServer()
    return [RedisStore(FakeRedis(server=shared)) for _ in range(2)]


@pytest.fixture
async def table(stores, serve, gather_round):
    return await gather_round([await serve(store) for store in stores])


async def present(seat):
    return [person.name for person in (await seat.client.info()).present]


def shown(seat):
    """Whom its frames have told of, in a room that nobody has left."""
    told = [f.present for f in seat.frames if isinstance(f, frames.Presence)]
    told += [f.came for f in seat.frames if isinstance(f, frames.Attendance)]
    return sorted((person.name, person.kind) for people in told for person in people)


def is_present(seat, name, wanted=True):
    async def probe():
        return (name in await present(seat)) == wanted

    return until(probe)


async def join(table, name, url=None):
    link = await table.ana.client.invite_link()
    return await Client.join(link.replace(table.ana.client.url, url or table.ben.client.url), name)


async def test_everyone_is_shown_with_their_kind_on_every_server(table):
    everyone = [("Agent", "agent"), ("Ana", "human"), ("Ben", "human"), ("Bot", "agent")]
    await until(lambda: all(shown(seat) == everyone for seat in table[:3]))


async def test_those_present_are_told_only_who_came_and_went(table):
    ana = table.ana
    await until(lambda: len(shown(ana)) == 4)
    await ana.live.select("Sheet1!A1")
    await table.ben.sees(frames.Selections, lambda frame: frame.selections.get("Ana"))
    await ana.sees(frames.Selections, lambda frame: frame.selections.get("Ana"))
    ana.frames.clear()
    async with await join(table, "Cleo") as cleo, cleo.live():
        await ana.sees(frames.Attendance, lambda f: [each.name for each in f.came] == ["Cleo"])
    await ana.sees(frames.Attendance, lambda frame: frame.went == ["Cleo"])
    assert not [f for f in ana.frames if isinstance(f, frames.Presence | frames.Selections)]


async def test_presence_and_locks_outlast_a_drop_by_five_minutes(table, sit, clock):
    async with Link(table.servers[-1].url) as link:
        cleo = await sit(await join(table, "Cleo", link.url))
        await cleo.do("lock", range="A1")
        await cleo.live.select("Sheet1!A1")
        await table.ana.sees(frames.Selections, lambda frame: frame.selections.get("Cleo"))
        link.cut()
        clock.now += min(PRESENCE_TTL_S, LOCK_TTL_S) - 1
        assert "Cleo" in await present(table.ana)
        table.ana.frames.clear()
        clock.now += 2
        assert "Cleo" not in await present(table.ana)
        assert (await table.ana.write(A1=1)).ok
        await table.ana.sees(frames.Selections, lambda f: f.selections.get("Cleo", "") is None)


async def test_a_heartbeat_keeps_someone_present(table, clock):
    ana, ben, *_ = table
    await is_present(ana, "Bot")
    clock.now += PRESENCE_TTL_S - 1
    ben.frames.clear()
    await ben.live._tell(frames.Heartbeat())
    await ben.sees(frames.Status)
    clock.now += PRESENCE_TTL_S - 1
    await is_present(ana, "Bot", False)
    await is_present(ana, "Ben")


async def test_a_clean_leave_ends_presence_at_once_unless_another_device_stays(table):
    ana, ben, *_ = table
    async with await join(table, "Cleo") as cleo:
        for _ in range(3):
            async with cleo.live():
                await is_present(ana, "Cleo")
                # Her last visit may be ending just now, so for a moment she may be absent.
                assert (await present(ana)).count("Cleo") <= 1
        await is_present(ana, "Cleo", False)
    async with Client(ana.client.url, ben.client.room, ben.client.token) as phone, phone.live():
        pass
    await is_present(ana, "Ben")


async def test_a_newcomer_sees_the_selections_that_were_made_before(table, sit):
    await table.ana.live.select("Sheet1!B2:C3")
    await table.ben.sees(frames.Selections, lambda frame: frame.selections.get("Ana"))
    cleo = await sit(await join(table, "Cleo"))
    await cleo.sees(frames.Selections, lambda frame: frame.selections.get("Ana") == "Sheet1!B2:C3")


async def test_the_progress_of_a_file_reaches_its_sender_on_any_server_and_nobody_else(table):
    ana, ben = table.ana, table.ben
    async with Client(ben.client.url, ana.client.room, ana.client.token) as elsewhere:
        await elsewhere.upload("Costs.csv", b"Rent,100")
        await ana.sees(frames.Progress, lambda f: (f.name, f.stage) == ("Costs.csv", "saving"))
        await elsewhere.export_csv("Costs")
        await ana.sees(frames.Progress, lambda f: f.name == "export.csv" and f.done == f.total > 0)
    await ben.client.export_xlsx()
    await ben.sees(frames.Progress, lambda f: f.stage == "packing")
    assert {f.name for f in ben.frames if isinstance(f, frames.Progress)} == {"export.xlsx"}
