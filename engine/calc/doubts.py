"""Follows the values that are kept from a file to every formula that they reach."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from hashlib import blake2b

from engine.calc.places import Place, Range
from engine.calc.readers import Readers
from engine.sheet.formula import Saved
from engine.sheet.results import Doubt
from engine.sheet.values import Value


class Doubts:
    def __init__(self) -> None:
        self.found: Mapping[Place, Doubt] = {}
        self._readers = Readers()
        self._saved: dict[Place, Saved] = {}
        self._own: dict[Place, Doubt] = {}
        self._rewired = False

    def note(self, place: Place, ranges: Collection[Range], saved: Saved | None) -> None:
        """What a cell reads from now on, and the value that is kept for it, if one is."""
        self._rewired |= bool(ranges) or place in self.found
        self._readers.put(place, ranges)
        self._own.pop(place, None)
        self._saved.pop(place, None)
        if saved:
            self._saved[place] = saved

    def update(
        self, recalculated: Iterable[Place], values_in: Callable[[Range], Iterable[Value]]
    ) -> set[Place]:
        """Gives the cells whose doubt has changed.

        `values_in` gives those of a range's filled cells, in reading order.
        """
        digest, readers = cache(lambda cells: _digest(values_in(cells))), self._readers.search()
        touched = {reader for place in recalculated for reader in readers(place)}
        for place in (self._saved.keys() & touched) | (self._saved.keys() - self._own.keys()):
            inputs = _hashed(sorted(map(digest, self._readers.ranges.get(place, ()))))
            doubt = Doubt("saved", self._saved[place].inputs not in (None, inputs), inputs)
            self._rewired |= doubt != self._own.get(place)
            self._own[place] = doubt
        if not self._rewired:
            return set()
        outdated = self._reached(place for place, own in self._own.items() if own.outdated)
        found = {at: Doubt("dependent", at in outdated) for at in self._reached(self._own)}
        found |= {at: own._replace(outdated=at in outdated) for at, own in self._own.items()}
        old, self.found, self._rewired = self.found, found, False
        return {place for place, _ in old.items() ^ found.items()}

    def _reached(self, sources: Iterable[Place]) -> set[Place]:
        queue, readers = list(sources), self._readers.search()
        reached = set(queue)
        for place in queue:
            new = set(readers(place)) - reached
            reached |= new
            queue += new
        return reached


def _digest(values: Iterable[Value]) -> str:
    return _hashed(f"{each:.15g}" if isinstance(each, float) else repr(each) for each in values)


def _hashed(texts: Iterable[str]) -> str:
    return blake2b("\n".join(texts).encode(), digest_size=8).hexdigest()
