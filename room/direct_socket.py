"""uvicorn's websocket protocol, with less work for each message."""

from collections.abc import Callable

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import OPEN


class DirectSocket(WebSocketsSansIOProtocol):
    """It leaves itself in the scope as `line`, so that a room can write to a thousand clients
    in one loop, with no task to wake for each."""

    is_full = False
    on_drained: Callable[[], object] = staticmethod(lambda: None)

    async def run_asgi(self) -> None:
        self.scope["state"]["line"] = self
        await super().run_asgi()

    def send_now(self, text: bytes) -> None:
        if self.conn.state is OPEN and not self.transport.is_closing():
            self.conn.send_text(text)
            self.transport.write(b"".join(self.conn.data_to_send()))

    def pause_writing(self) -> None:
        self.is_full = True
        super().pause_writing()

    def resume_writing(self) -> None:
        self.is_full = False
        super().resume_writing()
        self.loop.call_soon(self.on_drained)

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading at each message, and starts again once the app takes it. To save
        those system calls, stop only when a second one waits."""
        was_paused, is_first = self.read_paused, self.queue.empty()
        self.read_paused = was_paused or is_first
        super().send_receive_event_to_app()
        if is_first:
            self.read_paused = was_paused
