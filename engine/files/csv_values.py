"""Reads a CSV's fields as values, though it does not say what it means by 1.234 or 1/2/2024.

So each field is read both ways. One that can be read in only one way (1.234,5 or 31/1/2024) is
evidence for its column and, failing any there, for the file. With none, the locale decides.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from engine.files.draft import DraftSheet, Position
from engine.files.progress import Tally
from engine.sheet.locales import EN_US, Locale, locale_of
from engine.sheet.typed import Typed, read_typed

Column: TypeAlias = dict[int, str]
"""Fields by row."""
Way: TypeAlias = Literal["english", "other"]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet that opens a CSV may run text that starts with one of these."""

_NUMERIC_DATE = re.compile(r"\s*\d\d?(/\d\d?/\d\d|[-.]\d\d?[-.]\d{4})")
# Outside a file with semicolons, 10.01.02 is more likely an account code.
_SHORT_DOTTED_DATE = re.compile(r"\d\d\.\d\d\.\d\d")
_SEPARATED = re.compile(r"[\d\s][.,]\d|\d\s\d|^[-+(]?[.,]\d")


class Writing(NamedTuple):
    """The locale that settles what a file leaves open."""

    locale: Locale
    is_named: bool = False
    """For this file, and not just the room's."""


def writing_of(room: Locale, named: str | None) -> Writing:
    return Writing(locale_of(named), is_named=True) if named else Writing(room)


USUAL = Writing(EN_US)


class _Readings(NamedTuple):
    english: Typed | None
    other: Typed | None


@dataclass
class _Question:
    """One thing that locales disagree on, and the fields that it matters to."""

    ways: dict[Way, str]
    """Each in words."""
    usual: Way
    """The locale's."""
    fields: dict[int, dict[int, _Readings]] = field(default_factory=dict)

    def evidence(self, column: int) -> set[Way]:
        readings = self.fields[column].values()
        return {"english" if each.english else "other" for each in readings if not all(each)}


_Note: TypeAlias = Callable[[_Question, str], str]


def read_columns(
    sheet: DraftSheet, columns: dict[int, Column], delimiter: str, writing: Writing, tally: Tally
) -> list[str]:
    """Replaces the sheet's texts with their values. Returns the warnings."""
    locale = writing.locale
    numbers = _Question(
        {"english": "with a decimal point", "other": "with a decimal comma"},
        "other" if locale.decimal == "," else "english",
    )
    dates = _Question(
        {"english": "month first", "other": "day first"},
        "other" if locale.order == "dmy" else "english",
    )
    both = both_ways(locale)
    is_continental = delimiter == ";" or numbers.usual == "other"
    for column, fields in columns.items():
        for row, text in tally.over(fields.items()):
            dotted = is_continental and _SHORT_DOTTED_DATE.fullmatch(text)
            question = dates if dotted or _NUMERIC_DATE.match(text) else numbers
            readings = (
                _Readings(*(_converted(text, each) for each in both))
                if question is dates
                else _as_number(text, both, is_continental)
            )
            if readings.english != readings.other:
                question.fields.setdefault(column, {})[row] = readings
            else:
                _set(sheet, (row, column), readings.english)
    # Commas part the fields only where the decimal sign is a point, unless numbers are quoted.
    asked = (columns[column][row] for column, rows in numbers.fields.items() for row in rows)
    has_points = delimiter == "," and not (is_continental and any("," in text for text in asked))
    if has_points and not writing.is_named:
        numbers.usual = "english"
    return [
        *_settle(sheet, numbers, is_sure=writing.is_named or (has_points and not is_continental)),
        *_settle(sheet, dates, is_sure=writing.is_named and locale.order != "ymd"),
    ]


@lru_cache(maxsize=64)
def both_ways(locale: Locale) -> tuple[Locale, Locale]:
    """With the locale's months and currency: the English way, and the other."""
    day_first = locale.date_format if locale.order == "dmy" else "dd/mm/yyyy"
    group = locale.group if locale.group.isspace() and locale.decimal == "." else ","
    return (
        replace(locale, decimal=".", group=group, order="mdy", date_format=EN_US.date_format),
        replace(locale, decimal=",", group=".", order="dmy", date_format=day_first),
    )


def _converted(text: str, locale: Locale) -> Typed | None:
    typed = read_typed(text, None, locale)
    return None if isinstance(typed.value, str) else typed


def _as_number(text: str, both: tuple[Locale, Locale], is_continental: bool) -> _Readings:
    if text.startswith("'"):
        guarded = Typed(text[1:]) if text[1:].startswith(FORMULA_STARTS) else None
        return _Readings(guarded, guarded)
    english = _converted(text, both[0])
    if not _SEPARATED.search(text) or ":" in text or (english and "y" in (english.format or "")):
        return _Readings(english, english)
    if not english and "." in text and " " in text:  # 1 250.50
        english = _converted(text.replace(" ", "\N{NO-BREAK SPACE}"), both[0])
    # Among commas, 10.200.100.100 and 555 123 456 are more likely an address and a telephone.
    if "," not in text and not is_continental and not english:
        return _Readings(None, None)
    other = _converted(text, both[1])
    if other and text.replace(" ", "").lstrip("-").isdigit():  # 1 250 says nothing of decimals.
        return _Readings(other, other)
    return _Readings(english, other)


def _set(sheet: DraftSheet, at: Position, typed: Typed | None) -> None:
    if typed:
        sheet.cells[at] = typed.value
        if typed.format:
            sheet.formats[at] = typed.format


def _settle(sheet: DraftSheet, question: _Question, *, is_sure: bool) -> Iterator[str]:
    """`is_sure`: the usual way needs nothing in the file to confirm it."""
    evidence = {column: question.evidence(column) for column in question.fields}
    in_file = set[Way]([question.usual] * is_sure).union(*evidence.values())
    notes: dict[_Note, list[str]] = {}
    for column, fields in question.fields.items():
        ways = evidence[column] or in_file
        way = question.usual if not ways else next(iter(ways)) if len(ways) == 1 else None
        for row, readings in fields.items():
            at = row, column
            usual, unusual = readings if question.usual == "english" else readings[::-1]
            note: _Note | None
            if way is None and len(evidence[column]) < 2 and _agree(readings):
                typed, note = usual, None
            elif way is None:
                typed, note = (None, _kept) if unusual else (usual, None)
            elif way != question.usual:
                typed, note = unusual, _read_the_other_way
            else:
                typed, note = usual, None if ways or _agree(readings) else _presumed
            if note:
                examples = notes.setdefault(note, [])
                examples.append("" if examples else f'"{sheet.cells[at]}" in {sheet.address(at)}')
            _set(sheet, at, typed)
    for note, (first, *rest) in notes.items():
        yield note(question, first + (f" and {len(rest):,} more" if rest else ""))


def _agree(readings: _Readings) -> bool:
    english, other = readings
    return english is not None and other is not None and english.value == other.value


def _kept(question: _Question, cells: str) -> str:
    return (
        f"Kept as text: {cells}. The file does not show whether it is written "
        f"{' or '.join(question.ways.values())}. Save it as .xlsx, or retype these."
    )


def _presumed(question: _Question, cells: str) -> str:
    return (
        f"Read {question.ways[question.usual]}: {cells}. Nothing in the file confirms that. If it "
        f"is written {_unusual(question)}, undo this and upload it as .xlsx, or with its locale."
    )


def _read_the_other_way(question: _Question, cells: str) -> str:
    return f"Read {_unusual(question)}, going by the file's own values: {cells}."


def _unusual(question: _Question) -> str:
    return question.ways["other" if question.usual == "english" else "english"]
