"""Finds the formulas that read a cell.

A range is filed under the smallest aligned block, of a power of two each way, that holds it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from engine.calc.places import Place, Range, split

_Scale: TypeAlias = tuple[int, int]


class Readers:
    def __init__(self) -> None:
        self.ranges: dict[Place, Collection[Range]] = {}
        self._scales: set[_Scale] = set()
        self._blocks: dict[tuple[int, ...], dict[Range, set[Place]]] = defaultdict(dict)

    def put(self, reader: Place, ranges: Collection[Range]) -> None:
        for each in self.ranges.pop(reader, ()):
            block = self._block(each)
            block[each].remove(reader)
            if not block[each]:
                del block[each]
        if ranges:
            self.ranges[reader] = ranges
        for each in ranges:
            self._block(each).setdefault(each, set()).add(reader)

    def _block(self, cells: Range) -> dict[Range, set[Place]]:
        tab, box = cells
        down, across = (box.top ^ box.bottom).bit_length(), (box.left ^ box.right).bit_length()
        self._scales.add((down, across))
        return self._blocks[tab, down, across, box.top >> down, box.left >> across]

    def search(self) -> Callable[[Place], Iterator[Place]]:
        """Gives a cell's readers, passing over the ranges that an earlier cell lay in."""
        left: dict[tuple[int, ...], list[Range]] = {}

        def readers(place: Place) -> Iterator[Place]:
            tab, row, column = split(place)
            for down, across in self._scales:
                key = tab, down, across, row >> down, column >> across
                if block := self._blocks.get(key):
                    waiting, left[key] = left.get(key, block), []
                    for each in waiting:
                        if each.box.holds(row, column):
                            yield from block[each]
                        else:
                            left[key].append(each)

        return readers
