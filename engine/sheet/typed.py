"""Reads text as a person typed it, the way Excel does in the room's locale.

Where Excel would lose something (`0042`, `MAR-1`, a 19-digit account number), it stays text.
So does a number or a date in another locale's spelling.
"""

import math
import re
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from engine.sheet.dates import YEAR, serial_of
from engine.sheet.locales import EN_US, Locale
from engine.sheet.values import Error, Value

Look: TypeAlias = Literal["general", "text", "number", "percent", "date", "time"]


class Typed(NamedTuple):
    value: Value
    format: str | None = None
    """The number format to give the cell. None leaves the one it has."""


ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!")
_WORDS: dict[str, Value] = {"TRUE": True, "FALSE": False} | {name: Error(name) for name in ERRORS}
_EXACT_DIGITS = 15
_LONGEST_CHARS = 64
_CURRENCIES = "$€£¥₹₩₺₽₪₫฿₴"
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|BRL|MXN"
_FIXED_SPACE = "\N{NO-BREAK SPACE}"
_PLAIN_SIGNS = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{NARROW NO-BREAK SPACE}": _FIXED_SPACE,
        "\N{THIN SPACE}": _FIXED_SPACE,
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{FULLWIDTH YEN SIGN}": "¥",
        "\N{LEFT-TO-RIGHT MARK}": None,
        "\N{RIGHT-TO-LEFT MARK}": None,
    }
) | {code + 0xFEE0: chr(code) for code in b"0123456789+-.,%$()/:"}  # Full width, from an IME.

_ACCOUNTING_ZERO = re.compile(rf"[{_CURRENCIES}]\s*-|-\s+[{_CURRENCIES}]")
_NOT_A_DIGIT = re.compile(r"\D")
# What may stand around the digits, spaces aside. ¤ is a currency symbol.
_POSITIVE = frozenset("0 +0 0% +0% ¤0 +¤0 ¤+0 0¤ +0¤".split())  # noqa: SIM905
_NEGATIVE = frozenset("-0 0- (0) -0% (0%) (0)% -¤0 ¤-0 ¤0- (¤0) ¤(0) -0¤ (0¤)".split())  # noqa: SIM905

_DAY, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º)?", r"(?P<y>\d{4}|\d\d)"
_MONTH = r"(?:de |d')?(?P<m>[^\d\s.,/-]{3,12})\.?(?: del?)?"
_MONTH_FIRST = re.compile(rf"(?P<m>\d\d?)(?:/|-(?=\d+-\d{{4}})){_DAY}[/-]{_YEAR}")
_DAY_FIRST = re.compile(rf"{_DAY}([-/]|\. ?)(?P<m>\d\d?)\2{_YEAR}")
_OUTLINE_NUMBER = re.compile(r"(?:\d[-.]\d\d?|\d\d[-.]\d)[-.]\d\d")
_UNAMBIGUOUS = (
    (re.compile(r"(?P<y>\d{4})([-/]|\. ?)(?P<m>\d\d?)\2(?P<d>\d\d?)"), "yyyy-mm-dd"),
    (re.compile(r"(?P<y>\d{4})[年년] ?(?P<m>\d\d?)[月월] ?(?P<d>\d\d?)"), "yyyy-mm-dd"),
    (re.compile(rf"{_DAY}(?:[-/ ]|\. ?){_MONTH},?[-/ ]{_YEAR}"), "d-mmm-yyyy"),
    (re.compile(rf"{_MONTH} {_DAY},? (?P<y>\d{{4}})"), "mmm d, yyyy"),
    (re.compile(rf"(?P<y>\d{{4}})\.?[- ]{_MONTH}[- ]{_DAY}"), "yyyy-mm-dd"),
    (re.compile(rf"{_MONTH}[- ](?P<y>(?:19|20)\d\d)"), "mmm yyyy"),
)
_AFTER_A_DATE = re.compile(r"(?<=\d)(?:\.|[日일]| ?[r\u0433\u0440]\.)$")
_TIME = re.compile(
    r"(?:(?P<date>.+?)(?:,? |t))??(?P<h>\d{1,4})(?=:| [ap]m)"
    r"(?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))?)? ?(?P<half>[ap]m)?"
)
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general')


def read_typed(text: str, format: str | None, locale: Locale = EN_US) -> Typed:
    """`format` is the number format that the cell has now."""
    if not text:
        return Typed(None)
    if text.startswith("'"):
        return Typed(text[1:] or None)
    bare = text.strip()
    if look_of(format) == "text" or len(bare) > _LONGEST_CHARS:
        return Typed(text)
    if bare.upper() in _WORDS:
        return Typed(_WORDS[bare.upper()])
    if not bare.isascii():
        bare = bare.translate(_PLAIN_SIGNS)
    if _ACCOUNTING_ZERO.fullmatch(bare):
        return Typed(0.0)
    return _number(bare, format, locale) or _moment(bare, format, locale) or Typed(text)


@lru_cache(maxsize=1024)
def look_of(format: str | None) -> Look:
    """What kind of thing a number format shows."""
    codes = _codes(format)
    if codes == "@":
        return "text"
    if "d" in codes or "y" in codes or ("m" in codes and not {"h", "s"} & set(codes)):
        return "date"
    if "h" in codes or "s" in codes:
        return "time"
    return "percent" if "%" in codes else "number" if codes else "general"


@lru_cache(maxsize=1024)
def _codes(format: str | None) -> str:
    return _LITERALS.sub("", (format or "").lower()).partition(";")[0]


@lru_cache(maxsize=256)
def _number_pattern(locale: Locale) -> re.Pattern[str]:
    """A mark that is a decimal sign elsewhere groups digits only where the locale has it so, or
    where the locale's own decimal sign follows."""
    point, other = (",", r"\.") if locale.decimal == "," else (r"\.", ",")
    spaces = " " * (locale.decimal == "," or locale.group.isspace()) + _FIXED_SPACE
    thousands = rf"(?:{other}[0-9]{{3}})+" if point == "," else r"(?:,[0-9]{2,3})*,[0-9]{3}"
    if locale.group not in ".,":
        thousands += rf"(?={point}[0-9])"
    own = re.escape(locale.currency.translate(_PLAIN_SIGNS).rstrip(".")) + r"\.?"
    sign = rf"{own}|{_CODES}|(?:US|R|CA|A|HK)\$|[{_CURRENCIES}]"
    return re.compile(
        rf"(?P<before>[-+(\s]*(?P<first>{sign})?[-+(\s]*)(?={point}?[0-9])"
        rf"(?P<whole>0|[1-9][0-9]{{0,2}}(?:{thousands}|(?:[{spaces}'][0-9]{{3}})+)|[1-9][0-9]*)?"
        rf"(?:{point}(?P<fraction>[0-9]*))?(?:[Ee](?P<exponent>[-+]?[0-9]{{1,3}}))?"
        rf"(?P<after>[-%)\s]*(?P<last>{sign})?[-)\s]*)"
    )


def _number(text: str, format: str | None, locale: Locale) -> Typed | None:
    match = "\n" not in text and _number_pattern(locale).fullmatch(text)
    if not match:
        return None
    before, first, whole, fraction, exponent, after, last = match.groups("")
    symbol, shape = first or last, "".join(f"{before}0{after}".split())
    shape = shape.replace(symbol, "¤") if symbol else shape
    is_grouped = bool(whole) and not whole.isdigit()
    if symbol.isalpha() and not (is_grouped or fraction):
        is_joined = symbol == (before or after)
        if is_joined or YEAR.fullmatch(whole):
            return None  # A code such as R12, or a heading such as EUR 2024.
    if shape not in _POSITIVE and shape not in _NEGATIVE:
        return None
    if whole == text.lstrip("+-") and len(whole) > _EXACT_DIGITS and not is_grouped:
        return None
    if exponent.isdigit() and len(whole) > 1 and not fraction:
        return None  # A code such as 2310009E13.
    look = look_of(format)
    percent = "%" in shape or (look == "percent" and not symbol)
    # Moving the decimal point in the text keeps 4.1% exactly 0.041.
    digits = _NOT_A_DIGIT.sub("", whole) if is_grouped else whole
    size = float(f"0{digits}.{fraction}e{int(exponent or 0) - 2 * percent}")
    if not math.isfinite(size):
        return None
    value = -size if shape in _NEGATIVE and size else size
    fits = look == "percent" if percent else look == "number" and _shows(format, symbol)
    if fits or not (exponent or is_grouped or set(shape) - set("+-0")):
        return Typed(value)
    return Typed(value, "0.00E+00" if exponent else _as_typed(shape, symbol, is_grouped, fraction))


def _shows(format: str | None, symbol: str) -> bool:
    """Whether the format names this currency, or none."""
    named = set((format or "").replace("[$", "")) & set(_CURRENCIES)
    return not symbol or not named or symbol in (format or "").replace("[$", "")


def _as_typed(shape: str, symbol: str, is_grouped: bool, fraction: str) -> str:
    code = ("#,##0" if is_grouped or symbol else "0") + ("." + "0" * len(fraction)).rstrip(".")
    if "%" in shape:
        code += "%"
    elif symbol:
        sign = symbol if symbol == "$" else f'"{symbol}"'
        code = f"{code} {sign}" if "0¤" in shape else sign + " " * symbol[-1].isalpha() + code
    return f"{code}_);({code})" if "(" in shape else code


def _moment(text: str, format: str | None, locale: Locale) -> Typed | None:
    text = _AFTER_A_DATE.sub("", text.lower().replace(_FIXED_SPACE, " "))
    if not text[-1:].isdigit() and not text.endswith(("am", "pm")):
        return None
    weekday, _, rest = text.partition(" ")
    # Spanish "mar" is both Tuesday and March, so what follows must be a whole date.
    if weekday.rstrip(".,") in _weekdays(locale) and _date(rest, format, locale):
        text = rest
    look = look_of(format)
    clock = _TIME.fullmatch(text)
    if not clock:
        day = _date(text, format, locale)
        return day and Typed(day[0], None if look == "date" else day[1])
    hours, half = int(clock["h"]), clock["half"]
    day = _date(clock["date"], format, locale) if clock["date"] else (0.0, "")
    if not day or (half and hours > 12) or (clock["date"] and hours > 23):
        return None
    if half:
        hours = hours % 12 + 12 * (half == "pm")
    seconds = hours * 3600 + int(clock["m"] or 0) * 60 + float(clock["s"] or 0)
    code = "[h]:mm" if hours > 23 else "h:mm"
    code = f"{day[1]} {code}{':ss' * bool(clock['s'])}{' AM/PM' * bool(half)}".strip()
    fits = look == ("date" if clock["date"] else "time")
    return Typed(day[0] + seconds / 86_400, None if fits else code)


@lru_cache(maxsize=256)
def _weekdays(locale: Locale) -> frozenset[str]:
    names = (*locale.days, *locale.short_days, *EN_US.days, *EN_US.short_days)
    return frozenset(name.lower().rstrip(".") for name in names)


def _date(text: str, format: str | None, locale: Locale) -> tuple[float, str] | None:
    """The serial number and a format. A cell that shows the day first is typed in that way."""
    numeric = []
    if re.match(r"d+\W*mm?(?!m)", _codes(format)):
        numeric = [(_DAY_FIRST, "dd/mm/yyyy")]
    elif locale.order != "ymd" and not _OUTLINE_NUMBER.fullmatch(text):
        numeric = [(_DAY_FIRST if locale.order == "dmy" else _MONTH_FIRST, locale.date_format)]
    for pattern, code in (*_UNAMBIGUOUS, *numeric):
        if match := pattern.fullmatch(text):
            year, month = int(match["y"]), match["m"]
            if len(match["y"]) == 2:
                year += 2000 if year < 30 else 1900
            number = int(month) if month.isdigit() else locale.month_numbers.get(month, 0)
            try:
                day = date(year, number, int(match.groupdict().get("d", 1)))
            except ValueError:
                return None
            return (serial_of(day), code) if year >= 1900 else None
    return None
