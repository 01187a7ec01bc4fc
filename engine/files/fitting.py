"""Fits a draft into a room: gives its sheets ids, and anchors its formulas to them."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TypeVar

from engine.files.arranging import arranging
from engine.files.dialect import from_file
from engine.files.draft import Draft, DraftFormula, DraftSheet, Position, listed
from engine.files.filling import Fills
from engine.files.functions import VOLATILE
from engine.files.intersection import ranges_in
from engine.files.progress import Report, Tally
from engine.files.refusal import too_large
from engine.files.renaming import Renaming
from engine.limits import FORMULA_MAX_CHARS
from engine.sheet import operations as ops
from engine.sheet.formula import Formula, anchor
from engine.sheet.look_operations import StyleCells
from engine.sheet.stamps import UNWRITTEN, Sight
from engine.sheet.tokens import Token, tokens
from engine.sheet.workbook import Workbook

T = TypeVar("T")
_OTHER_WORKBOOK = re.compile(r"'?\[\d+\]|'[^']*\[[^']*'!")
# No formula within the limit is longer than this with the file's prefixes.
_STORED_MAX_CHARS = 4 * FORMULA_MAX_CHARS


class Fitting:
    """On a new sheet, a row's or a column's id is its position."""

    def __init__(self, draft: Draft, room: Workbook, first_sheet: int, report: Report) -> None:
        self._draft, self._first_sheet = draft, first_sheet
        self._tally = Tally(report, "converting", sum(len(each.cells) for each in draft.sheets))
        self._renaming = Renaming(draft, room)
        self.sheets = tuple(self._renaming.sheets)
        self._book = Workbook()
        """The new sheets, names and tables alone, so that no formula binds to the room's own."""
        self._functions: set[str] = set()
        self._linked: dict[str, None] = {}

    def operations(self) -> Iterator[ops.Operation]:
        """It takes the cells and their looks out of the draft."""
        for operation in self._outline():
            self._book.apply(operation, UNWRITTEN)
            yield operation
        for sheet_id, sheet in enumerate(self._draft.sheets, self._first_sheet):
            if writes := tuple(self._writes(sheet_id, sheet)):
                yield ops.WriteCells(sheet_id, writes)
            if formats := tuple((*at, code) for at, code in _drained(sheet.formats)):
                yield ops.FormatCells(sheet_id, formats)
            if styles := tuple((*at, style) for at, style in _drained(sheet.styles)):
                yield StyleCells(sheet_id, styles)
            placed = self._book.layout.sheets[sheet_id]
            yield from arranging(placed, sheet, partial(self._rule_formula, sheet_id))

    def warnings(self) -> Iterator[str]:
        """What `operations` found."""
        yield from self._renaming.warnings(uses_indirect="INDIRECT" in self._functions)
        if self._linked:
            where = listed([*self._linked])
            yield f"Formulas that read other workbooks cannot be calculated here, on {where}."
        if volatile := sorted(self._functions & VOLATILE):
            yield (
                f"Formulas that use {', '.join(volatile)} are calculated afresh, so they and the "
                "cells they feed may be flagged as differing from the file."
            )

    def _outline(self) -> Iterator[ops.Operation]:
        for sheet_id, name in enumerate(self.sheets, self._first_sheet):
            yield ops.CreateSheet(sheet_id, name)
        for sheet_id, sheet in enumerate(self._draft.sheets, self._first_sheet):
            for table in sheet.tables:
                yield ops.CreateTable(
                    self._renaming.name(table.name),
                    self._book.layout.sheets[sheet_id].area_at(table.box),
                    tuple(enumerate(table.columns, table.box.left)),
                    table.has_header,
                    table.has_totals,
                )
        ids = {sheet.name: n for n, sheet in enumerate(self._draft.sheets, self._first_sheet)}
        for name, owner, stored in self._draft.names:
            if owner is None or owner in ids:
                scope = None if owner is None else ids[owner]
                text = self._translate(stored, None)
                if text is None:
                    raise too_large(f"The name {name}", FORMULA_MAX_CHARS, "characters")
                formula = anchor(text, self._book.layout, scope)
                yield ops.SetName(self._renaming.name(name), Sight(0), formula, scope)

    def _writes(self, sheet_id: int, sheet: DraftSheet) -> Iterator[ops.Write]:
        # Kept on `self`, the cache would make a cycle, and the whole draft would outlive its use.
        translate = lru_cache(maxsize=4096)(self._translate)
        fills = Fills(partial(self._formula, translate, sheet_id, sheet))
        for at, held in self._tally.over(_drained(sheet.cells)):
            content = fills.formula(held, at) if isinstance(held, DraftFormula) else held
            yield ops.Write._make((*at, 0, content, None))

    def _formula(
        self,
        translate: Callable[[str, int | None], str | None],
        home: int,
        sheet: DraftSheet,
        draft: DraftFormula,
        at: Position,
    ) -> Formula:
        text = translate(draft.text, None if draft.array or draft.spills else home)
        if text is None:
            raise too_large(f"The formula in {sheet.address(at)}", FORMULA_MAX_CHARS, "characters")
        if "!" in text and "[" in text and any(map(_reads_other_workbook, tokens(text))):
            self._linked[self._renaming.sheet(sheet.name)] = None
        if "!" in text and any(draft.shift):
            text = "".join(self._shifted(token, home, draft.shift) for token in tokens(text))
        formula = anchor(text, self._book.layout, home, draft.shift)
        return Formula(formula.parts, draft.array) if draft.array else formula

    def _rule_formula(self, home: int, stored: str) -> Formula:
        """Only a file will read it, so it stays in the file's dialect."""
        renamed = self._renaming.in_formula(list(tokens(stored)))
        return anchor("".join(token.text for token in renamed), self._book.layout, home)

    def _translate(self, stored: str, home: int | None) -> str | None:
        """None if it is too long. `home` is given for an ordinary cell formula only."""
        if len(stored) > _STORED_MAX_CHARS:
            return None
        formula = list(tokens(stored))
        self._functions.update(
            text.upper().removeprefix("_XLFN.") for kind, text in formula if kind == "function"
        )
        is_range = None if home is None else ranges_in(self._book, home)
        text = from_file(self._renaming.in_formula(formula), is_range)
        return text if len(text) <= FORMULA_MAX_CHARS else None

    def _shifted(self, token: Token, home: int, shift: tuple[int, int]) -> str:
        """`anchor` moves what it anchors. This moves the rest: runs of sheets, other files."""
        qualifier, _, cells = token.text.rpartition("!")
        if token.kind not in ("reference", "foreign") or not {":", "["} & set(qualifier):
            return token.text
        layout = self._book.layout
        return f"{qualifier}!{anchor(cells, layout, home, shift).text(layout, home)}"


def _drained(items: dict[Position, T]) -> Iterator[tuple[Position, T]]:
    """In order. Freeing a million at once would stop every room for a tenth of a second."""
    positions = list(reversed(items))
    while positions:
        yield (at := positions.pop()), items.pop(at)


def _reads_other_workbook(token: Token) -> bool:
    return token.kind != "text" and bool(_OTHER_WORKBOOK.match(token.text))
