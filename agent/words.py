"""Reduces labels and requests to the words by which they are compared."""

import re
import unicodedata
from datetime import date

_WORD = re.compile(r"[^\W_]+|[#%]")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_FISCAL_YEAR = re.compile(r"\bFY ?'?(?:20)?(\d\d)\b", re.IGNORECASE)
_FILLER = frozenset(["the", "of", "for", "in", "on", "at", "our", "my", "s"])
_MONTHS = (
    *("january", "february", "march", "april", "june", "july"),
    *("august", "september", "sept", "october", "november", "december"),
)


def words(text: str) -> tuple[str, ...]:
    """Case, accents, plurals and filler make no difference. Dates are spelt like 5 jan 2026."""
    plain = _HUMP.sub(" ", _ISO_DATE.sub(_spelt_out, with_plain_years(text)))
    if not plain.isascii():
        spelt = unicodedata.normalize("NFKD", plain)
        plain = "".join(char for char in spelt if not unicodedata.combining(char))
    every = _WORD.findall(plain.casefold())
    return tuple(map(_stem, [word for word in every if word not in _FILLER] or every))


def with_plain_years(text: str) -> str:
    """FY25 is 2025."""
    return _FISCAL_YEAR.sub(r"20\1", text)


def _spelt_out(match: re.Match[str]) -> str:
    try:
        day = date.fromisoformat(match[0])
    except ValueError:
        return match[0]
    return f"{day.day} {day:%b %Y}"


def _stem(word: str) -> str:
    if word in _MONTHS:
        return word[:3]
    if len(word) <= 3 or not word.isalpha() or word.endswith("ss"):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses", "ches")) else word.removesuffix("s")
