"""The page in Chromium, at 1440 by 900, on a ledger of 1,000,000 cells. Build the page first.

Each visit is a new browser profile with nothing cached. The first cells are painted when the frame
that draws B2 has ended. A cold room is one whose server has just been restarted.

Scrolling is 3,000 pixels a second, by the wheel. Typing is 12 keys a second, down a column that
formulas depend on, while 50 others each write a cell of the first 50 rows that has two dependents.
At a person's pace each of them edits, and moves a selection in view, twice a second; flat out, each
edits on its last receipt. tracing.py says what a frame's script is. The store is SQLite: the page's
work is the same on either.
"""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from statistics import median, quantiles

from playwright.sync_api import expect, sync_playwright

from room.client import Client
from tests.bench import books
from tests.bench.figures import Figure, p99
from tests.bench.load import Seat, apply_load, own_room
from tests.bench.tracing import script_by_frame
from tests.browser.visitor import Visitor
from tests.harness.browsers import chromium_path

CELLS, WRITERS = 1_000_000, 50
WINDOW = {"width": 1440, "height": 900}
SCROLL_PX, SCROLL_PX_A_S, ROW_PX = 12_000, 3_000, 24
KEY_MS, TYPING_S, TYPED_ROWS = 80, 5, 25
PATIENCE_MS = 180_000
PACES = {
    "at a person's pace": {"edit_ms": 500, "move_ms": 500},
    "flat out": {"edit_ms": 0},
}

_NOTE_FIRST_PAINT = """window.firstPaint = new Promise((resolve) => {
    const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
    prototype.fillText = function (text, ...rest) {
        if (text === "INV-0000002") {
            prototype.fillText = fillText;
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
        }
        fillText.call(this, text, ...rest);
    };
});"""


def seats():
    """The last is the visitor's."""
    tour = [f"{books.SHEET}!{column}{row}" for column in "DEF" for row in range(2, 31)]
    cells = (f"{books.SHEET}!E{row}" for row in range(2, WRITERS + 2))
    return [*(Seat("writer", cell=cell, tour=tour) for cell in cells), Seat("visitor")]


def ask(room, request):
    """As the visitor, and in a thread, since Playwright has this one's event loop."""

    async def asking():
        async with Client(room.stage.servers[0].url, room.id, room.seats[-1]["token"]) as client:
            return await request(client)

    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, asking()).result()


@contextmanager
def visiting(browser, room, on_page=lambda page: None):
    with browser.new_context(viewport=WINDOW) as window:
        visitor = Visitor(window.new_page())
        on_page(visitor.page)
        window.add_init_script(_NOTE_FIRST_PAINT)
        link = f"{room.stage.servers[0].url}/r/{room.id}#token={room.seats[-1]['token']}"
        visitor.page.goto(link, wait_until="commit")
        expect(visitor.page.get_by_test_id("glide-cell-2-1")).to_have_text(
            "INV-0000002", timeout=PATIENCE_MS
        )
        yield visitor
        assert not visitor.errors


def first_cells(visitor, subject):
    return Figure("First cells", subject, "s", visitor.page.evaluate("firstPaint") / 1000)


def fetched(browser, room):
    requests, messages = [], []

    def listen(page):
        page.on("requestfinished", lambda request: requests.append(request))
        page.on("websocket", lambda it: it.on("framereceived", lambda text: messages.append(text)))

    with visiting(browser, room, listen):
        sizes = [request.sizes() for request in requests]
    sent = sum(each["responseHeadersSize"] + each["responseBodySize"] for each in sizes)
    frames = [frame for message in messages for frame in json.loads(message)]
    cells = sum(len(frame["cells"]) for frame in frames if frame["type"] == "watched")
    yield Figure("First load", "every HTTP response, as sent", "kB", sent / 1000)
    yield Figure("First load", "the websocket", "kB", sum(map(len, messages)) / 1000)
    yield Figure("First load", "the cells fetched", "cells", cells)


def script(work, frames):
    yield Figure(work, "script a frame, median", "ms", median(frames))
    yield Figure(work, "script a frame, p95", "ms", quantiles(frames, n=20, method="inclusive")[-1])
    yield Figure(work, "script a frame, p99", "ms", p99(frames))
    yield Figure(work, "those that ran script", "frames", len(frames))


def scrolling(visitor):
    gesture = {"x": 400, "y": 400, "yDistance": -SCROLL_PX, "speed": SCROLL_PX_A_S}
    devtools = visitor.page.context.new_cdp_session(visitor.page)
    with script_by_frame(visitor.page) as frames:
        devtools.send("Input.synthesizeScrollGesture", gesture | {"gestureSourceType": "mouse"})
    row = SCROLL_PX // ROW_PX + 10
    visitor.sees(**{f"B{row}": f"INV-{row:07}"})
    yield from script("Scrolling", frames)


def typing(visitor, room, pace):
    writers = room._replace(seats=[seat | PACES[pace] for seat in room.seats[:WRITERS]])
    page, typed = visitor.page, {}
    visitor.go("E2")
    before = visitor.formula.input_value()
    with ThreadPoolExecutor() as thread:
        load = thread.submit(apply_load, writers, 1, TYPING_S)
        expect(visitor.formula).not_to_have_value(before, timeout=PATIENCE_MS)
        with script_by_frame(page) as frames:
            for number in count():
                if load.done():
                    break
                if (row := 2 + number % TYPED_ROWS) == 2:
                    visitor.go("H2")
                typed[row] = number + 0.25
                visitor.keyboard.type(f"{typed[row]}\n", delay=KEY_MS)
    expect(visitor.status).to_have_text("Saved", timeout=PATIENCE_MS)
    saved = ask(room, lambda client: client.cells(f"{books.SHEET}!H2:H{max(typed)}"))
    assert [cell.value for cell in saved.cells] == list(typed.values())
    work = f"Typing while {WRITERS} write {pace}"
    yield from script(work, frames)
    yield load.result().rate(work, "the others")


def measure(runs):
    with own_room("SQLite", seats=seats()) as room, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--no-proxy-server"]
        )
        ask(room, lambda client: client.upload("Ledger.xlsx", books.ledger(CELLS)))
        ask(room, lambda client: client.cells(f"{books.SHEET}!I2"))  # It waits for the results.
        yield from fetched(browser, room)
        for _ in range(runs):
            with visiting(browser, room) as visitor:
                yield first_cells(visitor, "a room that is open")
                yield from scrolling(visitor)
                for pace in PACES:
                    yield from typing(visitor, room, pace)
        [server] = room.stage.servers
        for _ in range(runs):
            server.kill()
            server.start("serve", *room.stage.store_options)
            with visiting(browser, room) as visitor:
                yield first_cells(visitor, "a cold room")
