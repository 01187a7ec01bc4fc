"""A room's workbook as a file."""

from collections.abc import Mapping
from tempfile import TemporaryDirectory

from engine.files.csv_writer import write_csv
from engine.files.marks import Mark
from engine.files.progress import Report, unreported
from engine.sheet.layout import CellId
from engine.sheet.results import Results
from engine.sheet.workbook import Workbook

__all__ = ["write_csv", "write_xlsx"]


def write_xlsx(
    book: Workbook,
    results: Results,
    notes: Mapping[CellId, str] | None = None,
    mark: Mark | None = None,
    report: Report = unreported,
) -> bytes:
    """`notes` go after those that the cells were imported with."""
    from engine.files.xlsx_writer import XlsxFile  # Its library is slow to import.

    with TemporaryDirectory(prefix="sheetroom-") as folder:
        return XlsxFile(book, results, notes or {}, report, folder).content(mark)
