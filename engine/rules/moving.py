"""Cut and paste: a block of cells goes elsewhere, and what refers to it follows."""

from engine.limits import COLUMNS_MAX, ROWS_MAX
from engine.rules import commands as cmd
from engine.rules.carrying import carried, locate, splits_a_table, too_large, used_part
from engine.rules.charts import moved_charts
from engine.rules.receipts import Refusal
from engine.rules.turn import Turn, refuse
from engine.sheet import operations as ops
from engine.sheet.address import Box, format_range, parse_cell
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId, Layout
from engine.sheet.look_operations import MergeCells
from engine.sheet.repointing import Block, after_move, repointed
from engine.sheet.workbook import Workbook


def plan_move(turn: Turn, seen: Layout, command: cmd.Move) -> list[ops.Operation] | Refusal:
    book, source = turn.state.book, locate(turn, seen, command.range)
    if isinstance(source, Refusal):
        return source
    name, top, left = parse_cell(command.to)
    box = Box(top, left, top + source.box.height - 1, left + source.box.width - 1)
    if box.bottom > ROWS_MAX or box.right > COLUMNS_MAX:
        return refuse("over_limit", f"From {command.to}, those cells would run off the sheet")
    target = locate(turn, seen, format_range(name, box))
    if isinstance(target, Refusal):
        return target
    if source == target:
        return refuse("unchanged", "Those cells are there already")
    used = used_part(book, source.box, source, target)
    if refusal := too_large(used) or splits_a_table(book, source):
        return refusal
    merges = _merges(book, source, target)
    if isinstance(merges, Refusal):
        return merges

    def repoint(formula: Formula, _: object) -> Formula:
        return repointed(formula, book.layout, lambda cells, _: after_move(source, target, cells))

    old, new = (_cells(book.layout, each, used) for each in (source, target))
    sources: dict[CellId, CellId | None] = dict.fromkeys(old)
    sources.update(zip(new, old, strict=True))
    writes = carried(turn, "move", [source, target], sources, repoint)
    return [*writes, *merges, *moved_charts(book, source, target)]


def _cells(layout: Layout, block: Block, size: Box) -> list[CellId]:
    top, left = block.box.top, block.box.left
    box = Box(top, left, top + size.height - 1, left + size.width - 1)
    return layout.sheets[block.sheet].cells_at(box)


def _merges(book: Workbook, source: Block, target: Block) -> list[ops.Operation] | Refusal:
    """Those in the block go with it, and those that it lands on are undone."""
    layout, operations, made = book.layout, list[ops.Operation](), []
    for block in (source, target):
        sheet = layout.sheets[block.sheet]
        merged = (Block(sheet.id, box) for box in book.arrangement(sheet.id).merged(layout))
        met = [each for each in merged if each.overlaps(block)]
        for each in met:
            if not (source.covers(each) or target.covers(each)):
                where = format_range(sheet.name, each.box)
                return refuse("merged", f"That would split the merged cells {where}")
            if block is source and source.covers(each):
                made.append(after_move(source, target, each))
        if met:
            operations.append(MergeCells(sheet.id, (sheet.area_at(block.box),), False))
    areas = tuple(layout.sheets[target.sheet].area_at(each.box) for each in made if each)
    return [*operations, MergeCells(target.sheet, areas, True)] if areas else operations
