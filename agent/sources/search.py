"""Answers a question in its sources' own words, or declines."""

from collections.abc import Iterable, Sequence

from agent.display import excerpt
from agent.markers import without_brackets
from agent.sources.choosing import Choice, choose
from agent.sources.composing import compose
from agent.sources.findings import Findings, Passage
from agent.sources.grounding import Hit
from agent.sources.index import index_of
from agent.sources.meaning import with_meaning
from agent.sources.question import Part, items, parts
from agent.sources.quoting import quote
from agent.sources.ranking import rank
from agent.sources.reranking import Reranker, rerank, reranker
from agent.sources.spelling import mended
from agent.sources.terms import abbreviated, framing, spelt
from engine import limits
from engine.evidence.source import Source
from engine.rules.steps import Confidence

THRESHOLD = 0.54
_HIGH = 0.8
_ITEMS_MAX = 4
_PART_SHOWN_CHARS = 80


def prepare(sources: Sequence[Source]) -> None:
    """Indexes those not yet indexed and loads any reranker, so that a question is quick."""
    for source in sources:
        index_of(source)
    reranker()


def search(question: str, sources: Sequence[Source], threshold: float | None = None) -> Findings:
    """`threshold` is the least grounding at which a passage may answer."""
    model = reranker()
    threshold = THRESHOLD if threshold is None else threshold
    asked = parts(mended(question, [index_of(source) for source in sources]))
    if len(asked) > limits.QUESTION_MAX_PARTS:
        why = f"Ask at most {limits.QUESTION_MAX_PARTS} things at once; this asks {len(asked)}."
        return Findings(question, (), "low", None, why, (), False, (question,), threshold)
    ranked: dict[Part, list[Hit]] = {}
    for part in asked:
        ranked |= _rank(part, sources, model)
    chosen = {part: choose(part, hits, threshold) for part, hits in ranked.items()}
    choices = [choice for choice in chosen.values() if choice]
    unanswered = [part for part, choice in chosen.items() if not choice]
    answer, citations = compose(choices, _no_source(unanswered), threshold)
    reasons = (_why(part, ranked[part], sources, threshold) for part in unanswered)
    return Findings(
        question=question,
        ranked=_passages(hit for hits in ranked.values() for hit in hits),
        confidence="low" if unanswered else _confidence(choices, max(threshold, THRESHOLD)),
        answer=answer if citations else None,
        reason=" ".join(reasons) or None,
        citations=citations,
        disagree=any(choice.disputed for choice in choices),
        unanswered=tuple(part.text for part in unanswered),
        threshold=threshold,
    )


def _rank(part: Part, sources: Sequence[Source], model: Reranker | None) -> dict[Part, list[Hit]]:
    """A list that no one passage covers is taken item by item, if every item is well covered."""
    ranked = {part: rank(part, sources)}
    if _best(ranked[part]) < _HIGH and 1 < len(listed := items(part)) <= _ITEMS_MAX:
        each = {item: rank(item, sources) for item in listed}
        if min(map(_best, each.values())) >= _HIGH:
            ranked = each
    ranked = {asked: with_meaning(asked, hits, sources) for asked, hits in ranked.items()}
    if model:
        return {asked: rerank(asked.plain, hits, model) for asked, hits in ranked.items()}
    return ranked


def _best(hits: Sequence[Hit]) -> float:
    return hits[0].grounding if hits else 0


def _passages(hits: Iterable[Hit]) -> tuple[Passage, ...]:
    best: dict[tuple[str, int], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.grounding, hit.superseded)):
        best.setdefault((hit.source.document.id, hit.at), hit)
    return tuple(quote(hit)[0] for hit in list(best.values())[: limits.SOURCES_MAX])


def _confidence(choices: Sequence[Choice], threshold: float) -> Confidence:
    weakest = min(choice.winner.grounding for choice in choices)
    if weakest < threshold or any(choice.winner.superseded for choice in choices):
        return "low"
    return "medium" if weakest < _HIGH or any(choice.disputed for choice in choices) else "high"


def _no_source(unanswered: Sequence[Part]) -> str:
    if not unanswered:
        return ""
    shown = _PART_SHOWN_CHARS * 2 // max(len(unanswered), 2)
    return f"No source answers {' or '.join(_named(part, shown) for part in unanswered)}."


def _named(part: Part, max_chars: int) -> str:
    return f'"{excerpt(without_brackets(part.text), max_chars)}"'


def _why(part: Part, hits: Sequence[Hit], sources: Sequence[Source], threshold: float) -> str:
    if not sources:
        return "The room has no documents to search."
    named = _named(part, _PART_SHOWN_CHARS)
    if not part.subject:
        return f"The question {named} names no subject to look for."
    indexes = [index_of(source) for source in sources]
    typed = {term: short for short, full in abbreviated(part.text).items() for term in full}
    missing = dict.fromkeys(
        f'"{typed.get(term, word)}"'
        for term, word in spelt(part.text)
        if term in part.terms
        and term not in framing()
        and not any(index.holds(term) for index in indexes)
    )
    causes = []
    if missing:
        causes.append(f"no document mentions {' or '.join(list(missing)[:8])}")
    if hits:
        causes.append(
            f"the closest passage, in {hits[0].source.document.name}, has a grounding of "
            f"{hits[0].grounding:.2f} where {threshold:.2f} is needed"
        )
    why = f"No source answers {named}: {', and '.join(causes) or 'no passage says more than it'}."
    if unread := [each.document.name for each in sources if each.text.unread_pages]:
        why += f" Some pages of {', '.join(unread[:3])} could not be read."
    return why
