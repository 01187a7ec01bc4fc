import pytest

from tests.engine.calc.books import Room


@pytest.fixture
async def room(calculators):
    room = Room(calculators).open()
    yield room
    await room.calculation.close()
