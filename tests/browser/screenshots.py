"""Takes the manual's pictures from the demo room. Build the page first.

python -m tests.browser.screenshots
"""

from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.harness.browsers import chromium_path
from tests.harness.servers import ROOT, ServerProcess

IMAGES = ROOT / "docs" / "images"
WIDE, SMALL = {"width": 1440, "height": 860}, {"width": 1200, "height": 670}


def take(person, name):
    person.page.mouse.move(0, 0)
    expect(person.page.get_by_text("Loading…")).to_have_count(0)
    person.page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def work(ana, ben):
    ben.go("B12")
    ana.say("@agent Does Acme's wedge hold, and does the model survive 18 months?")
    expect(ana.button("Approve").first).to_be_enabled()
    ana.proposal.get_by_role("button", name="Board pack.pdf").click()
    expect(ana.viewer).to_contain_text("Monthly burn")
    ana.go("B4")
    ana.run.get_by_text("wedge holds").first.evaluate("(it) => it.scrollIntoView()")
    take(ana, "room")
    ana.viewer.get_by_role("button", name="Close").click()
    ana.page.set_viewport_size(SMALL)

    ana.tab("Versions").get_by_label("Checkpoint name").fill("As received")
    ana.press("Enter")
    ana.tab("Chat")
    ben.page.set_viewport_size({"width": 1000, "height": 560})
    ben.begin("B8", "10%")
    ana.enter("B8", "11%")
    ben.sees(B8="11.0%")
    ben.press("Enter")
    expect(ben.refusal).to_be_visible()
    ben.button("Side panel").click()
    take(ben, "conflict")
    ben.button("Keep theirs").click()
    ben.go("C12")

    card = ana.tab("Review").get_by_role("article", name="Proposal").first
    card.get_by_label("Reason").fill("Agreed to the board pack")
    expect(card.get_by_role("button", name="Approve")).to_be_enabled()
    card.evaluate("(it) => it.scrollIntoView()")
    take(ana, "review")
    card.get_by_role("button", name="Approve").click()
    ana.sees(B2="420")

    ana.go("B4")
    ana.tab("Cell")
    expect(ana.page.get_by_role("tree")).to_contain_text("Approved by Ana")
    take(ana, "why")

    checkpoint = ana.tab("Versions").get_by_role("listitem", name="As received")
    checkpoint.get_by_role("button", name="Compare with now").click()
    expect(ana.page.get_by_role("dialog")).to_contain_text("Monthly burn")
    take(ana, "compare")


def main():
    expect.set_options(timeout=90_000)
    with TemporaryDirectory() as data, sync_playwright() as playwright:
        server = ServerProcess("demo", "--name", "Ana", "--data", data)
        try:
            browser = playwright.chromium.launch(executable_path=chromium_path())
            ana, ben = (Visitor(browser.new_page(viewport=size)) for size in (WIDE, SMALL))
            ana.page.goto(server.link)
            ben.page.goto(server.invite_link)
            ben.join("Ben")
            ben.is_saved()
            work(ana, ben)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
