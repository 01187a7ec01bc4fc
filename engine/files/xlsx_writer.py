"""Writes a workbook as .xlsx, with our results saved beside the formulas."""

from collections.abc import Iterator, Mapping
from functools import partial
from io import BytesIO

import xlsxwriter

from engine.files.dialect import to_file
from engine.files.draft import Position
from engine.files.intersection import ranges_in
from engine.files.links import OtherWorkbooks
from engine.files.marks import PROPERTIES, Mark
from engine.files.progress import Report, Tally
from engine.files.shown import Shown, bands, shown_cells
from engine.files.tables import FileTable, FileTables
from engine.files.xlsx_charts import add_charts
from engine.files.xlsx_looks import Formats, SheetLooks
from engine.files.xlsx_rules import rules_xml
from engine.files.xlsx_sheet import ExactSheet, FileFormula
from engine.limits import TEXT_MAX_CHARS
from engine.sheet.address import Box, quote_sheet
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId, Sheet
from engine.sheet.results import Results
from engine.sheet.values import Error
from engine.sheet.workbook import Workbook

_THREAD_PIXELS = {"width": 320, "height": 180}
_BLANK = Shown(None)
_CUT = " [cut: the rest is in the room]"


class XlsxFile:
    def __init__(
        self,
        book: Workbook,
        results: Results,
        notes: Mapping[CellId, str],
        report: Report,
        folder: str,
    ) -> None:
        """Its parts wait in `folder` to be zipped. In memory, each would be copied three times."""
        self._book, self._results, self._notes, self._report = book, results, notes, report
        self._tally = Tally(report, "writing", book.stored)
        self._corners = _spill_corners(book, results)
        self._tables = FileTables(book, results)
        self._others = OtherWorkbooks()
        self._content = BytesIO()
        usual = book.arrangement(next(iter(book.layout.sheets), 0)).carried
        font = {"font_name": usual.font, "font_size": usual.size}
        options = {"tmpdir": folder, "default_format_properties": font}
        self._file = xlsxwriter.Workbook(self._content, options)
        self._formats = Formats(self._file, usual)

    def content(self, mark: Mark | None) -> bytes:
        for name, text in zip(PROPERTIES, mark or (), strict=False):
            self._file.set_custom_property(name, text)
        for sheet in self._book.layout.sheets.values():
            self._add_sheet(sheet)
        if shown := [page for page in self._file.worksheets() if not page.hidden]:
            shown[0].activate()
        self._add_names()
        self._report("packing", 0, 0)
        self._file.close()
        return self._others.declared_in(self._content.getvalue())

    def _add_sheet(self, sheet: Sheet) -> None:
        page = self._file.add_worksheet(sheet.name, ExactSheet)
        tables, looks = self._tables.on(sheet), SheetLooks(self._book, sheet, page, self._formats)
        for table in tables:
            page.add_table(*(edge - 1 for edge in table.box), self._table_options(sheet, table))
        more = [*looks.blank_rows, *(table.box.top for table in tables)]
        for band in bands(self._book, self._results, sheet, more):
            cells = shown_cells(self._book, self._results, sheet, band)
            self._tally.add(len(cells))
            for at, header in _headers(tables, band):
                cells[at] = Shown(header, cells.get(at, _BLANK).format)
            formulas = dict(self._formulas(sheet, cells))
            for at, style in looks.of_cells(cells, band):
                cell = cells.get(at, _BLANK)
                page.put(at, cell.value, style, formulas.get(at), bool(cell.anchor))
        looks.arrange([table.box for table in tables])
        self._add_notes(sheet, page)
        add_charts(self._file, page, self._book, self._results, sheet)
        page.rules = rules_xml(self._book, sheet, self._formats.conditional, self._others.note)

    def _add_notes(self, sheet: Sheet, page: ExactSheet) -> None:
        imported = self._book.arrangement(sheet.id).notes
        notes = {CellId(sheet.id, *at): text for at, text in imported.items()}
        for where, text in self._notes.items():
            if where.sheet == sheet.id:
                notes[where] = f"{notes[where]}\n\n{text}" if where in notes else text
        for where, text in notes.items():
            if at := self._book.layout.position(where):
                size = _THREAD_PIXELS if where in self._notes else {}
                page.write_comment(at[0] - 1, at[1] - 1, _fitted(text), size)

    def _formulas(
        self, sheet: Sheet, cells: dict[Position, Shown]
    ) -> Iterator[tuple[Position, FileFormula]]:
        is_range = ranges_in(self._book, sheet.id)
        for at, (value, _, formula, _) in cells.items():
            if not formula:
                continue
            corner = self._corners.get(sheet.cell_at(*at)) if self._corners else None
            text, needs_array = to_file(
                formula.text(self._book.layout, sheet.id),
                is_range,
                partial(self._tables.spell, sheet.id, at),
                is_array=bool(corner or formula.array or value == Error("#SPILL!")),
            )
            self._others.note(text)
            box = None
            if needs_array:
                box = Box(*at, *corner) if corner else self._fixed_box(sheet, at, formula)
            yield at, FileFormula(text, box, spills=needs_array and not formula.array)

    def _fixed_box(self, sheet: Sheet, at: Position, formula: Formula) -> Box:
        """For an array with no results. It must not cover a cell that someone wrote inside it."""
        rows, columns = formula.array or (1, 1)
        box = Box(*at, at[0] + rows - 1, at[1] + columns - 1)
        inside = shown_cells(self._book, self._results, sheet, box)
        others = (cell for each, cell in inside.items() if each != at)
        is_free = not any(cell.formula or cell.value is not None for cell in others)
        return box if is_free else Box(*at, *at)

    def _table_options(self, sheet: Sheet, table: FileTable) -> dict[str, object]:
        columns = [{"header": header} for header in table.headers]
        last_row = table.box._replace(top=table.box.bottom)
        totals = shown_cells(self._book, self._results, sheet, last_row) if table.has_totals else {}
        formulas = dict(self._formulas(sheet, totals))
        for at, cell in totals.items():
            options = columns[at[1] - table.box.left]
            if at in formulas:
                options["total_function"] = formulas[at].text
            elif isinstance(cell.value, str):
                options["total_string"] = cell.value
        return {
            "name": table.name,
            "header_row": table.has_header,
            "total_row": table.has_totals,
            "style": "Table Style Light 1",
            "columns": columns,
        }

    def _add_names(self) -> None:
        layout = self._book.layout
        for name, scope, formula, _ in self._book.names.values():
            owner = layout.sheets.get(scope or 0)
            if formula and (owner or scope is None):
                text, _ = to_file(
                    formula.text(layout, None),
                    ranges_in(self._book, scope),
                    partial(self._tables.spell, None, (0, 0)),
                    is_array=True,
                )
                self._others.note(text)
                self._file.define_name(f"{quote_sheet(owner.name)}!{name}" if owner else name, text)


def _fitted(note: str) -> str:
    """The library would drop a longer note whole."""
    return note if len(note) <= TEXT_MAX_CHARS else note[: TEXT_MAX_CHARS - len(_CUT)] + _CUT


def _spill_corners(book: Workbook, results: Results) -> dict[CellId, Position]:
    """The last cell of each formula that spills."""
    corners: dict[CellId, Position] = {}
    for where, (_, anchor, _) in results:
        if anchor and (at := book.layout.position(where)):
            corners[anchor] = max(at, corners.get(anchor, at))
    return corners


def _headers(tables: list[FileTable], band: Box) -> Iterator[tuple[Position, str]]:
    for table in tables:
        if table.has_header and band.holds(table.box.top, table.box.left):
            for column, header in enumerate(table.headers, table.box.left):
                yield (table.box.top, column), header
