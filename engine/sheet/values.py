"""What a cell can be worth."""

from dataclasses import dataclass
from typing import TypeAlias, TypeGuard


@dataclass(frozen=True, slots=True)
class Error:
    """A spreadsheet error, such as `#DIV/0!`."""

    error: str


Value: TypeAlias = bool | float | str | Error | None
"""A date is its serial number in the 1900 system. `None` is a blank."""


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def show(value: Value) -> str:
    """The value as it reads in a sentence."""
    match value:
        case None:
            return "blank"
        case bool():
            return str(value).upper()
        case Error():
            return value.error
        case str():
            return f'"{value}"' if len(value) <= 60 else f'"{value[:60]}…"'
        case _:
            return f"{value:.15g}"
