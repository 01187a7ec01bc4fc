import os
from typing import NamedTuple

import httpx2
import pytest
from openpyxl import Workbook
from playwright.sync_api import Error, expect, sync_playwright

from room.app import PAGE
from tests.browser.visitor import ELSEWHERE, Visitor
from tests.harness.browsers import chromium_path
from tests.harness.servers import ROOT, ServerProcess

expect.set_options(timeout=20_000)
AXE = ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js"
# Only the rules about colour depend on the scheme.
_RUN = """async ([within, onlyColours]) => {
    const runOnly = onlyColours ? ["color-contrast", "link-in-text-block"] : undefined;
    const { violations } = await axe.run(within, { runOnly, resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((at) => `${id}: ${at.html} ${at.failureSummary}`));
}"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


# Playwright's event loop runs for as long as this does, and async tests cannot start inside it.
@pytest.fixture(scope="package")
def browser():
    if not (PAGE / "index.html").exists():
        unavailable("The page is not built: run `npm run build` in web/")
    arguments = [f"--host-resolver-rules=MAP {ELSEWHERE} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=chromium_path(), args=arguments)
        except Error as error:
            unavailable(f"Chromium did not start: {error}")
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """`visit(link, name)` opens a link in a browser of its own, and joins if given a name."""
    visitors = []

    def open_link(link, name=None):
        # With no spinner to draw, a page that waits uses no processor time.
        window = browser.new_context(
            viewport={"width": 1280, "height": 760}, reduced_motion="reduce"
        )
        visitor = Visitor(window.new_page())
        visitors.append(visitor)
        visitor.page.goto(link)
        if name:
            visitor.join(name)
        if "/r/" in link:
            visitor.is_saved()
        return visitor

    yield open_link
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture(scope="session")
def workbook(tmp_path_factory):
    book = Workbook()
    sheet = book.active
    sheet.title = "Model"
    for row in ["Item", "Amount"], ["Monthly burn", 510], ["Cash", 7560], ["Runway", "=B3/B2"]:
        sheet.append(row)
    sheet["B4"].number_format = "0.0"
    path = tmp_path_factory.mktemp("workbook") / "Plan.xlsx"
    book.save(path)
    return path


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    shared = ServerProcess("serve", "--data", tmp_path_factory.mktemp("rooms"))
    yield shared
    shared.kill()


class Links(NamedTuple):
    host: str
    invite: str


@pytest.fixture
def links(server, workbook):
    """To a new room that holds the workbook."""
    with httpx2.Client(base_url=server.url, trust_env=False, timeout=30) as http:
        made = http.post("/api/rooms", json={"title": "Plan", "name": "Ana"}).json()
        http.post(
            f"/api/rooms/{made['room']}/files?name=Plan.xlsx",
            content=workbook.read_bytes(),
            headers={"Authorization": f"Bearer {made['token']}"},
        ).raise_for_status()
    room = f"{server.url}/r/{made['room']}"
    return Links(f"{room}#token={made['token']}", f"{room}#invite={made['invite']}")


@pytest.fixture
def ana(visit, links):
    host = visit(links.host)
    host.sees(B4="14.8")
    return host


@pytest.fixture
def ben(visit, links):
    member = visit(links.invite, "Ben")
    member.sees(B4="14.8")
    return member


@pytest.fixture
def audit():
    """`audit(page, screen, within)` notes findings. The test fails at its end, with them all."""
    if not AXE.exists():
        unavailable("axe-core is not installed: run `npm ci` in web/")
    found = {}

    def check(page, screen, within="html"):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        expect(page.get_by_text("Loading…")).to_have_count(0)
        for scheme in "dark", "light":
            page.emulate_media(color_scheme=scheme)
            for finding in page.evaluate(_RUN, [within, scheme == "dark"]):
                found.setdefault(finding, f"{screen}, {scheme}")

    yield check
    assert not found, "\n\n".join(f"{screen}: {finding}" for finding, screen in found.items())
