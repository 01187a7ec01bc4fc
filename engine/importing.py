"""Brings a file into a room as one edit, through the gates."""

import asyncio
import secrets
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from engine.calc.rehearsal import Rehearsal
from engine.files.csv_values import writing_of
from engine.files.progress import Report, unreported
from engine.files.upload import Upload, read_upload
from engine.open_room import Follower, OpenRoom
from engine.reconciling import Reconciled, reconcile
from engine.rules.events import Entry
from engine.rules.fold import operations_of
from engine.rules.internal import Import
from engine.rules.members import FIRST_SHEET
from engine.rules.receipts import Applied, Receipt
from engine.rules.state import State
from engine.rules.turn import Actor
from engine.sheet.operations import DropSheet, Operation
from engine.sheet.stamps import UNWRITTEN, Sight
from engine.sheet.workbook import Workbook

# A sheet added by a command takes its version as its id; imported ones lie above every version.
FIRST_IMPORTED_SHEET = 2**40


class Outcome(NamedTuple):
    receipt: Receipt
    sheets: list[str]
    warnings: list[str]


class File(NamedTuple):
    """A file that has been read for a room as it stood at `as_of`."""

    name: str
    as_of: int
    upload: Upload


async def read_file(
    state: State,
    name: str,
    content: bytes,
    locale: str | None = None,
    report: Report = unreported,
    beside: Workbook | None = None,
) -> File:
    """`locale` is the file's own, if its sender names one. Raises `BadFile`.

    Its sheets and names make way for those of `beside`, which is usually the room's workbook."""
    book = beside or state.book.after(_clearing(state), UNWRITTEN)
    first_sheet = FIRST_IMPORTED_SHEET + secrets.randbits(40)
    writing = writing_of(state.locale, locale)
    upload = await asyncio.to_thread(read_upload, name, content, book, first_sheet, writing, report)
    return File(name, state.version, upload)


async def import_file(
    room: OpenRoom, actor: Actor, file: File, op_id: str, report: Report = unreported
) -> Outcome:
    state, upload, cleared = room.state, file.upload, _clearing(room.state)
    before = state.book.after(cleared, UNWRITTEN)
    with closing(Rehearsal(room.services.calculators, state.seed, room.services.clock())) as trial:
        report("calculating", 0, 0)
        reconciled = await reconcile(upload, before, trial.calculate)
        warnings = [*upload.warnings, *reconciled.warnings]
        command = Import(
            op_id=op_id,
            as_of=file.as_of,
            reason=f"Imported from {file.name}",
            file_hash=upload.hash,
            notice="\n".join([f"About {file.name}:", *warnings]) if warnings else None,
            operations=(*cleared, *reconciled.operations),
        )
        report("saving", 0, 0)
        room.followers.append(handover := _Handover(room, state, reconciled, trial))
        try:
            receipt = await room.submit(actor, command)
        finally:
            room.followers.remove(handover)
    version = receipt.version if isinstance(receipt, Applied) else None
    sheets = room.state.book.layout.sheets.values()
    made = [sheet.name for sheet in sheets if sheet.names[0][0].version == version]
    return Outcome(receipt, made, warnings)


@dataclass(eq=False)
class _Handover(Follower):
    """Gives the room the import's calculation, if no other edit has come between."""

    room: OpenRoom
    tried_on: State
    reconciled: Reconciled
    trial: Rehearsal

    def committed(self, entries: list[Entry], before: State) -> None:
        (ours, *_), _, results = self.reconciled
        then, now = self.tried_on, self.room.state
        edits = [operations for entry in entries if (operations := operations_of(entry.event))]
        is_ours = len(edits) == 1 and any(op is ours for op in edits[0])
        is_same_log = before.book.layout is then.book.layout
        if results and is_ours and is_same_log and before.edited_version == then.edited_version:
            self.trial.hand_over(results, self.room.calculation, now.book, now.version)


def _clearing(state: State) -> list[Operation]:
    """Drops the empty sheet that the room was made with, if nobody has touched the workbook."""
    first = state.book.layout.sheets.get(FIRST_SHEET.sheet)
    untouched = first and first.names[0][0].version == state.edited_version
    if first and untouched and len(first.names) == 1 and not state.locks:
        return [DropSheet(first.id, Sight(state.version))]
    return []
