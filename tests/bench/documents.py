"""How soon a long PDF is searchable, and how quick a room stays.

The reports are made up from a seed. Their pages are full of prose and tables, in words as unevenly
common as a language's. Each question has one answer planted in them, and that answer is checked.
"""

import asyncio
import random
import time
from itertools import count, product
from statistics import median

from engine.rules.commands import Ask, Edit, ValueChange
from room import frames
from room.client import Client, new_op_id
from tests.bench.figures import Figure, delays
from tests.bench.stage import serving
from tests.harness.pdfs import NEW_PAGE, write_pdf

STORE = "SQLite"
PAGES = 300, 300, 300, 100
EDITS_BEFORE, EDIT_PAUSE_S, PAGES_A_QUESTION = 300, 0.02, 50

_COMMON = """the of and in to a for was were by on revenue net year cost income tax total company
cash assets operating expense increase million sales interest fiscal segment contract customers
lease value rate shares margin capital debt services growth compared primarily due rent"""
_SYLLABLES = [a + b for a, b in product("bdfklmnprstv", "aeiou")]
_WORDS = [*_COMMON.split(), *map("".join, product(_SYLLABLES, _SYLLABLES, "lnrt"))]
_ZIPF = [1 / rank for rank in range(1, len(_WORDS) + 1)]


def report(seed, pages):
    """The PDF, and questions on it with a figure that each one's answer must hold."""
    chance, items, questions = random.Random(seed), [], []
    stream = iter(chance.choices(_WORDS, _ZIPF, k=pages * 700))

    def words(length):
        return " ".join(next(stream) for _ in range(length)).capitalize()

    def figure():
        return f"{chance.randrange(1_000, 900_000):,}"

    def paragraph():
        return " ".join(f"{words(14)} ${figure()} {words(7).lower()} in 2019." for _ in range(4))

    for page in range(pages):
        prose = [paragraph() for _ in range(5)]
        rows = [[words(4), figure(), figure(), f"({figure()})"] for _ in range(16)]
        if page % PAGES_A_QUESTION == 0:
            place, planted = "".join(chance.choices(_SYLLABLES, k=4)).capitalize(), figure()
            if len(questions) % 2:
                rows[7][:2] = f"Net revenue of {place}", planted
                questions.append((f"What was the net revenue of {place} in 2019?", planted))
            else:
                prose[1] += f" The total cost of the {place} lease was ${planted}."
                questions.append((f"What was the total cost of the {place} lease?", planted))
        table = [["", "Year ended December 31", "", ""], ["", "2019", "2018", "2017"], *rows]
        items += [NEW_PAGE, f"# {words(4)}", *prose[:3], "In thousands:", table, *prose[3:]]
    return write_pdf(items[1:], running_header=f"Annual report {seed}"), questions


async def edits(live):
    """Edits for ever, as a fast typist would, and yields the milliseconds to each receipt."""
    for row in count(1):
        change = ValueChange(cell=f"Sheet1!A{row}", base_version=0, value=row)
        began = time.perf_counter()
        receipt = await live.send(Edit(op_id=new_op_id(), as_of=live.version, changes=(change,)))
        assert receipt.ok, receipt
        yield (time.perf_counter() - began) * 1000
        await asyncio.sleep(EDIT_PAUSE_S)


async def upload_while_editing(host, content):
    typist = await Client.join(await host.invite_link(), "Typist")
    async with typist, typist.live(["Sheet1"]) as live:
        typing = edits(live)
        before, during = [await anext(typing) for _ in range(EDITS_BEFORE)], []
        began = time.perf_counter()
        upload = asyncio.create_task(host.add_document("report 0.pdf", content))
        while not upload.done():
            during.append(await anext(typing))
        took_s = time.perf_counter() - began
    work = f"A {upload.result().document.pages}-page PDF"
    return [
        Figure(f"{work}, until it is searchable", STORE, "s", took_s),
        *delays(f"{work}: a receipt before", STORE, before),
        *delays(f"{work}: a receipt meanwhile", STORE, during),
    ]


async def ask(client, questions, when):
    """Each is timed from sending `ask` to receiving the event that ends its run."""
    ended, times = asyncio.Queue(), []

    def watch(frame):
        for event in frame.events if isinstance(frame, frames.Events) else ():
            if event.type == "run_ended":
                ended.put_nowait(event)

    async with client.live(on_frame=watch) as live:
        for question, figure in questions:
            began = time.perf_counter()
            receipt = await live.send(Ask(op_id=new_op_id(), text=question))
            assert receipt.ok, receipt
            run = await ended.get()
            times.append(time.perf_counter() - began)
            assert figure in (run.answer or ""), (question, figure, run)
    first, *later = times
    return [
        Figure(f"{when}: the first question", STORE, "s", first),
        Figure(f"{when}: later ones, median", STORE, "s", median(later)),
        Figure(f"{when}: later ones, slowest", STORE, "s", max(later)),
    ]


async def upload_and_ask(stage, reports):
    [server], questions = stage.servers, [question for _, own in reports for question in own]
    async with await Client.create(server.url, "Benchmark", "Host") as host:
        figures = await upload_while_editing(host, reports[0][0])
        for number, (content, _) in enumerate(reports[1:], 1):
            await host.add_document(f"report {number}.pdf", content)
        pages = sum(document.pages for document in (await host.info()).documents)
        figures += await ask(host, questions, f"{pages:,} pages")
    server.kill()
    server.start("serve", *stage.store_options)
    async with Client(server.url, host.room, host.token) as host:
        return figures + await ask(host, questions, "At once after a restart")


def measure(runs):
    """It is long, so it runs once."""
    reports = [report(seed, pages) for seed, pages in enumerate(PAGES)]
    with serving(STORE) as stage:
        yield from asyncio.run(upload_and_ask(stage, reports))
