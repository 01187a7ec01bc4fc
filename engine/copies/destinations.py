"""Finds where a cell of the original is now, if the room has sorted or moved it since."""

from functools import cached_property

from engine.rules.displacement import displaced, unseen
from engine.rules.state import State
from engine.sheet.address import WHOLE_SHEET
from engine.sheet.formula import Content, Formula
from engine.sheet.layout import CellId
from engine.sheet.stamps import Sight


class Destinations:
    def __init__(self, base: State, room: State) -> None:
        self._base, self._room = base.book, room.book
        self._since = base.version
        self._shuffles = unseen(room.shuffles, Sight(base.version))

    def place(self, where: CellId, content: Content) -> CellId | None:
        """Where to write what the copy has at `where`. None if that cannot be told."""
        if not self._shuffles:
            return where
        is_formula = isinstance(content, Formula)
        if isinstance(content, Formula) and displaced(
            self._shuffles, self._room.layout, content.areas
        ):
            return None
        moved = self._room.cell(where).moved
        if moved.version <= self._since:
            return where
        found = self._content_of(where) or self._beside(where)
        return None if is_formula and found != where else found

    def _content_of(self, where: CellId) -> CellId | None:
        cell = self._base.cell(where)
        return None if cell.content is None else self._moved.get(cell.first_write(where))

    def _beside(self, where: CellId) -> CellId | None:
        """A blank or rewritten cell goes where a sort took the rest of its row."""
        sheet, position = self._base.layout.sheets[where.sheet], self._base.layout.position(where)
        if not position or any(how != "sort" for s in self._shuffles for how, _ in s.blocks):
            return None
        band = WHOLE_SHEET._replace(top=position[0], bottom=position[0])
        moved = self._room.cell(where).moved
        rows = {
            found.row
            for _, _, at, _ in self._base.cells.within(sheet, band)
            if self._room.cell(at).moved == moved and (found := self._content_of(at))
        }
        return where._replace(row=rows.pop()) if len(rows) == 1 else None

    @cached_property
    def _moved(self) -> dict[tuple[CellId, int], CellId]:
        """Each content that has changed places, by the write that first entered it."""
        return {
            cell.first_write(where): where
            for where, cell in self._room.cells
            if cell.moved.version > self._since and cell.content is not None
        }
