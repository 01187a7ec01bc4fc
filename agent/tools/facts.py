"""What a run's steps have established. Its citations and its memo come from these alone."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from agent.sources.findings import Citation, Findings
from engine.rules.steps import Confidence
from engine.sheet.values import Value

_RANKED: tuple[Confidence, ...] = ("low", "medium", "high")
_LABEL_MAX_BYTES, _LABEL_MAX_WORDS = 24, 3
_WORD = re.compile(r"[^\W\d_]+")


def holds_prose(texts: Iterable[object]) -> bool:
    """Whether any is longer than a short label."""
    return any(
        len(text.encode(errors="replace")) > _LABEL_MAX_BYTES
        or len(_WORD.findall(text)) > _LABEL_MAX_WORDS
        for text in texts
        if isinstance(text, str)
    )


def in_quotes(code: str | None) -> list[str]:
    """The texts that a formula or a number format holds."""
    return (code or "").split('"')[1::2]


class Statement(NamedTuple):
    """Built by a tool from its own result."""

    kind: Literal["claim", "change", "warning", "note"]
    text: str
    citations: tuple[int, ...] = ()


class Facts(NamedTuple):
    searches: tuple[Findings, ...] = ()
    citations: tuple[Citation, ...] = ()
    """Numbered through the whole run."""
    statements: tuple[Statement, ...] = ()
    values: tuple[tuple[str, Value], ...] = ()
    """Each address that was read or worked out, with a value that it has or would have."""
    read_documents: bool = False
    read_prose: bool = False
    """Whether a cell, a name or a message that was read is long enough to give an order."""
    unconfirmed: bool = False
    """Whether a result that was checked rests on a number with no source, or disputed ones."""

    @classmethod
    def of(cls, parts: Iterable["Facts"]) -> "Facts":
        every = list(parts)
        return cls(
            tuple(found for part in every for found in part.searches),
            tuple(cited for part in every for cited in part.citations),
            tuple(dict.fromkeys(said for part in every for said in part.statements)),
            tuple(value for part in every for value in part.values),
            any(part.read_documents for part in every),
            any(part.read_prose for part in every),
            any(part.unconfirmed for part in every),
        )

    def cited(self, numbers: Iterable[int]) -> list[Citation]:
        wanted = set(numbers)
        return [citation for citation in self.citations if citation.number in wanted]

    def confidence(self, cited: list[Citation]) -> Confidence | None:
        """That of the weakest search that the answer draws on."""
        if self.unconfirmed:
            return "low"
        used = [each for each in self.searches if any(c in cited for c in each.citations)]
        if used:
            return min((each.confidence for each in used), key=_RANKED.index)
        if cited:
            return "high" if all(citation.grounded for citation in cited) else "low"
        return "low" if self.searches else None
