"""The websocket: one client's stay in a room. It only moves frames."""

import asyncio
import re
from contextlib import suppress
from functools import cache, partial
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from engine import limits
from engine.calc.replica import Closed
from engine.log import UnreadableLog
from engine.reading import events_after
from engine.rules.commands import Command
from engine.rules.receipts import Data, Receipt
from engine.rules.turn import Actor
from engine.store.interface import RoomDeleted, StoreUnavailable
from engine.tasks import stop
from engine.views import outline
from engine.views.people import member
from room import access, frames
from room.audience import Connection
from room.errors import RequestError, explain
from room.hub import Hub
from room.outbox import Outbox
from room.rates import Rates, cost_of, rate_of
from room.served import ServedRoom
from room.sizes import check_values
from room.watching import Watching

_HELLO_DEADLINE_S = 30
_FIRST_VALUES_WAIT_S = 3
_RESUMED_VALUES_WAIT_S = 1
_WORTH_WAITING_CELLS = 300_000
"""A larger room's first results take longer than those waits, so they follow its cells."""
_CLOSE_DEADLINE_S = 1
_OP_ID = re.compile(r'"op_id" ?: ?"(?:[^"\\]|\\.){1,768}"')
_CLEAN_CLOSES = (1000, 1001)
_NOT_ALLOWED, _TRY_AGAIN = 1008, 1013


class _Labelled(BaseModel):
    op_id: str


@cache
def _client_frame() -> TypeAdapter[frames.ClientFrame]:
    return TypeAdapter(frames.ClientFrame)


async def serve_socket(hub: Hub, socket: WebSocket) -> None:
    await socket.accept()
    code, problem = _TRY_AGAIN, None
    try:
        first = await asyncio.wait_for(_receive(socket), _HELLO_DEADLINE_S)
        if len(first) > limits.STRANGER_MAX_BYTES:
            rule = f"The first frame must be a hello of at most {limits.STRANGER_MAX_BYTES:,} bytes"
            raise RequestError(401, "unauthorized", rule)
        hello = frames.Hello.model_validate_json(first)
        async with hub.room(socket.path_params["room"]) as served:
            participant = access.authenticate(served.room, hello.token)
            await _Stay(served, socket, participant.id).run(hello)
            if served.room.deleted:
                raise RoomDeleted
    except RoomDeleted as error:
        code, problem = _NOT_ALLOWED, frames.Problem(error="room_deleted", message=str(error))
    except UnreadableLog as error:
        code, problem = _NOT_ALLOWED, frames.Problem(error="unreadable_log", message=str(error))
    except ValidationError as error:
        message = f"The first frame must be a hello with a token. {explain(error)}"
        code, problem = _NOT_ALLOWED, frames.Problem(error="unauthorized", message=message)
    except RequestError as error:
        code, problem = _NOT_ALLOWED, frames.Problem(error=error.error, message=error.message)
    except (WebSocketDisconnect, TimeoutError, StoreUnavailable, Closed):
        pass
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):  # It may have gone already.
        async with asyncio.timeout(_CLOSE_DEADLINE_S):
            if problem:
                await socket.send_text(f"[{problem.model_dump_json()}]")
            await socket.close(code)


async def _receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(message["code"])
    return message.get("text") or message.get("bytes") or ""


class _Stay:
    def __init__(self, served: ServedRoom, socket: WebSocket, participant: int) -> None:
        self._served, self._room, self._socket = served, served.room, socket
        self._me = Connection(participant, Outbox(socket.state.line, self._room.services.clock))
        self._rates: Rates = socket.app.state.rates
        self._sender = served.room.id, participant
        self._unanswered = self._rates.unanswered(self._sender)
        self._watching: asyncio.Task[bytes] | None = None

    async def run(self, hello: frames.Hello) -> None:
        """Returns when the client is cut off, and raises `WebSocketDisconnect` when it goes."""
        audience, outbox = self._served.audience, self._me.outbox
        tasks: list[asyncio.Task[Any]] = []
        try:
            outbox.open(await self._enter(hello))
            tasks = [asyncio.create_task(job) for job in (self._listen(), outbox.cut_off.wait())]
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        except WebSocketDisconnect as closed:
            audience.connections.discard(self._me)
            if closed.code in _CLEAN_CLOSES and not audience.has(self._me.participant):
                self._served.presence.left(self._me.participant)
            raise
        finally:
            audience.connections.discard(self._me)
            outbox.close()
            await stop([*tasks, self._watching] if self._watching else tasks)

    async def _enter(self, hello: frames.Hello) -> bytes | None:
        """For a client that resumes, the events that must go before all else."""
        room, audience = self._room, self._served.audience
        await self._pace(limits.SEARCH_RATE)
        # Whoever comes back to a restarted server has edits to save, and its calculator is cold.
        wait_s = _RESUMED_VALUES_WAIT_S if hello.history else _FIRST_VALUES_WAIT_S
        if room.state.book.filled <= _WORTH_WAITING_CELLS:
            with suppress(TimeoutError):
                await asyncio.wait_for(room.calculation.settled(), wait_s)
        known = await room.find_head(hello.history) if hello.history else None
        if len(audience.connections) >= limits.CONNECTIONS_MAX:
            message = f"A server takes at most {limits.CONNECTIONS_MAX:,} connections to a room"
            raise RequestError(429, "room_full", message)
        access.authenticate(room, hello.token)  # They may have been shut out during those waits.
        self._served.broadcast.check_locks()  # It follows no commit while nobody is connected.
        # From here the client misses nothing, but is sent nothing until this returns.
        audience.connections.add(self._me)
        head, version, history = room.head, room.state.version, room.history
        if known and 0 <= version - known.version <= limits.RESUME_MAX_EVENTS:
            self._greet(hello, self._served.broadcast.sheets(), self._served.broadcast.locks())
            missed = await events_after(room, known.version, version - known.version)
            if head != known and not await room.log.holds(head):
                raise StoreUnavailable("The log was cut while it was read")
            if not missed or missed[-1].version == version:
                resumed = frames.Events(version=version, history=history, events=missed)
                return frames.encoded(resumed)
            self._me.outbox.clear()  # They are too large to send.
        self._greet(hello, self._snapshot(history_changed=bool(hello.history and not known)))
        return None

    def _greet(self, hello: frames.Hello, *first: Data) -> None:
        """It awaits nothing, so all these frames tell of one version."""
        served, me = self._served, self._me
        for frame in first:
            me.tell(frame)
        if hello.watch:
            self._watch(hello.watch)
        served.presence.seen(me.participant)
        served.broadcast.check_proposals()
        served.status.expect_results()
        for frame in (
            *served.presence.greeting(),
            served.status.frame(),
            served.broadcast.proposals(me.participant),
        ):
            me.tell(frame)

    def _snapshot(self, history_changed: bool) -> frames.Snapshot:
        room, state = self._room, self._room.state
        return frames.Snapshot(
            you=member(state, self._me.participant),
            room=outline.outline(state, room.history, room.services.clock()),
            chat=outline.chat(state),
            runs=[outline.run(state, run) for run in state.runs.values()],
            history_changed=history_changed,
        )

    async def _listen(self) -> None:
        presence, me = self._served.presence, self._me
        while True:
            message = await _receive(self._socket)
            presence.seen(me.participant)
            try:
                check_values(message)
                frame = _client_frame().validate_json(message)
            except (ValidationError, RequestError) as error:
                me.tell(_problem(error, message))
                await self._pace(limits.COMMAND_RATE, cost_of(len(message)))
                continue
            match frame:
                case frames.Watch():
                    if self._watching:
                        await self._watching
                    await self._pace(limits.READ_RATE)
                    self._watch(frame.ranges)
                case frames.Select():
                    await self._pace(limits.SELECTION_RATE)
                    presence.select(me.participant, frame.range)
                case frames.Heartbeat():
                    await self._pace(limits.SELECTION_RATE)
                    me.tell(self._served.status.frame())
                case _:
                    await self._pace(rate_of(frame), cost_of(len(message)))
                    await self._submit(frame, 1 + len(message) // limits.UNANSWERED_UNIT_BYTES)

    async def _pace(self, rate: limits.Rate, cost: int = 1) -> None:
        """Meanwhile the socket goes unread, so its sender slows down and nothing is refused."""
        if wait_s := self._rates.take(rate, self._sender, cost):
            await asyncio.sleep(wait_s)

    async def _submit(self, command: Command, places: int) -> None:
        actor = Actor(self._me.participant)
        await self._room.learn_spills(actor)
        await self._unanswered.add(places)  # Last, so that a socket that closes keeps no place.
        receipt = self._room.submit(actor, command)
        receipt.add_done_callback(partial(self._answer, command.op_id, places))
        self._me.expect_receipt()

    def _answer(self, op_id: str, places: int, receipt: asyncio.Future[Receipt]) -> None:
        self._unanswered.remove(places)
        if receipt.cancelled() or self._room.deleted:
            return
        if receipt.exception():
            message = "The server failed on this command, and did not apply it"
            self._me.tell(frames.Problem(error="server_error", message=message, op_id=op_id))
        else:
            self._me.tell(frames.Answer(receipt=receipt.result()))

    def _watch(self, ranges: tuple[str, ...]) -> None:
        """A large one is made in a thread, and only this client's later frames wait for it."""
        calculation, outbox = self._room.calculation, self._me.outbox
        watching = Watching(self._room.state, calculation.results, calculation.version, ranges)

        def charge(_: object = None) -> None:
            self._rates.take(limits.READ_RATE, self._sender, watching.reads)

        async def in_turn() -> bytes:
            async with self._rates.turns((self._sender, "watch"), limits.REQUESTS_AT_ONCE_MAX):
                return await asyncio.to_thread(watching.answer)

        if watching.is_small:
            outbox.put(watching.answer())
            outbox.flush_soon()
            charge()
        else:
            if self._watching:  # Unless it is done, its frame was cleared away.
                self._watching.cancel()
            self._watching = asyncio.create_task(in_turn())
            self._watching.add_done_callback(charge)
            outbox.put_later(self._watching)


def _problem(error: ValidationError | RequestError, message: str | bytes) -> frames.Problem:
    if isinstance(error, ValidationError):
        return frames.Problem(error="bad_request", message=explain(error), op_id=_op_id(message))
    # It is too large to parse. Quotation marks inside a string are escaped, so this is a key.
    found = _OP_ID.search(message if isinstance(message, str) else message.decode("latin-1"))
    op_id = found and _op_id(f"{{{found[0]}}}")
    return frames.Problem(error=error.error, message=error.message, op_id=op_id)


def _op_id(message: str | bytes) -> str | None:
    """Of a malformed command, so that its sender can stop waiting for a receipt."""
    try:
        return _Labelled.model_validate_json(message).op_id[:128]
    except ValidationError:
        return None
