"""The markers, such as [1] or [2, 3], by which a text refers to its citations."""

import re
from collections.abc import Mapping

_MARKER = re.compile(r"\s*\[(\d{1,4}(?:, ?\d{1,4})*)\]")
_NUMBER = re.compile(r"\d+")


def marked(text: str) -> tuple[int, ...]:
    found = (int(each) for marker in _MARKER.findall(text) for each in marker.split(","))
    return tuple(dict.fromkeys(found))


def unmarked(text: str) -> str:
    return _MARKER.sub("", text)


def without_brackets(text: str) -> str:
    """A title's or a question's own [1] must not pass for a citation."""
    return text.replace("[", "(").replace("]", ")")


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    def new(old: re.Match[str]) -> str:
        return str(numbers.get(int(old[0]), old[0]))

    return _MARKER.sub(lambda marker: _NUMBER.sub(new, marker[0]), text)
