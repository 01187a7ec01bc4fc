"""One outside agent's MCP server in one room. It keeps nothing between calls."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import mcp_types as mcp
from mcp import MCPError
from mcp.server.lowlevel import Server
from pydantic import BaseModel, ValidationError

from agent.calling import prepare
from agent.conversation import Call
from agent.mcp.fate import await_proposal
from agent.mcp.listing import Retry, instructions, listed
from agent.mcp.memo import write_memo
from agent.policy import Policy
from agent.port import OpenRoomTools
from agent.tools.tool import Context, Problem, Result, Tool
from engine.op_ids import new_op_id
from engine.open_room import OpenRoom
from engine.rules.state import Participant
from engine.rules.turn import Actor, scopes_of
from engine.store.interface import StoreUnavailable

_STORE_FAILED = (
    "The room's store cannot be reached or is full. A write may or may not have applied: send the "
    "same call with op_id {} to learn which."
)
_release = cache(lambda: version("sheetroom"))


@dataclass(frozen=True)
class Visit:
    room: OpenRoom
    agent: Participant
    built_in: Sequence[Tool[Any, Any]]
    hosts: tuple[str, ...]
    while_saving: Callable[[Awaitable[Result[BaseModel]]], Awaitable[Result[BaseModel]]]
    """Gives up on a call that waits for a failing store."""

    @property
    def _tools(self) -> list[Tool[Any, Any]]:
        own = write_memo(self.room, self.agent.id), await_proposal(self.room)
        return list({tool.name: tool for tool in (*self.built_in, *own)}.values())

    def server(self) -> Server[Any]:
        return Server(
            "sheetroom",
            version=_release(),
            title="Sheetroom",
            instructions=instructions(self.agent.name, self._policy().scopes),
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

    def _policy(self) -> Policy:
        """Only a run's spending is counted, so under a cap an outside agent may spend nothing."""
        state = self.room.state
        dollars = None if state.spending_cap is None else 0
        scopes = scopes_of(state, Actor(self.agent.id))
        return Policy(self.agent.name, self.room.id, scopes, self.hosts, dollars)

    async def _list(self, _: object, __: object) -> mcp.ListToolsResult:
        return mcp.ListToolsResult(tools=[listed(tool) for tool in self._tools])

    async def _call(self, _: object, params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        """A refusal is an answer. Only a call that could not be made is an error."""
        result = await self._attempt(params.name, dict(params.arguments or {}))
        content = mcp.TextContent(text=result.text)
        return mcp.CallToolResult(content=[content], is_error=result.status == "error")

    async def _attempt(self, name: str, arguments: dict[str, Any]) -> Result[BaseModel]:
        try:
            op_id = Retry(op_id=arguments.pop("op_id", None)).op_id or new_op_id()
        except ValidationError as error:
            message = f"op_id: {error.errors()[0]['msg']}"
            return Problem(error="bad_arguments", message=message).result
        text = json.dumps(arguments, sort_keys=True)
        port = OpenRoomTools(self.room, Actor(self.agent.id, call=name + text))
        prepared = prepare(Call(name, text), self._tools)
        if not prepared.tool and isinstance(prepared.arguments, Problem):
            raise MCPError(mcp.INVALID_PARAMS, prepared.arguments.message)
        try:
            return await self.while_saving(prepared.attempt(Context(port, op_id, self._policy())))
        except StoreUnavailable:
            message = _STORE_FAILED.format(json.dumps(op_id))
            return Problem(error="failed", message=message).result
