"""Compares a file with the version that it is a copy of, and applies its changes as one edit."""

import asyncio
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from engine import reading
from engine.copies.alignment import likeness
from engine.copies.merging import Merge
from engine.copies.pairing import ALIKE, paired_sheets, values_of
from engine.copies.report import CopyBase, CopyReport
from engine.copies.reshaping import TooReshaped
from engine.files.draft import listed
from engine.files.progress import Report
from engine.files.upload import Upload
from engine.importing import FIRST_IMPORTED_SHEET, read_file
from engine.limits import EDIT_MAX_CELLS, LISTED_CELLS_MAX
from engine.open_room import OpenRoom
from engine.rules.internal import Import
from engine.rules.receipts import Receipt, Refused
from engine.rules.state import State
from engine.rules.turn import Actor, refuse
from engine.sheet.layout import Sheet
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import Workbook


class Copy(NamedTuple):
    name: str
    hash: str
    report: CopyReport
    merge: Merge | None


async def compare_copy(
    room: OpenRoom, name: str, content: bytes, as_of: int | None, locale: str | None, tell: Report
) -> Copy:
    """Against the room at `as_of`, or as it is now. Raises `BadFile`."""
    state, _, history = await reading.read(room, as_of)
    upload = (await read_file(state, name, content, locale, tell, beside=Workbook())).upload
    tell("comparing", 0, 0)
    report = CopyReport(base=None, as_of=state.version, history=history)
    unknown = Copy(name, upload.hash, report, None)
    if not (base := await _exported(room, state, upload) or _imported(state, upload)):
        return unknown
    then, results, _ = await reading.read(room, base.version)

    def merged() -> Copy:
        copy = Workbook().after(upload.operations, UNWRITTEN)
        sheets = then.book.layout.sheets.values()
        among = [s for s in sheets if base.how == "exported" or _born(s) == base.version]
        pairs = paired_sheets(then.book, among, copy)
        if base.how == "imported" and not _resembles(then.book, copy, pairs):
            return unknown
        try:
            merge = Merge((then, results), state, upload, copy, pairs)
        except TooReshaped as fault:
            given_up = report.model_copy(update={"base": base, "left_out": [str(fault)]})
            return unknown._replace(report=given_up)
        kept = {sheet.id for sheet in pairs.values()}
        missing = [s.name for s in among if s.id not in kept and s.id in state.book.layout.sheets]
        notes = [f"Sheets that the file lacks stay in the room: {listed(missing)}."] * bool(missing)
        conflicts = range(len(merge.conflicts))
        found = {
            "base": base,
            "structure": merge.structure[:LISTED_CELLS_MAX],
            "changes": [merge.shown(each) for each in merge.changes[:LISTED_CELLS_MAX]],
            "change_count": len(merge.changes),
            "conflicts": [merge.shown_conflict(index) for index in conflicts[:LISTED_CELLS_MAX]],
            "conflict_count": len(conflicts),
            "left_out": [*merge.left_out, *notes],
            "warnings": [*merge.warnings(), *upload.warnings],
        }
        return unknown._replace(report=report.model_copy(update=found), merge=merge)

    return await asyncio.to_thread(merged)


async def apply_copy(
    room: OpenRoom, actor: Actor, copy: Copy, taken: Container[int] | None, op_id: str
) -> Receipt:
    """`taken` has the conflicts in which the file wins. None means that nobody has chosen."""
    report, merge = copy.report, copy.merge
    operations = await asyncio.to_thread(merge.operations, taken or ()) if merge else []
    if not merge and report.base:
        refusal = refuse("over_limit", f"Not carried over. {report.left_out[0]}")
    elif not merge:
        refusal = refuse("not_found", f"{copy.name} is not a copy of any sheet of this room")
    elif report.conflicts and taken is None:
        first = report.conflicts[0]
        who = first.author.name if first.author else "The room"
        refusal = refuse("conflict", f"{who} and the file both changed {first.cell}; give `take`")
    elif report.change_count + report.conflict_count > EDIT_MAX_CELLS:
        message = f"One edit changes at most {EDIT_MAX_CELLS:,} cells; add the file as new sheets"
        refusal = refuse("over_limit", message)
    elif not operations:
        refusal = refuse("unchanged", f"Nothing in {copy.name} would change the room")
    else:
        chosen = [index for index in range(report.conflict_count) if index in (taken or ())]
        notes = [f"Not carried over from {copy.name}:", *report.left_out]
        command = Import(
            op_id=op_id,
            as_of=report.as_of,
            history=report.history,
            reason=f"Updated from {copy.name}",
            file_hash=f"{copy.hash} {chosen}",
            notice="\n".join(notes) if report.left_out else None,
            operations=tuple(operations),
        )
        await room.learn_spills(actor)
        return await room.submit(actor, command)
    return Refused(op_id=op_id, **dict(refusal))


async def _exported(room: OpenRoom, state: State, upload: Upload) -> CopyBase | None:
    mark = upload.mark
    head = await room.find_head(mark.history) if mark and mark.room == room.id else None
    is_past = head and 0 < head.version <= state.version
    return CopyBase(version=head.version, how="exported") if head and is_past else None


def _imported(state: State, upload: Upload) -> CopyBase | None:
    """The import that brought the most sheets under the file's names."""
    names = {name.casefold() for name in upload.sheets}
    versions = Counter(
        _born(sheet)
        for sheet in state.book.layout.sheets.values()
        if sheet.id >= FIRST_IMPORTED_SHEET and sheet.names[0][1].casefold() in names
    )
    return CopyBase(version=versions.most_common()[0][0], how="imported") if versions else None


def _born(sheet: Sheet) -> int:
    return sheet.names[0][0].version


def _resembles(base: Workbook, copy: Workbook, pairs: dict[int, Sheet]) -> bool:
    """Any two workbooks may have a Sheet1. A copy keeps much of the text, if not the figures."""
    old = tuple(value for sheet in pairs.values() for value in values_of(base, sheet))
    new = tuple(value for id_ in pairs for value in values_of(copy, copy.layout.sheets[id_]))
    texts = {value for value in old if isinstance(value, str)}
    kept = len(texts.intersection(new)) / len(texts) if texts else likeness(old, new)
    return bool(pairs) and kept >= ALIKE
