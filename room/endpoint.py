"""How a typed function becomes an HTTP endpoint: its access rule, its inputs, and its errors."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_type_hints

from pydantic import TypeAdapter, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from engine import limits
from engine.files.progress import Report
from engine.limits import COMMAND_MAX_BYTES, UPLOAD_MAX_BYTES, Rate
from engine.open_room import OpenRoom
from engine.rules.commands import BaseCommand
from engine.rules.state import SERVER, Participant
from engine.rules.turn import Actor
from room import access
from room.errors import RequestError, explain
from room.hub import Hub
from room.rates import Rates, address_of, cost_of, rate_of
from room.served import ServedRoom
from room.sizes import check_values

Access: TypeAlias = Literal["anyone", "participant", "person", "host", "agent"]


class Call(NamedTuple):
    """A request to one room, by a caller who has the right to make it."""

    served: ServedRoom
    caller: Participant

    @property
    def room(self) -> OpenRoom:
        return self.served.room

    @property
    def actor(self) -> Actor:
        return Actor(self.caller.id)

    @property
    def sender(self) -> tuple[str, int]:
        return self.room.id, self.caller.id

    def reporter(self, name: str) -> Report:
        return self.served.presence.reporter(self.caller.id, name)


@dataclass(frozen=True)
class Endpoint:
    """The handler's parameters say what it takes: `request`, `call`, `query` and `body`."""

    method: str
    path: str
    access: Access
    handler: Callable[..., Awaitable[Any]]
    rate: Rate | None = None
    """Left out, it follows from what the handler takes and gives."""

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def _adapters(self) -> dict[str, TypeAdapter[Any]]:
        return {
            part: TypeAdapter(self.types[part]) for part in self.types.keys() & {"query", "body"}
        }

    @cached_property
    def _rate(self) -> Rate:
        if self.rate:
            return self.rate
        if self.types.get("body") is bytes:
            return limits.UPLOAD_RATE
        return limits.EXPORT_RATE if self.types["return"] is Response else limits.READ_RATE

    async def serve(self, request: Request) -> Response:
        rates: Rates = request.app.state.rates
        if self.access == "anyone":
            await rates.admit(self.rate or limits.LOBBY_RATE, address_of(request))
        if "call" not in self.types:
            return await self._respond(request, None)
        if self.access != "anyone" and not bearer(request):
            raise RequestError(401, "unauthorized", "Send a token: Authorization: Bearer TOKEN")
        hub: Hub = request.app.state.hub
        async with hub.room(request.path_params["room"]) as served:
            caller = SERVER
            if self.access != "anyone":
                caller = self._authorize(served.room, request)
                served.presence.seen(caller.id)
            answer = self._in_turn(request, Call(served, caller))
            # A long export is wanted most of all when the store is full.
            return await (answer if self.method == "GET" else served.while_saving(answer))

    async def _in_turn(self, request: Request, call: Call) -> Response:
        """So that one participant's requests take only so many threads, and so much memory."""
        if self.access == "anyone":
            return await self._respond(request, call)
        rates: Rates = request.app.state.rates
        await rates.admit(self._rate, call.sender)
        is_write = self._rate in (limits.COMMAND_RATE, limits.TOOL_RATE)
        most = limits.COMMAND_REQUESTS_AT_ONCE_MAX if is_write else limits.REQUESTS_AT_ONCE_MAX
        async with rates.turns((call.sender, self.path), most):
            return await self._respond(request, call)

    def _authorize(self, room: OpenRoom, request: Request) -> Participant:
        caller = access.authenticate(room, bearer(request))
        if self.access == "host" and caller.role != "host":
            raise RequestError(403, "forbidden", "Only a host can do this")
        if self.access == "person" and caller.role == "agent":
            raise RequestError(403, "forbidden", "An agent cannot do this")
        if self.access == "agent" and caller.role != "agent":
            message = "This is a person's token. A host gets an agent's from “Add an agent”"
            raise RequestError(403, "forbidden", message)
        return caller

    async def _respond(self, request: Request, call: Call | None) -> Response:
        given: dict[str, Any] = {"request": request, "call": call}
        rates: Rates = request.app.state.rates
        sender = call.sender if call and self.access != "anyone" else None
        try:
            if "query" in self.types:
                given["query"] = self._adapters["query"].validate_python(dict(request.query_params))
            if self.types.get("body") is bytes:
                given["body"] = await _body(request, UPLOAD_MAX_BYTES, "file_too_large", "A file")
            elif "body" in self.types:
                content = await (json_body if sender else _strangers_body)(request)
                given["body"] = self._adapters["body"].validate_json(content)
                if isinstance(command := given["body"], BaseCommand):
                    await rates.admit(rate_of(command), sender, cost_of(len(content)))
        except ValidationError as error:
            raise RequestError(422, "bad_request", explain(error)) from None
        if call and sender:  # They may have been removed while their body came.
            self._authorize(call.room, request)
        result = await self.handler(**{part: given[part] for part in self.types.keys() & given})
        if isinstance(result, Response):
            return result
        response = Response(result.model_dump_json(), media_type="application/json")
        if sender and self._rate is limits.READ_RATE:
            rates.take(limits.READ_RATE, sender, len(response.body) // limits.RATE_UNIT_BYTES)
        return response


def bearer(request: Request) -> str:
    """Only a header carries a key: a query string ends up in logs."""
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


async def json_body(request: Request) -> bytes:
    check_values(content := await _body(request, COMMAND_MAX_BYTES, "over_limit", "A request"))
    return content


async def _strangers_body(request: Request) -> bytes:
    return await _body(request, limits.STRANGER_MAX_BYTES, "over_limit", "A request with no token")


async def _body(request: Request, max_bytes: int, code: str, what: str) -> bytes:
    too_large = RequestError(413, code, f"{what} may be at most {max_bytes / 10**6:g} MB")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    content, now = bytearray(), asyncio.get_running_loop().time
    due = now() + limits.BODY_PAUSE_MAX_S
    try:  # A sender that has gone to sleep would keep its turn, and its room open, for ever.
        async with asyncio.timeout_at(due) as deadline:
            async for chunk in request.stream():
                content += chunk
                if len(content) > max_bytes:
                    raise too_large
                earned_s = len(chunk) / limits.BODY_MIN_BYTES_PER_S
                deadline.reschedule(due := min(due + earned_s, now() + limits.BODY_PAUSE_MAX_S))
    except TimeoutError:
        raise RequestError(408, "too_slow", f"{what} came too slowly. Nothing was done.") from None
    return bytes(content)
