"""Each document's sentences and table rows, by the terms in them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from agent.recent import Recent
from agent.sources.embedders import Embedder, Vector
from agent.sources.figures import has_figure
from agent.sources.names import actors, spoken_of
from agent.sources.sentences import pieces
from agent.sources.terms import terms
from engine import limits
from engine.evidence.source import Source
from engine.evidence.text import Block, Table, Text

_PIECE_MAX_CHARS = limits.ANSWER_MAX_CHARS - 20
_TITLE_MAX_CHARS = 100
_PRONOUN = re.compile(r"(?:Its?|They|Their)\b")
_LOWER_CASE = re.compile(r"(?<![\w@./-])[a-z]+\b(?![.@]\w)")
_NOTE_MARK = re.compile(r"\((?:\d|[a-z])\)")


class Entry(NamedTuple):
    """A sentence, or a row of a table."""

    block: int
    terms: tuple[str, ...]
    has_figure: bool
    leads: bool = False
    """It introduces what follows: a heading, or a sentence that ends in a colon."""
    start: int = 0
    end: int = 0
    row: int | None = None
    label: tuple[str, ...] = ()
    """The terms of a row's first cell."""
    section: str = ""
    """The label of the rows that a row is among: "Current assets"."""
    about: str = ""
    """For a table's footnote, the label of its row."""
    party: str = ""
    """The term for the company that a sentence speaks of, if it says."""


class Index(NamedTuple):
    entries: tuple[Entry, ...]
    postings: dict[str, list[int]]
    """The entries that hold each term."""
    headings: tuple[frozenset[str], ...]
    """For each block, the terms of its heading."""
    columns: dict[int, tuple[tuple[str, ...], ...]]
    """For each table's block, the terms of each column's label."""
    blocks: tuple[frozenset[str], ...]
    """For each block, all its terms."""
    title: frozenset[str]
    parties: frozenset[str]
    vectors: dict[Embedder, list[Vector]]
    """Each entry's embedding, once a search has needed it."""

    def holds(self, term: str) -> bool:
        return term in self.postings or any(term in self.blocks[at] for at in self.columns)


_indexes = Recent[Index](lambda index: len(index.entries) + 1)


def index_of(source: Source) -> Index:
    return _indexes.get(source.document.content, lambda: _build(source.text))


def _build(text: Text) -> Index:
    entries: list[Entry] = []
    blocks, columns = [], {}
    noted: dict[str, str] = {}
    parties = _parties(text)
    for at, block in enumerate(text.blocks):
        if block.table:
            own = list(_rows(at, block.table))
            noted = {
                mark: row[0] for row in block.table.rows for mark in _NOTE_MARK.findall(row[0])
            }
        else:
            own = list(_sentences(at, block, noted.pop(block.text[:3], ""), parties))
        held = {term for entry in own for term in entry.terms}
        if block.table:
            columns[at] = tuple(map(terms, block.table.columns))
            held.update(*columns[at])
        blocks.append(frozenset(held))
        entries += own
    postings = defaultdict(list)
    for at, entry in enumerate(entries):
        for term in set(entry.terms):
            postings[term].append(at)
    titles = {title: frozenset(terms(title or "")) for title in {b.heading for b in text.blocks}}
    headings = tuple(titles[block.heading] for block in text.blocks)
    title = (
        blocks[0] if blocks and 0 < len(text.blocks[0].text) <= _TITLE_MAX_CHARS else frozenset()
    )
    return Index(
        tuple(entries), dict(postings), headings, columns, tuple(blocks), title, parties, {}
    )


def _parties(text: Text) -> frozenset[str]:
    """A word that the document also writes without a capital is no name."""
    lower = {word for block in text.blocks for word in _LOWER_CASE.findall(block.text)}
    named = frozenset(name for block in text.blocks for name in actors(block.text))
    return named.difference(terms(" ".join(lower)))


def _sentences(at: int, block: Block, about: str, parties: frozenset[str]) -> Iterator[Entry]:
    """A table's footnote is `about` its row, which it seldom names."""
    party = ""
    for start, end in pieces(block.text, _PIECE_MAX_CHARS):
        sentence = block.text[start:end]
        leads = block.kind == "heading" or sentence.endswith(":")
        own = terms(f"{about} {sentence}")
        if not _PRONOUN.match(sentence):
            party = next((name for name in spoken_of(sentence) if name in parties), "")
        yield Entry(at, own, has_figure(sentence), leads, start, end, about=about, party=party)
        about = ""


def _rows(at: int, table: Table) -> Iterator[Entry]:
    section = ""
    for row, cells in enumerate(table.rows[table.header_rows :], table.header_rows):
        if len(cells) > 1 and not any(cells[1:]):
            section = cells[0]
        elif any(cells):
            yield Entry(
                at,
                terms(" | ".join((section, *cells))),
                any(map(has_figure, cells[1:])),
                row=row,
                label=tuple(filter(str.isalpha, terms(cells[0]))),
                section=section,
            )
            if cells[0].casefold().startswith("total"):
                section = ""
