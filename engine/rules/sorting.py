"""Sorting rows. Every formula goes on reading the content that it read, or the sort is refused."""

import unicodedata
from functools import cache, partial

from engine.rules import commands as cmd
from engine.rules.carrying import carried, locate, splits_a_table, too_large, used_part
from engine.rules.inputs import Input
from engine.rules.receipts import Refusal
from engine.rules.staleness import input_changed
from engine.rules.turn import Turn, refuse
from engine.sheet import operations as ops
from engine.sheet.address import column_number, format_range, parse_range
from engine.sheet.formula import Formula, Reference
from engine.sheet.layout import CellId, Layout
from engine.sheet.repointing import Block, Torn, after_sort, repointed
from engine.sheet.results import Results, value_of
from engine.sheet.stamps import Sight
from engine.sheet.values import Error
from engine.sheet.workbook import Workbook

_COLLATED_CHARS = 255
"""Texts that agree so far are ordered by their code points."""


class _Unsortable(Exception):
    """The message names the formula that no order of the rows but this one keeps right."""


def plan_sort(turn: Turn, seen: Layout, command: cmd.Sort) -> list[ops.Operation] | Refusal:
    book, whole = turn.state.book, locate(turn, seen, command.range)
    if isinstance(whole, Refusal):
        return whole
    assert turn.recalled.calculated
    version, results = turn.recalled.calculated
    block = whole._replace(box=used_part(book, whole.box, whole))
    sheet, box = book.layout.sheets[block.sheet], block.box
    if refusal := too_large(box) or splits_a_table(book, block) or _bound(book, results, block):
        return refusal
    hidden = book.arrangement(sheet.id).hidden_lines["rows"]
    rows = [row for row in range(box.top, box.bottom + 1) if sheet.rows.id_at(row) not in hidden]
    order = rows
    firsts = {key.column.upper(): key for key in reversed(command.by)}
    for key in sorted(firsts.values(), key=command.by.index, reverse=True):
        column = box.left + column_number(key.column) - parse_range(command.range)[1].left
        cells = {row: sheet.cell_at(row, column) for row in rows}
        if any(results.get(at) or _is_formula(book, at) for at in cells.values()):
            area = sheet.area_at(box._replace(left=column, right=column))
            for sight in (turn.sight, Sight(version)):
                if refusal := input_changed(turn.moment, Input(area, sight)):
                    return refusal
        values = {row: value_of(where, book, results) for row, where in cells.items()}
        ranks = {row: _rank(value) for row, value in values.items() if value is not None}
        filled = [row for row in order if row in ranks]
        filled.sort(key=ranks.__getitem__, reverse=key.descending)
        order = filled + [row for row in order if row not in ranks]
    if order == rows:
        return refuse("unchanged", "Those rows are in that order already")
    new_rows = {row: row for row in range(box.top, box.bottom + 1)}
    new_rows.update(zip(order, rows, strict=True))
    line, columns = sheet.rows.id_at, list(map(sheet.columns.id_at, range(box.left, box.right + 1)))
    sources = {
        CellId(sheet.id, new, column): CellId(sheet.id, old, column)
        for old, new in zip(map(line, order), map(line, rows), strict=True)
        for column in columns
    }
    try:
        return carried(turn, "sort", [block], sources, _Repointing(book.layout, block, new_rows))
    except _Unsortable as reason:
        return refuse("would_break", str(reason))


def _is_formula(book: Workbook, where: CellId) -> bool:
    return isinstance(book.cell(where).content, Formula)


def _rank(value: bool | float | str | Error) -> tuple[int, float, str, str]:
    """Excel's order: numbers, text, FALSE, TRUE, errors. Case, hyphens and accents barely count."""
    match value:
        case bool():
            return 2, value, "", ""
        case Error():
            return 3, 0, "", ""
        case str():
            letters = unicodedata.normalize("NFKD", value.casefold())
            start = letters[:_COLLATED_CHARS]
            bare = "".join(c for c in start if c not in "-'" and not unicodedata.combining(c))
            return 1, 0, bare, letters
        case _:
            return 0, value, "", ""


def _bound(book: Workbook, results: Results, block: Block) -> Refusal | None:
    """Whether a merge or an array ties the block's rows together."""
    sheet = book.layout.sheets[block.sheet]
    for box in book.arrangement(sheet.id).merged(book.layout):
        if box.overlaps(block.box):
            return refuse("merged", f"Unmerge {format_range(sheet.name, box)} before you sort it")
    for _, _, where, result in results.within(sheet, block.box):
        at = result.anchor and book.layout.position(result.anchor)
        if result.anchor and at and (result.anchor.row != where.row or at[1] < block.box.left):
            message = f"The array in {book.layout.address(result.anchor)} fills cells of that range"
            return refuse("would_break", f"{message}, and part of an array cannot be sorted")
    return None


class _Repointing:
    def __init__(self, layout: Layout, block: Block, new_rows: dict[int, int]) -> None:
        self._layout, self._block = layout, block
        self._after = cache(partial(after_sort, block, new_rows))

    def __call__(self, formula: Formula, holder: CellId | str) -> Formula:
        (sheet, box), row, is_beside = self._block, None, False
        if isinstance(holder, CellId) and holder.sheet == sheet:
            at = self._layout.position(holder)
            if at and box.top <= at[0] <= box.bottom:
                row, is_beside = at[0], not box.holds(*at)

        def follow(cells: Block, reference: Reference) -> Block:
            if is_beside and cells.box.bottom == row:
                return cells  # It works on whichever row comes to stand next to it.
            is_neighbour = cells.box.height == 1 and row not in (None, cells.box.top)
            if is_neighbour and cells.overlaps(self._block) and not reference.has_fixed_row:
                raise Torn(cells)  # Such as a running balance.
            return self._after(cells)

        try:
            return repointed(formula, self._layout, follow)
        except Torn as torn:
            name = f"The name {holder}" if isinstance(holder, str) else self._layout.address(holder)
            cells = format_range(self._layout.sheets[sheet].name, torn.cells.box)
            message = f"{name} refers to {cells}, and so depends on the order of these rows"
            raise _Unsortable(f"{message}. Change it, or sort a range that leaves it be") from None
