"""What the server and a child say to each other.

A message is a stream of small pickles of plain tuples, since pickling holds the interpreter's lock
for as long as it takes, and is ten times slower for named types.
"""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import IO, Any, NamedTuple, TypeAlias

from engine.sheet.formula import Content, Formula, Reference
from engine.sheet.layout import Area, CellId
from engine.sheet.results import Result
from engine.sheet.workbook import Workbook

_PARCEL_ITEMS = 250

Row: TypeAlias = tuple[int, int, dict[int, Content]]
"""The ids of a sheet and a row, and what is written there by column id. None clears a cell."""
Parcel: TypeAlias = bytes
"""Some rows or changes, which take a tenth of the memory while they stay packed."""
Change: TypeAlias = tuple[CellId, Result | None]


class Request(NamedTuple):
    """Followed by parcels, and answered with changes."""

    replica: int
    seed: int
    clock: float
    frame: Workbook | None
    """A book with no cells, if the layout, the names, the tables or the hidden rows are new."""
    forget: tuple[int, ...] = ()
    """Replicas to drop first."""


def packed(rows: Iterable[Row]) -> Iterator[Parcel]:
    return _parcels((sheet, row, _flattened(contents)) for sheet, row, contents in rows)


def unpacked(parcels: Iterable[Parcel]) -> Iterator[Row]:
    return ((sheet, row, _restored(flat)) for sheet, row, flat in _items(parcels))


def send_request(pipe: IO[bytes], request: Request, rows: Iterable[Row]) -> None:
    pickle.dump(request, pipe)
    _send(pipe, packed(rows))


def send_changes(pipe: IO[bytes], changes: Iterable[Change]) -> None:
    _send(pipe, _parcels((*cell, result and tuple(result)) for cell, result in changes))


def receive_changes(pipe: IO[bytes]) -> Iterator[Change]:
    """It reads them all before it returns."""
    parcels = list(iter(partial(pickle.load, pipe), None))
    return ((CellId(s, r, c), result and Result(*result)) for s, r, c, result in _items(parcels))


def _parcels(items: Iterator[Any]) -> Iterator[Parcel]:
    while some := list(islice(items, _PARCEL_ITEMS)):
        yield pickle.dumps(some)


def _items(parcels: Iterable[Parcel]) -> Iterator[Any]:
    return chain.from_iterable(map(pickle.loads, parcels))


def _send(pipe: IO[bytes], parcels: Iterable[Parcel]) -> None:
    """None ends them."""
    for parcel in chain(parcels, [None]):
        pickle.dump(parcel, pipe)
    pipe.flush()


def _flattened(contents: Mapping[int, Content]) -> dict[int, Any]:
    return {
        column: _flat_formula(content) if isinstance(content, Formula) else content
        for column, content in contents.items()
    }


def _restored(flat: dict[int, Any]) -> dict[int, Content]:
    return {at: _formula(*each) if isinstance(each, tuple) else each for at, each in flat.items()}


def _flat_formula(formula: Formula) -> tuple[Any, ...]:
    parts = [p if isinstance(p, str) else (*p.area, p.spelling) for p in formula.parts]
    return parts, formula.array, formula.saved


def _formula(parts: list[Any], *rest: Any) -> Formula:
    named = [p if isinstance(p, str) else Reference(Area._make(p[:5]), p[5]) for p in parts]
    return Formula(tuple(named), *rest)
