from dataclasses import replace

import pytest

from agent.conversation import Goal
from agent.ending import Ended
from agent.journal import Journal
from agent.loop import Draft, Loop, Replied, Stepped
from agent.meter import Meter
from agent.policy import Policy
from agent.port import OpenRoomTools
from agent.setup import Setup
from agent.tools.every import TOOLS
from engine import limits
from engine.rules.jobs import SCOPES, Spent
from engine.rules.state import AGENT
from engine.rules.turn import Actor
from tests.agent.rooms import ANA, BEN, MODEL, Scripted


async def trace(desk, model, tools=TOOLS, scopes=SCOPES):
    room, policy = OpenRoomTools(desk.room, Actor(AGENT.id)), Policy("Ana", "room", scopes)
    meter = Meter(Setup().budgets_for(None), Spent(), Spent())
    loop = Loop("r1", Goal("Go", "Ana"), model, tools, room, policy, meter, Journal())
    events = [event async for event in loop.trace() if not isinstance(event, Replied)]
    return [event.step if isinstance(event, Stepped) else event for event in events]


async def told(desk, *calls):
    await trace(desk, model := Scripted(*calls))
    return model.told


def edit(desk, cell, base_version, **content):
    change = {"cell": cell, "base_version": base_version, **content}
    return "apply_spreadsheet_delta", {
        "as_of": desk.room.state.version,
        "changes": [change],
        "reason": "Test",
    }


async def test_a_step_is_told_as_it_starts_and_as_it_ends(desk):
    await desk.fill(MODEL)
    started, ended, *rest = await trace(desk, Scripted(("read_range", {"range": "Sheet1!B1:B2"})))
    assert (started.title, started.status) == ("Read Sheet1!B1:B2", "running")
    assert (ended.index, ended.status, ended.summary) == (0, "ok", "2 filled cells")
    assert rest == [Draft("Do"), Ended("ok", "Done.")]


@pytest.mark.parametrize(
    ("call", "error", "said"),
    [
        (("approve", {}), "unknown_tool", "The tools are: outline, read_range"),
        (("read_range", '{"range": '), "bad_arguments", "Invalid JSON"),
        (("find", '{"text": "\\ud800"}'), "bad_arguments", "Invalid JSON"),
        (("read_range", "[1]"), "bad_arguments", "should be an object"),
        (("read_range", {"cells": "A1"}), "bad_arguments", "range: Field required"),
        (("read_range", {"range": "Sheet1!A0"}), "bad_arguments", "outside the sheet"),
        (("read_range", {"range": "Plan!A1"}), "not_found", "The sheets are: Sheet1"),
        (
            (
                "apply_spreadsheet_delta",
                {"as_of": 1, "reason": "x", "changes": [{"cell": "Sheet1!A1", "value": 1}]},
            ),
            "bad_arguments",
            "base_version: Field required",
        ),
    ],
)
async def test_a_bad_call_is_data_that_the_model_reads(desk, call, error, said):
    [problem] = await told(desk, call)
    assert problem.error == error
    assert said in problem.message


async def test_a_tool_that_raises_does_not_end_the_run(desk):
    async def broken(context, arguments):
        raise KeyError("secret")

    model = Scripted(("outline", ""))
    events = await trace(desk, model, [replace(TOOLS[0], function=broken)])
    assert (events[1].status, events[-1].status, events[-1].answer) == ("error", "error", "Done.")
    assert "secret" not in model.told[0].message


async def test_a_model_that_raises_ends_the_run_as_an_error(desk):
    [ended] = await trace(desk, Scripted(None))
    assert ended.status == "error"
    assert "TypeError" in ended.reason


async def test_a_call_beyond_the_policy_is_denied_in_words_and_the_run_goes_on(desk):
    async def paid(context, arguments):
        raise AssertionError

    model = Scripted(edit(desk, "Sheet1!A1", 0, value=1), ("outline", {}), ("say", {"text": "Hi"}))
    model.free = True
    await desk.send(ANA, "set_spending_cap", dollars=0.5)
    tools = [replace(t, function=paid, dollars=1) if t.name == "outline" else t for t in TOOLS]
    *steps, ended = await trace(desk, model, tools, scopes=("chat",))
    assert [step.status for step in steps[1:6:2]] == ["refused", "refused", "ok"]
    assert (ended.status, "scope 'edit'" in model.told[0].message) == ("partial", True)
    assert model.told[1].message == "This costs $1, and only $0.5 is left to spend."


async def test_a_run_whose_last_change_was_refused_is_not_ok(desk):
    await desk.fill(MODEL)
    await desk.send(ANA, "set_review", on=False)
    version = (await desk.cell("Sheet1!B3")).version
    model = Scripted(edit(desk, "Sheet1!B3", version, value=18))
    assert (await trace(desk, model))[-1].status == "partial"
    assert model.told[0].reason == "formula_protected"


async def test_a_replayed_call_applies_once(desk):
    await desk.send(ANA, "set_review", on=False)
    call = edit(desk, "Sheet1!A1", 0, value=1)
    first, again = await told(desk, call), await told(desk, call)
    assert first == again
    assert first[0].version == desk.room.state.version


async def test_the_agent_locks_unlocks_and_speaks_but_starts_no_run(desk):
    area = {"range": "Sheet1!A1:B2", "as_of": desk.room.state.version}
    calls = [("lock", area), ("outline", {}), ("unlock", area), ("say", {"text": "Working"})]
    _, outline, _, _, summons = await told(desk, *calls, ("say", {"text": "@agent go"}))
    assert [lock.holder.name for lock in outline.locks] == ["Agent"]
    assert (await desk.type(BEN, "Sheet1!A1", "1")).ok
    assert [message.text for message in desk.room.state.chat] == ["Working"]
    assert summons.reason == "forbidden"


async def test_a_long_read_says_that_it_is_cut_and_how_to_go_on(desk):
    size = limits.READ_PAGE_CELLS
    await desk.fill([[number] for number in range(size + 1)])
    ranges = [{"range": "Sheet1"}, {"range": "Sheet1", "offset": size}]
    ranges.append({"range": f"Sheet1!A1:A{size}"})
    first, rest, whole = await told(desk, *(("read_range", each) for each in ranges))
    assert f"offset={size}" in first.cut
    assert [cell.value for cell in first.cells + rest.cells] == list(range(size + 1))
    assert rest.cut is whole.cut is None


async def test_long_text_is_paged_by_its_size(desk):
    await desk.fill([["x" * (limits.READ_PAGE_CHARS + 1), "y"]])
    [page] = await told(desk, ("read_range", {"range": "Sheet1"}))
    assert (len(page.cells), page.next_offset) == (1, 1)


async def test_a_search_puts_the_best_first_and_counts_what_it_does_not_list(desk):
    many = limits.LISTED_MAX + 1
    await desk.fill([["Other costs", f"Cost centre {n}"] for n in range(many)] + [["Costs"]])
    [found] = await told(desk, ("find", {"text": "cost"}))
    assert [(m.text, m.count) for m in found.matches[:2]] == [("Costs", 1), ("Other costs", many)]
    assert f"offset={limits.LISTED_MAX}" in found.cut
    assert "narrow `range`" in found.cut
