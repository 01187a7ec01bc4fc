"""How a room's results follow its versions."""

import asyncio

import pytest

from engine.calc.replica import Closed
from engine.sheet import operations as ops
from engine.sheet.results import Result
from engine.sheet.stamps import Sight
from tests.harness.servers import until


@pytest.fixture
async def room(room):
    room.write({"A1": 1, "B1": "=A1*2", "C1": "=A1>0", "D1": "=5"})
    await room.calculation.settled()
    return room


async def test_each_reader_gets_the_version_it_asked_at(room):
    answers = []
    for number in range(2, 12):
        room.write({"A1": number})
        answers.append(room.calculation.settled())
        await asyncio.sleep(0)
    doubles = [(await answer).get(room.cell("B1")).value for answer in answers]
    assert doubles == list(range(4, 24, 2))


async def test_edits_that_nobody_waits_between_are_calculated_together(room):
    room.published.clear()
    for number in range(50):
        room.write({"A1": number})
    assert await room.values("B1") == [98]
    assert (
        [version for version, _ in room.published] == [room.version] == [room.calculation.version]
    )


async def test_a_busy_room_rests_between_calculations_until_someone_asks(room, monkeypatch):
    monkeypatch.setattr("engine.calc.calculation._REST_S", 3_600)
    for number in (2, 3):
        room.write({"A1": number})
    await room.calculation.settled()
    room.write({"A1": 4})
    await room.fresh()
    assert room.calculation.version == room.version - 1
    assert await room.values("B1") == [8]
    room.write({"A1": 5})  # The last edit came alone, so this one does not wait.
    await until(lambda: room.calculation.version == room.version)


async def test_only_changed_results_and_written_formulas_are_announced(room):
    room.write({"A1": 2})
    await room.calculation.settled()
    assert room.last_changed() == {"B1"}
    room.write({"B1": None, "D1": "=2+3"})
    await room.calculation.settled()
    assert room.last_changed() == {"B1", "D1"}


async def test_true_in_place_of_one_is_a_change(room):
    room.write({"B1": "=A1"})
    await room.calculation.settled()
    for value in (1.0, True):
        results = await room.calculation.what_if(room.writing({"A1": value}))
        assert repr(results.get(room.cell("B1"))) == repr(Result(value))
    room.write({"A1": True})
    await room.calculation.settled()
    assert room.last_changed() == {"B1"}


async def test_published_results_never_change(room):
    before = room.calculation.results
    held = list(before)
    room.write({"A1": 9, "D1": None})
    await room.calculation.settled()
    assert list(before) == held


async def test_results_vanish_with_the_last_formula_and_return_with_the_next(room):
    room.write({"B1": None, "C1": None, "D1": None})
    assert list(await room.calculation.settled()) == []
    assert room.last_changed() == {"B1", "C1", "D1"}
    assert await room.value("=A1+1") == 2


async def test_a_what_if_leaves_no_trace(room):
    before, b1 = list(room.calculation.results), room.cell("B1")
    assert (await room.calculation.what_if(room.writing({"A1": 50}))).get(b1).value == 100
    assert (await room.calculation.what_if([room.deleting(1)])).get(b1) is None
    assert list(await room.calculation.what_if([ops.DropSheet(1, Sight(0))])) == []
    room.commit()
    assert sorted(await room.calculation.settled()) == sorted(before)
    assert room.last_changed() == set()


async def test_a_what_if_is_of_the_version_it_was_asked_at(room):
    answer = room.calculation.what_if(room.writing({"D1": "=B1+1"}))
    room.write({"A1": 100})
    assert (await answer).get(room.cell("D1")).value == 3
    assert await room.values("B1 D1") == [200, 5]


async def test_a_cancelled_waiter_harms_no_other(room):
    room.write({"A1": 3})
    leaving = [room.calculation.settled(), room.calculation.what_if(room.writing({"A1": 4}))]
    staying = room.calculation.settled()
    await asyncio.sleep(0)
    for answer in leaving:
        answer.cancel()
    assert (await staying).get(room.cell("B1")).value == 6


async def test_closing_releases_those_who_wait(room):
    room.write({"A1": 3})
    answer = room.calculation.settled()
    await room.calculation.close()
    for waiter in (answer, room.calculation.settled()):
        with pytest.raises(Closed):
            await waiter


async def test_a_formula_replaces_a_value_that_was_written_lately_in_a_tall_sheet(room):
    room.write({f"A{row}": row for row in range(1, 200)} | {"C1": "=B2+100"})
    for content, expected in ((7, 107), ("=A2*2", 104), (None, 100), ("=A2*3", 106)):
        room.write({"B2": content})
        assert await room.values("C1") == [expected]
