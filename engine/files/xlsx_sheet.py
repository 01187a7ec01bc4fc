"""XlsxWriter's worksheet, made to write each cell exactly.

Its own methods round numbers to 16 digits, have no error constants or empty-text results, and turn
a formula into an array by its functions. So this replaces its private `_write_rows`, and
the library's version is pinned.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from xlsxwriter.worksheet import Worksheet

from engine.files.draft import Position
from engine.sheet.address import Box, column_name, format_corners
from engine.sheet.values import Error, Value

# For any newer error, such as #SPILL!, Excel itself stores #VALUE!.
_FILE_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class FileFormula(NamedTuple):
    text: str
    array: Box | None
    spills: bool


class ExactSheet(Worksheet):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.rules = ""
        """The XML of its conditional formats and data validations."""
        self._rows_xml: dict[int, bytearray] = defaultdict(bytearray)

    def _write_data_validations(self) -> None:
        self.fh.write(self.rules)

    def put(
        self, at: Position, value: Value, style: Any, formula: FileFormula | None, spilt: bool
    ) -> None:
        """Give a row's cells from left to right. Only their XML is kept."""
        row, column = at
        self._check_dimensions(row - 1, column - 1)
        # Excel's limit on text counts an emoji twice, and the library would cut there.
        if isinstance(value, str) and not (formula or spilt) and len(value) < self.xls_strmax // 2:
            kind, stored = ' t="s"', f"<v>{self.str_table._get_shared_string_index(value)}</v>"
        else:
            kind, stored = _stored(value)
        tag = f'<c r="{column_name(column)}{row}"{kind}'
        if style:
            tag += f' s="{style._get_xf_index()}"'
        if formula and formula.spills:
            tag += ' cm="1"'
            self.has_dynamic_arrays = True
        cell = f"{tag}>{_formula(formula) if formula else ''}{stored}</c>"
        self._rows_xml[row - 1] += cell.encode()

    def _write_rows(self) -> None:
        for row in sorted(self._rows_xml.keys() | self.row_info.keys()):
            self._write_row(row, None, self.row_info.get(row))
            self.fh.write(self._rows_xml.pop(row, b"").decode())
            self._xml_end_tag("row")


def _stored(value: Value) -> tuple[str, str]:
    match value:
        case None:
            return "", ""
        case bool():
            return ' t="b"', f"<v>{value:d}</v>"
        case Error():
            return ' t="e"', f"<v>{value.error if value.error in _FILE_ERRORS else '#VALUE!'}</v>"
        case str():
            space = ' xml:space="preserve"' if value != value.strip() else ""
            return ' t="str"', f"<v{space}>{_xml(value)}</v>"
        case _:
            return "", f"<v>{repr(value).removesuffix('.0')}</v>"


def _formula(formula: FileFormula) -> str:
    if not formula.array:
        return f"<f>{_xml(formula.text)}</f>"
    return f'<f t="array" ref="{format_corners(formula.array)}">{_xml(formula.text)}</f>'


def _xml(text: str) -> str:
    # Between a formula's tokens Excel takes a carriage return only as itself.
    lines = (_NOT_IN_XML.sub(lambda m: f"_x{ord(m[0]):04X}_", escape(s)) for s in text.split("\r"))
    return "&#13;".join(lines)
