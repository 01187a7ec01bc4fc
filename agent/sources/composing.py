"""Puts the chosen passages into an answer that fits its limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agent.display import excerpt
from agent.sources.choosing import Choice, surroundings
from agent.sources.findings import Citation, Passage
from agent.sources.grounding import Hit
from agent.sources.quoting import clipped, quote, stretch
from engine import limits

_NAME_MAX_CHARS = 40
_QUOTE_MIN_CHARS = 40


@dataclass
class _Line:
    hit: Hit
    passage: Passage
    prefix: str = ""
    winner: bool = False


@dataclass
class _Draft:
    """The lines that answer each part."""

    sections: list[list[_Line]] = field(default_factory=list)
    ending: str = ""

    @property
    def lines(self) -> list[_Line]:
        return [line for section in self.sections for line in section]

    @property
    def text(self) -> str:
        said = (f"{line.prefix}{line.passage.text} [{n}]" for n, line in enumerate(self.lines, 1))
        return " ".join((*said, self.ending)).strip()

    @property
    def room(self) -> int:
        return limits.ANSWER_MAX_CHARS - len(self.text)

    def add(self, section: list[_Line], line: _Line) -> None:
        """Unless it is said already, or does not fit."""
        if len(self.lines) < limits.EVIDENCE_MAX and not self.says(line.passage):
            section.append(line)
            if self.room < 0:
                section.pop()

    def says(self, passage: Passage) -> bool:
        return any(passage.text in line.passage.text for line in self.lines)


def compose(
    choices: Sequence[Choice], ending: str, threshold: float
) -> tuple[str, tuple[Citation, ...]]:
    """Each part's winner and rival come first; what room is left goes to what supports them."""
    draft = _Draft([[] for _ in choices], ending)
    paired = list(zip(choices, draft.sections, strict=True))
    _lead(draft, paired)
    for choice, section in paired:
        for passage in quote(choice.winner)[1:]:
            draft.add(section, _Line(choice.winner, passage, _prefix(choice.winner)))
    for choice, section in paired:
        _support(draft, section, choice.winner, choice.runners_up)
    for choice, section in paired:
        if section and section[0].winner and choice.winner.entry.row is None:
            _continue(draft, section, choice)
    for choice, section in paired:
        _support(draft, section, choice.winner, choice.further)
    return draft.text, tuple(
        Citation(
            number,
            *line.passage,
            grounded=line.passage.grounding >= threshold and not line.passage.superseded,
            winner=line.winner,
        )
        for number, line in enumerate(draft.lines, 1)
    )


def _lead(draft: _Draft, paired: Sequence[tuple[Choice, list[_Line]]]) -> None:
    """Short lines go in whole, and long ones share the room that is left."""
    needed = [(choice, section, line) for choice, section in paired for line in _needed(choice)]
    needed.sort(key=lambda each: len(each[2].passage.text))
    for done, (choice, section, line) in enumerate(needed):
        share = draft.room // (len(needed) - done) - len(f" {line.prefix} [00]")
        share = max(share, _QUOTE_MIN_CHARS)
        if len(line.passage.text) > share:
            if line.hit.entry.row is None:
                line.passage = clipped(line.hit, choice.part, share)
            else:
                line.passage = line.passage._replace(text=f"…{line.passage.text[1 - share :]}")
        draft.add(section, line)
        section.sort(key=lambda line: not line.winner)


def _needed(choice: Choice) -> Iterator[_Line]:
    winner, rival, disputed = choice.winner, choice.rival, choice.disputed
    opening = "Sources disagree. " if disputed else ""
    yield _Line(winner, quote(winner)[0], opening + _prefix(winner, named=disputed), winner=True)
    if rival:
        yield _Line(rival, quote(rival)[0], _prefix(rival, named=True))


def _prefix(hit: Hit, named: bool = False) -> str:
    name = excerpt(hit.source.document.name, _NAME_MAX_CHARS)
    return f"{name} (superseded): " if hit.superseded else f"{name}: " if named else ""


def _support(draft: _Draft, section: list[_Line], winner: Hit, hits: Sequence[Hit]) -> None:
    for hit in hits:
        other = hit.source.document.id != winner.source.document.id
        for passage in quote(hit):
            draft.add(section, _Line(hit, passage, _prefix(hit, named=other)))


def _continue(draft: _Draft, section: list[_Line], choice: Choice) -> None:
    line = section[0]
    for hit in surroundings(choice.part, choice.winner):
        if hit.entry.block == choice.winner.entry.block:
            _widen(draft, line, hit)
        else:
            for passage in quote(hit):
                draft.add(section, _Line(hit, passage, _prefix(hit)))


def _widen(draft: _Draft, line: _Line, hit: Hit) -> None:
    evidence = line.passage.evidence
    start = min(evidence.start, hit.entry.start)
    end = max(evidence.start + len(evidence.quote), hit.entry.end)
    wider = stretch(line.hit, start, end)
    repeats = any(each is not line and each.passage.text in wider.text for each in draft.lines)
    if not repeats and len(wider.text) - len(line.passage.text) <= draft.room:
        line.passage = wider
