"""Values as a person sees them in the grid, for use in sentences and searches.

Of a number format it honours decimals, separators, scaling, percentages, literal text and dates.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from engine.sheet.dates import LAST_SERIAL, moment_of
from engine.sheet.typed import look_of
from engine.sheet.values import Value, is_number, show

_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])+")
_NUMBER_PART = re.compile(rf"{_LITERAL}|(?P<digits>\.?[#0?][#0?,.]*)|.")
_DATE_PART = re.compile(rf"{_LITERAL}|y+|m+|d+|h+|s+|am/pm|.", re.IGNORECASE)
_UNSUPPORTED = re.compile(r"\[[<>=]|\[[hms]+\]|[0#]e[+-]|[?#]/|general", re.IGNORECASE)
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)


def display(value: Value, format: str | None) -> str:
    if isinstance(value, str):
        return value
    if not is_number(value):
        return show(value)
    look, sections = look_of(format), _SECTION.findall(format or "")
    if look in ("general", "text") or _UNSUPPORTED.search(format or ""):
        return f"{value:.15g}" if value == int(value) else f"{value:.10g}"
    if look in ("date", "time"):
        return _moment(value, sections[0]) if 0 <= value <= LAST_SERIAL else show(value)
    if value < 0 and len(sections) > 1:
        return _number(-value, sections[1]) or show(value)
    text = _number(abs(value), sections[0])
    return "-" * (value < 0) + text if text else show(value)


def exactly(value: Value, format: str | None) -> str:
    """As the grid shows it, and in full if the format hides digits."""
    if value is None or isinstance(value, str):
        return show(value)
    shown, plain = display(value, format), show(value)
    digits = "".join(filter(str.isdigit, plain)).strip("0")
    hidden = format and "0" in format and digits not in "".join(filter(str.isdigit, shown))
    return f"{shown} (exactly {plain})" if hidden else shown


def excerpt(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else f"{text[: max_chars - 1].rstrip()}…"


def _number(size: float, section: str) -> str | None:
    parts = list(_NUMBER_PART.finditer(section))
    patterns = [part["digits"] for part in parts if part["digits"]]
    if len(patterns) != 1:
        return None
    pattern = patterns[0].rstrip(",")
    shift = 2 * any(part[0] == "%" for part in parts) - 3 * (len(patterns[0]) - len(pattern))
    whole, _, fraction = pattern.partition(".")
    exact = Decimal(f"{size:.15g}").scaleb(shift)
    rounded = _ROUNDING.quantize(exact, Decimal(1).scaleb(-len(fraction)))
    digits = f"{rounded:,f}" if "," in whole else f"{rounded:f}".zfill(whole.count("0"))
    return "".join(digits if part["digits"] else _literal(part[0]) for part in parts).strip()


def _moment(serial: float, section: str) -> str:
    at = moment_of(serial)
    parts = _DATE_PART.findall(section)
    fields = [part.lower() for part in parts if part[0].lower() in "ymdhs"]
    hour = (at.hour - 1) % 12 + 1 if "am/pm" in section.lower() else at.hour
    shown, index = [], 0
    for part in parts:
        letter, size = part[0].lower(), len(part)
        if letter not in "ymdhs":
            shown.append(("AM", "PM")[at.hour > 11] if part.lower() == "am/pm" else _literal(part))
            continue
        before, after = fields[index - 1][0] if index else "", "".join(fields[index + 1 :])[:1]
        index += 1
        if letter == "y":
            shown.append(f"{at:%Y}" if size > 2 else f"{at:%y}")
        elif letter in "md" and size > 2:
            shown.append(at.strftime({"m": ("%b", "%B"), "d": ("%a", "%A")}[letter][size > 3]))
        else:
            month = at.minute if before == "h" or after == "s" else at.month
            number = {"m": month, "d": at.day, "h": hour, "s": at.second}[letter]
            shown.append(str(number).zfill(size))
    return "".join(shown).strip()


def _literal(part: str) -> str:
    if part.startswith("[$"):
        return part[2:-1].partition("-")[0]
    if part[0] in "[_*":
        return ""
    return part[1:] if part[0] == "\\" else part.strip('"')
