"""Deciding a part of a proposal, or several at once, and saying why."""

import asyncio

import pytest

from engine.rules.commands import Chosen
from engine.views import proposals
from room import frames
from tests.harness.outsiders import over_http
from tests.harness.seats import on_sheet
from tests.harness.servers import until


def whole(shown):
    return {"proposal": shown.id, "version": shown.version}


def part(shown, *cells):
    return whole(shown) | {"part": {"cells": list(map(on_sheet, cells)), "as_of": shown.as_of}}


async def only(seat):
    [shown] = await seat.proposals()
    return shown


async def extend(bot, proposal, **contents):
    changes = [
        {"cell": on_sheet(cell), "base_version": 0, "formula" if "=" in str(it) else "value": it}
        for cell, it in contents.items()
    ]
    return await bot.do("edit", changes=changes, extends=proposal)


async def test_a_part_is_previewed_and_approved_and_the_rest_stays_approvable(any_table):
    ana, ben, bot, _ = any_table
    await ana.write(B1="March", A2="Rent", B2=10, A3="Pay", B3=20, A4="Total", B4="=SUM(B2:B3)")
    await bot.write(options={"inputs": ["Sheet1!B2:B3"]}, B2=11, B3=25)
    shown = await only(ana)
    preview = await ana.client.preview(Chosen(**part(shown, "B2")))
    assert [(e.label, e.header, e.after) for e in preview.effects] == [
        ("Rent", "March", 11),
        ("Total", "March", 31),
    ]
    receipt = await ana.do("approve", **part(shown, "B2"), reason="Per the lease")
    assert (await ben.cell("B4")).value == 31
    write = (await ben.client.history("Sheet1!B2")).writes[0]
    assert (write.author.name, write.approval_reason) == ("Bot", "Per the lease")
    [event] = (await ben.client.events(receipt.version - 1)).events
    assert (event.in_part, event.approval_reason) == (True, "Per the lease")

    rest = await only(ben)
    assert (rest.id, rest.blocked_by) == (shown.id, None)
    assert [change.cell for change in rest.changes] == ["Sheet1!B3"]
    assert (await ben.do("approve", **whole(shown))).reason == "proposal_changed"
    assert (await ben.do("approve", **part(rest, "B3"))).ok
    assert ((await ana.cell("B4")).value, await ana.proposals()) == (36, [])


async def test_the_rest_is_still_stopped_by_a_persons_change_to_its_inputs(table):
    ana, _, bot, _ = table
    await bot.write(options={"inputs": ["Sheet1!A1"]}, B1=1, B2=2, B3=3)
    await ana.do("approve", **part(await only(ana), "B1"))
    await ana.write(A1=5)
    assert (await ana.do("reject", **part(await only(ana), "B2"))).ok
    assert (await ana.do("approve", **part(await only(ana), "B3"))).reason == "conflict"


async def test_a_part_passes_the_gates_alone_and_rejecting_a_conflict_frees_the_rest(table):
    ana, ben, bot, _ = table
    await bot.write(A1=1, A2=2, A3=3)
    await ben.write(A2="mine")
    shown = await only(ana)
    assert (await ana.client.preview(Chosen(**part(shown, "A2")))).blocked_by.reason == "conflict"
    assert (await ana.do("approve", **part(shown, "A1", "A2"))).reason == "conflict"
    assert (await ana.do("approve", **part(shown, "C9"))).reason == "not_found"
    assert (await ana.do("approve", **part(shown, "A1"))).ok
    assert (await ana.do("reject", **part(await only(ana), "A2"))).ok
    assert (await ana.do("approve", **whole(await only(ana)))).ok
    assert await ana.values() == {"A1": 1, "A2": "mine", "A3": 3}


async def test_a_part_means_the_cells_that_were_read_wherever_they_have_moved(table):
    ana, ben, bot, _ = table
    await bot.write(A1="first", A2="second")
    shown = await only(ana)
    await ben.do("insert_rows", at=1)
    await ben.do("rename_sheet", sheet="Sheet1", name="Model")
    assert (await ana.do("approve", **part(shown, "A2"))).ok
    assert await ana.values("Model") == {"A3": "second"}


async def test_a_part_takes_the_rows_and_sheets_that_it_needs_and_no_others(table):
    ana, _, bot, _ = table
    await ana.write(A1="top", A2="end")
    id_ = (await bot.do("insert_rows", at=2)).proposal
    await bot.do("add_sheet", name="New", extends=id_)
    await bot.do("insert_columns", at=9, extends=id_)
    await extend(bot, id_, A2=5, B2=6, C1=7, D1="=New!A1", **{"New!A1": 8})

    async def approve(cell):
        receipt = await ana.do("approve", **part(await only(ana), cell))
        [event] = (await ana.client.events(receipt.version - 1)).events
        return [each.type for each in event.operations]

    stale = (await bot.read()).version
    assert await approve("C1") == ["write_cells"]
    assert await approve("A2") == ["insert_rows", "write_cells"]
    assert await approve("D1") == ["add_sheet", "write_cells"]
    change = {"cell": "Sheet1!E2", "base_version": 0, "value": "which row?"}
    late = await bot.do("edit", changes=[change], extends=id_, as_of=stale)
    assert late.reason == "proposal_changed"
    assert (await ana.do("approve", proposal=id_)).ok
    assert await ana.values() == {"A1": "top", "C1": 7, "D1": 8, "A2": 5, "B2": 6, "A3": "end"}


async def test_a_part_that_cannot_stand_alone_is_refused(table):
    ana, _, bot, _ = table
    named = (await bot.do("define_name", name="Rate", formula="=Sheet1!$A$1")).proposal
    await extend(bot, named, B1="=Rate*2")
    made = (await bot.do("add_sheet", name="Draft")).proposal
    await extend(bot, made, **{"Draft!A1": 1})
    await bot.do("rename_sheet", sheet="Draft", name="Final", extends=made)
    await bot.do("undo", version=(await ana.write(C1=1, C2=2)).version)
    for shown, cell, why in zip(
        await ana.proposals(), ["B1", "Final!A1", "C1"], ["Rate", "The rest", "undo"], strict=True
    ):
        refused = await ana.do("approve", **part(shown, cell))
        assert (refused.reason, why in refused.message) == ("indivisible", True)


async def test_several_proposals_are_approved_all_or_none(table):
    ana, ben, bot, _ = table
    await ana.write(A3="=A1+A2")
    for contents in {"A1": 1}, {"A2": 2}, {"A1": 9}:
        await bot.write(**contents)
    first, second, rival = map(whole, await ana.proposals())
    assert (await bot.do("approve_all", proposals=[first])).reason == "forbidden"
    assert (await ana.do("approve_all", proposals=[first, first])).reason == "forbidden"
    refused = await ana.do("approve_all", proposals=[first, second, rival])
    assert refused.message.startswith("Proposal 3 of 3 cannot follow the earlier ones")
    assert (await ana.values(), len(await ana.proposals())) == ({"A3": 0}, 3)

    preview = await ana.client.preview(Chosen(**first), Chosen(**second))
    assert (preview.effects[-1].cell, preview.effects[-1].after) == ("Sheet1!A3", 3)
    assert (await ana.do("approve_all", proposals=[first, second])).ok
    assert (await ben.do("reject_all", proposals=[rival, first])).reason == "not_found"
    assert (await ben.do("reject_all", proposals=[rival])).ok
    assert (await ana.values(), await ana.proposals()) == ({"A1": 1, "A2": 2, "A3": 3}, [])


async def test_a_run_approved_in_parts_keeps_the_reasons_and_is_undone_in_one_step(table):
    ana, ben, _, _ = table
    before = {"A1": "Item", "B1": "Amount", "A2": "Rent", "B2": 10, "A3": "Pay", "B3": 20}
    await ana.write(**before, A4="Notes follow")
    run = (await ana.do("ask", text="add a total under Amount")).run
    await ana.sees(frames.Events, lambda f: any(e.type == "run_ended" for e in f.events))
    assert (await ana.do("approve", **part(await only(ana), "B4"), reason="Agreed")).ok
    await ben.do("approve", **whole(await only(ana)))
    decisions = (await ana.client.run(run)).decisions
    assert [(d.status, d.by.name, d.reason, d.in_part) for d in decisions] == [
        ("approved", "Ana", "Agreed", True),
        ("approved", "Ben", None, False),
    ]
    await ben.write(A4="Costs")
    undone = await ana.do("undo", run=run)
    assert [each.cell for each in undone.skipped] == ["Sheet1!A4"]
    assert await ana.values() == before | {"A4": "Costs", "A5": "Notes follow"}


async def test_an_outside_agent_learns_of_each_part_and_why(table):
    ana, ben, bot, servers = table
    id_ = (await bot.write(A1=1, A2=2)).proposal
    async with over_http(bot.client) as agent, servers[0].hub.room(ana.client.room) as served:
        before = len(served.room.followers)
        waiting = asyncio.create_task(agent.call("await_proposal", proposal=id_, wait_seconds=45))
        await until(lambda: len(served.room.followers) > before)
        await ana.do("approve", **part(await only(ana), "A1"), reason="Ties out")
        fate = await asyncio.wait_for(waiting, 20)
        assert (fate["status"], len(fate["parts"])) == ("pending", 1)
        await ben.do("reject", proposal=id_, reason="Wrong month")
        fate = await agent.call("await_proposal", proposal=id_)
    assert fate["status"] == "partly_approved"
    assert [(p["status"], p["by"], p["reason"], p["cells"]) for p in fate["parts"]] == [
        ("approved", "Ana", "Ties out", ["Sheet1!A1"]),
        ("rejected", "Ben", "Wrong month", ["Sheet1!A2"]),
    ]


async def test_a_header_is_the_top_of_a_column_of_names(table):
    ana, _, bot, _ = table
    await ana.write(A1="Vendor", A2="Acme", A3="Bolt", B1=2025, B2=4)
    await bot.write(A3="Bolt Ltd", B3=7, A1="Supplier")
    assert [each.header for each in (await only(ana)).effects] == ["Supplier", "2025", None]


async def test_a_part_keeps_its_meaning_if_someone_deletes_the_row_that_the_rest_would(table):
    ana, ben, bot, _ = table
    id_ = (await bot.do("delete_rows", at=1)).proposal
    await extend(bot, id_, A1="first", A2="second")
    shown = await only(ana)
    await ben.do("delete_rows", at=1)
    assert (await ana.do("approve", **part(shown, "A2"))).ok
    assert await ana.values() == {"A2": "second"}


async def test_its_author_cannot_take_a_cell_out_of_a_proposal_that_has_been_read(table):
    ana, _, bot, _ = table
    await bot.write(A1=100, A2=-100)
    with pytest.raises(ValueError, match="part"):
        await bot.do("withdraw", **part(await only(ana), "A2"))


async def test_of_too_many_effects_the_ends_of_each_column_are_listed(table, monkeypatch):
    monkeypatch.setattr(proposals, "LISTED_CELLS_MAX", 4)
    rows = {f"B{row}": "=A1" for row in range(1, 10)}
    await table.ana.write(A1=1, **rows, B10="=SUM(B1:B9)", C12="=B10")
    await table.bot.write(A1=2)
    [shown] = await table.ana.proposals()
    assert [each.cell.split("!")[1] for each in shown.effects] == ["A1", "B1", "B10", "C12"]
    assert shown.truncated
