import pytest

from engine.open_room import Services
from engine.store.sqlite import SqliteStore
from tests.agent.rooms import Desk


@pytest.fixture
async def services(tmp_path, calculators, clock):
    yield Services(store := SqliteStore(tmp_path / "rooms.db"), calculators, clock)
    await store.close()


@pytest.fixture
async def desk(services):
    desk = await Desk.create(services)
    yield desk
    await desk.close()
