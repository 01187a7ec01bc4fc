"""`sheetroom mcp`: a room's MCP route on stdio, for clients that only start programs."""

import logging
import re
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import httpx2
import mcp_types as mcp
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from room.client import answers
from room.errors import RequestError

T = TypeVar("T")
_LINK = re.compile(r"(https?://[^?#\s]+?)/(?:r|api/rooms)/(\w+)(?:/mcp)?/?(?:[?#].*)?")
_TOKEN = re.compile(r"[\w-]+", re.ASCII)
_TIMEOUT = httpx2.Timeout(300, connect=10)
_UNKNOWN = "The room does not know the token in SHEETROOM_TOKEN. Its agent may have been removed."

logger = logging.getLogger(__name__)


class _Route(NamedTuple):
    url: str
    http: httpx2.AsyncClient

    async def ask(self, request: Callable[[Client], Awaitable[T]]) -> T:
        """Each request has its own client, so that one that fails leaves nothing broken."""
        transport = streamable_http_client(self.url, http_client=self.http)
        try:
            async with Client(transport, validate_tool_results=False) as client:
                return await request(client)
        except* (httpx2.HTTPError, MCPError, RequestError) as errors:
            cause: BaseException = errors
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
        unknown_tool = isinstance(cause, MCPError) and cause.code == mcp.INVALID_PARAMS
        if unknown_tool or isinstance(cause, RequestError):
            raise cause
        why = str(cause) or type(cause).__name__
        raise RequestError(503, "unreachable", f"{urlsplit(self.url).netloc} did not answer: {why}")

    async def list_tools(self, _: object, __: object) -> mcp.ListToolsResult:
        try:
            return mcp.ListToolsResult(tools=(await self.ask(Client.list_tools)).tools)
        except RequestError as error:
            logger.error(error.message)
            raise MCPError(mcp.INTERNAL_ERROR, error.message) from None

    async def call_tool(self, _: object, call: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        try:
            result = await self.ask(lambda client: client.call_tool(call.name, call.arguments))
            return mcp.CallToolResult(content=result.content, is_error=result.is_error)
        except RequestError as error:
            logger.error(error.message)
            advice = (
                "\nTry again soon. A write may have applied; only its op_id makes a retry safe."
            )
            text = error.message + advice * (error.status == 503)
            return mcp.CallToolResult(content=[mcp.TextContent(text=text)], is_error=True)


async def bridge(link: str, token: str) -> None:
    """Returns when stdin closes. It first connects, so that a bad setting fails at once."""
    url = _address(link)
    if not _TOKEN.fullmatch(token):
        message = "Set SHEETROOM_TOKEN to an agent's token. A host gets one from “Add an agent”."
        raise RequestError(401, "unauthorized", message)
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT,
        event_hooks={"response": [_check]},
    ) as http:
        route = _Route(url, http)
        server = Server(
            "sheetroom",
            version=version("sheetroom"),
            title="Sheetroom",
            instructions=await route.ask(_instructions),
            on_list_tools=route.list_tools,
            on_call_tool=route.call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


def _address(link: str) -> str:
    """A link's own key is left behind, and is not repeated in the error."""
    if parts := _LINK.fullmatch(link.strip()):
        try:
            return str(httpx2.URL(f"{parts[1]}/api/rooms/{parts[2]}/mcp"))
        except httpx2.InvalidURL as error:
            raise RequestError(422, "bad_request", f"That link is not valid: {error}") from None
    message = "Give a room's link, like http://HOST/r/ROOM, or http://HOST/api/rooms/ROOM/mcp."
    raise RequestError(422, "bad_request", message)


async def _instructions(client: Client) -> str | None:
    return client.instructions


async def _check(response: httpx2.Response) -> None:
    """The SDK would report each of these as just "an error response"."""
    if response.status_code == 401:
        raise RequestError(401, "unauthorized", _UNKNOWN)
    if response.status_code in (403, 404, 410):
        await response.aread()
        raise answers.failure(response)
