"""Gate 2."""

from engine.limits import LOCK_TTL_S
from room import frames


async def test_a_lock_stops_everyone_but_its_holder(any_table):
    ana, ben, bot, _ = any_table
    await ben.do("lock", range="B2:C3")
    for other in (ana, bot):
        refused = await other.write(A1=1, C3=1)
        assert (refused.reason, refused.message) == ("locked", "Ben has locked Sheet1!B2:C3")
        assert [cell.cell for cell in refused.cells] == ["Sheet1!C3"]
    assert (await ben.write(C3=2)).ok
    assert (await ana.write(D3=3)).ok
    assert await ana.values() == {"C3": 2, "D3": 3}


async def test_a_lock_is_taken_whole_or_not_at_all_and_a_denial_is_logged(table):
    ana, ben, *_ = table
    await ana.do("lock", range="B2:C3")
    assert (await ben.do("lock", range="C3:D4")).reason == "locked"
    assert (await ana.write(D4=1)).ok
    denied = [event for event in ana.events if event.type == "lock_denied"]
    assert [(event.author.name, event.range) for event in denied] == [("Ben", "Sheet1!C3:D4")]


async def test_a_lock_lasts_five_minutes_and_everyone_sees_it_end(table, clock):
    ana, ben, _, [server] = table
    await ana.do("lock", range="B2")
    await ben.sees(frames.Locks, lambda frame: frame.locks)
    clock.now += LOCK_TTL_S - 1
    assert (await ben.write(B2=1)).reason == "locked"
    clock.now += 1
    await server.hub.tick()
    await ben.sees(frames.Locks, lambda frame: not frame.locks)
    assert (await ben.write(B2=1)).ok


async def test_only_a_write_inside_a_lock_renews_it(table, clock):
    ana, ben, *_ = table
    await ana.do("lock", range="B2")
    await ana.do("lock", range="D2")
    clock.now += LOCK_TTL_S - 1
    await ana.write(B2=1, E2=1)
    clock.now += LOCK_TTL_S - 1
    assert (await ben.write(B2=2)).reason == "locked"
    assert (await ben.write(D2=2)).ok


async def test_a_lock_follows_its_rows_and_covers_those_inserted_inside(table):
    ana, ben, *_ = table
    await ana.do("lock", range="B2:B3")
    await ben.do("insert_rows", at=3, count=2)
    await ben.do("insert_rows", at=1, count=1)
    assert [lock.range for lock in (await ben.client.info()).locks] == ["Sheet1!B3:B6"]
    assert (await ben.write(B4=1)).reason == "locked"
    assert (await ben.write(B2=1)).ok


async def test_a_locked_cell_cannot_be_deleted_with_its_row_column_or_sheet(table):
    ana, ben, *_ = table
    await ana.do("add_sheet", name="Other")
    await ana.do("lock", range="B2")
    assert (await ben.do("delete_rows", at=1, count=2)).reason == "locked"
    assert (await ben.do("delete_columns", at=2, count=1)).reason == "locked"
    assert (await ben.do("delete_sheet", sheet="Sheet1")).reason == "locked"
    assert (await ben.do("delete_rows", at=3, count=1)).ok


async def test_a_host_releases_any_lock_and_a_member_only_their_own(table):
    ana, ben, bot, _ = table
    await bot.do("lock", range="B2")
    assert (await ben.do("unlock", range="B2")).reason == "locked"
    assert (await ana.write(B2=1)).reason == "locked"
    assert (await ana.do("unlock", range="A1:Z9")).ok
    assert (await ben.write(B2=1)).ok


async def test_a_move_that_includes_a_locked_cell_is_refused_whole(table):
    ana, ben, *_ = table
    await ana.write(A1=1, A2=2)
    await ben.do("lock", range="A2")
    assert (await ana.write(A1=None, A2=None, C1=1, C2=2)).reason == "locked"
    assert await ana.values() == {"A1": 1, "A2": 2}


async def test_a_lock_whose_cells_were_deleted_does_not_return_with_them(table):
    ana, ben, *_ = table
    written = await ana.write(B2=1)
    await ana.do("lock", range="B2")
    assert (await ana.do("delete_columns", at=2, count=1)).ok
    assert (await ben.do("restore", version=written.version)).ok
    assert (await ben.write(B2=2)).ok
