"""The public interface as facts: a subject, and the set of words that are true of it.

Subjects begin with `cli`, `route`, `mcp` or `python`, or with `in` and `out` for the shapes that
the server takes and gives. `required` must be sent; `always` is never left out.
"""

import inspect
import json
import re
import typing
from types import UnionType

from pydantic import BaseModel, TypeAdapter
from typer.main import get_command

from agent.mcp.fate import await_proposal
from agent.mcp.listing import listed
from agent.mcp.memo import write_memo
from agent.setup import Setup
from agent.tools.web import search_tool
from agent.web.settings import engine_of
from room import cli, client, embedded, frames, openapi
from room.app import make_app
from room.mcp import mcp
from room.routes import ENDPOINTS

PARTLY_PUBLIC = {
    embedded.Context: ("op_id", "request", "policy"),
    embedded.Goal: ("text", "asked_by", "chat", "frame", "tokens_left"),
    embedded.Reply: ("text", "calls", "declined", "tokens", "dollars"),
    embedded.Result: ("data", "summary", "status", "dollars"),
    embedded.Tool: ("name", "description", "schema", "function", "title"),
}


def facts():
    found = {}
    for source in (command_line, routes, socket, tools, python):
        for subject, words in source():
            found.setdefault(subject, set()).update(words)
    return found


def command_line():
    for name, command in get_command(cli.app).commands.items():
        yield f"cli {name}", ()
        hints = typing.get_type_hints(command.callback)
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            words = type_words(hints[each.name]) - {"NoneType"}
            words |= {"required"} if each.required else set()
            words |= {f"${each.envvar}"} if each.envvar else set()
            for flag in [f"#{arguments.index(each) + 1}"] if each in arguments else each.opts:
                yield f"cli {name} {flag}", words


def routes():
    for route in make_app(None).routes:
        yield f"route {route.path}", ()
    described = openapi.description()
    shared = described["components"]["schemas"]
    taken, given = Shapes("in", shared), Shapes("out", shared)
    for endpoint in ENDPOINTS:
        operation = described["paths"][endpoint.path][endpoint.method.lower()]
        name = f"route {endpoint.path} {endpoint.method}"
        yield name, {f"for={endpoint.access}"}
        for each in operation["parameters"]:
            if each["in"] == "query":
                subject = f"{name} ?{each['name']}"
                yield subject, taken.words(each["schema"], subject) | taken.must(each["required"])
        if body := operation.get("requestBody"):
            [content] = body["content"].values()
            yield f"{name} body", taken.words(content["schema"], f"{name} body") | {"required"}
        for status, response in operation["responses"].items():
            for content in response.get("content", {}).values():
                subject = f"out {endpoint.path} {endpoint.method}"
                if status != "200":  # MCP's may be JSON-RPC's, which no other route's may.
                    subject = f"{subject} error" if endpoint.handler is mcp else "out error"
                yield subject, given.words(content["schema"], subject)
    yield from taken.found + given.found


def socket():
    for way, name, shape, mode in (
        ("in", "hello", frames.Hello, "validation"),
        ("in", "frame", frames.ClientFrame, "validation"),
        ("out", "frame", frames.ServerFrame, "serialization"),
    ):
        schema = TypeAdapter(shape).json_schema(mode=mode)
        shapes = Shapes(way, schema.get("$defs", {}))
        yield f"{way} {name}", shapes.words(schema, f"{way} {name}")
        yield from shapes.found


def tools():
    searching = search_tool(engine_of(None, "key", 0))
    own = write_memo(None, 0), await_proposal(None), searching
    for tool in {each.name: each for each in (*Setup(hosts=("*",)).load_tools(), *own)}.values():
        schema, name = listed(tool).input_schema, f"mcp {tool.name}"
        shapes = Shapes("mcp", schema.get("$defs", {}))
        yield name, shapes.words(schema, name)
        yield from shapes.found


class Shapes:
    """Turns JSON schemas into words, and keeps the facts of each field that it meets."""

    def __init__(self, way, definitions):
        self.found, self._way, self._definitions, self._seen = [], way, definitions, set()

    def must(self, is_required):
        return {"always" if self._way == "out" else "required"} if is_required else set()

    def words(self, schema, subject):
        if not isinstance(schema, dict):
            return {"any"}
        if "$ref" in schema:
            return self._named(schema["$ref"].rpartition("/")[2])
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return set().union(*(self.words(each, subject) for each in choices))
        if "enum" in schema or "const" in schema:
            values = schema.get("enum") or [schema["const"]]
            return {json.dumps(value).replace(" ", r"\u0020") for value in values}
        if "prefixItems" in schema:
            parts = enumerate(schema["prefixItems"])
            return {f"[{at}]{word}" for at, each in parts for word in self.words(each, subject)}
        if "items" in schema:
            return {f"[]{word}" for word in self.words(schema["items"], subject)}
        if isinstance(values := schema.get("additionalProperties"), dict):
            return {f"{{}}{word}" for word in self.words(values, subject)}
        for name, each in schema.get("properties", {}).items():
            field, must = f"{subject} {name}", self.must(name in schema.get("required", ()))
            self.found.append((field, self.words(each, field) | must))
        return {schema.get("type", "any")}

    def _named(self, key):
        schema = self._definitions.get(key, {})
        if "properties" not in schema:
            return self.words(schema, f"{self._way} {key}") if schema else {key}
        name = schema.get("title", key)  # A key may hold the module, which is not public.
        if key not in self._seen:
            self._seen.add(key)
            self.found.append((f"{self._way} {name}", self.words(schema, f"{self._way} {name}")))
        return {name}


def python():
    for module, name in [(each, name) for each in (client, embedded) for name in each.__all__]:
        exported, subject = getattr(module, name), f"python {name}"
        yield subject, ()
        if inspect.ismodule(exported):
            for kind in models_in(exported.Command):
                if getattr(exported, kind.__name__, None) is kind:
                    yield f"{subject} {kind.__name__}", ()
        elif module is embedded and inspect.isclass(exported):
            yield from ((f"{subject} {field}", ()) for field in public_fields(exported))
        elif inspect.isfunction(exported):
            yield from signature(subject, exported)
        elif inspect.isclass(exported) and not issubclass(exported, BaseModel):
            for member in vars(exported):
                is_ours = (name, member) == ("Live", "__init__")  # `Client.live` makes one.
                is_public = not (is_ours or re.match(r"_[a-z]", member))
                if is_public and inspect.isroutine(method := getattr(exported, member)):
                    yield from signature(f"{subject} {member}", method)


def models_in(hint):
    """The commands, and all that they are made of."""
    if inspect.isclass(hint) and issubclass(hint, BaseModel):
        yield hint
        parts = [field.annotation for field in hint.model_fields.values()]
    else:
        parts = typing.get_args(hint)
    for part in parts:
        yield from models_in(part)


def public_fields(kind):
    if issubclass(kind, BaseModel):
        return kind.model_fields
    fields = typing.get_type_hints(kind)
    assert set(PARTLY_PUBLIC.get(kind, ())) <= set(fields)
    return PARTLY_PUBLIC.get(kind, fields)


def signature(subject, function):
    hints = typing.get_type_hints(function)
    is_async = inspect.iscoroutinefunction(function)
    yield subject, {"async" if is_async else "sync", *type_words(hints.get("return"))}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for at, each in enumerate(parameters, 1):
        words = type_words(hints.get(each.name))
        words |= set() if each.kind is each.KEYWORD_ONLY else {f"#{at}"}
        is_variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        words |= {"required"} if each.default is each.empty and not is_variadic else set()
        yield f"{subject} {each.name}", words


def alternatives(hint):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return alternatives(parts[0])
    if origin in (typing.Union, UnionType):
        return [each for part in parts for each in alternatives(part)]
    return list(parts) if origin is typing.Literal else [hint]


def type_words(hint):
    words = set()
    for each in alternatives(hint):
        name = getattr(each, "__name__", None) or json.dumps(each, default=lambda _: "...")
        parts = [p for a in typing.get_args(each) for p in (a if isinstance(a, list) else [a])]
        words |= {f"{name}[{word}]" for part in parts for word in type_words(part)} or {name}
    return words
