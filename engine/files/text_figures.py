"""Finds numbers and dates that a workbook stores as text. A sum passes over them in silence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from engine.files.csv_values import both_ways
from engine.files.draft import DraftSheet
from engine.sheet.locales import Locale
from engine.sheet.typed import look_of, read_typed

_HEADING = re.compile(r"(19|20)\d\d|[^\W\d]+\.?[- ]\d{4}")
_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d]")
_MISSES_OF_A_CODE = 500


def text_figures(sheets: Sequence[DraftSheet], locale: Locale) -> Iterator[str]:
    """They stay text, as formulas may count on it. One that is formatted as text is meant."""
    ways, misses, hits = both_ways(locale), Counter[str](), set[str]()

    @cache
    def reads_as_figure(text: str) -> bool:
        readings = (read_typed(text, None, way).value for way in ways)
        is_heading = _HEADING.fullmatch(text.strip())
        return not is_heading and any(isinstance(each, float) for each in readings)

    def is_figure(text: str) -> bool:
        """Reading is slow, so a pattern such as INV-0001 is taken for a code after many misses."""
        pattern, digits = _DIGITS.subn("0", text)
        if not digits or (misses[pattern] > _MISSES_OF_A_CODE and pattern not in hits):
            return False
        if reads_as_figure(text):
            hits.add(pattern)
            return True
        misses[pattern] += bool(_LETTER.search(pattern))
        return False

    found = [
        (sheet, at, text)
        for sheet in sheets
        for at, text in sheet.cells.items()
        if isinstance(text, str) and is_figure(text) and look_of(sheet.formats.get(at)) != "text"
    ]
    if found:
        sheet, at, text = found[0]
        more = f" and {len(found) - 1:,} more" if found[1:] else ""
        yield (
            f'The file stores numbers or dates as text: "{text}" in {sheet.address(at)}{more}. '
            "They stay text, so sums leave them out. Retype any that should count."
        )
