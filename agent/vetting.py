"""Keeps the sentences of a model's prose that the run's steps bear out."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from agent.markers import marked
from agent.sources.checking import Dropped, check_prose, quoted
from agent.sources.figures import Figure, figures
from agent.sources.sentences import sentences
from agent.tools.facts import Facts
from engine.sheet.values import Value, is_number

_ADDRESS = re.compile(r"(?:'[^']+'!|\w+!)?\b\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?\b")
_DONE = (
    r"(?:changed|set|updated|corrected|fixed|proposed|applied|added|inserted|cleared|zeroed|"
    r"wrote|written|marked|saved)"
)
_DEED = re.compile(
    rf"(?:\bI(?:'ve| have| also| then| just)*|\b(?:has|have) been|\bis now|^) ?\b{_DONE}\b",
    re.IGNORECASE,
)
# A cell's 510 may be told as $510k, and its 0.12 as 12%.
_SCALES = tuple(map(Decimal, (1, 100, 10**3, 10**6)))


class Vetted(NamedTuple):
    kept: tuple[str, ...]
    dropped: tuple[Dropped, ...]


def vet(prose: str, facts: Facts, request: str, strict: bool) -> Vetted:
    """When `strict`, a sentence that is not a question must cite a source or name a cell."""
    kept, dropped = list[str](), list[Dropped]()
    for text in (line[a:b] for line in prose.splitlines() for a, b in sentences(line)):
        if marked(text):
            checked = check_prose(text, facts.citations)
            kept += (each.text for each in checked.kept)
            dropped += checked.dropped
        elif why := _fault(text, facts, request, strict):
            dropped.append(Dropped(text, why))
        else:
            kept.append(text)
    return Vetted(tuple(kept), tuple(dropped))


def _fault(text: str, facts: Facts, request: str, strict: bool) -> str | None:
    if _DEED.search(text):
        return "What the run did is told from its receipts."
    read = " ".join([request, *(value for _, value in facts.values if isinstance(value, str))])
    quotes = quoted(_ADDRESS.sub("", text))
    if unsaid := [words for words in quotes if words.casefold() not in read.casefold()]:
        return f'It quotes "{unsaid[0]}", and cites no source for that.'
    names = {name.replace("$", "") for name in _ADDRESS.findall(text)}
    own = [v for cell, v in facts.values if cell in names or cell.rpartition("!")[2] in names]
    if strict and not own and not text.endswith("?"):
        return "It cites no source, and names no cell that was read."
    stated = list(figures(_ADDRESS.sub("", text)))
    known = [request, *(value for _, value in facts.values)]
    if unknown := [figure for figure in stated if not _is_among(figure, known)]:
        return f"No step gave {unknown[0].text}."
    if own and stated and not any(_is_among(figure, own) for figure in stated):
        return f"The cells that it names do not hold {stated[0].text}."
    return None


def _is_among(figure: Figure, values: Iterable[Value]) -> bool:
    return any(
        abs(abs(figure.value) - abs(number) * scale) * 2 <= figure.step
        for number in _numbers(values)
        for scale in _SCALES
        if scale == 1 or (scale == 100 if figure.unit == "%" else figure.text[-1].isalpha())
    )


def _numbers(values: Iterable[Value]) -> Iterator[Decimal]:
    for value in values:
        if isinstance(value, str):
            yield from (figure.value for figure in figures(value))
        elif is_number(value):
            yield Decimal(repr(value))
