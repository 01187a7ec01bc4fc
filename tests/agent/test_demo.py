"""The example room, and `run_agent`, which furnishes a room and runs the agent in it."""

from contextlib import aclosing

import pytest
from pydantic import BaseModel
from xlsxwriter import Workbook

from agent.planner.agenda import agenda_of
from agent.setup import Setup
from engine.calc.pool import Calculators
from engine.open_room import Services
from engine.store.sqlite import SqliteStore
from room.cli import EXAMPLE
from room.contents import contents_of
from room.embedded import TOOLS, BadContents, Budgets, Result, Tool, run_agent
from room.furnishing import make_room
from room.hub import Hub
from tests.agent.rooms import ANA, Desk, Scripted
from tests.harness.pdfs import write_pdf

QUESTION = contents_of([EXAMPLE]).question
FOUR = ["collect_context", "search_synthesize", "apply_spreadsheet_delta", "write_memo"]


def correction(proposals):
    [proposal] = [each for each in proposals if each.changes]
    return proposal, {each.cell: (each.before, each.after) for each in proposal.effects}


async def test_the_demo_finds_the_mistyped_burn_and_a_person_approves_the_fix(tmp_path):
    async with aclosing(Hub(Services(SqliteStore(tmp_path / "db"), Calculators()), Setup())) as hub:
        made, warnings = await make_room(hub, contents_of([EXAMPLE]), "Ana")
        async with hub.room(made.room) as served:
            desk = Desk(served.room)
            desk.runner = served.runner
            run = await desk.ask(QUESTION)
            assert (run.status, warnings) == ("ok", [])
            assert [step.tool for step in run.steps if step.tool in FOUR] == FOUR
            assert "11 of the 12 fleets" in run.citations[0].quote
            assert run.grounded_count == len(run.citations)
            assert "is 14.8, which falls short of 18 months" in run.answer
            assert "is 510, but Board pack.pdf gives 420" in run.answer
            _, effects = correction(await desk.proposals())
            assert effects["Model!B2"] == (510, 420)
            assert effects["Model!B4"] == (pytest.approx(14.8, abs=0.05), 18)

            for proposal in run.proposals:
                assert (await desk.send(ANA, "approve", proposal=proposal)).ok
            assert (await desk.cell("Model!B4")).value == 18
            again = await desk.ask(
                "Is their first niche market holding, and will cash last a year?"
            )
            assert "11 of the 12 fleets" in again.answer
            assert "is 18.0, which covers 12 months" in again.answer
            assert not any(each.changes for each in await desk.proposals())


async def test_with_a_fixed_clock_the_memo_is_the_same_byte_for_byte():
    first, second = [await run_agent(QUESTION, [EXAMPLE], clock=lambda: 1.8e9) for _ in range(2)]
    assert first.memo == second.memo
    for said in ("11 of the 12 fleets", "gives 420", "from 14.8 to 18.0", "grounded)"):
        assert said in first.memo


async def test_other_names_labels_and_numbers_give_the_matching_answer(tmp_path):
    with Workbook(tmp_path / "Borealis.xlsx") as book:
        sheet = book.add_worksheet("Forecast")
        sheet.write("C2", "Borealis plan (EUR thousands)")
        sheet.write_row("C4", ["Bank balance", 9_000])
        sheet.write_row("C5", ["Net monthly outflow", 300])
        sheet.write("C6", "Months of cash left")
        sheet.write_formula("D6", "=D4/D5", book.add_format({"num_format": "0.0"}), 30)
    table = [["", "March 2027"], ["Net monthly outflow", "400"], ["Bank balance", "9,000"]]
    (tmp_path / "Accounts.pdf").write_bytes(write_pdf(["(in thousands of euros)", table]))
    (tmp_path / "Visits.txt").write_text(
        "Borealis's beachhead in dental clinics does not hold: 7 of 20 clinics have left.\n\n"
        "Clinics pay each quarter."
    )
    question = "Does Borealis's beachhead hold, and does the plan survive two years?"
    report = await run_agent(question, sorted(tmp_path.iterdir()))
    proposal, effects = correction(report.pending)
    assert report.status == "ok"
    assert effects == {"Forecast!D5": (300, 400), "Forecast!D6": (30, 22.5)}
    assert proposal.reason.endswith("is 300, but Accounts.pdf gives 400.")
    for text in (report.answer, report.memo):
        assert "does not hold: 7 of 20 clinics have left" in text
        assert "is 30.0, which covers 24 months" in text
        assert "would be 22.5, which falls short of 24 months" in text


@pytest.mark.parametrize(
    ("request_", "rest", "months"),
    [
        ("Is the wedge holding and can Acme survive 18 months?", "Is the wedge holding", 18),
        ("Will the cash last two years? Is the wedge safe?", "Is the wedge safe?", 24),
        ("Does the wedge hold and the model survive 18 months?", "Does the wedge hold", 18),
        ("Assess Acme's wedge and its 18-month runway", "Acme's wedge", 18),
        ("Validate the wedge and check the model survives 18 months", "the wedge", 18),
        ("Can they make it a year and a half?", "", 18),
        ("At the current burn, do we have 12 months of runway?", "", 12),
        ("Was revenue flat last 12 months?", "Was revenue flat last 12 months?", None),
        ("set runway to 18 months", "set runway to 18 months", None),
    ],
)
def test_the_question_is_understood_in_other_words(request_, rest, months):
    agenda = agenda_of(request_)
    assert (agenda.rest, agenda.horizon and agenda.horizon.months) == (rest, months)


async def test_a_program_brings_its_own_model_tools_and_budgets(tmp_path):
    class Pair(BaseModel):
        pair: str

    class Rate(BaseModel):
        rate: float

    async def rate(context, arguments):
        return Result(Rate(rate=1.08), f"{arguments.pair} is 1.08")

    (tmp_path / "costs.csv").write_text("Rent,100\n")
    tool = Tool("fx_rate", "Gives an exchange rate.", Pair, rate, lambda _: "Look up a rate")
    model = Scripted(("fx_rate", {"pair": "EURUSD"}), ("outline", {}), ("outline", {}))
    seen, given = [], {"model": model, "tools": [*TOOLS, tool], "budgets": Budgets(steps=2)}
    report = await run_agent("Go", [tmp_path / "costs.csv"], on_step=seen.append, **given)
    assert [step.status for step in seen] == ["running", "ok"] * 2
    assert (report.steps[0].summary, model.told[0].rate) == ("EURUSD is 1.08", 1.08)
    assert (report.status, "budget of 2 steps" in report.reason) == ("handoff", True)


async def test_the_file_that_cannot_be_read_is_named(tmp_path):
    for name in ("a.txt", "b.pdf", "c.txt"):
        (tmp_path / name).write_text("Some words.")
    with pytest.raises(BadContents, match=r"^b\.pdf: The file is damaged"):
        await run_agent("Why?", sorted(tmp_path.iterdir()))


async def test_a_room_files_unfit_author_is_named_before_a_room_is_made(tmp_path):
    (tmp_path / "room.toml").write_text('[[messages]]\nauthor = " "\ntext = "Hello"')
    with pytest.raises(BadContents, match=r"^room\.toml: messages\.0\.author"):
        await run_agent("Why?", [tmp_path / "room.toml"])
