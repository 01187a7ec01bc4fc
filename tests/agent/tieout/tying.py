"""Ties out a sheet, given as rows, against documents given as Markdown."""

from hashlib import sha256
from io import BytesIO

import openpyxl

from agent.tieout.check import tie_out
from engine.documents.formats import read_text
from engine.evidence.citing import holds
from engine.evidence.source import Document, Source
from engine.files.upload import read_upload
from engine.sheet.address import WHOLE_SHEET
from engine.sheet.grid import Grid
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import Workbook


def as_xlsx(rows):
    """A cell is a value, or a value and its number format."""
    book, content = openpyxl.Workbook(), BytesIO()
    book.active.title = "Model"
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells, 1):
            value, format = cell if isinstance(cell, tuple) else (cell, None)
            written = book.active.cell(row, column, value)
            if format:
                written.number_format = format
    book.save(content)
    return content.getvalue()


def opened(name, content):
    """The workbook, its results and its first sheet."""
    upload = read_upload(name, content, Workbook(), 1)
    book = Workbook().after(upload.operations, UNWRITTEN)
    return book, Grid(), book.layout.sheets[1]


def source(name, content, superseded_by=None, kind="document"):
    text = read_text(name, content.encode() if isinstance(content, str) else content)
    digest = sha256(text.model_dump_json().encode()).hexdigest()
    return Source(Document(name, name, kind, digest, "", None, (), 1, superseded_by), text)


def table(*rows):
    first, *rest = (f"| {row} |" for row in rows)
    return "\n".join(["", "", first, "|" + "---|" * (first.count("|") - 1), *rest, "", ""])


def tie(rows, *documents, box=WHOLE_SHEET):
    """A document is a Source, or Markdown."""
    sources = [
        each if isinstance(each, Source) else source(f"doc{number}.md", each)
        for number, each in enumerate(documents, 1)
    ]
    book, results, sheet = opened("model.xlsx", as_xlsx(rows))
    found = tie_out(book, results, [(sheet, box)], sources, "Acme")
    texts = {document.id: text for document, text in sources}
    for match in found:
        assert (match.status == "no_source") == (match.evidence is None)
        assert not match.evidence or holds(texts[match.evidence.document], match.evidence)
    return found


def marks(found):
    """In reading order: "ok", "none", or the correction."""
    words = {"agrees": "ok", "no_source": "none"}
    return [words.get(match.status, match.source_value) for match in found]
