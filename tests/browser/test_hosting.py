from playwright.sync_api import expect


def test_a_viewer_is_invited_promoted_and_removed_and_the_room_ends(ana, visit, server):
    ana.button("Share").click()
    link = ana.page.get_by_label("Viewer link")
    invite = link.input_value()
    vi = visit(invite, "Vi")
    expect(vi.page.get_by_text("You are a viewer")).to_be_visible()
    expect(vi.page.get_by_label("Message")).to_have_count(0)
    assert vi.page.locator(".stage").bounding_box()["height"] > 500
    vi.begin("B2", "1")
    vi.press("Delete")
    expect(vi.editor).to_have_value("")
    expect(vi.formula).to_have_value("510")
    expect(vi.refusal).to_have_count(0)

    ana.page.get_by_label("Role of Vi").select_option("member")
    ana.button("Make member").click()
    expect(vi.editor).to_be_editable()
    vi.enter("B2", "420")
    ana.sees(B2="420")
    vi.is_saved()

    ana.button("End the room").click()
    ana.button("End it").click()
    expect(vi.page.get_by_text("This room has ended")).to_be_visible()
    expect(vi.editor).not_to_be_editable()

    ana.button("Remove Vi").click()
    ana.button("Remove them").click()
    expect(link).not_to_have_value(invite)
    vi.button("Join with the invite").click()
    expect(vi.page.get_by_role("heading")).to_have_text("This invite no longer works")

    ana.page.goto(server.url)
    expect(ana.page.get_by_role("navigation", name="My rooms")).to_contain_text("Ended")


def test_a_private_document_is_read_by_its_uploader_and_then_shared(ana):
    documents = ana.tab("Documents")
    with ana.page.expect_file_chooser() as chooser:
        ana.button("Add privately").click()
    chooser.value.set_files({"name": "Offer.txt", "mimeType": "text/plain", "buffer": b"We bid 7."})
    private = documents.get_by_role("list", name="Private documents")
    ana.page.route("**/documents/*", lambda route: route.abort(), times=1)
    private.get_by_text("Offer.txt").click()
    expect(ana.viewer.get_by_role("alert")).to_be_visible()
    private.get_by_text("Offer.txt").click()
    expect(ana.viewer).to_contain_text("We bid 7.")
    expect(documents).to_contain_text("0 documents")

    ana.button("More for Offer.txt").click()
    ana.page.get_by_role("menuitem", name="Share with the room").click()
    ana.page.get_by_role("dialog").get_by_role("button", name="Share").click()
    expect(documents).to_contain_text("1 document")
    expect(private).to_be_empty()


def test_a_deleted_room_is_forgotten_by_each_browser(ana, ben, server):
    room = ana.page.url.rpartition("/")[2]
    ben.page.goto("about:blank")
    ana.button("Share").click()
    ana.button("Delete the room").click()
    expect(ana.button("Delete it for good")).to_be_disabled()
    ana.page.get_by_label("To confirm, type").fill("Plan")
    ana.press("Enter")
    expect(ana.page.get_by_role("heading", name="This room was deleted")).to_be_visible()
    with ben.page.expect_response("**/stage"):
        ben.page.goto(server.url)
    expect(ben.page.get_by_role("navigation", name="My rooms")).to_have_count(0)
    for page in (ana.page, ben.page):
        expect(page.get_by_role("link", name="Plan")).to_have_count(0)
        assert room not in page.evaluate("JSON.stringify(localStorage)")
