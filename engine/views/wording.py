"""What happened in a room, in plain words. A sentence leaves out who did it."""

from collections.abc import Collection, Iterable, Sequence

from engine.rules.events import Plan
from engine.rules.state import AGENT
from engine.sheet import cell_lists
from engine.sheet import operations as ops
from engine.sheet.address import Box, format_range
from engine.sheet.layout import CellId, Layout
from engine.sheet.look_operations import StyleCells
from engine.views import plans, shapes

_CLAUSES_MAX = 3
_IRREGULAR = {
    "Bring": "Brought",
    "Format": "Formatted",
    "Freeze": "Froze",
    "Hide": "Hid",
    "Keep": "Kept",
    "Unfreeze": "Unfroze",
    "Unhide": "Unhid",
    "Write": "Wrote",
}


def done(layout: Layout, plan: Plan, is_whole: bool) -> str:
    """`layout` is the one before it. A plan that is not whole lacks some of its cells."""
    said = _joined([_past(each) for each in _clauses(layout, plan, is_whole)])
    return said[0].upper() + said[1:]


def to_do(layout: Layout, plan: Plan, is_whole: bool) -> str:
    """As it reads after "to"."""
    return _joined(_clauses(layout, plan, is_whole))


def lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def _past(clause: str) -> str:
    verb, space, rest = clause.partition(" ")
    return _IRREGULAR.get(verb, verb.removesuffix("e") + "ed") + space + rest


def _joined(clauses: list[str]) -> str:
    rest = len(clauses) - _CLAUSES_MAX
    more = [f"and {rest:,} more"] if rest > 0 else []
    return "; ".join([*map(lowered, clauses[:_CLAUSES_MAX]), *more])


def _clauses(layout: Layout, plan: Plan, is_whole: bool) -> list[str]:
    described, after = plans.describe(layout, plan.operations)
    writes = [op for op in plan.operations if isinstance(op, ops.WriteCells)]
    if moves := cell_lists.moving(writes):
        return [_moving(after, moves, is_whole)]
    # The looks that come with a paste or an import are not news.
    quiet = ("write_cells", "format", "arrange") if writes else ()
    clauses = [each.summary for each in described if each.type not in quiet]
    if writes:
        clauses.append(_writing(after, writes, is_whole))
    elif not is_whole and any(isinstance(op, StyleCells) for op in plan.operations):
        clauses = ["Format cells"]
    if plan.blocks:
        clauses.append("Edit the notebook")
    return clauses or ["Change a number format" if plan.operations else "Change nothing"]


def _writing(layout: Layout, writes: Sequence[ops.WriteCells], is_whole: bool) -> str:
    written = dict(cell_lists.written(writes))
    sheets = {op.sheet for op in writes}
    if not (is_whole and written):
        name = layout.including_deleted(writes[0].sheet).name
        return f"Write cells in {name if len(sheets) == 1 else f'{len(sheets)} sheets'}"
    verb = "Change" if any(write.base for write in written.values()) else "Fill"
    if all(write.content is None for write in written.values()):
        verb = "Clear"
    return f"{verb} {counted(layout, written)}"


def counted(layout: Layout, cells: Collection[CellId]) -> str:
    """Such as "Model!B2" or "3 cells in Model!B2:C4"."""
    sheets = {cell.sheet for cell in cells}
    where = _extent(layout, cells) if len(sheets) == 1 else f"{len(sheets)} sheets"
    return f"{len(cells):,} cells in {where}" if len(cells) > 1 else where


def _moving(layout: Layout, moves: Sequence[ops.WriteCells], is_whole: bool) -> str:
    written = dict(cell_lists.written(moves))
    verb = "Sort" if moves[0].moves == "sort" else "Move"
    taken = {w.origin.via[0]: at for at, w in written.items() if w.origin and w.origin.via}
    if not (is_whole and taken):
        return f"{verb} cells in {layout.including_deleted(moves[0].sheet).name}"
    if verb == "Sort":
        return f"Sort {_extent(layout, written)}"
    return f"Move {_extent(layout, taken)} to {_extent(layout, taken.values())}"


def _extent(layout: Layout, cells: Iterable[CellId]) -> str:
    """The smallest range that holds these cells of one sheet."""
    placed = [(cell.sheet, *at) for cell in cells if (at := layout.position(cell))]
    if not placed:
        return "deleted cells"
    sheets, rows, columns = zip(*placed, strict=True)
    box = Box(min(rows), min(columns), max(rows), max(columns))
    return format_range(layout.sheets[sheets[0]].name, box)


def of_the_room(event: shapes.Event) -> str | None:
    """From what every participant is shown of an event. None for one that is no news."""
    match event:
        case shapes.CheckpointEvent(type="checkpoint_named"):
            return f"Named version {event.checkpoint} “{event.name}”"
        case shapes.CheckpointEvent():
            return f"Removed the checkpoint “{event.name}”"
        case shapes.ReviewSet():
            return f"Turned review {'on' if event.on else 'off'}"
        case shapes.MemberEvent(type="participant_joined"):
            return None if event.member.name == AGENT.name else "Joined the room"
        case shapes.MemberEvent(type="participant_removed"):
            return f"Removed {event.member.name} from the room"
        case shapes.MemberEvent():
            return f"Made {event.member.name} a {event.member.role}"
        case shapes.StageSet():
            return "Ended the room" if event.stage == "ended" else f"Set the room to {event.stage}"
        case shapes.LocaleSet():
            return f"Set the room's locale to {event.locale}"
        case shapes.RunRequested():
            return f"Asked the agent: {event.text}"
        case shapes.ThreadEvent(type="commented"):
            return f"Commented on {event.cell}: {event.text}"
        case shapes.ThreadEvent():
            verb = "Resolved" if event.type == "thread_resolved" else "Reopened"
            return f"{verb} a thread on {event.cell}"
        case shapes.DocumentEvent():
            verb = "Removed" if event.document.removed else "Changed"
            verb = "Added" if event.type == "document_added" else verb
            return f"{verb} the document {event.document.name}"
        case shapes.TieEvent():
            which = event.cell or f"{event.count:,} cells"
            return {
                "ties_marked": f"Tied {which} to the documents",
                "signed_off": f"Signed off {which}",
                "tie_removed": f"Removed the tie of {which}",
            }[event.type]
        case _:
            return None
