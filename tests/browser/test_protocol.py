import json

from playwright.sync_api import expect

from web import schema


def test_the_pages_types_are_those_of_the_servers_models():
    written = schema.TARGET.read_text(encoding="utf-8")
    assert written == schema.typescript(), "Run `npm run types` in web/"


def from_a_newer_server(message):
    """With a frame and fields that the page has never seen, and each chat message made unknown."""

    def newer(found):
        if found.get("type") == "message_said":
            return {"type": "poll_opened", "version": found["version"]}
        return found if "type" not in found else found | {"mood": {"is": "new"}}

    return json.dumps(
        [{"type": "weather", "today": "fine"}, *json.loads(message, object_hook=newer)]
    )


def test_the_page_passes_over_what_a_newer_server_adds_and_keeps_its_place(ana):
    sockets = []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda text: socket.send(from_a_newer_server(text)))

    ana.page.route_web_socket("**/live", relay)
    ana.page.reload()
    ana.sees(B4="14.8")
    ana.say("Hello")
    ana.is_saved()
    ana.enter("B2", "630")
    ana.sees(B2="630", B4="12.0")
    ana.is_saved()
    expect(ana.chat).not_to_contain_text("Hello")
    assert len(sockets) == 1
