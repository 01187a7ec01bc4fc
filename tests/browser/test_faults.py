"""The page tells the truth about what is saved, and recovers by itself."""

from playwright.sync_api import expect


def test_saved_is_shown_only_for_what_outlives_the_server_and_the_store(
    own_redis, spawn, visit, workbook
):
    server = spawn("serve", workbook, "--redis-url", own_redis.url)
    ana = visit(link := server.link)
    ana.sees(B4="14.8")
    ana.page.evaluate("window.neverReloaded = true")

    def memory(most):
        return lambda: own_redis.client.config_set("maxmemory", most)

    def serve_again():
        server.start("serve", "--redis-url", own_redis.url)

    for strike, mend, said, burn, runway in (
        (memory(1), memory(0), "The server cannot save", "420", "18.0"),
        (own_redis.kill, own_redis.start, "The server cannot save", "378", "20.0"),
        (server.kill, serve_again, "Offline, reconnecting", "756", "10.0"),
    ):
        strike()
        ana.enter("B2", burn)
        expect(ana.status).to_have_text(f"{said} · 1 change waiting")
        ana.sees(B2=burn)
        mend()
        ana.is_saved()
        ana.sees(B2=burn, B4=runway)

    ana.enter("B2", "1890")
    ana.sees(B4="4.0")
    ana.is_saved()
    server.kill()
    own_redis.kill()
    own_redis.start()
    serve_again()
    visit(link).sees(B2="1890", B4="4.0")
    ana.is_saved()
    assert ana.page.evaluate("window.neverReloaded")


def test_a_page_that_cannot_be_drawn_offers_a_reload_that_sends_unsaved_edits(ana):
    ana.page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    ana.enter("B2", "420")
    ana.page.route("**/private-documents*", lambda route: route.fulfill(json={"documents": None}))
    ana.tab("Documents")
    expect(ana.page.get_by_role("alert")).to_contain_text("Unsaved edits wait in this browser")
    ana.button("Reload").click()
    ana.sees(B2="420", B4="18.0")
    assert ana.errors.pop().name == "TypeError"
