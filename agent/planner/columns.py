"""Finds a column of numbers by its header, and where its table ends."""

import re
from itertools import takewhile
from typing import NamedTuple

from agent.planner.addresses import boxes_at
from agent.planner.labels import Fit, Label, best, labels_like, not_found, senses
from agent.planner.neighbours import ACROSS
from agent.planner.script import Decline, Script, listed
from agent.planner.view import Spot, View
from agent.tools.summarize import Summary
from engine.limits import COLUMNS_MAX, ROWS_MAX
from engine.sheet.address import Box, column_name, format_range, parse_range
from engine.sheet.values import is_number

_TOTAL_LABEL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|sum)\b.{0,30}|.{0,30} totals?:?", re.I)
_LETTER = re.compile(r"(?:the )?col(?:umn)? ([a-z]{1,2})\b(.*)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[\W\d]*|n/?a|nil|none|null|tb[acd]|pending|unknown|#.*", re.IGNORECASE)
_HEADERS_READ_MAX = 8
_GAPS_MAX = 8
_TAIL_ROWS = 12


class Column(NamedTuple):
    name: str
    sheet: str
    box: Box
    """Its entries, without the header or a closing total."""
    table: range
    """The columns of the table that it belongs to."""
    summary: Summary
    total: Spot | None
    """Its cell in the table's total row, filled or not."""

    @property
    def address(self) -> str:
        return format_range(self.sheet, self.box)

    def row(self, number: int) -> list[Spot]:
        return [Spot(self.sheet, number, column) for column in self.table]


def find_column(view: View, phrase: str) -> Script[Column]:
    places = boxes_at(view, phrase)
    if places and places[0][1].width == 1 < places[0][1].height:
        _only([format_range(*place) for place in places], True)
        sheet, box = places[0]
        table = yield from _table(view, Spot(sheet, box.bottom, box.left))
        summary = yield from view.summarize(sheet, box)
        return (yield from _closed(view, Column("the range", sheet, box, table, summary, None)))
    header = yield from _header(view, phrase)
    table = yield from _table(view, header.spot)
    box = yield from _extent(view, header, table)
    summary = yield from view.summarize(header.spot.sheet, box)
    if not summary.last_number:
        raise Decline(f"There are no numbers under {header.text} in {header.spot}.")
    column = Column(header.text, header.spot.sheet, box, table, summary, None)
    yield from _check_one_table(view, column)
    return (yield from _closed(view, (yield from _trimmed(view, column, summary.last_number))))


def _header(view: View, phrase: str) -> Script[Label]:
    if lettered := _LETTER.fullmatch(phrase):
        places = boxes_at(view, f"{lettered[1]}1{lettered[2]}")
        _only([f"column {lettered[1].upper()} on {sheet}" for sheet, _ in places], True)
        for sheet, box in places:
            return (yield from _top_of(view, Spot(sheet, 1, box.left)))
    labels = yield from labels_like(view, phrase)
    ranked = [best(labels, sense) for sense in senses(view, phrase)]
    quality, matched = max(ranked, key=lambda each: each[0])
    if not matched:
        for sheet, box in boxes_at(view, phrase)[:1] if "!" in phrase else ():
            yield from view.load(spot := Spot(sheet, box.top, box.left))
            return Label(view.text(spot) or str(spot), spot, False)
        raise not_found(phrase, labels)
    if 1 < len(matched) <= _HEADERS_READ_MAX:
        for label in matched:
            yield from view.load(label.spot, down=3)
        heads = [m for m in matched if any(view.is_figure(m.spot.moved(n, 0)) for n in (1, 2, 3))]
        matched = heads or matched
    _only([f"{label.text} in {label.spot}" for label in matched], quality > Fit.LOOSE)
    return matched[0]


def _top_of(view: View, top: Spot) -> Script[Label]:
    """The last text above a column's first number; the row above that number if there is none."""
    yield from view.load(top, down=_TAIL_ROWS)
    spots = [top.moved(step, 0) for step in range(_TAIL_ROWS)]
    first = next((spot for spot in spots if view.is_figure(spot)), top.moved(1, 0))
    header = first.moved(-1, 0)
    name = view.text(header) if header.row else ""
    return Label(name or f"column {column_name(top.column)}", header, False)


def _only(choices: list[str], sure: bool) -> None:
    if choices[1:] or (choices and not sure):
        raise Decline(
            f"Do you mean {listed(choices, 'or')}? Ask again with the address of the header, "
            "sheet included."
        )


def _table(view: View, header: Spot) -> Script[range]:
    """The columns that adjoin this one, in its row or the next."""
    header = header._replace(row=max(header.row, 1))
    yield from view.load(header, down=1, left=ACROSS, right=ACROSS)

    def used(column: int) -> bool:
        return any(view.filled(Spot(header.sheet, header.row + n, column)) for n in (0, 1))

    at = header.column
    left = list(takewhile(used, range(at - 1, max(at - ACROSS, 1) - 1, -1)))
    right = list(takewhile(used, range(at + 1, min(at + ACROSS, COLUMNS_MAX) + 1)))
    return range(at - len(left), at + len(right) + 1)


def _extent(view: View, header: Label, table: range) -> Script[Box]:
    """Down to the first blank row after which the numbers do not resume."""
    sheet, row, column = header.spot
    below = Box(min(row + 1, ROWS_MAX), table[0], ROWS_MAX, table[-1])
    blocks = [parse_range(block)[1] for block in (yield from view.summarize(sheet, below)).blocks]
    if not blocks or blocks[0].top > row + 3:
        raise Decline(f"There are no numbers under {header.text} in {header.spot}.")
    bottom = blocks[0].bottom
    for gaps, block in enumerate(blocks[1:]):
        if block.top > bottom + 3:
            break
        if gaps == _GAPS_MAX:
            raise _unclear(header.text, "is broken by many blank rows", sheet, row + 1, column)
        first = Spot(sheet, block.top, column)
        yield from view.load(
            first.moved(-3, 0), down=4, left=column - table[0], right=table[-1] - column
        )
        ended = _is_total_row(view, [Spot(sheet, bottom, each) for each in table])
        subheading = not view.filled(first) and view.is_figure(first.moved(1, 0))
        resumes = view.is_figure(first) or subheading
        if not resumes or (
            ended and not _is_total_row(view, [first._replace(column=c) for c in table])
        ):
            break
        bottom = block.bottom
    return Box(blocks[0].top, column, bottom, column)


def _check_one_table(view: View, column: Column) -> Script[None]:
    """A row of text among the numbers may be the header of another table."""
    last = Spot.of(column.summary.last_number or "")
    for spot in [Spot.of(address) for address in column.summary.not_numbers[:3]]:
        if column.box.top < spot.row < last.row:
            yield from _load_rows(view, column, spot.row, spot.row)
            row = list(filter(view.filled, column.row(spot.row)))
            headings = {view.text(each) for each in row if view.is_text(each)}
            if len(headings) == len(row) and not _PLACEHOLDER.fullmatch(view.text(spot)):
                fault = f'is interrupted by "{view.text(spot)[:40]}" in {spot}'
                raise _unclear(column.name, fault, column.sheet, column.box.top, spot.column)


def _unclear(name: str, fault: str, sheet: str, top: int, column: int) -> Decline:
    example = format_range(sheet, Box(top, column, top + 8, column))
    return Decline(
        f"{name} {fault}, so I cannot tell where it ends. Ask again with a range, like {example}."
    )


def _trimmed(view: View, column: Column, last_number: str) -> Script[Column]:
    """Without the notes and the total that may follow its last entry."""
    end = Spot.of(last_number).row
    yield from _load_rows(view, column, max(end - 3, 1), end + _TAIL_ROWS)
    totals = [Spot.of(address).row for address in column.summary.totals]

    def is_entry(number: int) -> bool:
        row = column.row(number)
        record = sum(map(view.filled, row)) > 1 or any(map(view.is_figure, row))
        return record and number not in totals and not _is_total_row(view, row)

    tail = list(takewhile(is_entry, range(end + 1, min(end + _TAIL_ROWS, column.box.bottom) + 1)))
    end = column.box.bottom if len(tail) == _TAIL_ROWS else end + len(tail)
    if end > column.box.top and _is_total_row(view, column.row(end)):
        entries = (n for n in range(end - 1, end - 4, -1) if any(map(view.filled, column.row(n))))
        end = max(next(entries, end - 1), column.box.top)
    box = column.box._replace(bottom=end)
    if box == column.box:
        return column
    return column._replace(box=box, summary=(yield from view.summarize(column.sheet, box)))


def _closed(view: View, column: Column) -> Script[Column]:
    """With the total row, which may stand a little apart."""
    end = column.box.bottom
    yield from _load_rows(view, column, end, end + 3)
    for number in range(end + 1, min(end + 3, ROWS_MAX) + 1):
        spot, row = Spot(column.sheet, number, column.box.left), column.row(number)
        if _is_total_row(view, row) and not view.is_text(spot):
            return column._replace(total=spot)
        if any(map(view.filled, row)):
            break
    return column


def _is_total_row(view: View, row: list[Spot]) -> bool:
    for spot in row:
        own = rf"\$?{column_name(spot.column)}\$?\d+"
        adds = rf"=\+?(?:(?:SUM\(|SUBTOTAL\(9,){own}:{own}|SUBTOTAL\(109,.+)\)"
        formula = (view[spot].formula or "").replace(" ", "")
        if re.fullmatch(rf"{adds}|=\+?{own}(?:\+{own})+", formula, re.IGNORECASE):
            return True
    texts = [view.text(spot) for spot in row if view.is_text(spot)]
    return len(texts) == 1 and bool(_TOTAL_LABEL.fullmatch(texts[0]))


def _load_rows(view: View, column: Column, top: int, bottom: int) -> Script[None]:
    corner = Spot(column.sheet, top, column.table[0])
    return view.load(corner, down=bottom - top, right=len(column.table) - 1)


def number_format(view: View, column: Column) -> Script[str | None]:
    if not column.summary.last_number:
        return None
    yield from view.load(last := Spot.of(column.summary.last_number))
    return view[last].format if is_number(view[last].value) else None


def left_out(column: Column) -> str:
    """A sentence on the entries that a sum passes over, if there are any."""
    count, cells = column.summary.not_number_count, column.summary.not_numbers
    if not count:
        return ""
    if count == 1:
        return f" {cells[0]} is not a number, so it is not counted."
    return f" {count:,} entries are not numbers and are not counted, starting with {cells[0]}."
