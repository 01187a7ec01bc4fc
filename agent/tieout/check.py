"""Ties out a sheet: says of each typed-in number whether the documents agree with it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from agent.tieout.claims import Claim
from agent.tieout.naming import Statement, claim_of, hints, named_claims
from agent.tieout.neighbours import neighbour_claims
from agent.tieout.owners import own_words
from agent.tieout.panels import At, Panel
from agent.tieout.papers import Papers
from agent.tieout.sheets import sheet_panels
from agent.tieout.trust import heirs_of, in_currency, in_scenario, of_the_company, weighed
from agent.tieout.verdicts import Status, Verdict, judge
from engine.evidence.source import Source
from engine.evidence.text import Evidence
from engine.sheet.address import Box
from engine.sheet.layout import CellId, Sheet
from engine.sheet.results import Results
from engine.sheet.workbook import Workbook

__all__ = ["Match", "Side", "Status", "tie_out"]

_SCALES = (1.0, 1e3, 1e6, 1e9)


class Side(NamedTuple):
    """What one source gives, in the sheet's unit and sign."""

    value: float
    evidence: Evidence
    grounding: float


class Match(NamedTuple):
    cell: CellId
    label: str
    period: str
    """The column's header, or the row's where periods run down the side. May be empty."""
    value: float
    status: Status
    source_value: float | None
    """In the sheet's unit and sign: the correction to propose. None with no source."""
    evidence: Evidence | None
    note: str
    grounding: float
    sides: tuple[Side, ...]
    """Two sources that disagree."""
    questioned: bool
    """Whether a source that is not relied on gives another number."""


def tie_out(
    book: Workbook,
    results: Results,
    places: Sequence[tuple[Sheet, Box]],
    sources: Sequence[Source],
    title: str,
) -> list[Match]:
    """In reading order. Cells outside a box still serve as labels and neighbours.

    `title` is the room's. It blocks, so run it in a thread.
    """
    drafts = Papers([each for each in sources if each.document.superseded_by])
    finals = Papers([each for each in sources if not each.document.superseded_by])
    own, matches = own_words(title, book), list[Match]()
    for sheet, box in places:
        panels = sheet_panels(book, results, sheet)
        superseded = _claims(panels, drafts, own, {})
        current = _claims(panels, finals, own, heirs_of(superseded, drafts.sources))
        cells = {at: panel for panel in panels for at in panel.figures if box.holds(*at)}
        matches += (
            _match(sheet, panel, at, judge(panel.figures[at], current[at], superseded[at]))
            for at, panel in sorted(cells.items())
        )
    return matches


def _claims(
    panels: list[Panel], papers: Papers, own: frozenset[str], heirs: dict[At, str]
) -> dict[At, list[Claim]]:
    """What these documents claim for each cell."""
    aligned, statements = list(neighbour_claims(panels, papers.tables)), papers.statements
    about = [(panel, at, statements.about(panel, at)) for panel in panels for at in panel.figures]
    scale = _likeliest_scale(aligned, about)
    named = {
        at: [in_currency(panel, claim) for claim in named_claims(panel, at, found, scale)]
        for panel, at, found in about
    }
    named = of_the_company(named, own)
    claims: dict[At, list[Claim]] = defaultdict(list)
    for claim in (*aligned, *weighed(panels, aligned, named, heirs, len(papers.sources))):
        claims[claim.at].append(claim)
    for panel, at, _ in about:
        found = claims[at] or hints(panel, at, statements.near(panel, at), scale)
        claims[at] = [in_scenario(panel, in_currency(panel, claim)) for claim in found]
    return claims


def _likeliest_scale(aligned: list[Claim], about: list[tuple[Panel, At, list[Statement]]]) -> float:
    agreeing: dict[float, set[At]] = {scale: set() for scale in _SCALES}
    for claim in aligned:
        if claim.agrees and not claim.doubt and not claim.figure.percent:
            scale = round((claim.figure.scale or 1) / abs(claim.factor))
            agreeing.get(scale, set()).add(claim.at)
    for panel, at, found in about:
        for each in found:
            fits = [scale for scale in _SCALES if claim_of(panel, at, each, scale).agrees]
            if len(fits) == 1:
                agreeing[fits[0]].add(at)
    return max(_SCALES, key=lambda scale: len(agreeing[scale]))


def _match(sheet: Sheet, panel: Panel, at: At, verdict: Verdict) -> Match:
    label, period = panel.rows[at[0]], panel.columns[at[1]]
    if period.label.words and not period.label.period and not label.label.words:
        label, period = period, label
    claim = verdict.claim
    return Match(
        cell=sheet.cell_at(*at),
        label=label.text,
        period=period.text,
        value=panel.figures[at].value,
        status=verdict.status,
        source_value=claim.value if claim else None,
        evidence=claim.cite() if claim else None,
        note=verdict.note,
        grounding=claim.grounding if claim else 0,
        sides=tuple(Side(each.value, each.cite(), each.grounding) for each in verdict.sides),
        questioned=verdict.questioned,
    )
