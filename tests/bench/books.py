"""A sales ledger of any size, as the .xlsx that Excel would save.

It has one sheet of ten columns: a date, three of text, four of numbers, and two of formulas with
their saved results. The XML is written here, since openpyxl saves no results.
"""

import io
import random
import zipfile
from functools import cache

from openpyxl import Workbook
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

SHEET = "Ledger"
TITLES = ("Date", "Invoice", "Customer", "Region", "Units", "Price", "Net", "Tax", "Gross", "Paid")
COLUMNS = "ABCDEFGHIJ"
_REGIONS = ("North", "South", "East", "West")
_NAMESPACE = f'xmlns="{SHEET_MAIN_NS}"'
SHEET_PART, _TEXTS_PART = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
_TEXTS_LISTED = {
    "[Content_Types].xml": f'<Override PartName="/{_TEXTS_PART}" ContentType="{SHARED_STRINGS}"/>',
    "xl/_rels/workbook.xml.rels": (
        f'<Relationship Id="texts" Type="{REL_NS}/sharedStrings" Target="/{_TEXTS_PART}"/>'
    ),
}
_LOOKS = {"A": ' s="1"'} | dict.fromkeys("FGIJ", ' s="2"')


def last_row(cells):
    return cells // len(COLUMNS)


def rows(cells):
    """Each row's values, the titles first. A formula is its text and its result."""
    rng = random.Random(0)
    yield TITLES
    for row in range(2, last_row(cells) + 1):
        units, price, tax = rng.randint(1, 500), rng.randint(100, 99_999) / 100, rng.choice((0, 20))
        net = units * price
        gross = net * (1 + tax / 100)
        yield (
            46_023 + rng.randrange(365),
            f"INV-{row:07}",
            f"Customer {rng.randrange(2_000)}",
            rng.choice(_REGIONS),
            units,
            price,
            (f"E{row}*F{row}", net),
            tax,
            (f"G{row}*(1+H{row}/100)", gross),
            round(gross * rng.choice((0, 0.5, 1)), 2),
        )


@cache
def ledger(cells):
    """The file's bytes. It fills exactly `cells`, so a room has no space beside a million."""
    texts = {}

    def cell(column, row, value):
        start = f'<c r="{column}{row}"'
        if isinstance(value, str):
            return f'{start} t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        formula, value = value if isinstance(value, tuple) else (None, value)
        inside = f"<f>{formula}</f>" if formula else ""
        return f"{start}{_LOOKS.get(column, '')}>{inside}<v>{value}</v></c>"

    lines = "".join(
        f'<row r="{row}">{"".join(map(cell, COLUMNS, [row] * len(COLUMNS), values))}</row>'
        for row, values in enumerate(rows(cells), 1)
    )
    size = f'<dimension ref="A1:{COLUMNS[-1]}{last_row(cells)}"/>'
    shared = "".join(f"<si><t>{text}</t></si>" for text in texts)
    parts = _other_parts() | {
        SHEET_PART: f"<worksheet {_NAMESPACE}>{size}<sheetData>{lines}</sheetData></worksheet>",
        _TEXTS_PART: f"<sst {_NAMESPACE}>{shared}</sst>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def _other_parts():
    """Those of a workbook that has the sheet and its two number formats, and lists shared texts."""
    book, file = Workbook(), io.BytesIO()
    book.active.title = SHEET
    book.active["A1"].number_format = "yyyy-mm-dd"
    book.active["B1"].number_format = "#,##0.00"
    book.save(file)
    with zipfile.ZipFile(file) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    for name, listing in _TEXTS_LISTED.items():
        start, bracket, end = parts[name].rpartition("</")
        parts[name] = start + listing + bracket + end
    return parts
