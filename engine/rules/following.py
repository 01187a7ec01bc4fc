"""Where comment threads go when cells change places: in a sort or a move, or the undoing of one."""

from engine.rules.events import Plan
from engine.rules.threads import Threads
from engine.sheet.cell_lists import moving, written
from engine.sheet.layout import CellId, Layout
from engine.sheet.workbook import Workbook

_COVERS_KEPT = 32


def followed(threads: Threads, book: Workbook, plan: Plan, version: int) -> Threads:
    """`book` is the workbook before the plan applies."""
    moves = moving(plan.operations)
    if not (threads and moves):
        return threads
    writes = dict(written(moves))
    involved = {id_: thread for id_, thread in threads.items() if thread.cell in writes}
    if not involved:
        return threads
    # Content is known by the write that first entered it, which every move and undo passes on.
    arrivals = {(w.origin.cell, w.origin.version): at for at, w in writes.items() if w.origin}
    journeys = {at: to for at in writes if (to := arrivals.get(book.cell(at).first_write(at)))}
    is_sort = moves[0].moves == "sort"
    guides = {(at.sheet, is_sort and at.row): (at, to) for at, to in journeys.items()}
    for id_, thread in involved.items():
        cell = thread.cell
        if _uncovers(plan, thread.covered):
            continue
        to = journeys.get(cell)
        if not to and (guide := guides.get((cell.sheet, is_sort and cell.row))):
            to = _alongside(book.layout, cell, *guide)
        if to and to in writes:
            involved[id_] = thread._replace(cell=to, placed=version)
        else:
            involved[id_] = thread._replace(covered=(*thread.covered, version)[-_COVERS_KEPT:])
    return threads | involved


def _uncovers(plan: Plan, covered: tuple[int, ...]) -> bool:
    """Whether the plan takes back a move that landed on the thread's cell."""
    if not plan.reversal:
        return False
    how, versions, *_ = plan.reversal
    return any(each in versions if how == "undo" else each > versions[0] for each in covered)


def _alongside(layout: Layout, cell: CellId, start: CellId, end: CellId) -> CellId | None:
    """An empty cell has no content to follow, so it goes as far as one that moved with it."""
    at, one, other = layout.position(cell), layout.position(start), layout.position(end)
    if not (at and one and other):
        return None
    row, column = at[0] + other[0] - one[0], at[1] + other[1] - one[1]
    return layout.sheets[end.sheet].cell_at(row, column) if min(row, column) > 0 else None
