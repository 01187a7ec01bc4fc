"""Restore: a new edit that gives a range, or the whole workbook, what it held at a version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from engine.rules import commands as cmd
from engine.rules import events as ev
from engine.rules.charts import restored_charts
from engine.rules.displacement import sorts_reached, unseen
from engine.rules.going_back import Draft
from engine.rules.inverses import flags_of, restoring
from engine.rules.rearranging import rearranged
from engine.rules.receipts import Refusal
from engine.rules.reversal import Reversal
from engine.rules.turn import Turn, Verdict, find_box, refuse
from engine.sheet import operations as ops
from engine.sheet.axis import Lines
from engine.sheet.formula import same
from engine.sheet.layout import LINES_MAX, Area, CellId, Layout, Sheet
from engine.sheet.look_operations import StyleCells
from engine.sheet.stamps import Sight
from engine.sheet.workbook import Cell, Workbook


def deletions_since(now: Layout, then: Layout) -> set[int]:
    """The versions that deleted what `then` had, and `now` lacks."""
    versions = set()
    for old in then.sheets.values():
        sheet = now.including_deleted(old.id)
        versions |= {sheet.died.version} if sheet.died else set()
        for dimension in LINES_MAX:
            had, spans = old.axis(dimension).position, sheet.axis(dimension).spans
            versions |= {span.died.version for span in spans if span.died and had(span.first)}
    return versions


def restore(turn: Turn, command: cmd.Restore) -> Verdict:
    state, deletions, then = turn.state, turn.recalled.edits, turn.recalled.then
    assert then
    draft, seen = Draft(turn), state.book.layout.seen_by(turn.sight)
    links: dict[CellId, int] = {}
    if command.range:
        found = find_box(turn, seen, command.range)
        if isinstance(found, Refusal):
            return found
        area, box = found
        if area.sheet not in then.layout.sheets:
            return refuse("not_found", f"That sheet did not exist at version {command.version}")
        if refusal := _splits_a_sort(turn, area, command.version):
            return refusal
        sheet = state.book.layout.sheets[area.sheet]
        cells = {at for book in (state.book, then) for _, _, at, _ in book.cells.within(sheet, box)}
    else:
        _restore_sheets(turn, draft, then.layout, seen)
        for sheet in then.layout.sheets.values():
            _restore_lines(turn, draft, sheet, seen)
        _restore_names(turn, draft, then)
        for op in rearranged(draft.book, then):
            draft.add(op)
        for chart in list(restored_charts(draft.book, then, turn.sight)):
            draft.add(chart)
        links = _last_versions(deletions, state.book.layout)
        cells = {*then.cells.differences(draft.book.cells), *links}
    layout = draft.book.layout
    # Lines that were inserted after the writer's read are no part of what they meant.
    meant = (at for at in cells if seen.position(at) or then.layout.position(at))
    _restore_cells(
        turn, draft, then, sorted(filter(layout.position, meant)), links, command.version
    )
    if not draft.operations:
        what = command.range or "The workbook"
        return refuse("unchanged", f"{what} is already as it was at version {command.version}")
    reversal = Reversal("restore", (command.version,), whole=not command.range)
    return draft.submit(command, reversal, propose=True)


def _splits_a_sort(turn: Turn, area: Area, version: int) -> Refusal | None:
    """Part of a block that was sorted since would get the figures of other rows."""
    layout = turn.state.book.layout
    for each in reversed(unseen(turn.state.shuffles, Sight(version))):
        for block in sorts_reached(each, layout, [area]):
            box, whole = layout.box(area), layout.box(block)
            if box and whole and box.overlap(whole) != whole:
                who, what = turn.state.author(each.stamp.author).name, layout.address(block)
                return refuse(
                    "would_break",
                    f"{who} has sorted {what} since, so those cells held other rows then. "
                    "Restore all of that range, or enter the old value again.",
                )
    return None


def _restore_sheets(turn: Turn, draft: Draft, then: Layout, seen: Layout) -> None:
    for id_ in seen.sheets.keys() & draft.book.layout.sheets.keys() - then.sheets.keys():
        draft.add(ops.DropSheet(id_, turn.sight))

    def free(name: str) -> None:
        """Two sheets may have swapped names."""
        holder = draft.book.layout.named(name)
        if holder and (old := then.sheets.get(holder.id)) and old.name != holder.name:
            clash = draft.book.layout.named(old.name)
            draft.add(ops.NameSheet(holder.id, f"~{holder.id}" if clash else old.name, turn.sight))

    for old in then.sheets.values():
        if (sheet := draft.book.layout.including_deleted(old.id)).died:
            free(sheet.name)
            draft.add(ops.ReviveSheet(old.id, turn.sight))
    for old in then.sheets.values():
        if draft.book.layout.sheets[old.id].name != old.name:
            free(old.name)
            draft.add(ops.NameSheet(old.id, old.name, turn.sight))


def _restore_lines(turn: Turn, draft: Draft, old: Sheet, seen: Layout) -> None:
    read = next((sheet for sheet in seen.every_sheet if sheet.id == old.id), old)
    for dimension in LINES_MAX:
        had, saw = old.axis(dimension).position, read.axis(dimension).position
        spans = draft.book.layout.sheets[old.id].axis(dimension).spans
        extra = [s for s in spans if not s.died and saw(s.first) and not had(s.first)]
        missing = [s for s in spans if s.died and had(s.first)]
        for change, some in ((ops.DeleteLines, extra), (ops.ReviveLines, missing)):
            if lines := tuple(Lines(span.first, span.size) for span in some):
                draft.add(change(old.id, dimension, lines, turn.sight))


def _restore_names(turn: Turn, draft: Draft, then: Workbook) -> None:
    for key, name in turn.state.book.names.items():
        old = then.names[key].formula if key in then.names else None
        if old != name.formula and (old or turn.sight.sees(name.stamp)):
            draft.add(ops.SetName(name.name, turn.sight, old, name.scope))


def _last_versions(deletions: Sequence[ev.Entry], now: Layout) -> dict[CellId, int]:
    """Of each cell that is deleted now, so that its history goes on if it comes back."""
    return {
        where: write.base
        for entry in deletions
        if isinstance(entry.event, ev.EditApplied) and entry.event.replaced
        for _, back in entry.event.replaced.inverses
        if isinstance(back, ops.WriteCells)
        for write in back.writes
        if not now.position(where := CellId(back.sheet, write.row, write.column))
    }


def _restore_cells(
    turn: Turn,
    draft: Draft,
    then: Workbook,
    cells: Iterable[CellId],
    links: Mapping[CellId, int],
    version: int,
) -> None:
    by_sheet = defaultdict[int, list[CellId]](list)
    for where in cells:
        by_sheet[where.sheet].append(where)
    shuffles, now = unseen(turn.state.shuffles, Sight(version)), turn.state.book
    for sheet, places in by_sheet.items():
        ways = {how for each in shuffles for how, area in each.blocks if area.sheet == sheet}
        moved = [at for at in places if ways and now.cell(at).moved.version > version]
        if any(not same(then.cell(at).content, now.cell(at).content) for at in moved):
            # They change places again, so each gets a new version, blank or not.
            writes = tuple(_write(turn, at, then.cell(at), now.cell(at)) for at in moved)
            draft.add(ops.WriteCells(sheet, writes, "move" if "move" in ways else "sort"))
            for op in flags_of(sheet, [(at, then.cell(at)) for at in moved]):
                draft.add(op)
        for op in list(_differences(turn, draft.book, then, sheet, places, links)):
            draft.add(op)


def _write(turn: Turn, where: CellId, old: Cell, cell: Cell) -> ops.Write:
    """A cell that is newer than the writer's read gets a base that conflicts."""
    base = cell.stamp.version if turn.sight.sees(cell.stamp) else turn.sight.as_of
    return restoring(where, old)._replace(base=base)


def _differences(
    turn: Turn,
    now: Workbook,
    then: Workbook,
    sheet: int,
    places: Sequence[CellId],
    links: Mapping[CellId, int],
) -> Iterator[ops.Operation]:
    writes, written, formats, styles = [], [], [], []
    for where in places:
        old, cell = then.cell(where), now.cell(where)
        if where in links or not same(old.content, cell.content):
            write = _write(turn, where, old, cell)
            writes.append(write._replace(base=links.get(where, write.base)))
            written.append((where, old))
        if old.format != cell.format:
            formats.append((where.row, where.column, old.format or "General"))
        if old.style != cell.style:
            styles.append((where.row, where.column, old.style))
    if writes:
        yield ops.WriteCells(sheet, tuple(writes))
        yield from flags_of(sheet, written)
    if formats:
        yield ops.FormatCells(sheet, tuple(formats))
    if styles:
        yield StyleCells(sheet, tuple(styles))
