"""Where a formula's references must point once cells have changed places."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from engine.limits import COLUMNS_MAX, ROWS_MAX
from engine.sheet.address import Box
from engine.sheet.formula import Formula, Reference
from engine.sheet.layout import Layout


class Block(NamedTuple):
    sheet: int
    box: Box

    def covers(self, other: "Block") -> bool:
        return self.sheet == other.sheet and self.box.covers(other.box)

    def overlaps(self, other: "Block") -> bool:
        return self.sheet == other.sheet and self.box.overlaps(other.box)


Follow: TypeAlias = Callable[[Block, Reference], Block | None]
"""Given the cells that a reference names, those that it should. None breaks it."""


class Torn(Exception):
    """No reference can name these cells once they are sorted."""

    def __init__(self, cells: Block) -> None:
        self.cells = cells


def refers_to(formula: Formula, layout: Layout, blocks: Sequence[Block]) -> bool:
    for area in formula.areas:
        for sheet, cells in blocks:
            if area.sheet == sheet and (box := layout.box(area)) and box.overlaps(cells):
                return True
    return False


def repointed(formula: Formula, layout: Layout, follow: Follow) -> Formula:
    """The same object, if no reference changes."""

    def point(part: str | Reference) -> str | Reference:
        if isinstance(part, str) or not (box := layout.box(part.area)):
            return part
        old = Block(part.area.sheet, box)
        new = follow(old, part)
        if new is None:
            return "#REF!"
        if new == old:
            return part
        return Reference(layout.sheets[new.sheet].area_at(new.box), part.spelling)

    parts = tuple(map(point, formula.parts))
    return formula if parts == formula.parts else Formula(parts, formula.array, formula.saved)


def after_move(source: Block, target: Block, cells: Block) -> Block | None:
    """As in Excel: moved cells are followed, and those that they land on are lost."""
    down, across = target.box.top - source.box.top, target.box.left - source.box.left
    if source.covers(cells):
        top, left, bottom, right = cells.box
        return Block(target.sheet, Box(top + down, left + across, bottom + down, right + across))
    if source.sheet == target.sheet == cells.sheet and (part := source.box.overlap(cells.box)):
        box = cells.box
        if not across and part.width == box.width and box.height < ROWS_MAX:
            top, bottom = _stretched(box.top, box.bottom, part.top, part.bottom, down)
            return cells._replace(box=box._replace(top=top, bottom=bottom))
        if not down and part.height == box.height and box.width < COLUMNS_MAX:
            left, right = _stretched(box.left, box.right, part.left, part.right, across)
            return cells._replace(box=box._replace(left=left, right=right))
    return None if target.covers(cells) else cells


def _stretched(first: int, last: int, low: int, high: int, by: int) -> tuple[int, int]:
    """A range whose end is moved along it still takes that end in. Its middle is not followed."""
    if low == first:
        return min(low + by, high + 1), max(high + by, last)
    if high == last:
        return min(low + by, first), max(high + by, low - 1)
    return first, last


def after_sort(block: Block, new_rows: Mapping[int, int], cells: Block) -> Block:
    """Cells in one row are followed. A taller range must hold the same rows as before."""
    part = block.box.overlap(cells.box) if block.sheet == cells.sheet else None
    if not part or part.height == block.box.height:
        return cells
    if cells.box.height == 1 and block.covers(cells):
        row = new_rows[part.top]
        return Block(cells.sheet, Box(row, part.left, row, part.right))
    rows = range(part.top, part.bottom + 1)
    if all(new_rows[row] in rows for row in rows):
        return cells
    raise Torn(cells)
