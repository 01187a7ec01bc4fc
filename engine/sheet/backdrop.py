"""The look of the cells that are not stored, which is why a whole column is cheap to format.

A stored cell holds all of its own look. It starts with the backdrop's when it is first stored.
"""

from bisect import bisect_right
from typing import NamedTuple

from engine.sheet.address import Box
from engine.sheet.layout import Area, Layout
from engine.sheet.style import Look, Patch


class Layer(NamedTuple):
    area: Area
    patch: Patch


class Backdrop:
    """One sheet's layers, lowest first."""

    def __init__(self, layers: tuple[Layer, ...] = ()) -> None:
        self.layers = layers
        self._blocks: _Blocks | None = None

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return Backdrop, (self.layers,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Backdrop) and self.layers == other.layers

    def __hash__(self) -> int:
        return hash(self.layers)

    def placed(self, layout: Layout) -> list[tuple[Box, Patch]]:
        return [(box, patch) for area, patch in self.layers if (box := layout.box(area))]

    def at(self, layout: Layout, row: int, column: int) -> Look:
        blocks = self._blocks
        if not blocks or blocks.layout is not layout:
            blocks = self._blocks = _Blocks(layout, self.placed(layout))
        return blocks.at(row, column)

    def under(self, new: Layer, layout: Layout) -> "Backdrop":
        """With a new layer on top, less whatever no longer makes a difference."""
        box, kept = layout.box(new.area), list[Layer]()
        if not box:
            return self
        shows = new.patch.over(None, None) != Look()
        for area, patch in self.layers:
            if below := layout.box(area):
                left = patch.less(new.patch) if box.covers(below) else patch
                if left != Patch():
                    kept.append(Layer(area, left))
                    shows |= box.overlaps(below) and left.less(new.patch) != left
        return Backdrop((*kept, new) if shows else tuple(kept))


class _Blocks:
    """Cells between the same edges look alike, so each such block is worked out once."""

    def __init__(self, layout: Layout, placed: list[tuple[Box, Patch]]) -> None:
        self.layout, self._placed = layout, placed
        self._rows = sorted({edge for box, _ in placed for edge in (box.top, box.bottom + 1)})
        self._columns = sorted({edge for box, _ in placed for edge in (box.left, box.right + 1)})
        self._looks: dict[tuple[int, int], Look] = {}

    def at(self, row: int, column: int) -> Look:
        block = bisect_right(self._rows, row), bisect_right(self._columns, column)
        if block not in self._looks:
            look = Look()
            for box, patch in self._placed:
                if box.holds(row, column):
                    look = patch.over(*look)
            self._looks[block] = look
        return self._looks[block]
