from io import BytesIO

import pytest
from openpyxl import load_workbook

from engine import shelving
from engine.documents.formats import read_text
from engine.op_ids import new_op_id
from engine.rules import edits
from engine.rules.commands import Edit, Quote, Supersede, ValueChange
from engine.rules.state import AGENT
from engine.rules.turn import Actor
from engine.views.evidence import ties
from engine.views.schedule import schedule_xlsx
from tests.agent.rooms import ANA, BEN

CHECK = "check Model against the documents"
MODEL = [
    ["Monthly burn ($k)", 510],
    ["Cash ($k)", 7560],
    ["ARR ($k)", 3480],
    ["Legal fees ($k)", 35],
    ["Runway (months)", "=B2/B1"],
]
MEMO = "Monthly burn was $420,000. Cash was $7.56 million. ARR was $3.84 million."


async def add(desk, name, text):
    read = read_text(name, text.encode())
    return (await shelving.shelve(desk.room, ANA, name, text.encode(), read, "document")).id


async def furnish(desk):
    await desk.fill(MODEL, "Model")
    return await add(desk, "memo.md", MEMO)


async def supersede(desk, document, name, text):
    command = Supersede(op_id=new_op_id(), document=document, by=await add(desk, name, text))
    assert (await desk.room.submit(ANA, command)).ok


def marks(desk):
    return ["stale" if tie.stale else tie.status for tie in ties(desk.room.moment())]


async def proposed(desk):
    return sorted(
        (change.cell, change.value, each.evidence[0].document)
        for each in await desk.proposals()
        for change in each.changes
    )


async def test_each_difference_is_its_own_proposal_even_with_review_off(desk):
    await furnish(desk)
    await desk.send(ANA, "set_review", on=False)
    run = await desk.ask(CHECK)
    assert run.status == "ok"
    assert "1 agrees with the documents, 2 differ and 1 has no source" in run.answer
    assert marks(desk) == ["differs", "agrees", "differs", "no_source"]
    burn, arr = await desk.proposals()
    assert run.proposals == [burn.id, arr.id]
    assert [(each.cell, each.after) for each in burn.effects] == [
        ("Model!B1", 420),
        ("Model!B5", 18),
    ]
    assert [each.quote for each in arr.evidence] == ["ARR was $3.84 million."]
    assert (await desk.cell("Model!B1")).value == 510


async def test_an_approved_correction_is_stale_until_it_is_checked_again(desk):
    await furnish(desk)
    burn, arr = (await desk.ask(CHECK)).proposals
    assert (await desk.send(BEN, "approve", proposal=burn)).ok
    assert (await desk.cell("Model!B1")).value == 420
    assert marks(desk) == ["stale", "agrees", "differs", "no_source"]
    assert (await desk.ask(CHECK, BEN)).proposals == [arr]
    assert marks(desk) == ["agrees", "agrees", "differs", "no_source"]
    assert [each.id for each in await desk.proposals()] == [arr]


async def test_checking_again_replaces_or_withdraws_what_is_outdated(desk):
    memo = await furnish(desk)
    await desk.ask(CHECK)
    await desk.type(BEN, "Model!B1", "430")
    await desk.type(BEN, "Model!B3", "3840")
    await desk.ask(CHECK)
    assert await proposed(desk) == [("Model!B1", 420, "memo.md")]
    assert not (await desk.proposals())[0].blocked_by
    await supersede(desk, memo, "final.md", MEMO.replace("7.56", "7.65"))
    await desk.ask(CHECK)
    assert await proposed(desk) == [("Model!B1", 420, "final.md"), ("Model!B2", 7650, "final.md")]


async def test_a_check_leaves_a_proposal_that_was_asked_for_alone(desk):
    await furnish(desk)
    version = desk.room.state.version
    change = ValueChange(
        cell="Model!B4", base_version=(await desk.cell("Model!B4")).version, value=42
    )
    quote = Quote(document="memo.md", quote="Monthly burn was $420,000.")
    edit = Edit(op_id=new_op_id(), as_of=version, changes=(change,), evidence=(quote,))
    assert (await desk.room.submit(Actor(AGENT.id), edit)).ok
    await desk.ask(CHECK)
    assert ("Model!B4", 42, "memo.md") in await proposed(desk)


async def test_a_signed_off_difference_is_not_proposed_again(desk):
    await furnish(desk)
    burn, arr = (await desk.ask(CHECK)).proposals
    assert (await desk.send(ANA, "reject", proposal=burn)).ok
    assert (await desk.send(ANA, "sign_off", cell="Model!B1")).ok
    run = await desk.ask(CHECK)
    assert run.proposals == [arr]
    assert "1 that a person linked or signed off (Model!B1)" in run.answer
    assert ties(desk.room.moment())[0].signed_by.name == "Ana"


async def test_differences_past_the_limit_on_proposals_are_marked_and_told(desk, monkeypatch):
    monkeypatch.setattr(edits, "PENDING_PROPOSALS_MAX", 1)
    await furnish(desk)
    run = await desk.ask(CHECK)
    assert run.status == "partial"
    assert "1 correction could not be proposed: At most 1 proposals wait" in run.reason
    assert marks(desk).count("differs") == 2
    await desk.approve()
    assert (await desk.ask(CHECK)).status == "ok"
    assert await proposed(desk) == [("Model!B3", 3840, "memo.md")]


async def test_a_locked_cell_does_not_stop_the_other_corrections(desk):
    await furnish(desk)
    assert (await desk.send(BEN, "lock", range="Model!B1")).ok
    run = await desk.ask(CHECK)
    assert (run.status, "Ben" in run.reason) == ("partial", True)
    assert await proposed(desk) == [("Model!B3", 3840, "memo.md")]


async def test_a_range_or_a_formulas_inputs_can_be_checked_alone(desk):
    await furnish(desk)
    await desk.ask("check runway against the documents")
    assert marks(desk) == ["differs", "agrees"]
    await desk.ask("check Model!B2:B3 against the documents")
    assert marks(desk) == ["differs", "agrees", "differs"]


@pytest.mark.parametrize(
    "request_", [CHECK, "fix burn from the documents", "will cash last a year?"]
)
async def test_a_cell_that_a_person_linked_is_left_alone(desk, request_):
    await furnish(desk)
    await add(desk, "bank.md", "The bank agreed a budget of 510.")
    quote = {"document": "bank.md", "quote": "a budget of 510"}
    assert (await desk.send(ANA, "link", cell="Model!B1", evidence=[quote])).ok
    run = await desk.ask(request_)
    assert (run.status, "gives 420" in run.answer) == ("ok", False)
    assert "a person linked or signed off (Model!B1)" in run.answer
    assert "Model!B1" not in [cell for cell, *_ in await proposed(desk)]


async def test_a_check_names_a_cell_whose_doubtful_source_gives_another_number(desk):
    await furnish(desk)
    await add(desk, "fees.md", "Outside legal fees were $53,000.")
    run = await desk.ask("Does Model agree with the accounts?")
    assert "Model!B4 is 35, which is not confirmed. fees.md has 53" in run.answer


async def test_a_citation_found_by_a_synonym_is_grounded_by_its_score(desk):
    await desk.fill([["Bank balance ($k)", 7650]], "Model")
    await add(desk, "memo.md", "Cash on hand was $7.56 million.")
    [cited] = (await desk.ask(CHECK)).citations
    assert (cited.grounded, cited.grounding) == (True, 1)


async def test_the_schedule_gives_the_period_and_prints_one_page_wide(desk):
    await desk.fill([["$k", "FY2024", 2025, "2026-03-31"], ["Rent", 41, 52, 13]], "Model")
    await add(desk, "memo.md", MEMO)
    await desk.ask(CHECK)
    sheet = load_workbook(BytesIO(schedule_xlsx(ties(desk.room.moment())))).active
    labels = [cell.value for cell in sheet["B"][1:]]
    assert labels == ["Rent, FY2024", "Rent, 2025", "Rent, 2026-03-31"]
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
