"""Makes one tool call, for the loop or for an outside agent. Only a failing store raises."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, JsonValue, ValidationError

from agent.conversation import Call
from agent.tools.tool import Context, Problem, Result, Tool
from engine.reading import NotFound
from engine.rules.steps import Step
from engine.store.interface import StoreUnavailable

_RECORDED_ARGUMENTS_CHARS = 4_000
_TITLE_CHARS = 200
_TOLD = ("status", "summary", "proposal", "proposals", "touched", "counts", "truncated", "effects")
logger = logging.getLogger(__name__)


class Prepared(NamedTuple):
    call: Call
    tool: Tool[Any, Any] | None
    arguments: BaseModel
    """A `Problem` if the call cannot be made."""

    @property
    def title(self) -> str:
        if not self.tool or isinstance(self.arguments, Problem):
            return f"Call {self.call.tool[:60]}"
        return self.tool.title(self.arguments)[:_TITLE_CHARS]

    @property
    def writes(self) -> bool:
        return bool(self.tool and self.tool.writes)

    async def attempt(self, context: Context) -> Result[BaseModel]:
        if isinstance(self.arguments, Problem):
            return self.arguments.result
        assert self.tool
        if denial := context.policy.denial(self.tool.scope, self.tool.dollars):
            return denied(denial)
        try:
            result = await self.tool.function(context, self.arguments)
            return replace(result, next=self.tool.next) if result.status == "ok" else result
        except NotFound as error:
            problem = Problem(error="not_found", message=str(error))
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.exception("The call %s failed", context.op_id)
            problem = Problem(error="failed", message=f"The tool failed: {unexpected(error)}")
        return problem.result

    def started(self, index: int) -> Step:
        """A long edit is in the log already, so its step keeps only the start of its arguments."""
        text = self.call.arguments[:_RECORDED_ARGUMENTS_CHARS]
        arguments: dict[str, JsonValue] = {"text": text, "cut": text != self.call.arguments}
        if not (arguments["cut"] or isinstance(self.arguments, Problem)):
            arguments = self.arguments.model_dump(mode="json", exclude_unset=True)
        tool = self.call.tool[:60]
        return Step(index=index, tool=tool, title=self.title, arguments=arguments, status="running")


def prepare(call: Call, tools: Sequence[Tool[Any, Any]]) -> Prepared:
    tool = next((each for each in tools if each.name == call.tool), None)
    if not tool:
        names = ", ".join(each.name for each in tools)
        message = f"There is no tool named {call.tool[:60]!r}. The tools are: {names}"
        return Prepared(call, None, Problem(error="unknown_tool", message=message))
    try:
        return Prepared(call, tool, tool.schema.model_validate_json(call.arguments.strip() or "{}"))
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}"
            for fault in error.errors()
        ]
        more = f" (and {len(faults) - 5} more)" if faults[5:] else ""
        problem = Problem(error="bad_arguments", message="; ".join(faults[:5]) + more)
        return Prepared(call, tool, problem)


def finished(step: Step, result: Result[BaseModel], seconds: float) -> Step:
    told = {name: getattr(result, name) for name in _TOLD}
    told["read_prose"] = result.facts.read_documents or result.facts.read_prose
    return step.model_copy(update=told | {"duration_ms": max(round(seconds * 1000), 0)})


def denied(why: str) -> Result[Problem]:
    return Problem(error="denied", message=why).result


def unexpected(error: Exception) -> str:
    """Only the kind: an error's text can hold what is not for the room."""
    return f"{type(error).__name__}. The server's log has the details."
