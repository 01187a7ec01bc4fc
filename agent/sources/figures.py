"""Reads the figures in a text, and tells whether one is a rounding of another."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.sheet.dates import YEAR

_SCALES = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "mm", "mn", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("tn", "trillion"), 10**12),
}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_FIGURE = re.compile(
    rf"(?P<date>\b{_MONTH} \d\d?\b(?![.,]\d)|\b\d\d? {_MONTH}|\b(?:FY ?|[QH])\d+|\d{{4}}-\d\d-\d\d)"
    r"|(?P<minus>(?<![\w%])[-\u2212])?(?P<currency>[$€£¥])?(?(currency)\s*)\(?(?<![\d.])"
    r"(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?)\)?"
    rf"(?:\s?(?P<scale>(?i:{'|'.join(_SCALES)}))\b)?(?P<percent>\s?(?:%|per ?cent\b))?"
)
_UNITS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: number for number, word in enumerate(_UNITS.split(), 2)},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b", re.IGNORECASE | re.ASCII)


class Figure(NamedTuple):
    text: str
    value: Decimal
    step: Decimal
    """What its last digit is worth."""
    unit: str
    """A currency sign, "%", or nothing."""
    scaled: bool
    bracketed: bool
    """As accounts write a negative, and as prose writes an aside."""
    start: int
    end: int

    def restates(self, source: "Figure") -> bool:
        """Whether this is the source's figure, perhaps rounded. It may leave out a currency."""
        if self.unit != source.unit and (
            "%" in (self.unit, source.unit) or (self.unit and source.unit)
        ):
            return False
        value = abs(source.value) if self.value >= 0 else -abs(source.value)
        if (self.value < 0) != (source.value < 0) and not source.bracketed:
            return False
        gap = abs(self.value - value)
        return not gap or (self.step >= source.step and gap * 2 <= self.step)

    def may_be(self, other: "Figure") -> bool:
        """Whether they agree within rounding, at any scale where one of them states none."""
        scales = (1,) if self.scaled and other.scaled else (1, 10**3, 10**6, 10**9)
        return any(
            abs(abs(bare.value) * scale - abs(full.value)) * 2 <= max(bare.step * scale, full.step)
            for bare, full in ((self, other), (other, self))
            for scale in scales
            if scale == 1 or (full.scaled and not bare.scaled)
        )


def spelt_out(text: str) -> str:
    """With numbers written as words turned into digits."""
    return _NUMBER_WORD.sub(lambda word: str(_NUMBERS[word[0].casefold()]), text)


def has_figure(text: str) -> bool:
    return any(figures(spelt_out(text)))


def figures(text: str, scale: float | None = None) -> Iterator[Figure]:
    """Amounts, not dates. `scale` is that of a table, for those which state none."""
    for match in _FIGURE.finditer(text):
        if match["date"] or YEAR.fullmatch(match[0].strip(" ()-")):
            continue
        number = Decimal(match["digits"].replace(",", ""))
        times = Decimal(1 if match["percent"] else scale or 1)
        if match["scale"]:
            times = Decimal(_SCALES[match["scale"].lower()])
        step = Decimal(1).scaleb(-len(match["digits"].partition(".")[2]))
        value = number * times * (-1 if match["minus"] else 1)
        unit = "%" if match["percent"] else match["currency"] or ""
        bracketed = "(" in match[0] or text[match.start() - 1 : match.start()] == "("
        yield Figure(
            match[0].strip(), value, step * times, unit, times != 1, bracketed, *match.span()
        )
