"""Array results."""

from engine.calc.places import place_at
from engine.calc.spills import arrange
from engine.limits import SPILL_RESIZES_MAX, SPILLED_CELLS_MAX
from engine.sheet.results import Result
from engine.sheet.values import Error

SPILL, MISSING = Error("#SPILL!"), Error("#N/A")


async def test_a_spilled_cell_names_its_formula(room):
    room.write({"A1": "=SEQUENCE(2,2)"})
    results = await room.calculation.settled()
    assert results.get(room.cell("A1")) == Result(1)
    assert results.get(room.cell("B2")) == Result(4, room.cell("A1"))


async def test_writing_into_a_spill_blocks_it_until_the_cell_is_cleared(room):
    room.write({"A1": "=SEQUENCE(3)", "B1": "=SUM(A2:A3)"})
    assert await room.values("A1 A2 A3 B1") == [1, 2, 3, 5]
    room.write({"A3": 9})
    assert await room.values("A1 A2 A3 B1") == [SPILL, None, 9, 9]
    assert room.last_changed() == {"A1", "A2", "A3", "B1"}
    room.write({"A3": None})
    assert await room.values("A1 A2 A3 B1") == [1, 2, 3, 5]


async def test_a_spill_and_its_readers_follow_its_size(room):
    room.write({"D1": 3, "A1": "=SEQUENCE(D1)", "B1": "=A1#*2", "C1": "=SUM(ANCHORARRAY(B1))"})
    assert await room.values("B3 C1") == [6, 12]
    room.write({"D1": 1})
    assert await room.values("A2 B3 C1") == [None, None, 2]


async def test_a_spill_follows_an_input_that_leaves_its_first_cell_alone(room):
    room.write({"A1": 1, "A2": 2, "B1": "=A1:A2*10", "C1": "=B2+1"})
    await room.calculation.settled()
    room.write({"A2": 3})
    assert await room.values("B2 C1") == [30, 31]
    assert room.last_changed() == {"B2", "C1"}


async def test_of_two_spills_that_cross_the_first_in_reading_order_wins(room):
    room.write({"A2": "=SEQUENCE(1,3)"})
    await room.calculation.settled()
    room.write({"B1": "=SEQUENCE(3)"})
    assert await room.values("A2 B2 C2") == [SPILL, 2, None]


async def test_a_spill_stops_at_the_edge_of_the_sheet(room):
    room.write({"A1048576": "=SEQUENCE(2)", "XFD1": "=SEQUENCE(1,2)", "B1048575": "=SEQUENCE(2)"})
    assert await room.values("A1048576 XFD1 B1048576") == [SPILL, SPILL, 2]


async def test_a_spill_that_feeds_itself_is_a_cycle(room):
    assert await room.value("=A2:A3+1", at="A1") == Error("#CIRCULAR!")


async def test_a_spill_whose_size_never_settles_is_refused(room):
    room.write({"B1": "=SEQUENCE(IF(ISERROR(A2),1,3))", "A2": "=SEQUENCE(1,2)"})
    assert SPILL in await room.values("B1 A2")


async def test_a_long_chain_of_spills_settles(room):
    rows = range(1, 2 * SPILL_RESIZES_MAX)
    room.write({"A1": "=SEQUENCE(1,2)"} | {f"A{row + 1}": f"=A{row}#+1" for row in rows})
    assert await room.values(f"B{rows.stop}") == [rows.stop + 1]


async def test_a_fixed_size_array_is_cut_repeated_or_padded(room):
    room.write({"A1": ("=SEQUENCE(3,3)", 1, 1), "C1": ("=7", 2, 1), "E1": ("={1,2}", 2, 3)})
    assert await room.values("A1 A2 B1") == [1, None, None]
    assert await room.values("C1 C2") == [7, 7]
    assert await room.values("E2 F2 G2") == [1, 2, MISSING]
    assert room.calculation.results.get(room.cell("C2")).anchor == room.cell("C1")


def test_spills_are_refused_past_their_limit():
    first, second = place_at(0, 1, 1), place_at(0, 1, 2)
    spills = arrange({first: (SPILLED_CELLS_MAX + 1, 1), second: (2, 1)}, lambda _: False, set())
    assert spills.blocked == {second}


async def test_a_spill_that_names_its_own_cell_loads(room):
    room.write({"A1": "=IF(B9,A1,{1;2})", "A2": "in the way", "C1": "=1+1"})
    assert await room.values("A1 C1") == [Error("#SPILL!"), 2]
