"""A websocket as TCP gives it: in order and at any delay, until it breaks and loses the rest."""

import asyncio

from starlette.websockets import WebSocket

_LATENCY_S = 0.01
_BROKEN = 1006


class Wire:
    """The client's end is `send`, `on_message` and `on_close`. The server's, `socket`."""

    is_full = False

    def __init__(self, chance, room, on_message, on_close):
        self._chance, self._on_message, self._on_close = chance, on_message, on_close
        self._loop, self._inbox = asyncio.get_running_loop(), asyncio.Queue()
        self._arrives = {"up": 0, "down": 0}
        self._carries = {"up": True, "down": True}
        self._inbox.put_nowait({"type": "websocket.connect"})
        scope = {
            "type": "websocket",
            "path": f"/api/rooms/{room}/live",
            "path_params": {"room": room},
            "headers": [(b"host", b"localhost")],
            "client": ("127.0.0.1", 1),
            "state": {"line": self},
        }
        self.socket = WebSocket(scope, self._inbox.get, self._from_server)

    def send(self, text):
        self._carry("up", self._inbox.put_nowait, {"type": "websocket.receive", "text": text})

    def drop(self):
        """The client knows at once. What it had sent may still arrive, even after its next call."""
        if self._carries["down"]:
            self._carries = {"up": not self._chance("request lost"), "down": False}
            gone = {"type": "websocket.disconnect", "code": _BROKEN}
            noticed = max(self._loop.time(), self._arrives["up"]) + self._chance.delay(0.3, None)
            self._loop.call_at(noticed, self._inbox.put_nowait, gone)
            self._loop.call_soon(self._on_close)

    def send_now(self, text):
        self._carry("down", self._on_message, text.decode())
        if self._chance("line full"):
            self.is_full = True
            self._loop.call_later(self._chance.delay(0.1, None), self._drained)

    def _drained(self):
        self.is_full = False
        self.on_drained()

    async def _from_server(self, message):
        if message["type"] == "websocket.send":
            self._carry("down", self._on_message, message["text"])
        elif message["type"] == "websocket.close":
            self._carry("down", lambda _: self.drop(), None)

    def _carry(self, way, deliver, message):
        if self._chance("connection dropped"):
            self.drop()
        elif self._carries["down"]:
            due = self._loop.time() + self._chance.delay(_LATENCY_S, "message delayed")
            self._arrives[way] = due = max(due, self._arrives[way] + 1e-6)
            self._loop.call_at(due, lambda: self._carries[way] and deliver(message))


async def travel(chance, loss):
    """One leg of an HTTP call."""
    await asyncio.sleep(chance.delay(_LATENCY_S, "message delayed"))
    if chance(loss):
        raise ConnectionError(loss)
