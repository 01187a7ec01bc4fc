"""Limits at their edge, beside those in tests/room/test_limits.py. Large ones are lowered."""

import asyncio
import json
from functools import partial

import httpx2
import pytest
from pydantic import TypeAdapter, ValidationError

from agent.web.engines import Searxng, look_for
from agent.web.replies import Unavailable
from engine import limits, reading
from engine.copies import reshaping
from engine.documents import sheets
from engine.documents.formats import read_text
from engine.files import xlsx_arrangement, xlsx_cells, xlsx_rules
from engine.files.draft import Allowance, DraftFormula, DraftSheet
from engine.files.package import Package
from engine.files.upload import BadFile
from engine.files.xlsx_reader import read_xlsx
from engine.rules import checkpoints, footprint, replacing, steps
from room import bodies, frames, watching
from room.errors import RequestError, explain
from room.rates import Unanswered
from room.routes import find as find_route
from room.sizes import check_values
from tests.engine.files.books import Book, from_rows, made, refusal, with_parts
from tests.harness.servers import until
from tests.limits.bombs import SHEET, with_sheet

FRAME = TypeAdapter(frames.ClientFrame).validate_python
QUOTE = {"document": "d", "quote": "q"}


def command(type_, **fields):
    return FRAME({"type": type_, "op_id": "a", "as_of": 1, **fields})


def blocks(*contents):
    edits = [{"id": str(n), "base_version": 0, "content": each} for n, each in enumerate(contents)]
    return command("edit_notebook", blocks=edits)


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


BOLD = {"start": 0, "end": 1, "style": "bold"}
FIELDS = {
    "FORMAT_MAX_CHARS": lambda n: command("format", range="S", format="0" * n),
    "INPUTS_MAX": lambda n: command("add_sheet", name="a", inputs=["S"] * n),
    "MESSAGE_MAX_CHARS": lambda n: FRAME({"type": "say", "op_id": "a", "text": "x" * n}),
    "NAME_MAX_CHARS": lambda n: bodies.NewRoom(title="a", name="x" * n),
    "TITLE_MAX_CHARS": lambda n: bodies.NewRoom(title="x" * n, name="a"),
    "FIND_MAX_CHARS": lambda n: find_route.FindQuery(text="x" * n),
    "SORT_KEYS_MAX": lambda n: command("sort", range="S", by=[{"column": "A"}] * n),
    "COMMENT_MAX_CHARS": lambda n: command("comment", cell="S!A1", text="x" * n),
    "EVIDENCE_MAX": lambda n: command("add_sheet", name="a", evidence=[QUOTE] * n),
    "QUOTE_MAX_CHARS": lambda n: command(
        "link", cell="S!A1", evidence=[QUOTE | {"quote": "x" * n}]
    ),
    "BLOCK_MAX_CHARS": lambda n: blocks({"text": "x" * n}),
    "BLOCK_MAX_STYLES": lambda n: blocks({"text": "x", "styles": [BOLD] * n}),
    "NOTEBOOK_EDIT_MAX_QUOTES": lambda n: blocks(*[{"text": "x", "evidence": [QUOTE]}] * n),
    "WATCHED_RANGES_MAX": lambda n: FRAME({"type": "watch", "ranges": ["S"] * n}),
}


@pytest.mark.parametrize("name", FIELDS)
def test_a_field_may_reach_its_limit_but_not_pass_it(name):
    limit = getattr(limits, name)
    FIELDS[name](limit)
    with pytest.raises(ValidationError) as refused:
        FIELDS[name](limit + 1)
    assert f"at most {limit} " in explain(refused.value)


def test_the_depth_of_a_tools_arguments():
    steps._shallow(nested(limits.ARGUMENTS_MAX_DEPTH - 1))
    with pytest.raises(ValueError, match="at most 32 deep"):
        steps._shallow(nested(limits.ARGUMENTS_MAX_DEPTH))


def test_the_values_in_a_request_leave_out_what_is_in_its_texts():
    most = limits.COMMAND_MAX_VALUES
    check_values(json.dumps(['\\",[{' * most] + [0] * (most - 2)))
    with pytest.raises(RequestError, match="1,000,000 JSON values"):
        check_values(json.dumps([0] * most))


async def test_the_bytes_of_a_request(table):
    async def post(path, size):
        with pytest.raises(RequestError) as refused:
            await table.ana.client._request("POST", path, b"{}".ljust(size))
        return refused.value.status, refused.value.message

    for path, most, words in (
        ("/commands", limits.COMMAND_MAX_BYTES, "16 MB"),
        ("/participants", limits.STRANGER_MAX_BYTES, "0.1 MB"),
    ):
        assert (await post(path, most))[0] == 422
        status, message = await post(path, most + 1)
        assert (status, message[-len(words) :]) == (413, words)


async def test_the_client_refuses_a_command_that_no_socket_would_take(table):
    text = "é" * limits.TEXT_MAX_CHARS
    cells = {f"A{row}": text for row in range(1, limits.COMMAND_MAX_BYTES // 2 // len(text) + 2)}
    with pytest.raises(RequestError, match="16 MB"):
        await asyncio.wait_for(table.ana.write(**cells), 20)
    assert (await table.ana.write(A1=1)).ok


async def test_the_text_of_a_room_of_an_edit_and_of_a_replacement(table, monkeypatch):
    ana = table.ana
    monkeypatch.setattr(limits, "ROOM_MAX_CHARS", 61)
    monkeypatch.setattr(limits, "EDIT_MAX_FORMULA_CHARS", 3)
    monkeypatch.setattr(replacing, "COMMAND_MAX_BYTES", 10)
    assert "at most 3 characters of formulas" in (await ana.write(A1="=B1", A2="=1")).message
    assert (await ana.write(A1="=B1", A2="x" * 10)).ok
    assert "at most 61 characters" in (await ana.write(A3="x")).message
    assert (await ana.write(A2="xxxxx", A3="xyyyy")).ok
    assert (await ana.do("replace", find="y", replacement="z")).ok
    assert (await ana.do("replace", find="x", replacement="w")).ok
    assert "at most 10 characters" in (await ana.do("replace", find="w", replacement="ww")).message
    monkeypatch.setattr(limits, "ROOM_MAX_CHARS", 1)
    assert (await ana.write(A2=None)).ok  # A room that is over the limit can still shrink.


async def test_the_stored_cells_and_arranged_rows_of_a_room(table, monkeypatch):
    ana, bold = table.ana, {"style": {"bold": True}}
    monkeypatch.setattr(limits, "STORED_CELLS_MAX", 4)
    monkeypatch.setattr(limits, "ARRANGED_ROWS_MAX", 4)
    assert (await ana.do("format", range="A1:B2", **bold)).ok
    assert "at most 4 filled, cleared" in (await ana.do("format", range="C1", **bold)).message
    assert "at most 4 filled, cleared" in (await ana.write(C1=None)).message
    assert (await ana.write(A1=1)).ok
    assert (await ana.do("resize_rows", at=1, count=4, size=30)).ok
    assert "at most 4 rows" in (await ana.do("hide_rows", at=9)).message
    assert (await ana.do("insert_rows", at=2)).ok
    async with table.servers[0].hub.room(ana.client.room) as served:
        book = served.room.state.book
    assert (book.stored, book.arranged_rows()) == (4, 4)
    assert (await ana.do("delete_rows", at=1)).ok
    assert (await ana.write(C1=1)).ok


@pytest.mark.parametrize(("count", "inherits"), [(2, True), (3, False)])
async def test_the_cells_that_inherit_a_look(table, monkeypatch, count, inherits):
    monkeypatch.setattr(limits, "INHERITED_CELLS_MAX", 2)
    await table.ana.do("format", range="A1", format="0%")
    await table.ana.do("insert_rows", at=2, count=count)
    await table.ana.write(A2=1)
    assert (await table.ana.cell("A2")).format == ("0%" if inherits else None)


async def test_the_names_merges_formatted_ranges_and_checkpoints(table, monkeypatch):
    do = table.ana.do
    for name in ("NAMES_MAX", "MERGES_MAX", "FORMATTED_RANGES_MAX"):
        monkeypatch.setattr(limits, name, 1)
    monkeypatch.setattr(checkpoints, "CHECKPOINTS_MAX", 1)
    for words, type_, key, first, second, more in (
        ("1 names", "define_name", "name", "Rate", "Tax", {"formula": "=1"}),
        ("1 merges", "merge", "range", "A1:B1", "A2:B2", {}),
        ("1 large formatted", "format", "range", "A:A", "B:B", {"format": "0%"}),
        ("1 checkpoints", "checkpoint", "name", "Close", "Audit", {}),
    ):
        assert (await do(type_, **{key: first}, **more)).ok
        assert f"at most {words}" in (await do(type_, **{key: second}, **more)).message
    assert (await do("define_name", name="Rate", formula=None)).ok
    assert (await do("define_name", name="Tax", formula="=1")).ok


async def test_what_a_search_and_a_refusal_list(table, monkeypatch):
    monkeypatch.setattr(find_route, "FOUND_CELLS_MAX", 2)
    monkeypatch.setattr(footprint, "LISTED_MAX_CHARS", 4)
    read, cells = await table.ben.read(), {"A1": "xx", "A2": "xx", "A3": "xx"}
    await table.ana.write(**cells)
    found = json.loads(await table.ana.client._request("GET", "/find", text="x"))
    assert (found["count"], len(found["cells"])) == (3, 2)
    refused = await table.ben.write(read, **cells)
    assert (len(refused.cells), refused.message[-18:]) == (2, "(and 2 more cells)")


@pytest.mark.parametrize("few", [0, 9], ids=["in a thread", "at once"])
@pytest.mark.parametrize("limit", ["WATCHED_CELLS_MAX", "WATCHED_MAX_CHARS"])
async def test_a_watch(table, monkeypatch, limit, few):
    ana = table.ana
    monkeypatch.setattr(limits, limit, 2)
    monkeypatch.setattr(watching, "_FEW_CELLS", few)
    before = await ana.write(A1="x", A2="x", A3="x")
    await ana.live.watch(["Sheet1!A1:A2"])
    await ana.live.watch(["Sheet1!A1:A3"])
    await ana.live.send(await ana.command("add_sheet", name="Later", as_of=before.version))
    kinds = frames.Watched, frames.Problem, frames.Answer
    _, watched, problem, _ = (frame for frame in ana.frames if isinstance(frame, kinds))
    assert len(watched.cells) == 2
    assert f" 2 {'cells' if 'CELLS' in limit else 'characters'}" in problem.message


async def test_large_events_come_in_pages_and_a_resume_past_them_is_a_snapshot(
    table, sit, monkeypatch
):
    ana, client = table.ana, table.ben.client
    monkeypatch.setattr(limits, "EVENTS_PAGE_MAX_BYTES", 5_000)
    start = await client.info()
    for cell in ("A1", "A2", "A3"):
        await ana.write(**{cell: "x" * 3_000})
    page = await client.events(start.version)
    assert (len(page.events), page.next) == (2, start.version + 2)
    told = []
    live = client.live(["Sheet1"], told.append)
    live.history = start.history
    async with live:
        assert [frame.type for frame in told[:2]] == ["snapshot", "watched"]
        assert (told[0].history_changed, len(told[1].cells)) == (False, 3)


async def test_a_sender_waits_while_too_many_commands_are_unanswered():
    waiting = Unanswered()
    await waiting.add(limits.UNANSWERED_COMMANDS_MAX - 1)
    await waiting.add(1)
    late = asyncio.create_task(waiting.add(1))
    await asyncio.sleep(0)
    assert not late.done()
    waiting.remove(1)
    await late


async def test_a_participants_reads_take_turns_and_others_do_not_wait(table, monkeypatch):
    begun, go, read = [], asyncio.Event(), reading.read

    async def held(*arguments):
        begun.append(1)
        await go.wait()
        return await read(*arguments)

    monkeypatch.setattr(reading, "read", held)
    reads = [asyncio.create_task(seat.read()) for seat in [table.ana] * 5 + [table.ben]]
    await until(lambda: len(begun) > limits.REQUESTS_AT_ONCE_MAX)
    await table.ana.client.checkpoints()
    assert len(begun) == limits.REQUESTS_AT_ONCE_MAX + 1
    go.set()
    await asyncio.gather(*reads)


@pytest.mark.parametrize(
    ("limit", "bulk"), [("XML_ELEMENTS_MAX", True), ("XML_KEPT_ELEMENTS_MAX", False)]
)
def test_the_elements_of_a_file(monkeypatch, limit, bulk):
    def count(inside):
        file = with_parts(from_rows(""), {SHEET: f"<a>{'<b/>' * inside}</a>"})
        return len(list(Package(file).elements(SHEET, bulk=bulk)))

    monkeypatch.setattr(limits, limit, 3)
    assert count(2) == 3
    with pytest.raises(BadFile, match="limit of 3 XML elements"):
        count(3)


def test_the_text_and_names_of_a_file(monkeypatch):
    sheet = DraftSheet("S", Allowance(9, chars=2 * (limits.REFERENCE_CHARS + 6)))
    for row in (1, 2):
        sheet.put((row, 1), DraftFormula("=SUM(B1)"))
    with pytest.raises(BadFile, match="250,000,000 characters"):
        sheet.put((3, 1), "x")
    file = made(lambda file, _: [file.define_name(name, "=1") for name in ("Rate", "Tax")])
    monkeypatch.setattr(limits, "NAMES_MAX", 2)
    Book().add(file)
    monkeypatch.setattr(limits, "NAMES_MAX", 1)
    assert "1 names" in refusal(file)[1]


def test_a_file_says_which_of_its_looks_were_too_many(monkeypatch):
    monkeypatch.setattr(xlsx_arrangement, "MERGES_MAX", 1)
    monkeypatch.setattr(xlsx_rules, "FILE_RULES_MAX", 1)
    monkeypatch.setattr(xlsx_cells, "BLANK_FORMATS_MAX", 1)

    def warnings(after):
        return " ".join(read_xlsx(with_sheet(after=after), Allowance(9, blank_formats=1)).warnings)

    for each, words in (
        ('<mergeCell ref="B{0}:C{0}"/>', "merges after 1"),
        ('<dataValidation sqref="B{0}"/>', "some data validation"),
        ('<c r="B{0}" s="1"/>', "empty cells after 1"),
    ):
        assert not warnings(each.format(2))
        assert words in warnings(each.format(2) + each.format(3))


def test_the_cells_of_a_document(monkeypatch):
    monkeypatch.setattr(sheets, "DOCUMENT_MAX_CELLS", 4)
    assert read_text("a.csv", b"a,b\n1,2").blocks
    with pytest.raises(BadFile, match="limit of 4 cells"):
        read_text("a.csv", b"a,b\n1,2\n3")


async def test_the_places_in_which_a_copy_is_reshaped(table, monkeypatch):
    monkeypatch.setattr(reshaping, "COPY_MAX_RESHAPES", 1)
    client, rows = table.ana.client, [f"item {n},{n}" for n in range(12)]
    await client.upload("S.csv", "\n".join(rows).encode())

    async def report(*without):
        kept = (row for n, row in enumerate(rows) if n not in without)
        return (await client.compare_copy("S.csv", "\n".join(kept).encode())).model_dump_json()

    assert "more than 1 places" not in await report(3)
    assert "more than 1 places" in await report(3, 8)


async def test_the_results_and_bytes_of_a_web_search(monkeypatch):
    results = [{"url": f"http://a.example/{n}"} for n in range(limits.WEB_RESULTS_MAX + 1)]
    body = json.dumps({"results": results}).encode()
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, content=body))
    search = partial(look_for, "rates", Searxng("http://search.example/"), transport)
    monkeypatch.setattr(limits, "WEB_SEARCH_MAX_BYTES", len(body))
    assert len(await search()) == limits.WEB_RESULTS_MAX
    monkeypatch.setattr(limits, "WEB_SEARCH_MAX_BYTES", len(body) - 1)
    with pytest.raises(Unavailable, match=f"limit of {len(body) - 1} bytes"):
        await search()
