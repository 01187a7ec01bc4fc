"""A proposal, with what approving it would do."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from engine.limits import LISTED_CELLS_MAX
from engine.rules.parts import why_whole
from engine.rules.receipts import Data, Refusal
from engine.rules.state import Proposal, State
from engine.rules.steps import Effect
from engine.rules.turn import Moment
from engine.sheet import cell_lists
from engine.sheet.formula import same
from engine.sheet.grid import Grid
from engine.sheet.layout import CellId
from engine.sheet.operations import Operation
from engine.sheet.results import Results, value_of
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook
from engine.views import evidence, notebook, plans, shapes
from engine.views.cells import label_of
from engine.views.headers import Headers
from engine.views.people import author_if_any


class Move(NamedTuple):
    where: CellId
    before: Value
    after: Value


def moves(
    before: Workbook, after: Workbook, operations: Sequence[Operation], now: Results, then: Results
) -> list[Move]:
    """The cells whose value the operations change: those written, then the results in order."""
    layout = after.layout
    order = {sheet: index for index, sheet in enumerate(layout.sheets)}
    results = sorted(
        (order[where.sheet], position, where)
        for where in then.differences(now)
        if (position := layout.position(where))
    )
    written = [where for where, _ in cell_lists.written(operations) if layout.position(where)]
    return [
        Move(where, old, new)
        for where in dict.fromkeys([*written, *(where for *_, where in results)])
        for old, new in [(value_of(where, before, now), value_of(where, after, then))]
        if not same(old, new)
    ]


def _listed(moved: list[Move]) -> list[Move]:
    """Of too many, those nearest the ends of each column, since that is where totals stand."""
    columns = defaultdict[tuple[int, int], list[int]](list)
    for index, move in enumerate(moved):
        columns[move.where.sheet, move.where.column].append(index)
    by_depth = (
        (min(place, len(column) - 1 - place), index)
        for column in columns.values()
        for place, index in enumerate(column)
    )
    kept = sorted(index for _, index in nsmallest(LISTED_CELLS_MAX, by_depth))
    return [moved[index] for index in kept]


def effect(after: Workbook, move: Move, headers: Headers | None = None) -> Effect:
    return Effect(
        cell=after.layout.address(move.where),
        before=move.before,
        after=move.after,
        format=after.cell(move.where).format,
        label=label_of(after, move.where),
        header=(headers or Headers(after, Grid())).of(move.where),
    )


class Preview(Data):
    """What an approval would do. Cells are addressed as the sheet would stand after it."""

    operations: list[shapes.Operation]
    changes: list[shapes.Change]
    effects: list[Effect]
    truncated: bool
    blocked_by: Refusal | None


def preview_of(
    book: Workbook,
    operations: Sequence[Operation],
    blocked_by: Refusal | None,
    now: Results,
    then: Results,
) -> Preview:
    """`now` and `then` are the results without the operations and with them."""
    described, layout = plans.describe(book.layout, operations)
    after = book.after(operations, UNWRITTEN)
    moved, headers = moves(book, after, operations, now, then), Headers(after, then)
    return Preview(
        operations=described,
        changes=list(islice(plans.changes(layout, operations), LISTED_CELLS_MAX)),
        effects=[effect(after, move, headers) for move in _listed(moved)],
        truncated=max(len(moved), cell_lists.size(operations)) > LISTED_CELLS_MAX,
        blocked_by=blocked_by,
    )


def proposal(
    state: State, pending: Proposal, blocked_by: Refusal | None, now: Results, then: Results
) -> shapes.Proposal:
    plan = pending.plan
    return shapes.Proposal(
        **dict(preview_of(state.book, plan.operations, blocked_by, now, then)),
        id=pending.id,
        version=pending.version,
        grown=pending.grown,
        replaces=pending.replaces,
        as_of=state.book.layout.version,
        divisible=why_whole(plan) is None,
        author=state.author(plan.author),
        asked_by=author_if_any(state, plan.asked_by),
        run=plan.run,
        reason=plan.reason,
        blocks=[notebook.change(Moment(state, 0, now), write) for write in plan.blocks],
        evidence=evidence.citations(state, plan.evidence),
    )
