"""The four steps, how a run ends, and the verifier."""

from dataclasses import replace

import pytest

from agent.setup import Setup
from agent.tools.every import TOOLS
from agent.tools.memo import MANUAL_REVIEW
from engine import snapshots
from tests.agent.rooms import ANA, BEN, MODEL, Scripted

PACK = """Churn fell to 2% after the price change.

Monthly burn is $420 thousand.

Cash on hand is $7,560 thousand.
"""
REVIEW = "Did churn fall, and does the model survive 18 months?"
SEARCH = "search_synthesize", {"question": "Did churn fall?"}


@pytest.fixture
async def room(desk):
    await desk.fill(MODEL)
    await desk.shelve("pack.txt", PACK)
    return desk


def breaking(*names):
    async def broken(context, arguments):
        raise OSError

    return Setup(tools=[replace(t, function=broken) if t.name in names else t for t in TOOLS])


async def memo(desk):
    return [block.content.text for each in await desk.proposals() for block in each.blocks]


@pytest.mark.parametrize(("chatter", "truncated"), [(9, False), (10, True)])
async def test_context_is_the_twelve_that_bear_most_without_the_agents_own(
    desk, clock, chatter, truncated
):
    document = await desk.shelve("churn.txt", PACK)
    await desk.send(BEN, "say", text="Churn worries me", attachments=[document.id])
    await desk.send(ANA, "say", text="Is churn down?")
    for number in range(chatter):
        await desk.send(BEN, "say", text=f"Lunch at {number}?")
    for person, until in ((ANA, clock() + 60), (BEN, clock() - 1)):
        await desk.room.services.store.touch(desk.room.id, {person.participant: until})
    collect = "collect_context", {"question": "What about churn?"}
    desk.start(model := Scripted(("say", {"text": "Churn is my subject"}), collect))
    step = (await desk.ask("What about churn?")).steps[1]
    found = model.told[1]
    assert {item.text for item in found.items[:3]} == {
        "Churn worries me",
        "Is churn down?",
        "churn.txt",
    }
    assert all(item.text.startswith("Lunch") for item in found.items[3:])
    assert (len(found.items), found.truncated, step.truncated) == (12, truncated, truncated)
    assert step.counts == {"messages": 11, "attachments": 1, "present": 2}


async def test_someone_who_was_removed_is_not_counted_as_present(desk, clock):
    await desk.room.services.store.touch(desk.room.id, {BEN.participant: clock() + 60})
    assert (await desk.send(ANA, "remove_participant", name="Ben")).ok
    desk.start(Scripted(("collect_context", {"question": "Who is here?"})))
    assert (await desk.ask("Who is here?")).steps[0].counts["present"] == 1


async def test_a_run_takes_only_the_steps_that_it_needs(room):
    run = await room.ask("Did churn fall?")
    assert (run.status, run.proposals, run.citations[0].document) == ("ok", [], "pack.txt")
    assert [step.tool for step in run.steps] == ["outline", "search_synthesize"]


async def test_a_run_reads_back_from_the_log(room, services):
    await room.ask("set D9 to 1")
    await room.ask(REVIEW)
    state, *_ = await snapshots.replay(services.store, room.room.id)
    assert state.runs == room.room.state.runs


async def test_with_no_grounded_answer_it_declines_and_the_memo_asks_for_review(room):
    run = await room.ask("Who audits the pension scheme? Write a memo")
    assert (run.status, run.answer, run.citations) == ("partial", None, [])
    assert "no document mentions" in run.reason
    assert MANUAL_REVIEW in await memo(room)


@pytest.mark.parametrize(
    ("broken", "status", "proposed", "said"),
    [
        ((), "ok", True, "Churn fell to 2%"),
        (("collect_context",), "partial", True, "Churn fell to 2%"),
        (("search_synthesize",), "partial", True, "pack.txt gives 420"),
        (("apply_spreadsheet_delta",), "partial", False, "Churn fell to 2%"),
        (("write_memo",), "partial", True, "Churn fell to 2%"),
        (("search_synthesize", "tie_out"), "error", False, "falls short of 18 months"),
    ],
)
async def test_a_failing_step_leaves_its_neighbours_standing(room, broken, status, proposed, said):
    room.start(breaking(*broken))
    run = await room.ask(REVIEW)
    assert (run.status, said in run.answer) == (status, True)
    assert tuple(step.tool for step in run.steps if step.status != "ok") == broken
    assert bool(broken) == ("failed" in (run.reason or ""))
    assert any(each.changes for each in await room.proposals()) == proposed
    assert bool(await memo(room)) == ("write_memo" not in broken)


async def test_a_models_unsupported_sentences_are_dropped_from_its_answer_and_memo(room):
    kept = ["Churn fell to 2% [1].", "Burn in Sheet1!B1 is 510."]
    dropped = [
        "Churn fell to 9% [1].",
        'The pack says "churn is solved" [1].',
        "Margins are wonderful [7].",
        "Investors love the company.",
        "Burn in Sheet1!B1 is 7,560.",
        "I corrected Sheet1!B1.",
    ]
    write = "write_memo", {"title": "Churn", "claims": kept + dropped}
    read = "read_range", {"range": "Sheet1"}
    room.start(model := Scripted(SEARCH, read, write, last_word=" ".join(dropped + kept)))
    run = await room.ask("Did churn fall?")
    assert run.answer == " ".join([*kept, model.told[2].message])
    assert await memo(room) == ["Churn", "Churn fell to 2%.", kept[1]]
    assert len(model.told[2].dropped) == len(dropped)


@pytest.mark.parametrize(
    ("request_", "frame", "failed"),
    [
        (REVIEW, {"expected_context": ["pack.txt", "price change"], "requires_change": True}, []),
        (REVIEW, {"evidence_threshold": 0.6}, []),
        (REVIEW, {"expected_context": ["lease.txt"]}, ["expected_context"]),
        ("Did churn fall? Write a memo", {"requires_change": True}, ["requires_change"]),
        ("what is in B1?", {"evidence_threshold": 0.6}, ["evidence_threshold"]),
        ("Who audits the pension scheme?", {}, ["completed"]),
    ],
)
async def test_the_verifier_checks_a_run_against_its_frame(room, request_, frame, failed):
    await room.shelve("lease.txt", "The lease ends in May.")
    receipt = (await room.ask(request_, frame={"goal": "Decide", **frame})).verification
    assert [check.name for check in receipt.checks if not check.passed] == failed
    assert receipt.passed == (not failed)


async def test_a_model_cannot_invent_a_quote_by_naming_a_cell_or_asking(desk):
    await desk.fill(MODEL)
    await desk.send(ANA, "set_review", on=False)
    claims = [
        'Sheet1!B1 is 510, and the pack says "fraud".',
        "Is it bankrupt?",
        "Sheet1!B1 is 510.",
    ]
    memo = ("write_memo", {"title": "Burn is 999", "claims": claims})
    desk.start(Scripted(("read_range", {"range": "Sheet1!B1"}), memo, last_word=claims[0]))
    assert "fraud" not in (await desk.ask("Review the burn")).answer
    texts = [each.block.text for each in desk.room.state.notebook.values()]
    assert (texts[0], texts[2:]) == ("Review the burn", ["Sheet1!B1 is 510."])
