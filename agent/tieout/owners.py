"""Tells whose figure a sentence gives, and which names are the room's own."""

import re
from collections.abc import Iterator

from agent.tieout.labels import read_label
from agent.words import words
from engine.sheet.address import Box
from engine.sheet.workbook import Workbook

_NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
_OUTSIDER = r"(?i:rival|competitor|peer|customer|client|supplier|vendor|partner)s?"
_OWNS = (
    r"(?:(?:has|had|have)(?! (?:\w+ed|been|grown|risen|fallen)\b)|holds?|held|reports|reported"
    r"|recorded|posted|generated|burns|burned|is burning|is an?)\b"
)
_PARTY = re.compile(
    rf"\b(?:(?i:we|our|the (?:company|group|business))\b"
    rf"|(?P<subject>{_NAME}|{_OUTSIDER})(?:['\u2019]s\b|(?:,? Inc\.|, [^,]{{1,60}},)? {_OWNS})"
    rf"|(?:At|For) (?P<place>{_NAME}),)"
)
_REFERS_BACK = re.compile(r"(?:It|Its|They|Their)\b")
_NO_NAME = frozenset(
    words(
        "it they this that there management company group board inc ltd plc llc corp corporation "
        "limited holdings cash today"
    )
)
_TITLES = Box(1, 1, 3, 10)


def party_of(opening: str, earlier: str | None) -> str | None:
    """The last one that a sentence's `opening` speaks of. `earlier` is the sentence before's."""
    party = earlier if _REFERS_BACK.match(opening) else None
    for match in _PARTY.finditer(opening):
        name = match["subject"] or match["place"]
        if not name:
            party = None
        elif first_name(name) and not read_label(name).period:
            party = name
    return party


def first_name(party: str) -> str | None:
    """The word that a company goes by: "acme" for "The Acme Group"."""
    return next((word for word in words(party) if word not in _NO_NAME), None)


def own_words(title: str, book: Workbook) -> frozenset[str]:
    """Those of the room's title and the sheets' titles."""
    return frozenset(word for text in (title, *_titles(book)) for word in words(text))


def _titles(book: Workbook) -> Iterator[str]:
    for sheet in book.layout.sheets.values():
        rows: dict[int, list[object]] = {}
        for row, *_, cell in book.cells.within(sheet, _TITLES):
            if cell.content is not None:
                rows.setdefault(row, []).append(cell.content)
        yield from (text for text, *rest in rows.values() if isinstance(text, str) and not rest)
