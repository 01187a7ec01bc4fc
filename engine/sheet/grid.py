"""A sparse map from cells to anything, which is cheap to fork."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from engine.sheet.address import Box
from engine.sheet.layout import CellId, Sheet

T = TypeVar("T")
K = TypeVar("K")
_PAGE_BITS = 8
_PAGE_MASK = (1 << _PAGE_BITS) - 1


class Grid(Generic[T]):
    """Rows are kept in pages, and a fork copies only the pages and rows that it writes to.

    So a batch is decided on a fork while readers keep the committed grid, however large it is.
    After a fork, neither grid sees what is written to the other.
    """

    def __init__(self) -> None:
        self._pages: dict[tuple[int, int], dict[int, dict[int, T]]] = {}
        self._own: dict[tuple[int, int], int] = {}
        """The pages that no other grid holds, each with a bit for every such row."""

    def fork(self) -> "Grid[T]":
        self._own = {}
        fork: Grid[T] = Grid()
        fork._pages = self._pages.copy()
        return fork

    def get(self, cell: CellId) -> T | None:
        sheet, row, column = cell
        try:
            return self._pages[sheet, row >> _PAGE_BITS][row].get(column)
        except KeyError:
            return None

    def put(self, cell: CellId, item: T | None) -> None:
        """None removes the cell."""
        sheet, row, column = cell
        items = self.own_row(sheet, row)
        if item is not None:
            items[column] = item
            return
        items.pop(column, None)
        if not items:
            del self._pages[sheet, row >> _PAGE_BITS][row]

    def own_row(self, sheet: int, row: int) -> dict[int, T]:
        """The row's items by column, to write to. Do not leave it empty."""
        key, bit = (sheet, row >> _PAGE_BITS), 1 << (row & _PAGE_MASK)
        if not (own := self._own.get(key, 0)):
            self._pages[key] = dict(self._pages.get(key, ()))
        page = self._pages[key]
        if not (own & bit and row in page):
            self._own[key], page[row] = own | bit, dict(page.get(row, ()))
        return page[row]

    def by_row(self) -> Iterator[tuple[int, int, Mapping[int, T]]]:
        """Each row's sheet, id and items, in no order."""
        for (sheet, _), page in self._pages.items():
            for row, items in page.items():
                yield sheet, row, items

    def rows_by_id(self, sheet: int) -> Mapping[int, Mapping[int, T]]:
        rows: dict[int, dict[int, T]] = {}
        for (id_, _), page in self._pages.items():
            if id_ == sheet:
                rows |= page
        return rows

    def __iter__(self) -> Iterator[tuple[CellId, T]]:
        for sheet, row, items in self.by_row():
            for column, item in items.items():
                yield CellId(sheet, row, column), item

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and next(self.differences(other), None) is None

    def differences(self, other: "Grid[T]") -> Iterator[CellId]:
        """The cells in which the grids differ. Pages and rows that they share are passed over."""
        for (sheet, _), mine, theirs in _unshared(self._pages, other._pages):
            for row, here, there in _unshared(mine, theirs):
                for column in here.keys() | there.keys():
                    if here.get(column) != there.get(column):
                        yield CellId(sheet, row, column)

    def rows(self, sheet: Sheet, top: int, bottom: int) -> Iterator[tuple[int, int, dict[int, T]]]:
        """The position, id and items of each row that has any, from the top down."""
        position = top
        for first, size in sheet.rows.lines(top, bottom):
            last = first + size - 1
            for number in self._among(range(first >> _PAGE_BITS, (last >> _PAGE_BITS) + 1)):
                if page := self._pages.get((sheet.id, number)):
                    for row in range(first, last + 1) if size <= len(page) else sorted(page):
                        if first <= row <= last and (items := page.get(row)):
                            yield position + row - first, row, items
            position += size

    def _among(self, numbers: range) -> Sequence[int]:
        """Page numbers in order. A whole column has thousands, and most grids use a few."""
        if len(numbers) <= len(self._pages):
            return numbers
        return sorted({number for _, number in self._pages if number in numbers})

    def within(self, sheet: Sheet, box: Box) -> Iterator[tuple[int, int, CellId, T]]:
        """The row, column, id and item of each cell in the box, in reading order."""
        positions: dict[int, int] = {}
        for position, row, items in self.rows(sheet, box.top, box.bottom):
            for column in items.keys() - positions.keys():
                positions[column] = sheet.columns.position(column) or 0
            inside = [column for column in items if box.left <= positions[column] <= box.right]
            for column in sorted(inside, key=positions.__getitem__):
                yield position, positions[column], CellId(sheet.id, row, column), items[column]


def _unshared(
    one: Mapping[K, dict[int, T]], other: Mapping[K, dict[int, T]]
) -> list[tuple[K, dict[int, T], dict[int, T]]]:
    found = [
        (key, mine, other.get(key, {})) for key, mine in one.items() if mine is not other.get(key)
    ]
    return found + [(key, {}, other[key]) for key in other.keys() - one.keys()]
