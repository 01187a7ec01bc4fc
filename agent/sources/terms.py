"""Reduces text to the terms by which a question and a passage are compared."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock
from unicodedata import normalize

from agent.sources.vocabulary import (
    ABBREVIATIONS,
    COMPOUNDS,
    FRAMING_WORDS,
    FUNCTION_WORDS,
    MONTHS,
    QUANTITIES,
    SYNONYMS,
)
from agent.words import with_plain_years
from engine.sheet.dates import YEAR

_WORD = re.compile(
    r"\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d_](?:&[^\W\d_]|[^\W\d_])*(?:['\u2019][a-z]+)?|\d"
)
_QUARTER = re.compile(r"\b(?:Q([1-4])|([1-4])Q)\b", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth")
_SHORT = "|".join(short if short.isupper() else f"(?i:{short})" for short in ABBREVIATIONS)
_ABBREVIATION = re.compile(rf"(?<![\w&])({_SHORT})s?(?![\w&])")
_IN_FULL = {short.casefold(): full for short, full in ABBREVIATIONS.items()}
_BRITISH = re.compile(r"(?<=\w{4})is(?=(?:e[ds]?|ing|ations?)$)")
_CLITIC = re.compile(r"(?:n['\u2019]t|['\u2019][a-z]+)$")
_NEGATION = re.compile(
    r"\b(?:not(?! only)|no(?!\.)|never|none|neither|cannot)\b|n['\u2019]t\b", re.I
)
_stemming = Lock()


def spelt(text: str) -> list[tuple[str, str]]:
    """Each term in order, with the word that it stands for."""
    return [(term, word) for word in _WORD.findall(in_full(text)) if (term := _term(word))]


def in_full(text: str) -> str:
    """FY25 is 2025, Q1 the first quarter, and capex capital expenditure."""
    plain = with_plain_years(normalize("NFKC", text))
    plain = _ABBREVIATION.sub(lambda found: _IN_FULL[found[1].casefold()], plain)
    return _QUARTER.sub(lambda found: f"{_ORDINALS[int(found[1] or found[2]) - 1]} quarter", plain)


def terms(text: str) -> tuple[str, ...]:
    return tuple(term for term, _ in spelt(text))


def abbreviated(text: str) -> dict[str, frozenset[str]]:
    """The terms that each of its abbreviations stands for."""
    return {short: frozenset(terms(short)) for short in _ABBREVIATION.findall(text)}


def negated(text: str) -> bool:
    return _NEGATION.search(text) is not None


def is_year(term: str) -> bool:
    return YEAR.fullmatch(term) is not None


def is_month(term: str) -> bool:
    return term in _months()


def is_ordinal(term: str) -> bool:
    return term in _ORDINALS


def is_period(term: str) -> bool:
    return is_year(term) or is_month(term) or is_ordinal(term) or term == "quarter"


@cache
def _months() -> frozenset[str]:
    return frozenset(_term(month.title()) for month in MONTHS)


@cache
def framing() -> frozenset[str]:
    return frozenset(map(_term, FRAMING_WORDS))


@cache
def quantities() -> frozenset[str]:
    return frozenset(map(_term, QUANTITIES))


@cache
def compounds() -> tuple[tuple[str, ...], ...]:
    return tuple(map(terms, COMPOUNDS))


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    plain = _CLITIC.sub("", word.casefold())
    if plain in FUNCTION_WORDS or not plain or word == "may":
        return ""
    if plain[0].isdigit():
        return plain.replace(",", "")
    stem = _stem(plain)
    return _canonical().get(stem, stem)


@cache
def _canonical() -> dict[str, str]:
    return {_stem(word): _stem(words[0]) for words in SYNONYMS for word in words}


def _stem(word: str) -> str:
    # An analyzer refuses to be used by two threads at once.
    with _stemming:
        return "".join(_analyzer()(_BRITISH.sub("iz", word)))


@cache
def _analyzer() -> Callable[[str], list[str]]:
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    builder = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold())
    return builder.filter(Filter.stemmer("english")).build().analyze
