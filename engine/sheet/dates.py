"""Dates as a sheet holds them: in days from the start of 1900."""

import re
from datetime import date, datetime, timedelta

LAST_SERIAL = 2_958_465
"""The last day of 9999."""
YEAR = re.compile(r"(?:19|20)\d\d")
YEARS = range(1900, 2101)
"""What may be a year, where something else suggests one."""
LIKELY_YEARS = range(1990, 2061)
"""What is taken for a year, and not an amount, with nothing else to go by."""
_DAY_ZERO = datetime(1899, 12, 30)
_MARCH_1900 = 61
"""Excel counts a 29 February 1900 that never was."""


def serial_of(day: date) -> float:
    days = (day - _DAY_ZERO.date()).days
    return float(days - (days < _MARCH_1900))


def moment_of(serial: float) -> datetime:
    """To the second."""
    return _DAY_ZERO + timedelta(days=serial < _MARCH_1900, seconds=round(serial * 86_400))


def iso_text(serial: float) -> str | None:
    """With a time only if it has one. None if the text would not be read back as this number."""
    if not _MARCH_1900 <= serial < LAST_SERIAL + 1 - 1e-5:
        return None
    return moment_of(serial).isoformat(" ").removesuffix(" 00:00:00")


def period_text(serial: float, format: str | None) -> str:
    """The day, the month or the year: as much as the format shows."""
    day, codes = moment_of(int(serial)).date(), (format or "d").lower()
    return day.isoformat() if "d" in codes else f"{day:%b %Y}" if "m" in codes else str(day.year)
