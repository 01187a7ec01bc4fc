"""Decides whether a figure found by its label alone is about the same thing as the sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from agent.tieout.claims import CONTESTED, Claim
from agent.tieout.figures import could_be_slip, distance
from agent.tieout.labels import read_label
from agent.tieout.owners import first_name
from agent.tieout.panels import At, Panel
from agent.tieout.vocabulary import SCENARIOS
from engine.documents.units import same_currency
from engine.evidence.source import Source

_FEW_DOCUMENTS = 3
_UNRELATED = "little else there agrees with the sheet"


@dataclass
class _Record:
    """The cells with which one document agrees, and those from which it differs."""

    agreeing: set[At] = field(default_factory=set)
    differing: set[At] = field(default_factory=set)


def heirs_of(superseded: Mapping[At, list[Claim]], drafts: Sequence[Source]) -> dict[At, str]:
    """For each cell that was copied from a draft, the document that now stands for that draft."""
    successors = {document.id: document.superseded_by for document, _ in drafts}
    heirs = {}
    for claim in chain.from_iterable(superseded.values()):
        if claim.agrees and not claim.doubt:
            heirs[claim.at] = claim.document.id
            for _ in drafts:
                heirs[claim.at] = successors.get(heirs[claim.at]) or heirs[claim.at]
    return heirs


def weighed(
    panels: Sequence[Panel],
    aligned: Sequence[Claim],
    named: Mapping[At, list[Claim]],
    heirs: Mapping[At, str],
    documents: int,
) -> Iterator[Claim]:
    """The named claims, each with any doubt that the rest of the sheet casts on its document."""
    placed = {claim.at for claim in aligned if not claim.doubt}
    contested = {(claim.at, claim.document) for claim in aligned if claim.doubt == CONTESTED}
    confirmed = {claim.at: claim.figure for claim in aligned if claim.agrees and not claim.doubt}
    records = _records(chain(aligned, *named.values()))
    agreed = {at for record in records.values() for at in record.agreeing}
    for panel in panels:
        # Among many documents, one that agrees with nothing may be about another company. It is
        # heard only for a list of inputs, or where the sheet is shown to be drawn from several.
        copied = 2 * len(placed.intersection(panel.figures)) > len(panel.figures)
        inputs = len(panel.columns) == 1 and not any(map(panel.period, panel.figures))
        drawn = len(agreed) >= min(3, len(panel.figures) / 5)
        open_ = documents <= _FEW_DOCUMENTS or (not copied and (inputs or drawn))
        taken = {confirmed[at] for at in panel.figures if at in confirmed}
        for at, ours in panel.figures.items():
            for claim in named[at]:
                spoken_for = not claim.agrees and claim.figure in taken
                if spoken_for or (at, claim.document) in contested:
                    yield claim._replace(doubt=CONTESTED)
                elif claim.doubt or heirs.get(at) == claim.document.id:
                    yield claim
                else:
                    doubt = _doubt(claim, ours.value, records[claim.document.id], open_)
                    yield claim._replace(doubt=doubt)


def of_the_company(named: Mapping[At, list[Claim]], own: frozenset[str]) -> dict[At, list[Claim]]:
    """A named party is the room's company if a title has its name, or its figures agree."""
    agreeing = (c for c in chain(*named.values()) if c.agrees and c.figure.weight == 1)
    known = {first_name(claim.party) for claim in agreeing if claim.party} | own

    def heard(claim: Claim) -> Claim:
        if not claim.party or first_name(claim.party) in known:
            return claim
        return claim._replace(doubt=f'that is said of "{claim.party}", which no title here names')

    return {at: [*map(heard, claims)] for at, claims in named.items()}


def in_currency(panel: Panel, claim: Claim) -> Claim:
    ours, theirs = panel.figures[claim.at], claim.figure
    counted = panel.unscaled(claim.at) and not theirs.money
    if ours.percent or theirs.percent or counted or not (ours.currency and theirs.currency):
        return claim
    if same_currency(ours.currency, theirs.currency):
        return claim
    return claim._replace(doubt=f"that is in {theirs.currency} and the sheet in {ours.currency}")


def in_scenario(panel: Panel, claim: Claim) -> Claim:
    """A downside case is corrected only by a source that speaks of that case."""
    row, column = panel.rows[claim.at[0]], panel.columns[claim.at[1]]
    labels = panel.title, row.context, column.label, column.context
    cases = SCENARIOS.intersection(word for label in labels for word in label.words)
    if not cases or claim.agrees or claim.doubt:
        return claim
    if cases.intersection(read_label(claim.cite().place).words):
        return claim
    return claim._replace(doubt=f"the sheet shows the {min(cases)} case")


def _records(claims: Iterable[Claim]) -> dict[str, _Record]:
    records: dict[str, _Record] = defaultdict(_Record)
    for claim in claims:
        if not claim.doubt and not claim.agrees:
            records[claim.document.id].differing.add(claim.at)
        elif not claim.doubt and claim.figure.weight > 0.5:
            records[claim.document.id].agreeing.add(claim.at)
    for record in records.values():
        record.differing -= record.agreeing
    return records


def _doubt(claim: Claim, value: float, record: _Record, open_: bool) -> str | None:
    agree, differ = len(record.agreeing), len(record.differing)
    if claim.agrees:
        return _UNRELATED if claim.figure.weight < 1 and differ > 2 * agree + 1 else None
    if differ > agree + 1 or not (agree or (open_ and value * claim.value > 0)):
        return _UNRELATED
    if not claim.figure.scale and distance(value, claim.value) > 200:
        return "its unit is unclear"
    if not could_be_slip(value, claim.value, 12 if agree else 3):
        return "that is too far off to be taken for the same figure"
    return None
