"""Write `src/protocol.ts` from the server's pydantic models and limits."""

import json
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from engine import limits
from engine.copies.report import CopyReport
from engine.rules import commands
from engine.views import activity, charts, comments, comparison, proposals, shapes, why
from engine.views.totals import Totals
from room import bodies, frames, visitors
from room.routes import find, lobby, past, provenance

TARGET = Path(__file__).parent / "src" / "protocol.ts"

_SENT = {"Hello": frames.Hello, "ClientFrame": frames.ClientFrame, "Command": commands.Command}
_RECEIVED = {
    "ServerFrame": frames.ServerFrame,
    "RoomEvent": shapes.Event,
    "Cells": shapes.Cells,
    "History": shapes.History,
    "Added": bodies.Added,
    "Charts": charts.Charts,
    "Threads": comments.Threads,
    "Checkpoints": bodies.Checkpoints,
    "Comparison": comparison.Comparison,
    "SheetsAt": past.SheetsAt,
    "CopyReport": CopyReport,
    "CreatedRoom": bodies.CreatedRoom,
    "Documents": bodies.Documents,
    "DocumentText": bodies.DocumentText,
    "Edge": bodies.Edge,
    "EventsPage": bodies.EventsPage,
    "Feed": activity.Feed,
    "Why": why.Why,
    "VersionAt": provenance.VersionAt,
    "Failure": bodies.Failure,
    "Found": find.Found,
    "Health": bodies.Health,
    "Imported": bodies.Imported,
    "Invitation": lobby.Invitation,
    "Invite": bodies.Invite,
    "Listing": lobby.Listing,
    "RoomStage": lobby.RoomStage,
    "Notebook": bodies.Notebook,
    "Preview": proposals.Preview,
    "Ties": bodies.Ties,
    "Token": bodies.Token,
    "Visitor": visitors.Visitor,
    "Totals": Totals,
}
_LIMITS = (
    "BLOCK_MAX_CHARS",
    "COLUMNS_MAX",
    "COMMAND_MAX_BYTES",
    "COMMENT_MAX_CHARS",
    "EDIT_MAX_CELLS",
    "FILLED_CELLS_MAX",
    "FIND_MAX_CHARS",
    "MESSAGE_MAX_CHARS",
    "NAME_MAX_CHARS",
    "NOTEBOOK_MAX_BLOCKS",
    "QUOTE_MAX_CHARS",
    "ROWS_MAX",
    "SHEET_NAME_MAX_CHARS",
    "TITLE_MAX_CHARS",
    "UPLOAD_MAX_BYTES",
    "WATCHED_RANGES_MAX",
)
_RENAMED = {
    "Error": "CellError",  # JavaScript has an Error of its own.
    "engine__evidence__text__Block": "TextBlock",
    "engine__views__shapes__notebook__Block": "NotebookBlock",
}


def _name(reference: str) -> str:
    name = reference.rpartition("/")[2]
    if name in _RENAMED:
        return _RENAMED[name]
    # Pydantic adds these endings where a command and a view share a name.
    return name.replace("-Input", "Command").removesuffix("-Output")


def _type(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            return _name(reference)
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options} | {"oneOf": options}:
            return " | ".join(map(_type, options))
        case {"properties": properties}:
            required = {"type", *schema.get("required", ())}
            fields = (
                f"  {name}{'' if name in required else '?'}: {_type(field)};\n"
                for name, field in properties.items()
            )
            return "{\n" + "".join(fields) + "}"
        case {"type": "object", "additionalProperties": values}:
            return f"Record<string, {_type(values)}>"
        case {"type": "array", "prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"type": "array", "items": items}:
            return f"Array<{_type(items)}>"
        case {"type": "integer"}:
            return "number"
        case {"type": "number" | "string" | "boolean" | "null" as plain}:
            return str(plain)
        case _ if not schema:
            return "unknown"
        case _:
            raise ValueError(f"no TypeScript for the schema {schema}")


def _types_of(name: str, family: type[commands.BaseCommand], but: tuple[type, ...] = ()) -> str:
    """A constant that lists the `type` of each command of that family."""
    kinds = get_args(get_args(commands.Command)[0])
    among = (kind for kind in kinds if issubclass(kind, family) and kind not in but)
    types = sorted(t for kind in among for t in get_args(kind.model_fields["type"].annotation))
    return f"export const {name}: readonly string[] = {json.dumps(types)};\n"


def typescript() -> str:
    sides: dict[JsonSchemaMode, dict[str, Any]] = {"validation": _SENT, "serialization": _RECEIVED}
    roots, shared = TypeAdapter.json_schemas(
        (name, mode, TypeAdapter(model))
        for mode, models in sides.items()
        for name, model in models.items()
    )
    types = {name: _type(schema) for (name, _), schema in roots.items()}
    types |= {_name(name): _type(schema) for name, schema in shared["$defs"].items()}
    text = "\n".join(f"export type {name} = {types[name]};\n" for name in sorted(types))
    constants = "".join(f"export const {name} = {getattr(limits, name)};\n" for name in _LIMITS)
    constants += _types_of("REASONED", commands.WorkbookCommand)
    constants += _types_of("ADDRESSED", commands.Addressed, but=(commands.Undo,))
    heading = "// Generated from the server's models by `npm run types`. Do not edit.\n"
    return f"{heading}\n{constants}\n{text}"


if __name__ == "__main__":
    TARGET.write_text(typescript(), encoding="utf-8", newline="\n")
