"""Writes how a sheet looks and is set out, in XlsxWriter's terms."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise, product
from typing import Any

from engine.files.draft import Position
from engine.files.styles import BUILT_IN_FORMATS
from engine.limits import BLANK_FORMATS_MAX
from engine.sheet.address import WHOLE_SHEET, Box
from engine.sheet.carried import Carried
from engine.sheet.layout import Dimension, Sheet
from engine.sheet.style import PLAIN, Look
from engine.sheet.workbook import Workbook

# Excel shows a numbered format in the reader's locale, which must not change a currency.
_FORMAT_NUMBERS = {code: number for number, code in BUILT_IN_FORMATS.items() if "$" not in code}
_LINES = {"thin": 1, "medium": 2, "dashed": 3, "dotted": 4, "thick": 5, "double": 6, "hair": 7}
_USUAL = Look()
_CHARACTER_PIXELS = 7
_POINT_PIXELS = 4 / 3


class Formats:
    def __init__(self, file: Any, usual: Carried) -> None:
        self._file, self.usual = file, (usual.font, usual.size)
        self.of = cache(self._add)

    def conditional(self, look: Look) -> int:
        return int(self.of(look, None)._get_dxf_index())

    def _add(self, look: Look, font: tuple[str, float] | None) -> Any:
        code, style = look.format, look.style or PLAIN
        name, size = font or self.usual
        options: dict[str, object] = {
            "num_format": code and _FORMAT_NUMBERS.get(code, code),
            "bold": style.bold,
            "italic": style.italic,
            "underline": style.underline and 1,
            "font_strikeout": style.strike,
            "font_name": style.font or name,
            "font_size": style.size or size,
            "font_color": style.color,
            "bg_color": style.fill,
            "align": style.align,
            "valign": "vcenter" if style.valign == "middle" else style.valign,
            "indent": style.indent,
            "text_wrap": style.wrap,
        }
        for side in ("top", "right", "bottom", "left"):
            line, _, colour = (getattr(style, f"border_{side}") or "").partition(" ")
            options |= {side: _LINES.get(line), f"{side}_color": colour}
        return self._file.add_format({key: value for key, value in options.items() if value})


class SheetLooks:
    """A file has looks for cells, whole rows and whole columns, and the first of those wins."""

    def __init__(self, book: Workbook, sheet: Sheet, page: Any, formats: Formats) -> None:
        self._book, self._sheet, self._page, self._formats = book, sheet, page, formats
        self._arranged = book.arrangement(sheet.id)
        self._font = self._arranged.carried.font, self._arranged.carried.size
        boxes = [WHOLE_SHEET, *(box for box, _ in self._arranged.backdrop.placed(book.layout))]
        self._rows = _bands(edge for box in boxes for edge in (box.top, box.bottom + 1))
        self._columns = _bands(edge for box in boxes for edge in (box.left, box.right + 1))
        usual_row = max(self._rows, key=len).start
        self._usual_column = max(self._columns, key=len)
        self._column_looks = {each: self._under(usual_row, each.start) for each in self._columns}
        self._row_looks = {
            each: look
            for each in self._rows
            if (look := self._under(each.start, self._usual_column.start))
            != self._column_looks[self._usual_column]
        }
        self.blank_rows: dict[int, dict[Position, Look]] = {}
        """The cells that a file must format one by one, even if they are empty."""
        for at, look in islice(self._unlike_their_lines(), BLANK_FORMATS_MAX):
            self.blank_rows.setdefault(at[0], {})[at] = look

    def of_cells(self, filled: Iterable[Position], band: Box) -> Iterator[tuple[Position, Any]]:
        """In reading order, the formats of these cells and of others in the band that need one."""
        looks: dict[Position, Look] = {}
        for row in range(band.top, band.bottom + 1):
            looks |= self.blank_rows.get(row, {})
        for row, column, _, cell in self._book.cells.within(self._sheet, band):
            look = Look(cell.format, cell.style)
            if cell.content is not None or look != self._under(row, column):
                looks[row, column] = look
        looks |= {at: self._under(*at) for at in filled if at not in looks}
        is_plain = not self._arranged.backdrop.layers
        for at in sorted(looks):
            look = looks[at]
            yield at, self._format(look) if is_plain else self._formats.of(look, self._font)

    def arrange(self, tables: list[Box]) -> None:
        page, arranged, sheet = self._page, self._arranged, self._sheet
        if arranged.carried.height:
            page.set_default_row(arranged.carried.height)
        self._size_columns()
        heights, hidden = self._sizes("rows"), self._hidden("rows")
        each_row = ((row, look) for rows, look in self._row_looks.items() for row in rows)
        looks = dict(islice(each_row, BLANK_FORMATS_MAX))
        for row in heights.keys() | hidden | looks.keys():
            pixels = heights[row] * _POINT_PIXELS if row in heights else None
            style = self._formats.of(looks[row], self._font) if row in looks else None
            page.set_row_pixels(row - 1, pixels, style, {"hidden": row in hidden})
        if any(frozen := arranged.frozen(sheet)):
            page.freeze_panes(*frozen)
        # The library's own way to merge writes every cell. Excel allows no merge in a table.
        merges = (b for b in arranged.merged(self._book.layout) if not any(map(b.overlaps, tables)))
        page.merge.extend([edge - 1 for edge in box] for box in merges)
        if arranged.hidden:
            page.hide()

    def _size_columns(self) -> None:
        widths, hidden = self._sizes("columns"), self._hidden("columns")
        usual, page = self._arranged.carried.width, self._page
        # The library would count these columns as used, in the sheet's stated dimension.
        used = page.dim_colmin, page.dim_colmax
        for columns, look in self._column_looks.items():
            style = self._format(look)
            own = sorted(column for column in widths.keys() | hidden if column in columns)
            stretches = [(columns[0], columns[-1], usual, False)] if style or usual else []
            stretches += [(at, at, widths.get(at, usual), at in hidden) for at in own]
            for first, last, width, hides in stretches:
                pixels = width and width * _CHARACTER_PIXELS + 1e-6  # The library rounds down.
                page.set_column_pixels(first - 1, last - 1, pixels, style, {"hidden": hides})
        page.dim_colmin, page.dim_colmax = used if used[0] is not None else (0, 0)

    def _unlike_their_lines(self) -> Iterator[tuple[Position, Look]]:
        for rows, columns in product(self._rows, self._columns):
            look = self._under(rows.start, columns.start)
            if look != self._row_looks.get(rows, self._column_looks[columns]):
                yield from (((row, column), look) for row in rows for column in columns)

    def _format(self, look: Look) -> Any:
        is_usual = look == _USUAL and self._font == self._formats.usual
        return None if is_usual else self._formats.of(look, self._font)

    def _under(self, row: int, column: int) -> Look:
        return self._arranged.backdrop.at(self._book.layout, row, column)

    def _sizes(self, dimension: Dimension) -> dict[int, float]:
        runs = self._arranged.size_runs(self._sheet, dimension)
        return {at: size for first, last, size in runs for at in range(first, last + 1)}

    def _hidden(self, dimension: Dimension) -> set[int]:
        runs = self._arranged.hidden_runs(self._sheet, dimension)
        return {at for first, last in runs for at in range(first, last + 1)}


def _bands(edges: Iterable[int]) -> list[range]:
    return [range(*pair) for pair in pairwise(sorted(set(edges)))]
