"""Undo is a new edit: it takes back what is still its own, and names what it spared."""

import asyncio

from engine.log import Log
from tests.harness.seats import edit


async def undo(seat, receipt):
    undone = await seat.do("undo", version=receipt.version)
    assert undone.ok, undone
    return undone


async def contents(seat, sheet="Sheet1"):
    """All that a reader sees of the filled cells, but their versions."""
    cells = (await seat.read(sheet)).cells
    return [cell.model_dump(exclude={"version"}) for cell in cells if cell.value is not None]


async def test_undoing_a_paste_spares_and_names_the_cell_that_ben_changed(any_table):
    ana, ben, *_ = any_table
    await ben.write(A1="old")
    pasted = await ana.write(A1=1, A2=2, A3=3)
    await ben.write(A2=20)
    command = await ana.command("undo", version=pasted.version, as_of=0)
    receipt = await ana.client.send(command)
    assert [(cell.cell, cell.author.name) for cell in receipt.skipped] == [("Sheet1!A2", "Ben")]
    assert await ana.live.send(command) == receipt
    assert await ben.values() == {"A1": "old", "A2": 20}
    latest, *earlier = (await ben.client.history("Sheet1!A1")).writes
    assert (await ben.cell("A1")).author.name == latest.author.name == "Ben"
    assert latest.reverts.summary == f"Ana undid version {pasted.version}"
    assert [write.value for write in earlier] == [1, "old"]
    await ana.do("undo", version=receipt.version)
    latest, *_ = (await ben.client.history("Sheet1!A1")).writes
    assert latest.reverts.summary == f"Ana redid version {pasted.version}"


async def test_two_people_undo_their_writes_of_one_cell_in_turn(table):
    ana, ben, *_ = table
    hers, his = await ana.write(A1=1), await ben.write(A1=True)
    assert (await undo(ana, hers)).skipped[0].value is True
    await undo(ben, his)
    assert await ana.values() == {"A1": 1}
    assert not (await undo(ana, hers)).skipped
    assert await ana.values() == {}
    again = await undo(ana, hers)
    assert (again.skipped, again.notes) == ((), ("Nothing of that was left to undo",))
    assert (await ben.write(A1=3)).ok


async def test_an_agents_block_is_undone_and_redone_with_its_formulas_and_formats(table):
    ana, _, bot, _ = table
    await ana.write(A1=5)
    before = await contents(ana)
    changes = [
        {"cell": "Sheet1!B1", "base_version": 0, "typed": "4.5%"},
        {"cell": "Sheet1!B2", "base_version": 0, "formula": "=A1*B1", "format": "0.000"},
    ]
    applied = await ana.do("approve", proposal=(await bot.do("edit", changes=changes)).proposal)
    after = await contents(ana)
    undone = await undo(ana, applied)
    assert await contents(ana) == before
    assert (await ana.cell("B2")).format is None
    await undo(ana, undone)
    assert await contents(ana) == after


async def test_a_proposed_undo_is_never_joined_with_other_changes(table):
    ana, _, bot, _ = table
    written = await ana.write(A1=1)
    undoing, editing = await undo(bot, written), await bot.write(B1=2)
    hidden_in_the_undo = await bot.write(options={"extends": undoing.proposal}, C1=3)
    hidden_in_the_edit = await bot.do("undo", version=written.version, extends=editing.proposal)
    assert (hidden_in_the_undo.reason, hidden_in_the_edit.reason) == ("forbidden", "forbidden")


async def test_an_undo_passes_the_gates(table):
    ana, ben, bot, _ = table
    await ana.do("set_review", on=False)
    await ana.write(A1=1, A2=2)
    deleted = await ana.do("delete_rows", at=2)
    proposed = await undo(bot, deleted)
    assert (proposed.status, await ana.values()) == ("proposed", {"A1": 1})
    assert (await ana.proposals())[0].operations[0].summary == "Bring back row 2 in Sheet1"
    await undo(ben, deleted)
    assert (await ana.do("approve", proposal=proposed.proposal)).reason == "conflict"
    written = await ana.write(A1=7)
    locked = await ben.do("lock", range="A1")
    assert (await ana.do("undo", version=written.version)).reason == "locked"
    for missing in ({"version": locked.version}, {"version": 10**6}, {"run": "r2"}, {"run": "x"}):
        assert (await ana.do("undo", **missing)).reason == "not_found"


async def test_an_inserted_row_that_someone_has_filled_stays(table):
    ana, ben, *_ = table
    await ana.write(A1="top", A2="bottom")
    inserted = await ana.do("insert_rows", at=2, count=3)
    await ben.write(B3="his")
    receipt = await undo(ana, inserted)
    assert receipt.notes == ("Row 3 of Sheet1 stays, because Ben has written in it",)
    assert await ana.values() == {"A1": "top", "B2": "his", "A3": "bottom"}


async def test_deleted_lines_and_sheets_come_back_and_references_heal(table):
    ana, ben, *_ = table
    await ana.do("add_sheet", name="Sums")
    await ben.write(A1=1, A2=2, B2=20, A3=3)
    await ben.do("format", range="A2", format="0.0", style={"bold": True})
    sums = {"Sums!A1": "=Sheet1!A2", "Sums!A2": "=SUM(Sheet1!A1:A2)"}
    await ben.write(await ben.read("Sums"), **sums)
    before = await contents(ana), await contents(ana, "Sums")
    for type_, fields in (
        ("delete_rows", {"at": 2}),
        ("delete_columns", {"at": 1}),
        ("delete_sheet", {"sheet": "Sheet1"}),
    ):
        deleted = await ana.do(type_, **fields)
        assert (await ana.cell("Sums!A1")).formula == "=#REF!"
        await undo(ana, await undo(ana, await undo(ana, deleted)))
        assert (await contents(ana), await contents(ana, "Sums")) == before
    writes = (await ana.client.history("Sheet1!A2")).writes
    assert [(write.value, write.author.name) for write in writes] == [(2, "Ben")] * 7


async def test_an_edit_from_while_a_row_was_gone_lands_where_it_was_meant(table):
    ana, ben, *_ = table
    await ana.write(A1="one", A2="two", A3="three")
    deleted = await ana.do("delete_rows", at=2)
    read = await ben.read()
    await undo(ana, deleted)
    assert (await ben.write(read, B2="of three")).ok
    assert (await ben.values())["B3"] == "of three"


async def test_a_sort_is_undone_whole_or_not_at_all(table):
    ana, ben, *_ = table
    await ana.write(A1="b", B1=2, A2="a", B2=1)
    sort = await ana.do("sort", range="A1:B2", by=[{"column": "A"}])
    for meddle in (lambda: ben.write(B1=None), lambda: ben.do("delete_rows", at=1)):
        his = await meddle()
        assert (await ana.do("undo", version=sort.version)).reason == "conflict"
        await undo(ben, his)
    read = await ben.read()
    await undo(ana, sort)
    assert await ana.values() == {"A1": "b", "B1": 2, "A2": "a", "B2": 1}
    assert (await ben.write(read, B1=10)).reason == "cell_moved"


async def test_names_sheets_and_blocks_go_back_unless_changed_since(table):
    ana, ben, *_ = table

    async def block(seat, text):
        base = [each.version for each in (await seat.client.notebook()).blocks] or [0]
        change = {"id": "b", "base_version": base[0], "content": {"text": text}}
        return await seat.do("edit_notebook", blocks=[change])

    async def change_all(seat, word):
        [sheet] = (await seat.client.info()).sheets
        return [
            await seat.do("define_name", name="Rate", formula=f'="{word}"'),
            await seat.do("rename_sheet", sheet=sheet.name, name=word),
            await block(seat, word),
        ]

    async def words():
        info, notebook = await ana.client.info(), await ana.client.notebook()
        names = [each.formula.strip('="') for each in info.names]
        return names + [info.sheets[0].name] + [each.text for each in notebook.blocks]

    hers, his = await change_all(ana, "hers"), await change_all(ben, "his")
    for receipt in hers:
        assert (await undo(ana, receipt)).notes[0].startswith("Ben has")
    assert await words() == ["his"] * 3
    for seat, receipts, left in ((ben, his, ["hers"] * 3), (ana, hers, ["Sheet1"])):
        for receipt in receipts:
            await undo(seat, receipt)
        assert await words() == left


async def test_a_bulk_import_is_undone_and_redone(table):
    ana = table.ana
    rows = "".join(f"Item {row},{row}\n" for row in range(1_200))
    imported = (await ana.client.upload("Data.csv", rows.encode())).receipt
    before = await contents(ana, "Data")
    undone = await undo(ana, imported)
    assert [sheet.name for sheet in (await ana.client.info()).sheets] == ["Sheet1"]
    await undo(ana, undone)
    assert await contents(ana, "Data") == before


async def test_an_undo_reads_one_event_and_holds_up_only_its_sender(table, monkeypatch):
    ana, ben, *_ = table
    written, read = await ana.write(A1=1), await ana.read()
    fetched, reached, release, undoable = [], asyncio.Event(), asyncio.Event(), Log.undoable

    async def slowly(log, version):
        fetched.append(version)
        reached.set()
        await release.wait()
        return await undoable(log, version)

    monkeypatch.setattr(Log, "undoable", slowly)
    monkeypatch.delattr("engine.snapshots.replay")
    command = await ana.command("undo", version=written.version)
    later = edit(read, {"after": command.op_id}, A1=2)
    hers = asyncio.gather(ana.live.send(command), ana.live.send(later))
    await reached.wait()
    assert (await ben.write(B1="meanwhile")).ok
    release.set()
    assert [receipt.ok for receipt in await hers] == [True, True]
    assert (await ana.values(), fetched) == ({"A1": 2, "B1": "meanwhile"}, [written.version])
