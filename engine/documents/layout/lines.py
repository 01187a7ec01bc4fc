"""Words on a page, grouped into lines, and into phrases where a line has wide gaps.

`y` grows downwards. Distances are compared with the size of the type.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.documents.cells import (
    closes_figure,
    is_figure,
    is_marker,
    is_year,
    opens_figure,
    superscript,
)

_WIDE_GAP = 0.95
_WIDER_THAN_A_SPACE = 0.45
_LEADER = re.compile(r"[.\u2026·]+")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Of its baseline."""
    size: float
    bold: bool = False


class Rule(NamedTuple):
    """A drawn line, either level or upright."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass
class _Words:
    words: list[Word]

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def text(self) -> str:
        return spelt(self.words)


class Phrase(_Words):
    @cached_property
    def is_figure(self) -> bool:
        return is_figure(self.text)


@dataclass
class Line(_Words):
    phrases: list[Phrase]
    y: float
    size: float
    walls: list[float]
    """Where upright rules cross it."""

    @cached_property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)

    @cached_property
    def figures(self) -> int:
        return sum(phrase.is_figure for phrase in self.phrases[len(self.phrases) > 1 :])


def spelt(words: Sequence[Word]) -> str:
    text = words[0].text
    for before, word in pairwise(words):
        spaced = word.text if word.left - before.right < 0.08 * before.size else f" {word.text}"
        text += superscript(text, spaced).rstrip() if _is_raised(before, word) else spaced
    return text


def unwrapped(lines: Iterable[str]) -> str:
    """A line that was broken at a hyphen had no space there."""
    pieces: list[str] = []
    for line in filter(None, lines):
        at_hyphen = pieces and pieces[-1].endswith("-") and pieces[-1][-2:-1].isalnum()
        pieces.append(line if at_hyphen or not pieces else f" {line}")
    return "".join(pieces)


def _is_raised(before: Word, word: Word) -> bool:
    return word.size < 0.9 * before.size and before.y - word.y > 0.15 * before.size


def lines_of(words: Iterable[Word], rules: Sequence[Rule] = ()) -> list[Line]:
    groups: list[list[Word]] = []
    y = size = 0.0
    for word in sorted(words, key=lambda each: each.y):
        # Small type that is near a baseline is raised or lowered from it.
        reach = 0.3 if 0.9 < word.size / (size or 1) < 1.1 else 0.55
        if not groups or word.y - y > reach * min(max(size, word.size), 1.7 * min(size, word.size)):
            groups.append([])
            size = 0.0
        groups[-1].append(word)
        if word.size > size:
            y, size = word.y, word.size
    upright = [rule for rule in rules if rule.left == rule.right]
    return [line_of(group, upright) for group in groups]


def line_of(words: list[Word], upright: Sequence[Rule] = ()) -> Line:
    words = sorted(words, key=lambda each: each.left)
    # Bold is sometimes made by printing twice.
    words = words[:1] + [
        word
        for before, word in pairwise(words)
        if word.text != before.text or word.left - before.left > 0.1 * word.size
    ]
    main = max(words, key=lambda each: len(each.text) * each.size**3)
    middle = main.y - main.size / 3
    walls = sorted({round(rule.left, 1) for rule in upright if rule.top < middle < rule.bottom})
    phrases = _phrases(_without_leaders(words) or words, walls)
    return Line(words, _whole(_justified(phrases, walls)), main.y, main.size, walls)


def _without_leaders(words: list[Word]) -> list[Word]:
    """The dots that lead the eye from a label to its figure."""
    if sum(word.text.count(".") + 3 * word.text.count("\u2026") for word in words) < 4:
        return words
    kept = []
    for word in words:
        if word.text.endswith("...") and (text := word.text.rstrip(".")):
            right = min(word.right - word.size, word.left + 0.5 * word.size * len(text))
            kept.append(word._replace(text=text, right=max(right, word.left)))
        elif not _LEADER.fullmatch(word.text):
            kept.append(word)
    return kept


def _phrases(words: list[Word], walls: list[float]) -> list[Phrase]:
    gaps = [word.left - before.right for before, word in pairwise(words)]
    # Justified prose stretches all its spaces alike.
    stretched = len(gaps) > 2 and max(gaps) < min(1.1 * min(gaps), 2.5 * words[0].size)
    stretched = stretched and sum(word.text[0].islower() for word in words) * 2 >= len(words)
    groups = [words[:1]]
    for (before, word), gap in zip(pairwise(words), gaps, strict=True):
        size = max(before.size, word.size)
        if (
            (gap > _WIDE_GAP * size and not stretched)
            or (gap > _WIDER_THAN_A_SPACE * size and _are_figures(before, word))
            or (walls and any(before.right - 1 < x < word.left + 1 for x in walls))
        ):
            groups.append([])
        groups[-1].append(word)
    return [Phrase(group) for group in groups]


def _justified(phrases: list[Phrase], walls: list[float]) -> list[Phrase]:
    """Words that are spread from one side of a ruled cell to the other are one phrase."""
    if len(walls) < 3:
        return phrases
    joined = []
    for cell, group in groupby(phrases, lambda phrase: bisect(walls, phrase.left + 1)):
        inside = list(group)
        is_spread = (
            0 < cell < len(walls)
            and inside[0].left - walls[cell - 1] < inside[0].words[0].size
            and walls[cell] - inside[-1].right < inside[0].words[0].size
            and all(len(each.words) == 1 for each in inside)
            and any(each.text[0].isalpha() for each in inside)
            and sum(each.is_figure or is_year(each.text) for each in inside) < 3
        )
        joined += [Phrase([each.words[0] for each in inside])] if is_spread else inside
    return joined


def _are_figures(before: Word, word: Word) -> bool:
    # A typewriter's one space is as wide as a digit, and parts nothing.
    if abs((word.left - before.right) * len(word.text) - (word.right - word.left)) < 0.01:
        return False
    if is_year(before.text):
        return is_year(word.text)
    return is_figure(before.text) and (is_figure(word.text) or opens_figure(word.text))


def _whole(phrases: list[Phrase]) -> list[Phrase]:
    """Joins a "$" or a ")" to its figure, and a bullet to its text."""
    if len(phrases) == 2 and is_marker(phrases[0].text) and not phrases[1].is_figure:
        return [Phrase(phrases[0].words + phrases[1].words)]
    whole = phrases[:1]
    for phrase in phrases[1:]:
        last = whole[-1]
        if last.words[-1].text.isalpha():  # "USD" is a label as often as a sign.
            whole.append(phrase)
        elif len(last.words) > 1 and opens_figure(last.words[-1].text) and phrase.is_figure:
            # The sign stands at the left of its column, nearer to what is before it.
            whole[-1:] = Phrase(last.words[:-1]), Phrase(last.words[-1:] + phrase.words)
        elif (opens_figure(last.text) and (phrase.is_figure or phrase.text.isdigit())) or (
            closes_figure(phrase.text) and last.is_figure
        ):
            whole[-1] = Phrase(last.words + phrase.words)
        else:
            whole.append(phrase)
    return whole
