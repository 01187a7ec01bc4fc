"""Reads one worksheet of an .xlsx file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import lru_cache
from itertools import product

from engine.files.draft import DraftFormula, DraftSheet, Position
from engine.files.package import Element, unescaped
from engine.files.refusal import damaged
from engine.files.styles import Styles
from engine.files.xlsx_arrangement import ArrangementReader
from engine.files.xlsx_rules import RuleReader
from engine.limits import BLANK_FORMATS_MAX, COLUMNS_MAX, ROWS_MAX
from engine.sheet.address import column_number, parse_box
from engine.sheet.dates import serial_of
from engine.sheet.style import Look
from engine.sheet.typed import look_of
from engine.sheet.values import Error, Value

_DAYS_FROM_1900_TO_1904 = 1462
_RECENT_NUMBERS = 8_192
_PLAIN = Look()
_NOT_KEPT = {
    "hyperlink": "hyperlinks",
    "autoFilter": "filters",
    "sparklineGroup": "sparklines",
    "scenario": "scenarios",
}


@dataclass
class Source:
    """What a workbook's sheets share, and what reading them has found."""

    strings: list[str]
    styles: Styles
    counts_from_1904: bool
    not_kept: set[str] = field(default_factory=set)
    data_tables: list[str] = field(default_factory=list)


@lru_cache(maxsize=COLUMNS_MAX)
def _column(letters: str) -> int | None:
    is_column = letters.isascii() and letters.isalpha() and len(letters) <= 3
    return column_number(letters) if is_column else None


def is_text_run(element: Element) -> bool:
    return element.tag == "t" and not element.is_in("rPh")  # rPh is a pronunciation guide.


class SheetReader:
    """The sheet's declared dimension is never read: many programs write it wrongly."""

    def __init__(self, sheet: DraftSheet, source: Source) -> None:
        self._sheet, self._source = sheet, source
        self._row, self._column = 1, 0
        self._float = lru_cache(maxsize=_RECENT_NUMBERS)(float)
        """A repeated number is then one object, as a shared text is, and so are its cells."""
        self._shared: dict[str, tuple[Position, str]] = {}
        self._array_members: set[Position] = set()
        self._arranging = ArrangementReader(sheet, source.styles, source.not_kept)
        days = _DAYS_FROM_1900_TO_1904 * source.counts_from_1904
        self._rules = RuleReader(sheet.arrangement.rules, source.styles, source.not_kept, days)

    def read(self, elements: Iterable[Element]) -> None:
        stored: str | None = None
        formula: Element | None = None
        runs: list[str] = []
        for element in elements:
            tag = element.tag
            if tag == "v":
                stored = element.text
            elif tag == "c":
                self._cell(element, "".join(runs) if runs else stored, formula)
                runs.clear()
                stored = formula = None
            elif tag == "f" and element.is_in("c"):
                formula = element
            elif is_text_run(element):
                runs.append(element.text)
            else:
                self._other(element)
        self._arranging.finish()

    def _other(self, element: Element) -> None:
        tag, attributes = element.tag, element.attributes
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row)) + 1, 0
            self._arranging.row(element, self._row - 1)
        elif tag in _NOT_KEPT:
            self._source.not_kept.add(_NOT_KEPT[tag])
        elif tag == "sheetProtection" and element.is_on("sheet"):
            self._source.not_kept.add("sheet protection")
        elif not element.is_in("c"):
            self._arranging.take(element)
            self._rules.take(element)

    def _cell(self, cell: Element, stored: str | None, formula: Element | None) -> None:
        sheet, at, kind = self._sheet, self._position(cell), cell.attributes.get("t", "n")
        look = self._source.styles.of_cells.get(cell.attributes.get("s", "0"), _PLAIN)
        format = look.format
        try:
            value = self._value(kind, stored, format)
        except (ValueError, LookupError) as fault:
            raise damaged(f"{sheet.address(at)} holds a value that cannot be read") from fault
        if kind == "d" and format is None and value is not None:
            format = "yyyy-mm-dd"
        is_member = at in self._array_members
        draft = self._formula(at, formula, cell) if formula and not is_member else None
        if draft:
            sheet.put(at, draft)
        if value is not None and (draft or is_member):
            sheet.saved[at] = value
        elif value is not None:
            sheet.put(at, value)
        is_blank = not draft and value is None
        if is_blank and (look == self._arranging.look_under(cell, at) or not self._may_format(at)):
            return
        if format:
            sheet.formats[at] = format
        # A cell that is not stored would take the look of its row or column.
        if look.style or (at not in sheet.cells and look != self._arranging.look_under(cell, at)):
            sheet.styles[at] = look.style

    def _position(self, cell: Element) -> Position:
        """A cell or a row that gives no address follows the one before."""
        address = cell.attributes.get("r")
        if address is None:
            self._column += 1
            row = int(cell.parent.attributes.get("r", self._row)) if cell.parent else self._row
        else:
            letters = address.rstrip("0123456789")
            if not (column := _column(letters)):
                raise damaged(f"a cell on {self._sheet.name} has the address {address[:20]!r}")
            row, self._column = int(address[len(letters) :]), column
            row = self._row if row == self._row else row  # A row's cells then share one number.
        if row < 1:
            raise damaged(f"a cell on {self._sheet.name} is in row {row}")
        return row, self._column

    def _may_format(self, at: Position) -> bool:
        self._sheet.allowance.blank_formats -= 1
        if self._sheet.allowance.blank_formats < 0:
            self._source.not_kept.add(f"formats of empty cells after {BLANK_FORMATS_MAX:,}")
            return False
        return at[0] <= ROWS_MAX and at[1] <= COLUMNS_MAX

    def _value(self, kind: str, stored: str | None, format: str | None) -> Value:
        if kind in ("str", "inlineStr"):
            return stored and unescaped(stored)
        if not stored or stored.isspace():
            return None
        match kind:
            case "s":
                return self._source.strings[int(stored)]
            case "b":
                return stored.strip() in ("1", "true")
            case "e":
                return Error(stored.strip()[:20])
            case "d":
                return _iso_serial(stored)
            case _:
                return self._number(self._float(stored), format)

    def _number(self, number: float, format: str | None) -> Value:
        if self._source.counts_from_1904 and look_of(format) == "date":
            number += _DAYS_FROM_1900_TO_1904
        return number if math.isfinite(number) else Error("#NUM!")

    def _formula(self, at: Position, formula: Element, cell: Element) -> DraftFormula | None:
        kind, text = formula.attributes.get("t"), "=" + unescaped(formula.text).removeprefix("=")
        if kind == "dataTable":
            self._source.data_tables.append(self._sheet.address(at))
            return None
        if kind == "shared" and not formula.text:
            if formula.attributes["si"] not in self._shared:
                raise damaged(f"the formula that {self._sheet.address(at)} shares is missing")
            (row, column), text = self._shared[formula.attributes["si"]]
            return DraftFormula(text, (at[0] - row, at[1] - column))
        if not formula.text:
            return None
        if kind == "shared":
            self._shared[formula.attributes["si"]] = at, text
        if kind != "array":
            return DraftFormula(text)
        box = parse_box(formula.attributes.get("ref", "A1"))
        self._sheet.allowance.take(box.height * box.width - 1)
        self._array_members.update(
            product(range(at[0], at[0] + box.height), range(at[1], at[1] + box.width))
        )
        if "cm" in cell.attributes:  # Cell metadata is what marks a dynamic array.
            self._sheet.spills[at] = box.height, box.width
            return DraftFormula(text, spills=True)
        return DraftFormula(text, array=(box.height, box.width))


def _iso_serial(text: str) -> float:
    if text[2:3] == ":" or text.startswith("T"):
        days, clock = 0.0, time.fromisoformat(text)
    else:
        moment = datetime.fromisoformat(text)
        days, clock = max(serial_of(moment.date()), 0.0), moment.time()
    seconds = clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6
    return days + seconds / 86_400
