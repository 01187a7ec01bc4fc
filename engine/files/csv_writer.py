"""Writes one sheet's values as CSV."""

import csv
from collections import defaultdict
from io import StringIO

from engine.files.csv_values import FORMULA_STARTS
from engine.files.progress import Report, Tally, unreported
from engine.files.refusal import too_large
from engine.files.shown import bands, shown_cells
from engine.limits import UNPACKED_MAX_BYTES
from engine.sheet.dates import iso_text
from engine.sheet.layout import Sheet
from engine.sheet.results import Results
from engine.sheet.typed import look_of
from engine.sheet.values import Error, Value
from engine.sheet.workbook import Workbook


def write_csv(book: Workbook, results: Results, sheet: Sheet, report: Report = unreported) -> bytes:
    """Numbers have all their digits, and dates are ISO. Raises BadFile for a vast empty sheet."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    boxes = bands(book, results, sheet)
    tally = Tally(report, "writing", len(boxes))
    for box in boxes:
        for (row, column), cell in shown_cells(book, results, sheet, box).items():
            if cell.value is not None:
                rows[row][column] = field(cell.value, cell.format)
        tally.add(1)
    height, width = max(rows, default=0), max(map(max, rows.values()), default=0)
    if height * width > UNPACKED_MAX_BYTES:
        raise too_large("As CSV, with its empty cells, the sheet", UNPACKED_MAX_BYTES, "bytes")
    text = StringIO()
    writer = csv.writer(text)
    for row in range(1, height + 1):
        fields = [""] * width
        for column, filled in rows.get(row, {}).items():
            fields[column - 1] = filled
        writer.writerow(fields)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte order mark.


def field(value: Value, format: str | None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case Error():
            return value.error
        case str():
            return "'" + value if value.startswith(FORMULA_STARTS) else value
        case _:
            return number_text(value, format)


def number_text(number: float, format: str | None) -> str:
    look = look_of(format)
    if look == "date" and (text := iso_text(number)):
        return text
    if look == "time" and 0 <= number < 400:
        minutes, seconds = divmod(round(number * 86_400), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return repr(number).removesuffix(".0")
