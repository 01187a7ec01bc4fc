"""The routes that update a room from an edited copy."""

from collections.abc import Container

from pydantic import Field

from engine import updating
from engine.copies.report import CopyReport
from engine.limits import EDIT_MAX_CELLS
from engine.op_ids import new_op_id
from engine.rules.commands import Id, LocaleTag, Strict, Version
from engine.rules.receipts import Receipt, Refused
from room import access
from room.bodies import Title
from room.endpoint import Call


class CopyQuery(Strict):
    name: Title
    locale: LocaleTag | None = Field(None, description="Of a CSV, if it is not the room's.")


class UpdateQuery(CopyQuery):
    as_of: Version = Field(description="The comparison's. What was written since is a conflict.")
    history: Id | None = Field(None, description="The comparison's.")
    take: str | None = Field(
        None,
        pattern=r"^(all|none|[0-9]{1,6}(,[0-9]{1,6})*)$",
        description="The conflicts in which the file wins: all, none, or their ids with commas.",
    )
    op_id: Id | None = Field(None, description="Makes a resent update apply once.")


async def compare(call: Call, query: CopyQuery, body: bytes) -> CopyReport:
    """What a file, sent as the body, has changed since it left the room. Nothing is written."""
    access.check_may_send(call.room, call.caller.id, "import")
    return (await _compared(call, query, body, None)).report


async def update(call: Call, query: UpdateQuery, body: bytes) -> Receipt:
    """Apply those changes, as one edit."""
    access.check_may_send(call.room, call.caller.id, "import")
    op_id = query.op_id or new_op_id()
    if query.history and not await call.room.find_head(query.history):
        message = "The room's history is not the one that the file was compared with"
        return Refused(op_id=op_id, reason="history_changed", message=message)
    copy = await _compared(call, query, body, query.as_of)
    return await updating.apply_copy(call.room, call.actor, copy, _taken(query.take), op_id)


async def _compared(call: Call, query: CopyQuery, body: bytes, as_of: int | None) -> updating.Copy:
    report = call.reporter(query.name)
    return await updating.compare_copy(call.room, query.name, body, as_of, query.locale, report)


def _taken(take: str | None) -> Container[int] | None:
    match take:
        case None:
            return None
        case "all":
            return range(EDIT_MAX_CELLS)
        case "none":
            return ()
        case _:
            return set(map(int, take.split(",")))
