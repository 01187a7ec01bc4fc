"""The websocket, kept open: after a drop it resumes, and resends what has no receipt yet."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.frames import CloseCode

from engine.limits import COMMAND_MAX_BYTES, PRESENCE_TTL_S
from engine.rules.commands import Command
from engine.rules.receipts import Receipt
from room import frames
from room.client import answers
from room.errors import RequestError

_HEARTBEAT_S = 20
_RECONNECT_S = 0.25
_Message = list[frames.ServerFrame]
_STATUS = {
    "unauthorized": 401,
    "not_found": 404,
    "room_deleted": 410,
    "room_full": 429,
    "unreadable_log": 500,
}


class Live:
    """`version` and `history` are those of the last event received."""

    def __init__(
        self,
        address: str,
        token: str,
        watch: Sequence[str],
        on_frame: Callable[[frames.ServerFrame], None] | None,
    ) -> None:
        self.version = 0
        self.history: str | None = None
        self._address, self._token, self._watch = address, token, tuple(watch)
        self._on_frame = on_frame
        self._socket: ClientConnection | None = None
        self._unanswered: dict[str, tuple[Command, asyncio.Future[Receipt]]] = {}
        self._greeted = asyncio.Event()
        self._problem: frames.Problem | None = None
        """The last that was about no command. If we are then shut out, it says why."""

    async def __aenter__(self) -> Self:
        first = await self._connect()
        self._task = asyncio.create_task(self._stay(first))
        greeted = asyncio.create_task(self._greeted.wait())
        await asyncio.wait([self._task, greeted], return_when=asyncio.FIRST_COMPLETED)
        greeted.cancel()
        if self._task.done():
            self._task.result()
        return self

    async def __aexit__(self, *_: object) -> None:
        socket = self._socket
        self._task.cancel()
        await asyncio.wait([self._task])
        if socket:
            await socket.close()

    async def send(self, command: Command) -> Receipt:
        """Waits for the receipt, through any number of drops."""
        if command.op_id in self._unanswered:
            raise ValueError(f"The command {command.op_id} is still waiting for its receipt")
        encoded = command.model_dump_json()
        if len(encoded.encode()) > COMMAND_MAX_BYTES:  # The server would only close the socket.
            message = f"A command may be at most {COMMAND_MAX_BYTES / 10**6:g} MB"
            raise RequestError(413, "over_limit", message)
        receipt: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        self._unanswered[command.op_id] = command, receipt
        try:
            await self._tell(encoded)
            either: list[asyncio.Future[Any]] = [receipt, self._task]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not receipt.done():
                self._task.result()
            return receipt.result()
        finally:
            del self._unanswered[command.op_id]

    async def watch(self, ranges: Sequence[str]) -> None:
        self._watch = tuple(ranges)
        await self._tell(frames.Watch(ranges=self._watch))

    async def select(self, range_: str | None) -> None:
        await self._tell(frames.Select(range=range_))

    async def _tell(self, frame: BaseModel | str) -> None:
        if self._socket:
            with suppress(ConnectionClosed):
                await self._socket.send(
                    frame if isinstance(frame, str) else frame.model_dump_json()
                )

    async def _connect(self) -> ClientConnection:
        # A ping waits behind our commands, which the server may be pacing.
        return await connect(
            self._address, max_size=None, compression=None, ping_timeout=PRESENCE_TTL_S
        )

    async def _stay(self, socket: ClientConnection | None) -> None:
        heart = asyncio.create_task(self._beat())
        try:
            while True:
                with suppress(OSError, ConnectionClosed, InvalidHandshake):
                    await self._follow(socket := socket or await self._connect())
                if socket and socket.close_code == CloseCode.POLICY_VIOLATION and self._problem:
                    error, message = self._problem.error, self._problem.message
                    raise RequestError(_STATUS.get(error, 403), error, message)
                socket = self._socket = self._problem = None
                await asyncio.sleep(_RECONNECT_S)
        finally:
            heart.cancel()

    async def _follow(self, socket: ClientConnection) -> None:
        hello = frames.Hello(token=self._token, watch=self._watch, history=self.history)
        await socket.send(hello.model_dump_json())
        # Those sent meanwhile join the end of the line, so that the order holds.
        resent: set[str] = set()
        while waiting := [
            each for each, _ in self._unanswered.values() if each.op_id not in resent
        ]:
            for command in waiting:
                resent.add(command.op_id)
                await socket.send(command.model_dump_json())
        self._socket = socket
        async for message in socket:
            for frame in answers.read(_Message, message):
                self._receive(frame)
            if self.history:
                self._greeted.set()

    def _receive(self, frame: frames.ServerFrame) -> None:
        match frame:
            case frames.Snapshot(room=seen) | (frames.Events() as seen):
                self.version, self.history = seen.version, seen.history
            case frames.Answer() if receipt := self._awaited(frame.receipt.op_id):
                receipt.set_result(frame.receipt)
            case frames.Problem() if receipt := self._awaited(frame.op_id):
                status = 500 if frame.error == "server_error" else 422
                receipt.set_exception(RequestError(status, frame.error, frame.message))
            case frames.Problem():
                self._problem = frame
            case _:
                pass
        if self._on_frame:
            self._on_frame(frame)

    def _awaited(self, op_id: str | None) -> asyncio.Future[Receipt] | None:
        _, receipt = self._unanswered.get(op_id or "", (None, None))
        return receipt if receipt and not receipt.done() else None

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_S)
            await self._tell(frames.Heartbeat())
