"""What moving and sorting share: cells that change places, and the formulas that follow them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from engine.limits import COLUMNS_MAX, EDIT_MAX_CELLS, ROWS_MAX
from engine.rules.inverses import flags_of
from engine.rules.receipts import Refusal
from engine.rules.staleness import resized
from engine.rules.turn import Turn, find_box, refuse
from engine.sheet import operations as ops
from engine.sheet.address import Box
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId, Layout
from engine.sheet.look_operations import StyleCells
from engine.sheet.repointing import Block, refers_to
from engine.sheet.stamps import Sight
from engine.sheet.workbook import BLANK, Cell, Workbook

Repoint: TypeAlias = Callable[[Formula, CellId | str], Formula]
"""Given a formula, and the cell that held it or its defined name."""


def locate(turn: Turn, seen: Layout, address: str) -> Block | Refusal:
    """Where the range is now. It must still have the rows and columns that its writer saw."""
    found = find_box(turn, seen, address)
    if isinstance(found, Refusal):
        return found
    (area, box), layout = found, turn.state.book.layout
    if seen is not layout and resized(seen, layout, area):
        return refuse("conflict", f"{address} has gained or lost cells since you read it")
    return Block(area.sheet, box)


def used_part(book: Workbook, box: Box, *blocks: Block) -> Box:
    """Whole rows and columns count only as far as any of the blocks has cells."""
    if box.height < ROWS_MAX and box.width < COLUMNS_MAX:
        return box
    bottom, right = box.top, box.left
    for sheet, whole in blocks:
        for row, column, *_ in book.cells.within(book.layout.sheets[sheet], whole):
            bottom, right = max(bottom, row), max(right, column)
    return box._replace(
        bottom=bottom if box.height == ROWS_MAX else box.bottom,
        right=right if box.width == COLUMNS_MAX else box.right,
    )


def too_large(box: Box) -> Refusal | None:
    if box.height * box.width <= EDIT_MAX_CELLS:
        return None
    return refuse("over_limit", f"At most {EDIT_MAX_CELLS:,} cells are moved or sorted at once")


def splits_a_table(book: Workbook, block: Block) -> Refusal | None:
    for table in book.tables.values():
        box = book.layout.box(table.area)
        if box and table.has_header:
            header = Block(table.area.sheet, box._replace(bottom=box.top))
            if header.overlaps(block):
                message = f"Formulas find the table {table.name} by its header, which cannot move"
                return refuse("would_break", message)
    return None


def carried(
    turn: Turn,
    how: Literal["move", "sort"],
    blocks: Sequence[Block],
    sources: Mapping[CellId, CellId | None],
    repoint: Repoint,
) -> list[ops.Operation]:
    """`sources` has each position involved, with the one whose content it takes, if any.

    No formula is repointed unless it is among them or refers to one of the `blocks`.
    """
    book, operations = turn.state.book, list[ops.Operation]()
    writes, arrivals = defaultdict[int, list[ops.Write]](list), defaultdict[int, _Cells](list)
    for where, source in sources.items():
        cell = book.cell(source) if source else BLANK
        content: Content = cell.content
        if source and isinstance(content, Formula):
            content = repoint(content, source)
        origin = cell.origin_for("moved", source) if source and cell.stamp.version else None
        old = book.cell(where).stamp
        # A cell written since keeps the quoted version, and so conflicts.
        base = old.version if turn.sight.sees(old) else turn.sight.as_of
        writes[where.sheet].append(ops.Write(where.row, where.column, base, content, origin))
        arrivals[where.sheet].append((where, cell))
    for sheet, cells in arrivals.items():
        operations.append(ops.WriteCells(sheet, tuple(writes[sheet]), moves=how))
        operations += (*flags_of(sheet, cells), *_looks(book, sheet, cells))
    return [*operations, *_followers(turn, blocks, sources, repoint)]


_Cells: TypeAlias = list[tuple[CellId, Cell]]


def _looks(book: Workbook, sheet: int, cells: _Cells) -> Iterator[ops.Operation]:
    pairs = [(at, book.cell(at), new) for at, new in cells]
    formats = tuple(
        (at.row, at.column, new.format or "General")
        for at, old, new in pairs
        if old.format != new.format
    )
    if formats:
        yield ops.FormatCells(sheet, formats)
    styles = tuple(
        (at.row, at.column, new.style) for at, old, new in pairs if old.style != new.style
    )
    if styles:
        yield StyleCells(sheet, styles)


def _followers(
    turn: Turn, blocks: Sequence[Block], involved: Mapping[CellId, object], repoint: Repoint
) -> Iterator[ops.Operation]:
    """They are taken as they stand now: to repoint a newer one loses nothing."""
    book = turn.state.book
    writes, changed = defaultdict[int, list[ops.Write]](list), defaultdict[int, _Cells](list)
    for where, cell, was in book.formula_cells():
        if where not in involved and refers_to(was, book.layout, blocks):
            formula = repoint(was, where)
            if formula is not was:
                origin = cell.origin_for("moved", where)
                write = ops.Write(where.row, where.column, cell.stamp.version, formula, origin)
                writes[where.sheet].append(write)
                changed[where.sheet].append((where, cell))
    for sheet, cells in changed.items():
        yield ops.WriteCells(sheet, tuple(writes[sheet]))
        yield from flags_of(sheet, cells)
    for name, scope, old, _ in book.names.values():
        if old and (new := repoint(old, name)) is not old:
            yield ops.SetName(name, Sight(turn.state.version), new, scope)
