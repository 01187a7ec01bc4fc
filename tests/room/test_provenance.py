"""Why a result moved, the activity feed and its export."""

import csv
import io
from datetime import UTC, datetime

import httpx2
import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from engine import activity
from room.routes import provenance


@pytest.fixture
async def http(table):
    ana = table.ana.client
    url, bearer = f"{table.servers[0].url}/api/rooms/{ana.room}/", f"Bearer {ana.token}"
    async with httpx2.AsyncClient(
        base_url=url, headers={"Authorization": bearer}, trust_env=False, timeout=60
    ) as client:
        yield client


@pytest.fixture
def get(http):
    async def read(path, **query):
        return (await http.get(path, params=query)).raise_for_status().json()

    return read


def moves(why):
    """Each input's address, its values before and after, and who changed it."""
    return [
        (
            (each["after"] or each["before"])["cell"].removeprefix("Sheet1!"),
            *(side and side["value"] for side in (each["before"], each["after"])),
            each["write"] and each["write"]["author"]["name"],
        )
        for each in why["inputs"]
    ]


def summaries(feed):
    return [item["summary"] for item in feed["items"]]


async def test_a_results_last_move_is_walked_down_to_who_typed_it(table, get):
    ana, ben, *_ = table
    await ana.write(A1="Rent", B1=10, B2=20, B3=5, B4="=SUM(B1:B3)", B5="=B4*2+0*C1")
    await ben.write(options={"reason": "New lease"}, B1=11, B2=50)
    await ana.write(C1=7)  # It feeds the result, and does not move it.
    await ana.do("insert_rows", at=1)
    top = await get("why", cell="Sheet1!B6")
    assert (top["moved"], top["cell"]["before"]["value"], top["cell"]["write"]) == (True, 70, None)
    assert moves(top) == [("B5", 35, 66, None), ("C2", None, 7, "Ana")]
    span = {"since": top["since"], "until": top["until"]}
    first = await get("why", cell="Sheet1!B5", limit=1, **span)
    rest = await get("why", cell="Sheet1!B5", start=first["next"], **span)
    assert moves(first) + moves(rest) == [("B3", 20, 50, "Ben"), ("B2", 10, 11, "Ben")]
    [rent] = rest["inputs"]
    assert (rent["label"], rent["via"]) == ("Rent", "Sheet1!B2:B4")
    assert rent["write"]["reason"] == "New lease"

    await ben.do("delete_rows", at=3)
    cut = await get("why", cell="Sheet1!B4")
    assert (moves(cut), cut["caveats"]) == ([("B3", 50, None, "Ben")], ["reshaped"])
    assert cut["inputs"][0]["write"]["reason"] == "Delete row 3 in Sheet1"


async def test_names_spills_and_indirect_are_explained_or_owned_up_to(table, get):
    ana, ben, *_ = table
    await ana.do("define_name", name="Rate", formula="=Sheet1!$A$1")
    await ana.write(A1=2, A2=3, B1="=Rate*10", C1="=A1:A2*2", D1="=C2", E1='=INDIRECT("A2")')
    await ben.write(A2=4)
    [spilled] = (await get("why", cell="Sheet1!D1"))["inputs"]
    assert (spilled["spilled_from"], spilled["after"]["value"]) == ("Sheet1!C1", 8)
    assert moves(await get("why", cell="Sheet1!C2")) == [("A2", 3, 4, "Ben")]
    hidden = await get("why", cell="Sheet1!E1")
    assert (hidden["moved"], hidden["inputs"], hidden["caveats"]) == (True, [], ["untraced"])
    await ben.do("define_name", name="Rate", formula="=Sheet1!$A$2")
    [name] = (await get("why", cell="Sheet1!B1"))["inputs"]
    assert (name["name"], name["write"]["author"]["name"]) == ("Rate", "Ben")
    assert (await get("why", cell="Sheet1!B1", since=0))["cell"]["before"] is None


async def test_only_the_columns_and_row_of_a_table_that_are_read_are_listed(table, http, get):
    book, file = openpyxl.Workbook(), io.BytesIO()
    own = "=Sales[[#This Row],[Qty]]*2"
    for row in ["Qty", "Note", "Twice"], [1, "a", own], [2, "b", own]:
        book.active.append(row)
    book.active["E1"] = "=SUM(Sales[Qty])"
    book.active.add_table(Table(displayName="Sales", ref="A1:C3"))
    book.active.title = "Sheet1"
    book.save(file)
    (await http.post("files?name=sales.xlsx", content=file.getvalue())).raise_for_status()
    await table.ben.write(A2=5, A3=3, B2="x")
    total = await get("why", cell="Sheet1!E1")
    assert moves(total) == [("A2", 1, 5, "Ben"), ("A3", 2, 3, "Ben")]
    assert moves(await get("why", cell="Sheet1!C3")) == [("A3", 2, 3, "Ben")]


async def test_the_feed_tells_what_happened_and_its_filters_follow_rows(table, http, get, clock):
    ana, ben, bot, _ = table
    assert summaries(await get("activity")) == ["Joined the room"] * 3
    start = (await ana.write(A1="Rent", B1=10, A2="Fees", B2=5)).version
    changed = await ben.write(B2=6)
    await ana.do("insert_rows", at=1)
    undone = await ben.do("undo", version=changed.version)
    await ben.do("undo", version=undone.version)
    await ben.do("reject", proposal=(await bot.write(B3=1)).proposal, reason="Wrong month")
    await ana.do("approve", proposal=(await bot.write(B2=12)).proposal)
    clock.now += 60
    await ana.do("move", range="A2:B2", to="Sheet1!D5")
    await ana.do("delete_rows", at=5)
    await http.post("files?name=Secret.txt&as=private_document", content=b"Not for the room")
    feed = await get("activity", after=start)
    again = f"version {changed.version}, in which Ben changed Sheet1!B2"
    assert summaries(feed) == [
        "Deleted row 5 in Sheet1",
        "Moved Sheet1!A2:B2 to Sheet1!D5:E5",
        "Changed Sheet1!B2",
        "Proposed to change Sheet1!B2",
        "Rejected Bot's proposal to change Sheet1!B3",
        "Proposed to change Sheet1!B3",
        f"Redid {again}",
        f"Undid {again}",
        "Inserted row 1 in Sheet1",
        "Changed Sheet1!B2",
    ]
    assert [cell["before"]["value"] for cell in feed["items"][0]["cells"]] == ["Rent", 12]
    assert feed["items"][4]["reason"] == "Wrong month"
    [cell] = feed["items"][-1]["cells"]
    assert (cell["cell"], cell["now"], cell["label"]) == ("Sheet1!B2", "Sheet1!B3", "Fees")
    fees = await get("activity", range="Sheet1!B3")
    assert [item["author"]["name"] for item in fees["items"]] == [
        "Ben",
        "Bot",
        *["Ben"] * 3,
        "Ana",
    ]
    assert await get("activity", range="Sheet1!B2", as_of=start) == fees
    [approved] = (await get("activity", by="ana", kind="agent"))["items"]
    assert approved["approved_by"]["name"] == "Ana"
    assert "Secret" not in (await http.get("activity.csv")).text

    away = await get("compare", before=start, others=True)
    assert [(each["after"]["value"], each["changed_by"]["name"]) for each in away["cells"]] == [
        (6, "Ben")
    ]
    between = datetime.fromtimestamp(clock.now - 30, UTC).isoformat()
    assert await get("version", time=between) == {"version": approved["version"]}
    assert await get("version", time=datetime(2001, 1, 1, tzinfo=UTC).isoformat()) == {"version": 0}


async def test_a_proposal_decided_in_parts_is_told_part_by_part(table, get):
    ana, _, bot, _ = table
    made = await bot.write(A1=1, A2=2, A3=3)

    async def decide(how, cell):
        [pending] = await ana.proposals()
        part = {"cells": [cell], "as_of": pending.as_of}
        chosen = {"proposal": pending.id, "version": pending.version, "part": part}
        assert (await ana.do(how, reason=how, **chosen)).ok

    await decide("approve", "Sheet1!A1")
    await decide("reject", "Sheet1!A2")
    await ana.do("reject", proposal=made.proposal)
    feed = await get("activity", limit=4)
    assert summaries(feed) == [
        f"Rejected all that was pending of Bot's proposal of version {made.proposal[1:]}",
        "Rejected the part of Bot's proposal that changes Sheet1!A2",
        "Filled Sheet1!A1",
        "Proposed to fill 3 cells in Sheet1!A1:A3",
    ]
    assert feed["items"][2]["approval_reason"] == "approve"


async def test_an_earlier_edit_stays_with_its_figure_through_a_sort_and_its_undoing(table, get):
    ana, ben, *_ = table
    await ana.write(A1="Rent", B1=10, A2="Fees", B2=5, A3="Pay", B3=7)
    await ben.write(B1=11)
    await ben.do("comment", cell="Sheet1!B1", text="From the lease")

    async def bens(cell):
        comment, edit = (await get("activity", range=cell, by="Ben"))["items"]
        assert comment["summary"] == "Commented on Sheet1!B1: From the lease"
        return [(each["now"], each["label"]) for each in edit["cells"]]

    done = await ana.do("sort", range="A1:B3", by=[{"column": "A"}])
    for cell in "Sheet1!B3", "Sheet1!B1", "Sheet1!B3":
        assert await bens(cell) == [(cell, "Rent")]
        assert (await get("activity", range="Sheet1!B2", by="Ben"))["items"] == []
        done = await ana.do("undo", version=done.version)
    sort = (await get("activity", range="Sheet1!B2"))["items"][3]
    assert (sort["summary"], sort["cells"]) == ("Sorted Sheet1!A1:B3", [])


async def test_a_page_reads_only_so_much_of_the_log(table, get, monkeypatch):
    monkeypatch.setattr(activity, "_PAGE_ENTRIES", 2)
    wanted = await table.ben.write(A1=1)
    for number in range(3):
        await table.ana.write(B1=number)
    first = await get("activity", range="Sheet1!A1")
    second = await get("activity", range="Sheet1!A1", start=first["next"])
    assert (first["items"], [item["version"] for item in second["items"]]) == ([], [wanted.version])


async def test_the_export_has_every_cell_of_a_bulk_edit_and_text_stays_text(
    table, http, get, monkeypatch
):
    ana, ben, *_ = table
    monkeypatch.setattr("engine.bulk._INLINE_MAX_CELLS", 4)
    monkeypatch.setattr("engine.bulk._CHUNK_CELLS", 3)
    await ana.write(**{f"A{row}": row for row in range(2, 11)})
    why = {"reason": "=1+1"}
    await ben.write(options=why, B1="=A1", **{f"A{row}": -row for row in range(1, 11)})
    [bulk] = (await get("activity", limit=1))["items"]
    assert (bulk["summary"], bulk["count"]) == ("Wrote cells in Sheet1", None)
    assert (await get("activity", limit=1, range="Sheet1!A10"))["items"][0]["count"] == 1
    text = (await http.get("activity.csv?by=Ben&edits=true")).content.decode("utf-8-sig")
    rows = {row["Cell"]: row for row in csv.DictReader(io.StringIO(text))}
    assert {cell: (row["Before"], row["After"]) for cell, row in rows.items()} == {
        "Sheet1!B1": ("", "'=A1"),
        "Sheet1!A1": ("", "-1"),
    } | {f"Sheet1!A{row}": (f"{row}", f"-{row}") for row in range(2, 11)}
    assert {row["Reason"] for row in rows.values()} == {"'=1+1"}
    file = io.BytesIO((await http.get("activity.xlsx?range=Sheet1!B1")).content)
    _, row = openpyxl.load_workbook(file).active.rows
    assert [(cell.value, cell.data_type) for cell in row[9:11]] == [("=A1", "s"), ("=1+1", "s")]
    monkeypatch.setattr(provenance, "TRAIL_MAX_ROWS", 10)
    assert (await http.get("activity.csv?by=Ben&edits=true")).json()["error"] == "over_limit"


async def test_a_figure_is_compared_with_its_own_row_through_a_sort(table, get):
    ana, ben, *_ = table
    await ana.write(A1="Rent", B1=400, A2="Fuel", B2=20, A3="Ads", B3=5, B5="=SUM(B1:B3)")
    start = (await ana.write(C1="=B1*2", C2="=B2*2", C3="=B3*2")).version
    await ben.write(options={"reason": "New lease"}, B1=410)
    await ana.do("sort", range="A1:D3", by=[{"column": "A"}])
    await ben.write(B1=6, D1="Checked")

    async def compared(**query):
        found = await get("compare", **query)
        return [each["summary"] for each in found["structure"]], [
            (
                *(
                    f"{each[side]['cell'][7:]} {each[side]['value']}"
                    for side in ("before", "after")
                ),
                each["changed_by"] and each["changed_by"]["name"],
            )
            for each in found["cells"]
        ]

    structure, cells = await compared(before=start)
    assert structure == ["Sheet1!A1:D3 sorted by Ana"]
    assert [each for each in cells if each[2]] == [
        ("B3 5.0", "B1 6.0", "Ben"),
        ("D3 None", "D1 Checked", "Ben"),
        ("B1 400.0", "B3 410.0", "Ben"),
    ]
    assert len(cells) == 6  # And the three results that moved.
    why = await get("why", cell="Sheet1!B5", since=start)
    assert moves(why) == [("B3", 400, 410, "Ben"), ("B1", 5, 6, "Ben")]
    assert (why["inputs"][0]["write"]["reason"], why["caveats"]) == ("New lease", ["sorted"])
    assert moves(await get("why", cell="Sheet1!C3")) == [("B3", 400, 410, "Ben")]
    _, backwards = await compared(before=why["until"], after=start)
    assert ("B3 410.0", "B1 400.0", "Ben") in backwards

    part = await ben.do("restore", version=start, range="Sheet1!B1")
    assert part.reason == "would_break"
    assert part.message.startswith("Ana has sorted Sheet1!A1:D3 since")
    assert (await ben.do("restore", version=start, range="Sheet1!A1:D4")).ok
    assert await compared(before=start) == ([], [])
