"""Reads delimited text as one sheet. Every line keeps its row, titles and empty lines too."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from bs4.dammit import UnicodeDammit

from engine.files.csv_values import Column, Writing, read_columns
from engine.files.draft import Allowance, Draft, DraftSheet
from engine.files.progress import Report, Tally
from engine.files.refusal import BadFile, damaged, too_large
from engine.limits import TEXT_MAX_CHARS

# On a tie the first wins: commas turn up inside numbers, and tabs and semicolons do not.
_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 200
_SAMPLE_CHARS = 200_000
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;]*(?:\r\n?|\n)', re.IGNORECASE)
_WESTERN = "windows-1252"


def read_csv(
    name: str, content: bytes, allowance: Allowance, writing: Writing, report: Report
) -> Draft:
    decoded = UnicodeDammit(content, user_encodings=["utf-8", _WESTERN])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        cause = f"This is not a text file: line {line} holds a NUL character."
        raise BadFile("unsupported_file", f"{cause} Save it as CSV UTF-8 or .xlsx.")
    delimiter, records = delimited(text)
    sheet = DraftSheet(name, allowance)
    columns: dict[int, Column] = defaultdict(dict)
    for row, fields in enumerate(records, 1):
        for column, field in enumerate(fields, 1):
            if field:
                sheet.put((row, column), field)
                columns[column][row] = field
    tally = Tally(report, "reading", len(sheet.cells))
    warnings = read_columns(sheet, columns, delimiter, writing, tally)
    if not (decoded.original_encoding or "").startswith("utf"):
        warnings.append(
            f"The file is not UTF-8, and was read as {decoded.original_encoding}. "
            "If letters look wrong, save it as CSV UTF-8."
        )
    return Draft([sheet], warnings=warnings, values_only=True)


def delimited(text: str) -> tuple[str, Iterator[list[str]]]:
    """The delimiter, and each line's fields."""
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE_CHARS], each))
        delimiter = delimiter if _regularity(text[:_SAMPLE_CHARS], delimiter) else ","
    return delimiter, _records(text, delimiter)


def _regularity(sample: str, delimiter: str) -> int:
    """How many of the first rows it splits into one same number of fields."""
    widths: list[int] = []
    with suppress(csv.Error):  # The sample may end inside quotes.
        reader = csv.reader(StringIO(sample, newline=""), delimiter=delimiter)
        widths.extend(map(len, islice(filter(any, reader), _SAMPLE_ROWS)))
    split = Counter(width for width in widths if width > 1)
    # One column of text may have a stray delimiter here and there.
    return max(split.values()) if split and split.total() * 3 > len(widths) else 0


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    # A space after every delimiter is padding. After only some, it is a label's indent.
    unquoted, mark = re.sub(r'"[^"]*"', "", text[:_SAMPLE_CHARS]), re.escape(delimiter)
    padded = not re.search(rf"{mark}[^\s{mark}]", unquoted)
    reader = csv.reader(
        StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=padded, strict=True
    )
    line = 1
    try:
        for fields in reader:
            yield fields
            line = reader.line_num + 1
    except csv.Error as fault:
        if "field limit" in str(fault):
            what = f"A field that starts on line {line}, perhaps with an unclosed quotation mark,"
            raise too_large(what, TEXT_MAX_CHARS, "characters") from fault
        cause = f"a quotation mark on line {line} is not closed where its field ends"
        raise damaged(cause) from fault
