"""One workbook loaded into the engine, kept up to date as its cells are written."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Set
from typing import TypeAlias

from engine.calc import errors
from engine.calc.contents import Contents, Spelt
from engine.calc.doubts import Doubts
from engine.calc.evaluator import Element, Entry, Evaluator, Expression, Given, place_in
from engine.calc.messages import Row
from engine.calc.places import Place, Places, Range, place_at, split
from engine.calc.spills import NO_SPILLS, SINGLE, Shape, Spills, arrange
from engine.calc.translation import ADDRESS_OF, SOURCE_OF, Translation
from engine.limits import SPILL_RESIZES_MAX
from engine.sheet.address import Box
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId
from engine.sheet.results import Doubt, Result
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook

Found: TypeAlias = dict[CellId, Result | None]
"""The results that may have changed; None for a cell that now has none."""
_INCALCULABLE = Doubt("incalculable")


class Model:
    """Good for one layout and one set of names and tables."""

    def __init__(self, book: Workbook, seed: int, running: memoryview) -> None:
        """Takes all but the cells from the book."""
        self._book = book
        self._places = Places(book.layout)
        self._contents = Contents(self._places)
        self._spills = NO_SPILLS
        self._tangled: set[Place] = set()
        """Cells that were on a cycle, or fed by one, at any point of their calculation."""
        self._readers: dict[Place, set[Place]] = {}
        """For each formula with a reference like `A1#`, the anchors that it names."""
        self._incalculable: set[Place] = set()
        self._doubts: Doubts | None = None
        """Only a workbook that keeps some value from a file pays for following it."""
        self._engine = Evaluator([sheet.name for sheet in self._places.sheets], seed, running)
        self._engine.offer(ADDRESS_OF, self._address_of)
        self._engine.offer(SOURCE_OF, self._source_of)

    def load(self, rows: Iterable[Row], clock: float) -> Found:
        """Call this once, and first."""
        self._engine.fill(self._contents.load(self._places.of(rows)))
        formulas = self._contents.formulas
        self._doubts = Doubts() if _keeps_any(formulas.values()) else None
        visited = self._calculate(formulas, clock)
        return self._results({at: visited[at] for at in (*formulas, *self._spills.anchors)})

    def write(self, rows: Iterable[Row], clock: float) -> Found | None:
        """None if only a new model can tell, and this one is of no more use.

        What the engine makes of a cycle depends on the values that it held before.
        """
        writes = dict(self._places.of(rows))
        if not self._doubts and _keeps_any(writes.values()):
            return None
        visited = self._calculate(self._store(writes), clock)
        return self._results(visited) if self._tangled.isdisjoint(visited) else None

    def _calculate(self, written: Collection[Place], clock: float) -> dict[Place, Value]:
        self._engine.set_clock(clock)
        visited = self._recalculate(written)
        contested = self._spills.shapes and any(map(self._spills.is_wanted, written))
        if contested or any(map(self._is_resized, visited)):
            visited |= self._spill_afresh(visited.keys())
        return visited

    def _store(self, writes: dict[Place, Content]) -> list[Place]:
        written = []
        for place, content in writes.items():
            if content is not None or self._contents.is_filled(place):
                self._contents.write(place, content)
                self._readers.pop(place, None)
                written.append(place)
        return written

    def _recalculate(self, places: Collection[Place]) -> dict[Place, Value]:
        self._engine.enter((place, self._entry(place)) for place in places)
        visited: dict[Place, Value] = dict.fromkeys(places) | self._engine.evaluate()
        self._tangled.update(at for at, value in visited.items() if value is errors.CIRCULAR)
        return visited

    def _entry(self, place: Place) -> Entry:
        content = self._contents.formulas.get(place)
        self._incalculable.discard(place)
        if not content:
            value = self._contents.written(place)
            anchor = self._spills.anchors.get(place) if value is None else None
            if self._doubts:
                self._doubts.note(place, [_range_of(anchor)] if anchor else (), None)
            return Element(anchor) if anchor else value
        translation = self._translation(place)
        expression = Expression(translation.formula(content))
        if translation.anchors:
            self._readers[place] = translation.anchors
        if self._doubts:
            self._doubts.note(place, translation.ranges(), content.saved)
        if content.saved:
            return Given(content.saved.rows)
        if translation.obstacle:
            self._incalculable.add(place)
        return expression

    def _results(self, values: dict[Place, Value]) -> Found:
        found: Found = {}
        if self._doubts:
            changed = self._doubts.update(values, self._values_in)
            values |= {place: self._engine.value(place) for place in changed}
        doubts = self._doubts.found if self._doubts else {}
        for place, value in values.items():
            result = None
            doubt = _INCALCULABLE if place in self._incalculable else doubts.get(place)
            if place in self._contents.formulas:
                result = Result(value, None, doubt)
            elif anchor := self._spills.anchors.get(place):
                result = Result(value, self._places.cell(anchor), doubt)
            found[self._places.cell(place)] = result
        return found

    def _values_in(self, cells: Range) -> Iterator[Value]:
        (tab, box), contents, spilled = cells, self._contents, self._spills.anchors
        if box.height * box.width <= contents.most_filled():
            rows, columns = range(box.top, box.bottom + 1), range(box.left, box.right + 1)
            places = [place_at(tab, row, column) for row in rows for column in columns]
        else:
            filled = map(split, {*contents.ever_filled(), *spilled})
            places = sorted(place_at(*at) for at in filled if at[0] == tab and box.holds(*at[1:]))
        return (self._engine.value(at) for at in places if contents.is_filled(at) or at in spilled)

    def _shape(self, place: Place) -> Shape:
        formula = self._contents.formulas.get(place)
        return (formula.array or self._engine.shape(place)) if formula else SINGLE

    def _is_resized(self, place: Place) -> bool:
        return self._shape(place) != self._spills.shapes.get(place, SINGLE)

    def _spill_afresh(self, recalculated: Set[Place]) -> dict[Place, Value]:
        """Take back every spill and lay them out again, so that none depends on what came before.

        One spill may set the size of another, so this goes round until no size changes.
        """
        anchors = self._spills.shapes.keys() | recalculated
        visited = self._show(NO_SPILLS)
        resized = set(filter(self._is_resized, anchors | visited.keys()))
        resizes = Counter[Place]()
        barred: set[Place] = set()
        while resized:
            resizes.update(resized)
            barred.update(place for place in resized if resizes[place] > SPILL_RESIZES_MAX)
            shapes = {**self._spills.shapes, **{place: self._shape(place) for place in resized}}
            shapes = {at: shape for at, shape in shapes.items() if shape != SINGLE or at in barred}
            latest = self._show(arrange(shapes, self._contents.is_filled, barred))
            visited |= latest
            # A spill that feeds itself keeps its size, and so goes on showing as a cycle.
            resized = {
                place
                for place, value in latest.items()
                if self._is_resized(place)
                and place not in barred
                and not (value is errors.CIRCULAR and place in shapes)
            }
        self._tangled.update(barred)
        return visited

    def _show(self, spills: Spills) -> dict[Place, Value]:
        old, self._spills = self._spills, spills
        self._engine.blocked = set(spills.blocked)
        stale = {place for place, _ in old.anchors.items() ^ spills.anchors.items()}
        stale |= old.blocked ^ spills.blocked
        stale.update(
            reader
            for reader, anchors in self._readers.items()
            if any(old.extent(anchor) != spills.extent(anchor) for anchor in anchors)
        )
        return self._recalculate(stale) if stale else {}

    def _translation(self, place: Place) -> Translation:
        return Translation(self._book, self._places, place, self._extent)

    def _extent(self, anchor: Place) -> Box | None:
        return self._spills.extent(anchor)

    def _address_of(self, place: float, text: Value) -> Value:
        """What INDIRECT is given, with a name or a table turned into A1."""
        return self._translation(int(place)).text(text) if isinstance(text, str) else text

    def _source_of(self, entered: Value, row: Value) -> Value:
        """What FORMULATEXT gives for a cell in that row, as it was written."""
        if not (isinstance(entered, str) and isinstance(row, float)):
            return entered
        formula = self._contents.formulas.get(place_in(entered, int(row)))
        return formula.text if formula else errors.MISSING


def _keeps_any(contents: Iterable[Content | Spelt]) -> bool:
    return any(isinstance(each, Formula | Spelt) and each.saved for each in contents)


def _range_of(place: Place) -> Range:
    tab, row, column = split(place)
    return Range(tab, Box(row, column, row, column))
