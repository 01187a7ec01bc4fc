"""Picks a document's reader. The content decides where it can, since files are often misnamed."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from bs4.dammit import UnicodeDammit

from engine.documents.assembly import assemble
from engine.documents.html import read_html
from engine.documents.markdown import read_markdown
from engine.documents.parts import Part, Progress
from engine.documents.pdf.document import read_pdf
from engine.documents.plain import read_plain
from engine.documents.sheets import read_delimited, read_workbook
from engine.documents.word import read_word
from engine.evidence.text import Text
from engine.files.package import COMPOUND, ENCRYPTED, ENCRYPTED_STREAM, ZIP, Package
from engine.files.refusal import BadFile, damaged, too_large
from engine.limits import UPLOAD_MAX_BYTES

_PDF = re.compile(rb"(?s).{0,1023}?%PDF-")
_HTML = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,999}?-->\s*){0,9}<(?:!doctype )?html"
)
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".csv", ".tsv")
_PACKED_SUFFIXES = (".pdf", ".docx", ".xlsx", ".xlsm")
_TAKEN = "Save it as PDF, .docx, .xlsx, .csv, HTML, Markdown or text."


def read_text(name: str, content: bytes, on_progress: Progress = lambda *_: None) -> Text:
    """Blocks, and is for one thread at a time, as PDFium is. Raises BadFile."""
    if len(content) > UPLOAD_MAX_BYTES:
        raise too_large("The file", UPLOAD_MAX_BYTES, "bytes")
    if not content:
        raise damaged("it is empty")
    suffix = PureWindowsPath(name).suffix.lower()
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and _PDF.match(content)):
        return _read_pdf(content, on_progress)
    is_packed = content.startswith(ZIP)
    blocks = assemble(_packed(content, on_progress) if is_packed else _unpacked(suffix, content))
    if not is_packed:
        on_progress(1, 1)
    if not blocks:
        raise BadFile("unsupported_file", "The file has no text to read.")
    return Text(blocks=blocks)


def _read_pdf(content: bytes, on_progress: Progress) -> Text:
    pdf = read_pdf(content, on_progress)
    if len(pdf.unread_pages) == pdf.pages:
        raise BadFile(
            "unsupported_file",
            "No page has text to read. If the PDF is a scan, run text recognition (OCR) on it.",
        )
    return Text(blocks=assemble(pdf.parts), pages=pdf.pages, unread_pages=pdf.unread_pages)


def _packed(content: bytes, on_progress: Progress) -> Iterable[Part]:
    package = Package(content)
    try:
        links = package.links("").values()
        main = next((link.part for link in links if link.kind == "officeDocument"), "")
        if main.startswith("word/"):
            yield from read_word(package, main)
            on_progress(1, 1)
        elif main.startswith("xl/") or "xl/workbook.xml" in package.parts:
            yield from read_workbook(content, on_progress)
        else:
            raise BadFile("unsupported_file", f"This is no Word document or workbook. {_TAKEN}")
    except KeyError as fault:
        raise damaged(f"a part of it lacks its {fault}") from fault


def _unpacked(suffix: str, content: bytes) -> Iterable[Part]:
    if content.startswith(COMPOUND) and ENCRYPTED_STREAM in content:
        raise BadFile("encrypted_file", ENCRYPTED)
    if content.startswith(COMPOUND):
        raise BadFile("unsupported_file", f"This is in an old Office format. {_TAKEN}")
    if suffix in _PACKED_SUFFIXES:
        raise damaged(f"it is named {suffix}, but does not begin as such a file does")
    if suffix in (".html", ".htm", ".xhtml") or _HTML.match(content):
        return read_html(content)
    if suffix not in _TEXT_SUFFIXES:
        raise BadFile("unsupported_file", f"A {suffix} file cannot be read. {_TAKEN}")
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        message = "It holds NUL bytes, so it is not a text file. If it should be, save it as UTF-8."
        raise BadFile("unsupported_file", message)
    if suffix in (".csv", ".tsv"):
        return read_delimited(text)
    return read_markdown(text) if suffix in (".md", ".markdown") else read_plain(text)
