"""Measures the tie-out on TAT-QA, through real rooms. docs/tie-out.md gives the method.

python -m tests.evals.tieout FOLDER [--runs pdf] [--half tuning] [--misses]
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import importing, shelving
from engine.calc.pool import Calculators
from engine.documents.formats import read_text
from engine.evidence.citing import occurrences
from engine.op_ids import new_op_id
from engine.open_room import Services
from engine.rules.commands import Supersede
from engine.sheet.address import format_cell
from engine.store.sqlite import SqliteStore
from engine.views.evidence import ties
from tests.agent.rooms import ANA, Desk
from tests.evals import tatqa, tieout_labels
from tests.evals.tieout_sheets import drafted, make_sheet

SOURCES = 10
RUNS = ("markdown", "pdf", "draft", "column", "absent")
HALVES = {"tuning": tieout_labels.for_tuning, "held out": tieout_labels.held_out}
DRAFT = "draft.md"
COLUMNS = {
    "Changes found": ("found", "changed"),
    "Corrections right": ("found", "proposed"),
    "Unchanged confirmed": ("confirmed", "unchanged"),
    "Changes marked as agreeing": ("passed", "changed"),
    "Quotes that occur": ("held", "quotes"),
    "Quotes from the draft": ("from draft", "quotes"),
}


@lru_cache(maxsize=2 * SOURCES)
def paper(report, name):
    """Read once for all the rooms that hold it."""
    content = (tatqa.as_pdf if name.endswith(".pdf") else tatqa.as_markdown)(report)
    return name, content, read_text(name, content)


def papers_for(reports, index, run, sheet, dice):
    """The report and its nine neighbours in the data set; for "absent", ten without it."""
    start = min(index - index % SOURCES, len(reports) - SOURCES)
    gone = index if run == "absent" else None
    group = [start - 1 if at == gone else at for at in range(start, start + SOURCES)]
    papers = [paper(reports[at], f"r{at}.{'pdf' if run == 'pdf' else 'md'}") for at in group]
    if run == "draft":
        draft = replace(reports[index], table=drafted(reports[index].table, sheet, dice))
        papers.insert(dice.randrange(SOURCES + 1), paper(draft, DRAFT))
    return papers


async def check(services, sheet, papers, final):
    """The marks and the proposals that a new room ends with."""
    desk = await Desk.create(services, new_op_id())
    try:
        file = await importing.read_file(desk.room.state, sheet.name, sheet.content)
        assert (await importing.import_file(desk.room, ANA, file, new_op_id())).receipt.ok
        ids = {
            each[0]: (await shelving.shelve(desk.room, ANA, *each, "document")).id
            for each in papers
        }
        if DRAFT in ids:
            command = Supersede(op_id=new_op_id(), document=ids[DRAFT], by=ids[final])
            assert (await desk.room.submit(ANA, command)).ok
        run = await desk.ask("check Model against the documents")
        assert run.status != "error", run.reason
        return ties(desk.room.moment()), await desk.proposals()
    finally:
        await desk.close()


def score(sheet, papers, marks, proposals, misses):
    truths = {format_cell("Model", *at): truth for at, truth in sheet.truths.items()}
    marked, texts = {mark.cell: mark for mark in marks}, {name: text for name, _, text in papers}
    counts, found = Counter(sheets=1), set()
    # A correction to anything else, such as a year in a header, is a wrong one.
    for proposal in proposals:
        [change] = proposal.changes
        truth = truths.get(change.cell)
        counts["proposed"] += 1
        if truth and truth.changed and abs(change.value - truth.right) <= 1e-9 * abs(truth.right):
            found.add(change.cell)
        elif misses:
            print("  wrong:", proposal.reason, truth)
    for cell, truth in truths.items():
        mark = marked.get(cell)
        agrees = bool(mark) and mark.status == "agrees"
        counts["changed" if truth.changed else "unchanged"] += 1
        counts["passed" if truth.changed else "confirmed"] += agrees
        if misses and truth.changed and cell not in found:
            print("  missed:", cell, truth, mark and (mark.label, mark.status, mark.note))
    cited = [mark.citation for mark in marks if mark.citation]
    for each in (*cited, *(each for proposal in proposals for each in proposal.evidence)):
        counts["quotes"] += 1
        counts["held"] += any(occurrences(each.document_id, texts[each.document], each.quote))
        counts["from draft"] += each.document == DRAFT
    return counts + Counter(found=len(found))


async def measure(services, reports, run, half, options):
    """The counts for all of the half's sheets, and for those in another unit."""
    middle, every, rescaled = len(reports) // 2, Counter(), Counter()
    indexes = range(middle) if half == "tuning" else range(middle, len(reports))
    for index in indexes:
        for seed in options.seeds:
            dice = random.Random(f"{seed} {reports[index].id}")
            sheet = make_sheet(reports[index].table, dice, HALVES[half], run == "column")
            if not sheet.truths:
                continue
            papers = papers_for(reports, index, run, sheet, dice)
            marks, proposals = await check(services, sheet, papers, f"r{index}.md")
            counts = score(sheet, papers, marks, proposals, options.misses)
            every += counts
            rescaled += counts if sheet.rescaled else Counter()
    return every, rescaled


def print_row(run, part, counts):
    shares = (
        f"{counts[top]}/{counts[bottom]} ({counts[top] / max(counts[bottom], 1):.1%})"
        for top, bottom in COLUMNS.values()
    )
    print(f"| {run} | {part} | {counts['sheets']} | {' | '.join(shares)} |", flush=True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--misses", action="store_true", help="print each miss")
    options = parser.parse_args()
    reports = tatqa.load(options.folder)
    print(f"| Run | Reports | Sheets | {' | '.join(COLUMNS)} |")
    with TemporaryDirectory() as folder:
        services = Services(SqliteStore(Path(folder) / "rooms.db"), Calculators(), time.time)
        try:
            for run in options.runs:
                for half in [options.half] if options.half else HALVES:
                    every, rescaled = await measure(services, reports, run, half, options)
                    print_row(run, half, every)
                    print_row(run, f"{half}, in another unit", rescaled)
        finally:
            await services.calculators.close()
            await services.store.close()


if __name__ == "__main__":
    asyncio.run(main())
