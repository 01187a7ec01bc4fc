"""What a model remembers of its cells. The engine has their values, so that is little."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from engine.calc.places import Place, Places, split
from engine.sheet.formula import Content, Formula, Saved
from engine.sheet.values import Value


@dataclass(slots=True)
class Spelt:
    """A formula as it reads in one layout, in a fifth of the memory that its anchors take."""

    text: str
    wording: tuple[str, ...]
    array: tuple[int, int] | None
    saved: Saved | None


class Contents:
    """Holds each formula, and each value written since the load. Of other values, only places."""

    def __init__(self, places: Places) -> None:
        self.formulas: dict[Place, Spelt] = {}
        self._places = places
        self._written: dict[Place, Value] = {}
        self._loaded = array("q")
        """In order."""

    def load(self, cells: Iterable[tuple[Place, Content]]) -> Iterator[tuple[Place, Value]]:
        """Passes on the values."""
        loaded = array("q")
        for place, content in cells:
            if isinstance(content, Formula):
                self.formulas[place] = self._spelt(place, content)
            elif content is not None:
                loaded.append(place)
                yield place, content
        self._loaded = array("q", sorted(loaded))

    def write(self, place: Place, content: Content) -> None:
        if isinstance(content, Formula):
            self.formulas[place] = self._spelt(place, content)
        else:
            self.formulas.pop(place, None)
            self._written[place] = content

    def written(self, place: Place) -> Value:
        """Of a cell that has neither a formula nor the value that it was loaded with."""
        return self._written.get(place)

    def is_filled(self, place: Place) -> bool:
        if place in self.formulas:
            return True
        if place in self._written:
            return self._written[place] is not None
        index = bisect_left(self._loaded, place)
        return index < len(self._loaded) and self._loaded[index] == place

    def ever_filled(self) -> Iterator[Place]:
        """Some may come twice."""
        return chain(self.formulas, self._written, self._loaded)

    def most_filled(self) -> int:
        return len(self.formulas) + len(self._written) + len(self._loaded)

    def _spelt(self, place: Place, formula: Formula) -> Spelt:
        text = formula.text(self._places.layout, self._places.sheets[split(place)[0]].id)
        return Spelt(text, _shared(formula.wording), formula.array, formula.saved)


@lru_cache(maxsize=4096)
def _shared(wording: tuple[str, ...]) -> tuple[str, ...]:
    return wording
