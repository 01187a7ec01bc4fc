"""Turns an uploaded file into the operations that add it to a room."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PureWindowsPath

from engine import limits
from engine.files.csv_values import USUAL, Writing
from engine.files.draft import Allowance, Draft
from engine.files.marks import Mark
from engine.files.package import COMPOUND, ENCRYPTED, ENCRYPTED_STREAM, ZIP
from engine.files.progress import Report, unreported
from engine.files.refusal import BadFile, damaged, too_large
from engine.files.text_figures import text_figures
from engine.files.xlsx_reader import read_xlsx
from engine.sheet.layout import CellId
from engine.sheet.operations import FlagDiffering, Operation
from engine.sheet.results import Results
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook

__all__ = ["BadFile", "Upload", "differences", "read_upload"]

_TEXT_SUFFIXES = ("", ".csv", ".tsv", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm")
_RELATIVE_TOLERANCE = 1e-11
_ROUNDING_NOISE = 1e-9


@dataclass(frozen=True)
class Upload:
    hash: str
    """Of the file's bytes."""
    operations: tuple[Operation, ...]
    sheets: tuple[str, ...]
    warnings: tuple[str, ...]
    saved: dict[CellId, Value]
    """The file's own result for each formula, and for each cell of an array result."""
    spills: dict[CellId, tuple[int, int]]
    """The rows and columns that each spilling formula filled in the file."""
    mark: Mark | None
    values_only: bool


def read_upload(
    name: str,
    content: bytes,
    book: Workbook,
    first_sheet: int,
    writing: Writing = USUAL,
    report: Report = unreported,
) -> Upload:
    """The new sheets take ids from `first_sheet` up. Raises BadFile."""
    from engine.files.fitting import Fitting  # Its library is slow to import.

    draft = _read(name, content, Allowance(limits.FILLED_CELLS_MAX - book.filled), writing, report)
    if len(book.layout.sheets) + len(draft.sheets) > limits.SHEETS_MAX:
        raise too_large("With this file the room", limits.SHEETS_MAX, "sheets")
    if len(draft.names) + sum(len(sheet.tables) for sheet in draft.sheets) > limits.NAMES_MAX:
        raise too_large("The workbook", limits.NAMES_MAX, "names and tables")
    fitting = Fitting(draft, book, first_sheet, report)
    operations = tuple(fitting.operations())
    saved = {
        CellId(sheet_id, *at): value
        for sheet_id, sheet in enumerate(draft.sheets, first_sheet)
        for at, value in sheet.saved.items()
    }
    spills = {
        CellId(sheet_id, *at): shape
        for sheet_id, sheet in enumerate(draft.sheets, first_sheet)
        for at, shape in sheet.spills.items()
    }
    warnings = (*draft.warnings, *fitting.warnings())
    digest = sha256(content).hexdigest()
    return Upload(
        digest, operations, fitting.sheets, warnings, saved, spills, draft.mark, draft.values_only
    )


def _read(
    name: str, content: bytes, allowance: Allowance, writing: Writing, report: Report
) -> Draft:
    """The content decides the format where it can, since files are often misnamed."""
    if len(content) > limits.UPLOAD_MAX_BYTES:
        raise too_large("The file", limits.UPLOAD_MAX_BYTES, "bytes")
    path = PureWindowsPath(name)  # Either kind of slash ends a folder.
    suffix = path.suffix.lower()
    if not content:
        raise damaged("it is empty")
    if content.startswith(ZIP):
        draft = read_xlsx(content, allowance, report)
        draft.warnings += text_figures(draft.sheets, writing.locale)
        return draft
    if content.startswith(COMPOUND) and ENCRYPTED_STREAM in content:
        raise BadFile("encrypted_file", ENCRYPTED)
    if content.startswith(COMPOUND):
        message = "This is in the old Office format (.xls). Save it as .xlsx."
        raise BadFile("unsupported_file", message)
    if suffix in _TEXT_SUFFIXES:
        from engine.files.csv_reader import read_csv  # Its library is slow to import.

        return read_csv(path.stem, content, allowance, writing, report)
    if suffix in _WORKBOOK_SUFFIXES:
        raise damaged(f"it is named {suffix}, but does not begin as a workbook does")
    raise BadFile("unsupported_file", f"A {suffix} file cannot be read. Save it as .xlsx or .csv.")


def differences(upload: Upload, results: Results) -> list[FlagDiffering]:
    """Flags each cell whose result here is not the one that the file had saved."""
    by_sheet: dict[int, list[tuple[int, int, Value]]] = defaultdict(list)
    for where, saved in _differing(upload, results):
        by_sheet[where.sheet].append((where.row, where.column, saved))
    return [FlagDiffering(sheet, tuple(cells)) for sheet, cells in by_sheet.items()]


def _differing(upload: Upload, results: Results) -> Iterator[tuple[CellId, Value]]:
    for where, saved in upload.saved.items():
        result = results.get(where)
        if not _agree(result.value if result else None, saved):
            yield where, saved
    for where, (value, anchor, _) in results:
        if anchor in upload.saved and where not in upload.saved and value not in (None, ""):
            yield where, ""  # It spills further here than it did in the file.


def _agree(ours: Value, saved: Value) -> bool:
    if isinstance(ours, float) and isinstance(saved, float):
        # Excel turns a difference that nearly cancels into exactly 0, and a check row is one.
        noise = _ROUNDING_NOISE if 0 in (ours, saved) else 0.0
        return math.isclose(ours, saved, rel_tol=_RELATIVE_TOLERANCE, abs_tol=noise)
    return type(ours) is type(saved) and ours == saved
