"""Takes back writes, where the cell still holds them."""

from collections.abc import Iterator, Sequence

from engine.rules import events as ev
from engine.rules.displacement import boxes_of
from engine.rules.footprint import obstacle
from engine.rules.receipts import Refusal
from engine.rules.turn import refuse
from engine.rules.undo.draft import Undoing, cells_are
from engine.sheet import operations as ops
from engine.sheet.cell_lists import moving, only_cells
from engine.sheet.formula import same
from engine.sheet.layout import CellId
from engine.sheet.workbook import Cell


def disturbed(draft: Undoing, plan: ev.Plan, version: int) -> Refusal | None:
    """Half of a sort would lose some figures, and leave others beside the wrong label."""
    writing = [op for op in plan.operations if isinstance(op, ops.WriteCells)]
    rule = "A sort or a move is undone whole"
    for op in writing if moving(writing) else ():
        for write in op.writes:
            where = CellId(op.sheet, write.row, write.column)
            if not draft.book.layout.position(where):
                return refuse("conflict", f"{rule}, and some of its cells have been deleted")
            if not _holds(cell := draft.book.cell(where), where, write, version):
                found = obstacle(draft.state, where, None)
                who = found.author.name if found.author else draft.who(cell.author)
                message = f"{rule}, and {who} has changed {found.cell} since"
                return Refusal(reason="conflict", message=message, cells=(found,))
        if op.moves == "sort" and (beside := next(_left_behind(draft, op, version), None)):
            found = obstacle(draft.state, beside, None)
            message = f"{rule}, and {found.cell}, in a newer column, would not go with its row"
            return Refusal(reason="conflict", message=message, cells=(found,))
    return None


def _left_behind(draft: Undoing, op: ops.WriteCells, version: int) -> Iterator[CellId]:
    """What has been written inside a sorted block, in columns that the sort did not have."""
    rows, columns = {w.row for w in op.writes}, {w.column for w in op.writes}
    for box in boxes_of(draft.book.layout, op):
        for _, _, at, cell in draft.book.cells.within(draft.book.layout.sheets[op.sheet], box):
            newer = cell.content is not None and cell.stamp.version > version
            if newer and at.row in rows and at.column not in columns:
                yield at


def spares(draft: Undoing, where: CellId, write: ops.Write, back: ops.Write, version: int) -> bool:
    cell = draft.book.cell(where)
    if _holds(cell, where, write, version):
        return draft.outdated(back.content)
    written = cell.stamp.version and cell.stamp != draft.stamp
    return bool(written) and not _is_back(cell, where, back)


def unwrite(
    draft: Undoing, op: ops.WriteCells, backs: Sequence[ops.Operation], version: int
) -> None:
    writes, deleted = [], 0
    for where, write, back in pairs(op, backs):
        cell = draft.book.cell(where)
        if spares(draft, where, write, back, version):
            draft.skipped[where] = None
        elif _holds(cell, where, write, version):
            base = draft.links.get(where) or draft.state.book.cell(where).stamp.version
            writes.append(back._replace(base=base))
        elif not cell.stamp.version:
            deleted += write.content is not None
    if deleted:
        draft.notes.append(f"{cells_are(deleted)} now deleted, with a row or a column")
    if writes:
        draft.add(ops.WriteCells(op.sheet, tuple(writes), op.moves))
        _add_for(draft, {CellId(op.sheet, w.row, w.column) for w in writes}, backs)


def _add_for(draft: Undoing, cells: set[CellId], backs: Sequence[ops.Operation]) -> None:
    """The flags that go with the contents which were put back."""
    for back in backs:
        if not isinstance(back, ops.WriteCells) and (part := only_cells(back, cells.__contains__)):
            draft.add(part)


def pairs(
    op: ops.WriteCells, backs: Sequence[ops.Operation]
) -> Iterator[tuple[CellId, ops.Write, ops.Write]]:
    """Each cell, its write, and the write that takes that back."""
    old = {w[:2]: w for each in backs if isinstance(each, ops.WriteCells) for w in each.writes}
    for write in op.writes:
        back = old.get(write[:2]) or ops.Write(write.row, write.column, 0, None)
        yield CellId(op.sheet, write.row, write.column), write, back


def _holds(cell: Cell, where: CellId, write: ops.Write, version: int) -> bool:
    """Whether the cell holds that write, or a restoration of it."""
    if cell.stamp.version == version:
        return True
    first = (write.origin.cell, write.origin.version) if write.origin else (where, version)
    restored = cell.origin and (cell.origin.cell, cell.origin.version) == first
    return bool(restored) and same(cell.content, write.content)


def _is_back(cell: Cell, where: CellId, back: ops.Write) -> bool:
    """Whether it is already as an undo would leave it."""
    return _holds(cell, where, back, back.base) if back.origin else cell.content is None
