"""What a range's formulas read, and which formulas read the range, by the stored references."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.rules.feeds import referred_to
from engine.sheet.address import WHOLE_SHEET, Box
from engine.sheet.formula import Formula
from engine.sheet.layout import Area, CellId
from engine.sheet.repointing import Block
from engine.sheet.results import Results
from engine.sheet.workbook import Name, Workbook


class Trace(NamedTuple):
    levels: list[list[Block]]
    """Nearest first."""
    untraced: set[CellId]
    """Formulas, such as those with INDIRECT, that may read cells which no reference names."""


def precedents(book: Workbook, results: Results, start: Block, depth: int) -> Trace:
    trace, level = Trace([], set()), [start]
    met, opened = {start}, set[CellId]()
    while level and len(trace.levels) < depth:
        found: list[Block] = []
        for id_, box in level:
            for _, _, where, result in results.within(book.layout.sheets[id_], box):
                if result.anchor and (at := book.layout.position(result.anchor)):
                    found.append(Block(id_, Box(*at, *at)))
                elif where not in opened:
                    opened.add(where)
                    found += _read_by(book, where, trace.untraced)
        level = [place for place in dict.fromkeys(found) if place not in met]
        met.update(level)
        trace.levels.append(level)
    return trace


def dependents(book: Workbook, results: Results, start: Block, depth: int) -> Trace:
    trace, level = Trace([], set()), [start]
    readers: dict[Block, list[Block]] = {}
    for sheet in book.layout.sheets.values():
        for row, column, where, result in results.within(sheet, WHOLE_SHEET):
            anchor = result.anchor and book.layout.position(result.anchor)
            readers[Block(sheet.id, Box(row, column, row, column))] = (
                [Block(sheet.id, Box(*anchor, *anchor))]
                if anchor
                else list(_read_by(book, where, trace.untraced))
            )
    while level and len(trace.levels) < depth:
        reaches = _Cells(level).lie_in if trace.levels else start.overlaps
        level = [place for place, read in readers.items() if any(map(reaches, read))]
        for place in level:
            del readers[place]
        trace.levels.append(level)
    return trace


class _Cells:
    """Single cells, given in reading order."""

    def __init__(self, places: Iterable[Block]) -> None:
        self._rows: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sheet, box in places:
            self._rows[sheet][box.left].append(box.top)

    def lie_in(self, place: Block) -> bool:
        columns, (top, left, bottom, right) = self._rows[place.sheet], place.box
        return any(
            bisect_left(rows, top) < bisect_left(rows, bottom + 1)
            for column in ([left] if left == right else columns)
            if left <= column <= right and (rows := columns.get(column))
        )


def sources(book: Workbook, where: CellId) -> list[tuple[Area | Name, Name | None]]:
    """What the cell's formula reads, each with the defined name that leads to it, if one does."""
    content = book.cell(where).content
    direct = referred_to(book, content, where.sheet) if isinstance(content, Formula) else ()
    found: dict[Area | Name, Name | None] = dict.fromkeys(direct)
    for source in (queue := list(found)):
        if isinstance(source, Name) and source.formula:
            for each in referred_to(book, source.formula, source.scope):
                if each not in found:
                    found[each] = found[source] or source
                    queue.append(each)
    return list(found.items())


def _read_by(book: Workbook, where: CellId, untraced: set[CellId]) -> Iterator[Block]:
    """A defined name stands for what it refers to, and a table's column for the whole table."""
    for source, _ in sources(book, where):
        if isinstance(source, Name):
            continue
        if source == Area(source.sheet):
            untraced.add(where)
        elif box := book.layout.box(source):
            yield Block(source.sheet, box)
