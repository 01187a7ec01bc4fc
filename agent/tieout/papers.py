"""The documents' figures, ready to be looked up. A document is parsed once, then kept."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from agent.recent import Recent
from agent.tieout.hits import Shortlist
from agent.tieout.naming import Statement, Statements, statements_of
from agent.tieout.tables import Table, tables_of
from engine.evidence.source import Source


class _Parsed(NamedTuple):
    tables: list[Table]
    statements: list[Statement]
    size: int


_parsed = Recent[_Parsed](lambda parsed: parsed.size)


class Papers:
    def __init__(self, sources: Sequence[Source]) -> None:
        parsed = [_parsed.get(source.document, partial(_parse, source)) for source in sources]
        self.sources = sources
        self.tables = Shortlist([table for each in parsed for table in each.tables])
        self.statements = Statements(found for each in parsed for found in each.statements)


def _parse(source: Source) -> _Parsed:
    tables = list(tables_of(source))
    statements = statements_of(source, tables)
    return _Parsed(tables, statements, len(statements) + len(source.text.blocks) + 1)
