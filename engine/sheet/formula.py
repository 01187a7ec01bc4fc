"""A formula is kept as its text, with each reference anchored to ids, and is shown in A1."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from engine.limits import COLUMNS_MAX, REFERENCE_CHARS, ROWS_MAX
from engine.sheet.address import (
    Box,
    column_name,
    column_number,
    quote_sheet,
    unquote_sheet,
)
from engine.sheet.layout import Area, Layout
from engine.sheet.tokens import Token, tokens
from engine.sheet.values import Value

# How a reference is spelt: which edges have a $, and whether it has a colon and a sheet's name.
_TOP, _LEFT, _BOTTOM, _RIGHT, _COLON, _SHEET = 1, 2, 4, 8, 16, 32
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")


class Reference(NamedTuple):
    area: Area
    spelling: int

    @property
    def has_fixed_row(self) -> bool:
        return bool(self.spelling & _TOP)

    @property
    def has_fixed_last_row(self) -> bool:
        return bool(self.spelling & _BOTTOM)

    @property
    def relative_rows(self) -> int:
        """How many row numbers it spells with no $."""
        spelt = (_TOP, _BOTTOM) if self.spelling & _COLON else (_TOP,)
        return 0 if self.area.top is None else sum(not self.spelling & edge for edge in spelt)


class Saved(NamedTuple):
    """An imported file's result for a formula that cannot be calculated here."""

    rows: tuple[tuple[Value, ...], ...]
    inputs: str | None = None
    """A digest of the values that the formula read then."""


@dataclass(frozen=True, slots=True)
class Formula:
    parts: tuple[str | Reference, ...]
    array: tuple[int, int] | None = None
    """The rows and columns of a fixed-size array formula, Excel's `{=…}`."""
    saved: Saved | None = None
    """Stands for its result. A copy that refers to other cells must not take it along."""

    @property
    def areas(self) -> list[Area]:
        return [part.area for part in self.parts if isinstance(part, Reference)]

    @property
    def wording(self) -> tuple[str, ...]:
        """What it shares with its copies: all but its references."""
        return tuple([part for part in self.parts if isinstance(part, str)])

    def extents(self, layout: Layout) -> list[tuple[int, int] | None]:
        """Each reference's height and width, or None where it is broken."""
        return layout.extents(self.areas)

    def other_tokens(self) -> Iterator[Token]:
        """All but the anchored references."""
        for part in self.wording:
            yield from tokens(part)

    def text(self, layout: Layout, home: int | None) -> str:
        """As it reads on the sheet `home`. With no home, every reference names its sheet."""
        return "".join([p if isinstance(p, str) else _spell(p, layout, home) for p in self.parts])


Content: TypeAlias = Formula | Value


def same(one: Content, other: Content) -> bool:
    """Unlike `==`, tells TRUE from 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def chars_of(content: Content) -> int:
    """What it takes of a room's limit on text."""
    if isinstance(content, Formula):
        return sum([len(p) if isinstance(p, str) else REFERENCE_CHARS for p in content.parts])
    return len(content) if isinstance(content, str) else 0


def anchor(text: str, layout: Layout, home: int | None, shift: tuple[int, int] = (0, 0)) -> Formula:
    """Read a formula on the sheet `home`, moving its relative references by `shift`.

    A reference to a sheet that the layout lacks stays as text.
    """
    parts: list[str | Reference] = []
    for token in tokens(text):
        part = _refer(token.text, layout, home, shift) if token.kind == "reference" else token.text
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    return Formula(tuple(parts))


def _refer(text: str, layout: Layout, home: int | None, shift: tuple[int, int]) -> str | Reference:
    name, bang, corners = text.rpartition("!")
    sheet = layout.named(unquote_sheet(name)) if bang else layout.sheets.get(home or 0)
    if not sheet:
        return text
    first, colon, last = corners.partition(":")
    ends = [_CORNER.findall(corner)[0] for corner in (first, last or first)]
    rows = [(int(n) + (0 if fixed else shift[0]), fixed) for _, _, fixed, n in ends if n]
    columns = [
        (column_number(letters) + (0 if fixed else shift[1]), fixed)
        for fixed, letters, _, _ in ends
        if letters
    ]
    for edges in (rows, columns):
        edges.sort(key=lambda edge: edge[0])  # Equal edges keep their order, as in H$2:H2.
    (top, top_fixed), (bottom, bottom_fixed) = rows or [(1, ""), (ROWS_MAX, "")]
    (left, left_fixed), (right, right_fixed) = columns or [(1, ""), (COLUMNS_MAX, "")]
    if min(top, left) < 1 or bottom > ROWS_MAX or right > COLUMNS_MAX:
        return "#REF!"
    marks = top_fixed, left_fixed, bottom_fixed, right_fixed, colon, bang
    spelling = sum(1 << bit for bit, mark in enumerate(marks) if mark)
    return Reference(sheet.area_at(Box(top, left, bottom, right)), spelling)


def _spell(reference: Reference, layout: Layout, home: int | None) -> str:
    area, spelling = reference
    box = layout.box(area)
    if not box:
        return "#REF!"
    top, left, bottom, right = box
    form = _form(spelling, area.top is not None or area.left is None, area.left is not None)
    text = form.format(column_name(left), top, column_name(right), bottom)
    if spelling & _SHEET or area.sheet != home:
        text = f"{quote_sheet(layout.sheets[area.sheet].name)}!{text}"
    return text


@cache
def _form(spelling: int, has_rows: bool, has_columns: bool) -> str:
    """Such as `${0}{1}:{2}${3}`."""

    def corner(column: str, column_bit: int, row: str, row_bit: int) -> str:
        letters = "$" * bool(spelling & column_bit) + column
        digits = "$" * bool(spelling & row_bit) + row
        return letters * has_columns + digits * has_rows

    first, last = corner("{0}", _LEFT, "{1}", _TOP), corner("{2}", _RIGHT, "{3}", _BOTTOM)
    return f"{first}:{last}" if spelling & _COLON else first
