"""A cell's position as one number, which a formula or a word of shared memory can hold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias, TypeVar

from engine.sheet.address import Box
from engine.sheet.layout import CellId, Layout

T = TypeVar("T")
Place: TypeAlias = int
"""Places sort in reading order, and none is 0."""

_COLUMN_BITS, _ROW_BITS = 15, 21
DOWN = 1 << _COLUMN_BITS
"""Add this to a place for the one below it, and 1 for the one to its right."""


class Range(NamedTuple):
    tab: int
    box: Box


def place_at(tab: int, row: int, column: int) -> Place:
    """`tab` is the sheet's index in the workbook."""
    return (tab << _ROW_BITS | row) << _COLUMN_BITS | column


def split(place: Place) -> tuple[int, int, int]:
    """The tab, the row and the column."""
    line = place >> _COLUMN_BITS
    return line >> _ROW_BITS, line & ((1 << _ROW_BITS) - 1), place & (DOWN - 1)


class Places:
    """Converts between places and ids, in one layout."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.sheets = list(layout.sheets.values())
        self.tabs = {sheet.id: tab for tab, sheet in enumerate(self.sheets)}

    def of(self, rows: Iterable[tuple[int, int, Mapping[int, T]]]) -> Iterator[tuple[Place, T]]:
        """Takes items by sheet, row and column id. Those of deleted cells are left out."""
        for sheet_id, row, items in rows:
            sheet = self.layout.sheets.get(sheet_id)
            if sheet and (down := sheet.rows.position(row)):
                start, position = place_at(self.tabs[sheet_id], down, 0), sheet.columns.position
                for column, item in items.items():
                    if across := position(column):
                        yield start + across, item

    def cell(self, place: Place) -> CellId:
        tab, row, column = split(place)
        return self.sheets[tab].cell_at(row, column)
