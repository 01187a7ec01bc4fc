"""A cell's history: its writes, and what has reshaped its formula."""

from collections.abc import Iterator, Sequence

from engine.rules import events as ev
from engine.rules.state import State
from engine.sheet import cell_lists
from engine.sheet import operations as ops
from engine.sheet.formula import Formula
from engine.sheet.layout import Area, CellId, Layout
from engine.sheet.stamps import Sight
from engine.sheet.values import Value
from engine.views import evidence, plans, shapes
from engine.views.cells import entered
from engine.views.people import author_if_any, time_of


def write(state: State, entry: ev.Entry, where: CellId) -> tuple[shapes.Write, CellId, int] | None:
    """What the entry wrote in the cell, and the cell and version at which its history goes on."""
    if not isinstance(edit := entry.event, ev.EditApplied):
        return None
    writes = [write for cell, write in cell_lists.written(edit.plan.operations) if cell == where]
    if not writes:
        return None
    # In today's addresses, to compare with the present formula, unless that would misquote it.
    layout, content = state.book.layout, writes[-1].content
    then = layout.seen_by(Sight(entry.version))
    if isinstance(content, Formula) and content.extents(then) != content.extents(layout):
        layout = then
    value, formula = entered(content, layout, where.sheet)
    shown = _written(state, entry, edit, value, formula)
    if origin := writes[-1].origin:
        shown = shown.model_copy(update={"author": state.author(origin.author)})
    how = next((op.moves for op in cell_lists.moving(edit.plan.operations)), None)
    if edit.plan.reversal and edit.plan.reversal.how == "restore":
        how = None  # What it overwrote stays in the history.
    if how and not edit.plan.reversal:
        shown = shown.model_copy(update={"moved": _moved(state, edit.plan, how, where, writes[-1])})
    return shown, *(origin.via if how and origin and origin.via else (where, writes[-1].base))


def _moved(state: State, plan: ev.Plan, how: str, where: CellId, write: ops.Write) -> shapes.Moved:
    by, via = state.author(plan.author), write.origin and write.origin.via
    source = state.book.layout.address(via[0]) if via and via[0] != where else None
    deed = f"{by.name} {'sorted' if how == 'sort' else 'moved'}"
    if source:
        summary = f"{deed} this here from {'a deleted cell' if source == '#REF!' else source}"
    elif not via:
        summary = f"{deed} cells, which left this one blank"
    elif isinstance(write.content, Formula):
        summary = f"{deed} cells, and this formula's references kept to them"
    else:
        summary = f"{deed} cells, and this one stayed in its place"
    return shapes.Moved(by=by, source=source, summary=summary)


def reshaping(state: State, where: CellId) -> Iterator[int]:
    """The versions that have grown, cut or broken the cell's formula, newest first."""
    content, stamp, *_ = state.book.cell(where)
    if isinstance(content, Formula):
        yield from reshaped(state.book.layout, content.areas, stamp.version)


def reshaped(layout: Layout, areas: Sequence[Area], since: int) -> Iterator[int]:
    """The later versions that have grown, cut or broken any of the areas, newest first."""
    versions = set[int]()
    for sheet in map(layout.including_deleted, {area.sheet for area in areas}):
        spans = sheet.rows.spans + sheet.columns.spans
        stamps = [sheet.died, *(span.born for span in spans), *(span.died for span in spans)]
        gaps = [*sheet.gaps, *(gap for span in spans for gap in span.gaps)]
        stamps += (each for gap in gaps for each in gap)
        versions.update(each.version for each in stamps if each and each.version > since)
    after = layout.extents(areas)
    for version in sorted(versions, reverse=True):
        before = layout.seen_by(Sight(version - 1)).extents(areas)
        if before != after:
            yield version
        after = before


def reshape(state: State, entry: ev.Entry, where: CellId) -> shapes.Write:
    """One of those versions, with the formula that it left."""
    layout = state.book.layout.seen_by(Sight(entry.version))
    _, formula = entered(state.book.cell(where).content, layout, where.sheet)
    return deed(state, entry).model_copy(update={"formula": formula})


def deed(state: State, entry: ev.Entry) -> shapes.Write:
    """A change of lines, sheets or names, told like a write whose reason says what was done."""
    edit = entry.event
    assert isinstance(edit, ev.EditApplied)
    layout = state.book.layout.seen_by(Sight(entry.version - 1))
    done, _ = plans.describe(layout, edit.plan.operations)
    said = [each.summary for each in done if each.type != "write_cells"] + [edit.plan.reason]
    shown = _written(state, entry, edit, None, None)
    return shown.model_copy(update={"reason": "; ".join(filter(None, said))})


def _written(
    state: State, entry: ev.Entry, edit: ev.EditApplied, value: Value, formula: str | None
) -> shapes.Write:
    return shapes.Write(
        version=entry.version,
        value=value,
        formula=formula,
        author=state.author(edit.plan.author),
        at=time_of(entry.at),
        reason=edit.plan.reason,
        reverts=plans.reversal(state, edit.plan),
        evidence=evidence.citations(state, edit.plan.evidence),
        asked_by=author_if_any(state, edit.plan.asked_by),
        approved_by=state.author(entry.by) if edit.proposal else None,
        approval_reason=edit.approval_reason,
    )
