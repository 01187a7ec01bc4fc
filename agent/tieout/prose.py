"""Finds the figures in a paragraph, and the words that say what each one is."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from agent.tieout.figures import DIGITS, Figure, size_of, step_of
from agent.tieout.labels import read_label
from agent.tieout.owners import party_of
from agent.tieout.periods import Period, fit
from engine.documents.units import CURRENCY, SCALES, currency_in

_SENTENCE_END = re.compile(r"(?<![A-Z]\.[A-Z]\.)(?<!Inc\.)(?<=[.!?])\s+(?=[A-Z\"“(•])|\n\s*[-•*] ")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b\.?"
_NUMBER = re.compile(
    rf"\b{_MONTH} \d\d?\b(?![.,]?\d|%)|\b\d\d? {_MONTH}|\b\d+[-/]\d+[-/]\d+"
    r"|(?<![\w.,/-])(?P<minus>[-\N{MINUS SIGN}])?"
    rf"(?P<money>{CURRENCY} ?)?"
    rf"(?P<open>\((?=[\d.,]+\)))?(?P<digits>{DIGITS})(?(open)\))"
    r"(?:\s?(?P<percent>%|per ?cent\b)"
    rf"|\s?(?P<scale>(?i:{'|'.join(SCALES)}))\b)?"
    rf"(?P<after> (?:dollars|euros|{CURRENCY})(?! ?[\d(]))?"
    r"(?![\w]|[.,]\d)"
)
_BREAK = re.compile(
    r"[;,(]|\s[-\N{EN DASH}\N{EM DASH}]\s|\b(?:and|but|while|whereas|with|which|that|so|against"
    r"|versus|compared|including|because)\b",
    re.IGNORECASE,
)
_LINKS = frozenset(
    "was were is are be been of at to has had have stood stands totaled totalled totals came comes "  # noqa: SIM905
    "amounted reached remained remains averaged averages ran runs running held holds now about "
    "approximately roughly around some currently still steady flat just assumed set "
    "modelled modeled".split()
)
_MOVES = re.compile(
    r"\b(?:(?:in|de)creased|rose|fell|grew|declined|dropped|climbed|improved|up|down)\b", re.I
)
_HEDGE = re.compile(
    r"\b(?:not|never|if|would|could|should|might|will|expects?|expected|targets?|forecasts?|plans?"
    r"|projected|than|least|most|over|under|below|above|between|from|by|previously|up to)\b",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    r".*\b(?:we|it|company|has|had|have|holds?|held|reports?|reported|recorded|shows?|puts?"
    r"|confirms?|confirmed|says?|said|posted|generated|leaving|leaves)\b(?=\W+\w)"
    r"|.*\b(?:company|(?-i:[A-Z]\w+))['’]s\b|.*\b(?=burn(?:s|ed|ing)\b)"  # noqa: RUF001
    r"|.*\b(?:the|its|our) (?:current|latest|reported|actual)\b",
    re.IGNORECASE | re.DOTALL,
)
# Only the main case: what a downside case assumes is not what the model's inputs should be.
_ASSUMES = re.compile(
    r"^\W*(?:we|management|(?:the|our) (?:plan|model|budget|forecast|base case))"
    r" (?:ha(?:s|ve) )?(?:assume|use|appl(?:y|ie))[sd]?\b(?: that\b)?",
    re.IGNORECASE,
)
_OTHER_CASE = re.compile(r"(?<!base )\b(?:case|scenario)\b", re.IGNORECASE)
_PREPOSITION = re.compile(r"^\s*(?:in|of)\b")
_NARROWS = re.compile(r"\s*(?:in|for|from|at|excluding|before|per)\b")
# Who lent it, or that it is a loan's, does not make it another figure.
_LOAN = r"(?:loan|facility|overdraft|debt|borrowings)"
_LENT_BY = re.compile(rf"\b{_LOAN}\s+from [A-Z]")
_ON_A_LOAN = re.compile(rf"(?<=rate) on (?:the|its|our) (?:\w+ )?{_LOAN}$")
_VAGUE_TIME = re.compile(
    r"\b(?:(?:over|in|for|during|at|as of) )?(?:the )?(?:end of (?:the )?)?"
    r"(?:(?:latest|past|this|current|last(?= \w+ months)|(?<=the )last)"
    r" (?:\w+ )?(?:month|quarter|year)s?"
    r"|(?:month|quarter|year)[ -]end|today|on average)\b"
    rf"|\b(?:at|as of) (?:the )?end of(?= (?:fiscal|FY|Q\d|\d{{4}}|{_MONTH}))",
    re.IGNORECASE,
)
_RATE = re.compile(r"\s*(?:a|per|each|/)\s?(month|quarter|year|share)\b", re.IGNORECASE)
_RATES = {"month": "monthly", "quarter": "quarterly", "year": "annual", "share": "per share"}
_COMPARED = re.compile(r"\b(?:compared (?:to|with)|versus|vs\.?|against|from|and) $")
# A sentence's first subject, as in "Depreciation and amortization was": its last word is no label.
_COMPOUND = re.compile(
    r"^(?=\w)(?:.*, )?((?:(?!\b(?:was|were|is|are|ha[sd]|have)\b)[^,;])*) and (?!an? |the )[^,;(]*$"
)
_DATE_COMMA = re.compile(r"(?<=\d), (?=\d{4})")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NAME_CHARS_MAX = 200

Names: TypeAlias = tuple[tuple[str, ...], ...]


class Mention(NamedTuple):
    figure: Figure
    names: Names
    """Each way to take the words around it as its label."""
    period: Period
    start: int
    end: int
    """Of its sentence."""
    party: str | None
    """Whose figure it is, if the sentence names someone."""


def mentions(text: str) -> Iterator[Mention]:
    breaks = [edge for match in _SENTENCE_END.finditer(text) for edge in match.span()]
    edges = [0, *breaks, len(text)]
    party = None
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from _in_sentence(text[start:end], start, party)
        party = party_of(text[start:end][:_NAME_CHARS_MAX], party)


def _in_sentence(sentence: str, offset: int, earlier: str | None) -> Iterator[Mention]:
    found = [(each, figure) for each in _NUMBER.finditer(sentence) if (figure := _figure(each))]
    edges = [0, *(edge for each, _ in found for edge in each.span()), len(sentence)]
    gaps = [
        _VAGUE_TIME.sub(" ", _DATE_COMMA.sub(" ", sentence[a:b]))
        for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]
    gaps[0] = _ASSUMES.sub("", gaps[0])
    if _OTHER_CASE.search(_ASSUMES.sub("", sentence)):
        return
    senses = _respectively(gaps) if "respectively" in gaps[-1] else _in_turn(gaps)
    for (match, figure), (names, period) in zip(found, senses, strict=False):
        if names:
            start = max(match.start() - 2 * _NAME_CHARS_MAX, 0)
            end = min(match.end() + _NAME_CHARS_MAX, len(sentence))
            party = party_of(sentence[start : match.start()], earlier)
            yield Mention(figure, names, period, offset + start, offset + end, party)


def _in_turn(gaps: list[str]) -> Iterator[tuple[Names, Period]]:
    """What the text before and after each figure calls it."""
    opening = read_label(gaps[0][:_NAME_CHARS_MAX]).period
    subject: list[str] = []
    last: tuple[Names, Period] = (), Period()
    for gap, after in pairwise(gaps):
        before, clause = gap[-_NAME_CHARS_MAX:], _BREAK.split(after[:_NAME_CHARS_MAX])[0]
        lead, rate = _BREAK.split(before)[-1], _RATE.match(clause)
        names = list(_names_before(before, subject))
        subject = [_MOVES.split(lead)[0]] if _MOVES.search(before) else []
        rest = clause[rate.end() :] if rate else clause
        trailing = _names_after(rest)
        joined = [f"{name} {each}" for name in names for each in trailing]
        # "Revenue was $2 million in Europe" does not give revenue.
        narrowed = _NARROWS.match(rest) and not any(map(_LENT_BY.search, joined))
        names = joined if trailing and narrowed else names + joined
        if not _HEDGE.search(lead) and not _MOVES.search(before):
            names += trailing
        labels = [read_label(f"{name} {_RATES[rate[1].lower()] if rate else ''}") for name in names]
        words = tuple(dict.fromkeys(label.words for label in labels if label.words))
        own = read_label(clause).period
        if not trailing and _COMPARED.search(before) and fit(own, last[1]) is None:
            yield last[0], own
            continue
        last = words, own.within(labels[0].period if labels else Period()).within(opening)
        yield last


def _respectively(gaps: list[str]) -> Iterator[tuple[Names, Period]]:
    """As in "Rent was $5 million and $4 million in 2019 and 2018, respectively"."""
    years = _YEAR.findall(gaps[0] + gaps[-1])
    if len(years) == len(gaps) - 1 and all(gap.strip(", ") in ("", "and") for gap in gaps[1:-1]):
        names = (read_label(name).words for name in _names_before(gaps[0][-_NAME_CHARS_MAX:], []))
        words = tuple(dict.fromkeys(name for name in names if name))
        yield from ((words, Period(frozenset([int(year)]))) for year in years)


def _figure(match: re.Match[str]) -> Figure | None:
    digits, money, scale = match["digits"], match["money"] or match["after"], match["scale"]
    if not digits:
        return None
    bare = not (money or scale or match["percent"])
    if bare and (match["open"] or _YEAR.fullmatch(digits)):
        return None
    size = size_of(digits)
    # In a sentence, "$420,000" is a figure in round thousands.
    step = 1000.0 if digits.endswith((",000", "'000")) else step_of(digits)
    value = -size if match["minus"] or match["open"] else size
    times, currency = SCALES[scale.lower()] if scale else 1.0, currency_in(money or "")
    return Figure(value, step, bool(match["percent"]), times, bool(money), currency)


def _names_before(text: str, subject: list[str]) -> Iterator[str]:
    """As in "Monthly burn was", "cash of" and "Revenue rose 5% to"."""
    text = text.rstrip(" :=(~,*")
    if text.strip(" ,") == "to":
        yield from subject
        return
    if moved := _MOVES.search(text):
        if not text.endswith(" to"):
            return
        text = text[: moved.start()]
    spoken = text.split()
    while spoken and spoken[-1].lower() in _LINKS:
        spoken.pop()
    text = " ".join(spoken)
    if _ON_A_LOAN.search(text):
        yield from _names_before(_ON_A_LOAN.sub("", text), subject)
    starts = [0, *(each.end() for each in _BREAK.finditer(text))]
    if _HEDGE.search(re.sub(r"\bfrom \w+ing\b|\bfrom operations\b", "", text[starts[-1] :])):
        return
    # A label may itself hold a comma or an "and".
    whole = _COMPOUND.search(text)
    for start in reversed([each for each in starts[-3:] if not whole or each <= whole.start(1)]):
        name = text[start:].rpartition(":")[2]
        yield name
        if speaker := _SPEAKER.match(name):
            yield name[speaker.end() :]


def _names_after(clause: str) -> list[str]:
    """As in "$7.56 million in cash" and "a 71% gross margin"."""
    name = _PREPOSITION.sub("", clause)
    return [name] if read_label(name).words and not name.lstrip().startswith("net of") else []
