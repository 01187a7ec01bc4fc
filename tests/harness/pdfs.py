"""Writes PDFs as annual reports are set: borderless tables, figures right-aligned, labels wrapped.

A document is a list of items: "# A heading", "A paragraph.", a table as a list of rows, or
NEW_PAGE.
"""

import re
import subprocess
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_CENTER, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table
from xlsxwriter import Workbook

from tests.harness.browsers import chromium_path

NEW_PAGE = object()

_MARGIN = 50
_WIDTH = A4[0] - 2 * _MARGIN - 12
_PADDING = 12
_BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12.5, spaceAfter=7)
_HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=13, leading=22)
_LABEL = ParagraphStyle("label", fontName="Helvetica", fontSize=8, leading=9.5)
_FIGURE = ParagraphStyle("figure", _LABEL, alignment=TA_RIGHT)
_SPANNING = ParagraphStyle("spanning", _LABEL, alignment=TA_CENTER)
# The standard fonts lack these.
_PLAIN = str.maketrans(
    {"\u2010": "-", "\u2011": "-", "\u2015": "\u2014", "\ufb01": "fi", "\ufb02": "fl"}
)


def as_printed(text):
    return " ".join(text.translate(_PLAIN).split())


def write_pdf(items, *, running_header=None, ruled=False, repeat_rows=0, password=None):
    def decorate(canvas, document):
        canvas.setFont("Helvetica", 8)
        if running_header:
            canvas.drawString(_MARGIN, A4[1] - 30, running_header)
            canvas.drawRightString(A4[0] - _MARGIN, 28, f"Page {document.page}")

    story = []
    for item in items:
        if item is NEW_PAGE:
            story.append(PageBreak())
        elif not isinstance(item, str):
            story += [_table(item, ruled, repeat_rows), Spacer(0, 12)]
        elif item.startswith("# "):
            story.append(_paragraph(item[2:], _HEADING))
        else:
            story.append(_paragraph(item, _BODY))
    file = BytesIO()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    document = SimpleDocTemplate(file, pagesize=A4, invariant=True, encrypt=password, **margins)
    document.build(story, onFirstPage=decorate, onLaterPages=decorate)
    return file.getvalue()


def _paragraph(text, style):
    return Paragraph(escape(as_printed(text)), style)


def spanning_rows(rows):
    """Rows above the first figure with one cell of words, which is centred over all the columns."""
    found = []
    for index, row in enumerate(rows):
        filled = [cell for cell in row[1:] if cell.strip()]
        if any(not re.search(r"[A-Za-z]|(19|20)\d\d|000", cell) for cell in filled) and row[0]:
            break
        if len(filled) == 1 and re.search(r"(?i)end|year|fiscal|as (of|at)|\(in|3[01]", filled[0]):
            found.append(index)
    return found


def _table(rows, ruled, repeat_rows):
    spanning = spanning_rows(rows)
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP" if ruled else "BOTTOM"),
        ("TOPPADDING", (0, 0), (-1, -1), 1.5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1.5),
        *([("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []),
        *(("SPAN", (1, index), (-1, index)) for index in spanning),
    ]
    cells = [
        [_paragraph(row[0], _LABEL), _paragraph(" ".join(row[1:]), _SPANNING), *[""] * len(row[2:])]
        if index in spanning
        else [_paragraph(row[0], _LABEL), *(_paragraph(cell, _FIGURE) for cell in row[1:])]
        for index, row in enumerate(rows)
    ]
    others = [row for index, row in enumerate(rows) if index not in spanning]
    widths = [_width(column) for column in list(zip(*others, strict=True))[1:]]
    return Table(cells, [_WIDTH - sum(widths), *widths], style=style, repeatRows=repeat_rows)


def _width(column):
    """Wide enough for each figure; words wrap."""
    texts = [as_printed(cell) for cell in column]
    pieces = [p for text in texts for p in (text.split() if re.search("[a-z]", text) else [text])]
    return max([38, *(stringWidth(piece, "Helvetica", 8) for piece in pieces)]) + _PADDING + 1


_STYLE = """
body { font: 10pt serif } h2 { font-size: 13pt }
table { border-collapse: collapse; width: 100%; font: 8pt sans-serif; margin-bottom: 12pt }
td { padding: 1.5pt 6pt } td + td { text-align: right } td[colspan] { text-align: center }
"""


def write_html(items):
    return f"<!doctype html><meta charset=utf-8><style>{_STYLE}</style>" + "".join(map(_tag, items))


def _tag(item):
    if item is NEW_PAGE:
        return '<div style="break-before: page"></div>'
    if isinstance(item, str):
        return f"<h2>{escape(item[2:])}</h2>" if item[:2] == "# " else f"<p>{escape(item)}</p>"
    spanning = spanning_rows(item)
    rows = (
        f"<td>{escape(row[0])}</td><td colspan={len(row) - 1}>{escape(' '.join(row[1:]))}</td>"
        if index in spanning
        else "".join(f"<td>{escape(cell)}</td>" for cell in row)
        for index, row in enumerate(item)
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def write_xlsx(items):
    """A sheet for each page. Its tables are ruled, and their cells are set at the top."""
    file = BytesIO()
    with Workbook(file) as book:
        plain = {"text_wrap": True, "valign": "top", "font_size": 8}
        prose, heading = book.add_format(plain), book.add_format({"bold": True, "font_size": 13})
        ruled = {
            side: book.add_format(plain | {"border": 1, "align": side})
            for side in ("left", "right", "center")
        }
        for _, page in filter(lambda each: each[0], groupby(items, lambda i: i is not NEW_PAGE)):
            _fill(book.add_worksheet(), list(page), prose, heading, ruled)
    return file.getvalue()


def _fill(sheet, items, prose, heading, ruled):
    last = max(len(item[0]) for item in items if not isinstance(item, str)) - 1
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, last, 12)
    at = 0
    for item in items:
        if isinstance(item, str):
            text, style = (item[2:], heading) if item[:2] == "# " else (as_printed(item), prose)
            sheet.merge_range(at, 0, at, last, text, style)
            sheet.set_row(at, 20 + 11 * (len(text) // (35 + 14 * last)))
            at += 1
            continue
        for index, row in enumerate(item):
            # A row that is too low clips its text.
            across = 13 * last if index in spanning_rows(item) else 12
            lines = [len(wrap(row[0], 36)), *(len(wrap(cell, across)) for cell in row[1:])]
            sheet.set_row(at, 4 + 10 * max(1, *lines))
            for column, cell in enumerate(row):
                sheet.write_string(
                    at, column, as_printed(cell), ruled["right" if column else "left"]
                )
            if index in spanning_rows(item) and last > 1:
                sheet.merge_range(at, 1, at, last, as_printed(" ".join(row[1:])), ruled["center"])
            at += 1
        at += 1


def print_with_chromium(html):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.set_content(html)
        return page.pdf(
            format="A4", margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
        )


def convert_with_libreoffice(name, content):
    with TemporaryDirectory() as folder:
        file = Path(folder, name)
        file.write_bytes(content)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = [
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "pdf",
            "--outdir",
            folder,
            file,
        ]
        subprocess.run(command, check=True, capture_output=True)
        return file.with_suffix(".pdf").read_bytes()


PRODUCERS = {
    "reportlab": write_pdf,
    "chromium": lambda items: print_with_chromium(write_html(items)),
    "libreoffice": lambda items: convert_with_libreoffice("report.xlsx", write_xlsx(items)),
}
