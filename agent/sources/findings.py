"""What a search of the documents found."""

from typing import NamedTuple

from engine.evidence.text import Evidence
from engine.rules.steps import Confidence


class Passage(NamedTuple):
    evidence: Evidence
    name: str
    """The document's."""
    text: str
    """The quote; for a cell, with its labels and unit."""
    grounding: float
    """How much of the question it covers, from 0 to 1."""
    superseded: bool
    scale: float | None
    """For a cell, what its table's unit multiplies by."""


class Citation(NamedTuple):
    number: int
    evidence: Evidence
    name: str
    text: str
    grounding: float
    superseded: bool
    scale: float | None
    grounded: bool
    """It reaches the threshold, in a document that is not superseded."""
    winner: bool


class Findings(NamedTuple):
    question: str
    ranked: tuple[Passage, ...]
    confidence: Confidence
    answer: str | None
    """None when declining."""
    reason: str | None
    """Why the question, or a part of it, has no answer."""
    citations: tuple[Citation, ...]
    disagree: bool
    unanswered: tuple[str, ...]
    """The parts of the question that had no source."""
    threshold: float
