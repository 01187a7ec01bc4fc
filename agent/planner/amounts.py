"""Turns the value in a request into what the cell should hold, in the cell's own unit."""

import re
from decimal import Decimal

from agent.display import display
from agent.planner.locating import Target
from agent.planner.requests import Assignment
from agent.planner.script import Decline
from agent.tools.read import Cell
from agent.words import words
from engine.sheet.locales import Locale
from engine.sheet.typed import Typed, look_of, read_typed
from engine.sheet.values import Value, is_number

_SCALES = {
    **dict.fromkeys(["k", "thousand", "thousands", "000", "000s"], 3),
    **dict.fromkeys(["m", "mm", "mn", "million", "millions"], 6),
    **dict.fromkeys(["b", "bn", "billion", "billions"], 9),
}
_SCALE = "|".join(_SCALES)
_SUFFIXED = re.compile(r"(.*\d\)?) ?([a-z]+)", re.IGNORECASE)
_LABEL_SCALE = re.compile(
    rf"(?:[$€£¥(\[]|usd|eur|gbp|\bin)[ ']*({_SCALE})\b|\b(k|m)[$€£¥]", re.IGNORECASE
)
_PLAIN_UNITS = frozenset(["dollar", "usd", "euro", "eur", "gbp", "month", "day", "year", "unit"])
_ANOTHER_CHANGE = re.compile(r"(?:[,;]| and| then) .+ to ", re.IGNORECASE)
_SUSPECT_RATIO = 100


def _number(value: Value) -> Decimal | None:
    return Decimal(f"{value:.15g}") if is_number(value) else None


def _read(text: str, format: str | None, locale: Locale) -> Typed:
    """As if typed into the cell. What the locale cannot read may be English, as the request is."""
    local = read_typed(text, format, locale)
    return read_typed(text, format) if isinstance(local.value, str) else local


def new_content(asked: Assignment, target: Target, cell: Cell, locale: Locale) -> Typed:
    text = re.sub(r" ?(?:percent|per cent)$", "%", asked.value, flags=re.IGNORECASE)
    if asked.direction:
        return _adjusted(text, asked.direction, target, cell, locale)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return Typed(text[1:-1] or None)
    if _ANOTHER_CHANGE.search(text):
        raise Decline(
            "Ask for one change at a time. If all of that is the value, put it in quotes."
        )
    if isinstance(cell.value, str) and isinstance(_read(text, cell.format, locale).value, str):
        return Typed(text)
    typed = _in_unit(text, target, cell, locale)
    if is_number(cell.value) and isinstance(typed.value, str):
        kind = "date" if look_of(cell.format) == "date" else "number"
        raise Decline(
            f'{target} holds a {kind}, and I cannot read "{text}" as one. If you mean it as text, '
            "put it in quotes."
        )
    return typed


def _in_unit(text: str, target: Target, cell: Cell, locale: Locale) -> Typed:
    text = "0" if text.lower() == "zero" else text
    suffixed, label = _SUFFIXED.fullmatch(text), target.label or ""
    if suffixed and (size := _number(_read(suffixed[1], None, locale).value)) is not None:
        if power := _SCALES.get(suffixed[2].lower()):
            return Typed(_rescaled(size.scaleb(power), text, target, cell))
        if words(suffixed[2])[0] in _PLAIN_UNITS.union(words(label)):
            text = suffixed[1]
    typed, old = _read(text, cell.format, locale), _number(cell.value)
    size, percent = _number(_read(text, None, locale).value), look_of(cell.format) == "percent"
    if size is None:
        return typed
    if look_of(cell.format) == "date" and look_of(_read(text, None, locale).format) != "date":
        raise Decline(f"{target} is formatted as a date. Write the value like 2026-03-31.")
    if percent and "%" not in text and 0 < abs(size) < 1:
        raise Decline(
            f"{target} is a percentage. Do you mean {size:f}% or {size.scaleb(2):f}%? Ask again "
            "with the % sign."
        )
    if "%" in text and not percent and "%" in label and old:
        if abs(old) <= 1:
            raise Decline(
                f"{target} holds {old:f}, which may be a fraction or a percentage. Ask again with "
                "the number as the cell should hold it."
            )
        return Typed(float(size.scaleb(2)))
    # A request changes a number, not how it looks, unless it becomes a percentage.
    return typed if "%" in text or cell.value is None else Typed(typed.value)


def _rescaled(amount: Decimal, text: str, target: Target, cell: Cell) -> float:
    if unit := _LABEL_SCALE.search(target.label or ""):
        return float(amount.scaleb(-_SCALES[(unit[1] or unit[2]).lower()]))
    old = _number(cell.value)
    if old and abs(amount / old) > _SUSPECT_RATIO:
        raise Decline(
            f"{target} is {display(cell.value, cell.format)}, so it may be in thousands or "
            f"millions. Ask again with {text} written as the cell should hold it."
        )
    return float(amount)


def _adjusted(text: str, direction: int, target: Target, cell: Cell, locale: Locale) -> Typed:
    old = _number(cell.value)
    if old is None:
        raise Decline(f"{target} holds no number to {'raise' if direction > 0 else 'lower'}.")
    if look_of(cell.format) == "percent" or "%" in (target.label or ""):
        raise Decline(
            f"{target} is a percentage, so that could be points or a share of it. Tell me the new "
            "value instead."
        )
    typed = _read(text, None, locale) if "%" in text else _in_unit(text, target, cell, locale)
    if (step := _number(typed.value)) is None:
        raise Decline(f'I cannot read "{text}" as an amount.')
    if old < 0:
        raise Decline(f"{target} is negative, so that could go either way. Tell me the new value.")
    return Typed(float(old + direction * (old * step if "%" in text else step)))
