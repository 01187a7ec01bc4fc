"""Keeps the sentences of a model's answer that their cited sources bear out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from agent.markers import marked, unmarked
from agent.sources.figures import Figure, figures, spelt_out
from agent.sources.findings import Citation
from agent.sources.sentences import sentences
from agent.sources.terms import framing, is_period, negated, spelt, terms

_BULLET = re.compile(r"^\s*(?:[-*\u2022]|\d+[.)])\s+")
_QUOTED = re.compile(
    r'["\u201c]([^"\u201c\u201d]+)["\u201d]|(?<!\w)[\'\u2018](.+?)[\'\u2019](?!\w)'
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w&-]+")
_CLAUSE = re.compile(r";\s|,?\s(?:but|while|whereas|although|because)\s|,\s(?:and|which|so)\s")
_SUPPORT_MIN = 2 / 3
_FREE_WORDS = """
    however therefore meanwhile approximately around roughly nearly stands said yes superseded draft
    page percent thousand million billion k m bn
"""
_OPPOSITES = ("increase decrease", "profit loss", "gain loss", "above below", "higher lower")


class Kept(NamedTuple):
    text: str
    """With its markers."""
    citations: tuple[int, ...]


class Dropped(NamedTuple):
    text: str
    why: str


class Checked(NamedTuple):
    kept: tuple[Kept, ...]
    dropped: tuple[Dropped, ...]


def check_prose(prose: str, citations: Iterable[Citation]) -> Checked:
    known = {citation.number: citation for citation in citations}
    kept, dropped = [], []
    for text in _sentences(prose):
        if not (numbers := marked(text)):
            dropped.append(Dropped(text, "It cites no source."))
        elif unknown := [number for number in numbers if number not in known]:
            dropped.append(Dropped(text, f"There is no source [{unknown[0]}]."))
        elif why := next(_faults(unmarked(text), [known[n] for n in numbers]), None):
            dropped.append(Dropped(text, why))
        else:
            kept.append(Kept(text, numbers))
    return Checked(tuple(kept), tuple(dropped))


def _sentences(prose: str) -> Iterator[str]:
    for line in (_BULLET.sub("", line) for line in prose.splitlines()):
        yield from (line[start:end] for start, end in sentences(line))


def quoted(text: str) -> list[str]:
    return [(match[1] or match[2]).strip(".,") for match in _QUOTED.finditer(text)]


def _faults(claim: str, cited: Sequence[Citation]) -> Iterator[str]:
    for words in quoted(claim):
        pattern = rf"(?<!\w)(?<!\d[.,]){re.escape(_plain(words).strip('.,'))}(?!\w|[.,]\d)"
        if not any(re.search(pattern, _plain(citation.text)) for citation in cited):
            yield f'Its sources do not say "{words}".'
    stated = [figure for citation in cited for figure in _figures(citation)]
    unnamed = claim
    for citation in cited:
        unnamed = unnamed.replace(citation.name, "")
    for figure in figures(spelt_out(re.sub(r"\bpage \d+", "", unnamed))):
        if not any(figure.restates(other) for other in stated):
            yield f"Its sources do not give {figure.text}."
    yield from _misplaced(claim, cited)
    yield from _reversed(claim, cited)
    yield from _unsupported(claim, cited)
    if any(each.superseded for each in cited) and "supersede" not in claim.casefold():
        yield "It cites a superseded document without saying so."


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split())


def _figures(citation: Citation) -> Iterator[Figure]:
    yield from figures(spelt_out(citation.text))
    if citation.evidence.row is not None:
        yield from figures(citation.evidence.quote, citation.scale)


def _unsupported(claim: str, cited: Sequence[Citation]) -> Iterator[str]:
    """Every period and name must be the sources', and most of the other words."""
    held = {t for c in cited for t in terms(f"{c.text} | {c.name} | {c.evidence.place}")}
    free = _free()
    words = {t: word for t, word in spelt(claim) if is_period(t) or (t.isalpha() and t not in free)}
    missing = {term: word for term, word in words.items() if term not in held}
    names = terms(" ".join(_NAME.findall(claim)))
    for term, word in missing.items():
        if is_period(term) or term in names:
            yield f'Its sources do not mention "{word}".'
    if len(words) - len(missing) < _SUPPORT_MIN * len(words):
        yield f"Its sources do not support these words: {', '.join(missing.values())}."
    if not words and not any(figures(claim)):
        yield "It says nothing that can be checked."


def _misplaced(claim: str, cited: Sequence[Citation]) -> Iterator[str]:
    """A figure must come from a source that speaks of what its clause does."""
    for clause in _CLAUSE.split(claim):
        own = set(filter(str.isalpha, terms(clause))) - _free()
        related = [each for each in cited if own.intersection(terms(each.text))]
        for figure in figures(spelt_out(clause)):
            giving = [each for each in cited if any(map(figure.restates, _figures(each)))]
            if related and giving and not any(each in related for each in giving):
                yield f"Its source gives {figure.text} of something else."


@cache
def _free() -> frozenset[str]:
    return framing().union(terms(_FREE_WORDS))


def _reversed(claim: str, cited: Sequence[Citation]) -> Iterator[str]:
    """Each clause is held against those of its sources that share most of its words."""
    theirs = [c for each in cited for s in _sentences(each.text) for c in _CLAUSE.split(s)]
    for clause in _CLAUSE.split(re.sub(r"^No,", "", claim)):
        own = set(terms(clause))
        shared = {other: len(own.intersection(terms(other))) for other in theirs}
        closest = [other for other in theirs if shared[other] == max(shared.values())]
        if all(negated(clause) != negated(other) for other in closest):
            yield "It and its source differ by a negation."
        held = set(terms(" ".join(closest)))
        for pair in (set(terms(words)) for words in _OPPOSITES):
            if own & pair and held & pair and not own & held & pair:
                yield "Its source says the opposite."
