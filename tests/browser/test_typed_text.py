"""What a person has typed is never lost, and lands where they meant."""

import shutil

from playwright.sync_api import expect


def test_refused_text_outlives_a_reload_and_applies_once_the_lock_is_gone(ana, ben):
    ben.go("B2:B3")
    ben.menu("Lock")
    expect(ana.page.locator(".mark-lock")).to_have_text("Ben")
    ana.enter("B2", "420")
    expect(ana.status).to_have_text("Not all saved")
    ana.page.reload()
    expect(ana.refusal).to_contain_text("Ben")
    expect(ana.refusal).to_contain_text("420")
    ana.sees(B2="510")
    ben.menu("Unlock")
    expect(ana.page.locator(".mark-lock")).to_have_count(0)
    ana.button("Try again").click()
    ben.sees(B2="420")
    ana.is_saved()


def test_text_typed_while_the_server_is_down_applies_in_order(spawn, visit, workbook, tmp_path):
    server = spawn("serve", workbook, "--data", tmp_path)
    ana, ben = visit(server.link), visit(server.invite_link, "Ben")
    ana.sees(B4="14.8")
    ben.sees(B4="14.8")
    server.kill()
    expect(ana.status).to_contain_text("Offline")
    ana.enter("B2", "1")
    ana.enter("C2", "checked")
    ana.enter("B2", "2")
    ana.sees(B2="2")
    expect(ana.status).to_contain_text("3 changes waiting")
    ben.button("Defined names").click()
    ben.button("Close").click()
    ben.enter("C3", "waited")
    ben.begin("B3", "3")

    # Ana closes the room and opens it again. Ben's page stays open, and reconnects.
    address = ana.page.url
    ana.page.goto("about:blank")
    server.start("serve", "--data", tmp_path)
    ana.page.goto(address)
    ben.sees(B2="2", C2="checked")
    ben.keyboard.type("6\n")
    ana.sees(B4="18.0", C3="waited")
    ana.is_saved()


def test_edits_that_a_restore_lost_wait_to_be_confirmed(spawn, visit, workbook, tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup"
    server = spawn("serve", workbook, "--data", data)
    ana = visit(server.link)
    ana.sees(B4="14.8")
    shutil.copytree(data, backup)
    ana.enter("B2", "420")
    ana.sees(B4="18.0")
    ana.is_saved()
    server.kill()
    ana.enter("B3", "840")
    server.start("serve", "--data", backup)
    expect(ana.refusal.get_by_role("heading")).to_have_text(
        ["Your edit was lost", "Your edit was not saved"]
    )
    ana.sees(B2="510", B3="7560")
    for _ in range(2):
        ana.button("Apply").first.click()
    ana.sees(B4="2.0")
    ana.is_saved()


def test_a_half_typed_cell_and_message_outlive_a_reload(ana, ben):
    ana.page.get_by_label("Message").fill("Is this rig")
    ana.begin("B2", "42")
    ben.enter("B2", "500")
    ana.sees(B2="500")
    ana.page.reload()
    expect(ana.page.get_by_label("Message")).to_have_value("Is this rig")
    expect(ana.editor).to_have_value("42")
    ana.keyboard.type("0\n")
    expect(ana.refusal.locator("tbody b")).to_have_text(["500", "420"])
    ana.button("Keep theirs").click()
    ana.is_saved()
    ana.sees(B2="500")


def test_typing_follows_its_row_and_its_references_when_a_row_is_inserted(ana, ben):
    ana.begin("C3", "=B2+")
    ben.go("A2")
    ben.menu("Insert row above")
    expect(ana.editor).to_have_value("=B3+")
    ana.keyboard.type("B4\n")
    ben.sees(C3="", C4="8070")


def test_text_for_a_deleted_row_is_kept(ana, ben):
    ana.begin("C3", "per the bank")
    ben.go("A3")
    ben.menu("Delete row")
    ben.button("Delete the row").click()
    ana.sees(A3="Runway")
    ana.press("Enter")
    expect(ana.refusal).to_contain_text("per the bank")
    ben.sees(C3="")


def test_enter_that_ends_a_composition_leaves_the_cell_open(ana):
    ana.go("C1")
    browser = ana.page.context.new_cdp_session(ana.page)
    for text in "に", "にほん":
        composed = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        browser.send("Input.imeSetComposition", composed)
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    browser.send("Input.dispatchKeyEvent", enter)
    browser.send("Input.insertText", {"text": "日本"})
    expect(ana.editor).to_have_value("日本")
    ana.keyboard.type("!\n")
    ana.sees(C1="日本!", C2="")


def test_a_formula_that_cannot_be_read_reopens_for_mending(ana):
    ana.enter("C1", "=B2+")
    ana.button("Edit").click()
    ana.keyboard.type("B3\n")
    ana.sees(C1="8070")


def test_keeping_theirs_in_a_paste_saves_the_rest(ana, ben):
    ana.go("B2:B3")
    ana.press("ControlOrMeta+c")
    # Holds Ana's paste in flight, as a slow network would.
    ana.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.edits = [];
        WebSocket.prototype.send = function (text) {
            if (text.includes('"edit"')) edits.push(() => send.call(this, text));
            else send.call(this, text);
        };
        window.release = () => { WebSocket.prototype.send = send; edits.forEach((go) => go()); };
    }""")
    ana.go("D2")
    ana.press("ControlOrMeta+v")
    ben.enter("D3", "Ben's")
    ben.is_saved()
    ana.page.evaluate("release()")
    ana.button("Keep theirs").click()
    ben.sees(D2="510", D3="Ben's")
