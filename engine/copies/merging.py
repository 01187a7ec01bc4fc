"""The three-way merge of a copy, the version that it was made from, and the room as it is now."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.copies.destinations import Destinations
from engine.copies.report import CopyChange, CopyConflict, CopySide
from engine.copies.reshaping import Deletion, Reshaping
from engine.copies.sameness import gist, is_rounded
from engine.files.draft import listed
from engine.files.tables import FileTables
from engine.files.upload import Upload
from engine.rules.state import State
from engine.sheet import operations as ops
from engine.sheet.address import WHOLE_SHEET
from engine.sheet.formula import Content, Formula, anchor
from engine.sheet.layout import CellId, Sheet, lines_named
from engine.sheet.look_operations import CarryOver, StyleCells
from engine.sheet.results import Results
from engine.sheet.stamps import Sight
from engine.sheet.typed import look_of
from engine.sheet.workbook import BLANK, Cell, Workbook, reshaped
from engine.views.cells import entered, label_of


class Change(NamedTuple):
    where: CellId
    original: Cell
    copied: Cell | None
    """With its formula on the room's ids. None if its line is to be deleted."""
    deletion: Deletion | None = None


class Merge:
    """The same three always give the same conflicts, in the same order."""

    def __init__(
        self,
        base: tuple[State, Results],
        room: State,
        upload: Upload,
        copy: Workbook,
        pairs: Mapping[int, Sheet],
    ) -> None:
        self._base, self._state, self._room, self._copy = base[0].book, room, room.book, copy
        self._since, self._results = base[0].version, base[1]
        self._values_only = upload.values_only
        self._tables = FileTables(self._base, base[1])
        self._destinations = Destinations(base[0], room)
        self._shape = shape = Reshaping(base[0], room, copy)
        self._ids = {id_: sheet.id for id_, sheet in pairs.items()}
        """The room's id for each of the copy's sheets."""
        self._filling: list[ops.Operation] = []
        self._lost = shape.lost
        self.changes: list[Change] = []
        self.conflicts: list[Change] = []
        for id_, old in pairs.items():
            shape.follow(old, copy.layout.sheets[id_])
        added = [s for s in copy.layout.sheets.values() if s.id not in pairs and self._add(s)]
        for sheet in added:
            self._filling += self._contents(upload, sheet.id)
        for id_, old in pairs.items():
            self._compare(old, copy.layout.sheets[id_])
        self._deletions = self._weigh_deletions()
        self._names()

    @property
    def structure(self) -> list[str]:
        contested, told = {each.deletion for each in self.conflicts}, list(self._shape.told)
        for op in self._shape.deleting([d for d in self._deletions if d not in contested]):
            sheet = self._room.layout.sheets[op.sheet]
            for positions in sheet.axis(op.dimension).stretches(op.lines):
                told.append(f"Delete {lines_named(op.dimension, positions)} of {sheet.name}")
        return told

    @property
    def left_out(self) -> list[str]:
        return [f"{why}: {listed(places, 8)}." for why, places in self._lost.items()]

    def warnings(self) -> Iterator[str]:
        """Of formulas that the copy's author never saw, and so could not keep whole."""
        layout, since = self._shape.as_room, self._since
        for op in self._shape.deleting(self._deletions):
            layout = reshaped(layout, op, self._shape.stamp)
        broken = [
            self._room.layout.address(where)
            for where, cell in (self._room.cells if self._deletions else ())
            if cell.stamp.version > since and isinstance(formula := cell.content, Formula)
            if layout.position(where)
            and formula.extents(layout).count(None) > formula.extents(self._room.layout).count(None)
        ]
        if broken:
            yield (
                "Formulas written in the room since refer to rows or columns that the file deletes "
                f"or moves, and will show #REF!: {listed(broken, 8)}."
            )

    def operations(self, taken: Container[int]) -> list[ops.Operation]:
        """`taken` has the conflicts, by index, in which the copy wins."""
        won = [each for index, each in enumerate(self.conflicts) if index in taken]
        kept = {each.deletion for index, each in enumerate(self.conflicts) if index not in taken}
        by_sheet: dict[int, list[tuple[CellId, Cell, Cell]]] = defaultdict(list)
        for where, original, copied, _ in (*self.changes, *won):
            if copied:
                by_sheet[where.sheet].append((where, original, copied))
        return [
            *self._shape.operations,
            *self._filling,
            *(op for sheet, cells in by_sheet.items() for op in self._writing(sheet, cells)),
            *self._shape.deleting([each for each in self._deletions if each not in kept]),
        ]

    def shown(self, change: Change) -> CopyChange:
        where, original, copied, _ = change
        layout, ours = self._shape.as_room, self._room.cell(where)

        def side(cell: Cell, format: str | None) -> CopySide:
            value, formula = entered(cell.content, layout, where.sheet)
            return CopySide(value=value, formula=formula, format=format)

        label = self._room.layout.position(where) and label_of(self._room, where)
        if not label and (position := self._shape.as_copy.position(where)):
            sheet = next(theirs for theirs, id_ in self._ids.items() if id_ == where.sheet)
            label = label_of(self._copy, CellId(sheet, *position))
        return CopyChange(
            cell=layout.address(where),
            label=label or None,
            original=side(original, original.format),
            room=side(ours, ours.format),
            file=copied and side(copied, _format(original, ours, copied)),
            author=self._state.author(ours.author) if ours.stamp.version else None,
        )

    def shown_conflict(self, index: int) -> CopyConflict:
        return CopyConflict(id=index, **dict(self.shown(self.conflicts[index])))

    def _add(self, sheet: Sheet) -> bool:
        """Makes a sheet for one that only the copy has, unless the room has one of its name."""
        shape = self._shape
        if gone := shape.as_copy.named(sheet.name):
            shape.note(ops.DropSheet(gone.id, Sight(0)))
        if not (ours := shape.as_room.named(sheet.name)):
            shape.note(created := ops.CreateSheet(sheet.id, sheet.name))
            shape.add(created)
            shape.told.append(f"Add the sheet {sheet.name}")
            self._ids[sheet.id] = sheet.id
            return True
        shape.as_copy = shape.as_copy.with_sheet(ours, shape.stamp)
        if ours.id not in self._room.layout.sheets or dict(_gists(self._room, ours)) != dict(
            _gists(self._copy, sheet)
        ):
            self._lost["New sheets with the name of a different one in the room"].append(sheet.name)
        return False

    def _contents(self, upload: Upload, sheet: int) -> Iterator[ops.Operation]:
        for op in upload.operations:
            if isinstance(op, ops.CreateTable):
                if op.area.sheet == sheet:
                    yield op
            elif isinstance(op, ops.SetName | ops.CreateSheet) or op.sheet != sheet:
                continue
            elif isinstance(op, ops.WriteCells):
                writes = (w._replace(content=self._ours(w.content, sheet)) for w in op.writes)
                yield replace(op, writes=tuple(writes))
            elif isinstance(op, CarryOver):
                rules = (
                    r._replace(formulas=tuple((t, self._anchored(f, sheet)) for t, f in r.formulas))
                    for r in op.carried.rules
                )
                yield replace(op, carried=replace(op.carried, rules=tuple(rules)))
            else:
                yield op

    def _ours(self, content: Content, home: int) -> Content:
        return self._anchored(content, home) if isinstance(content, Formula) else content

    def _anchored(self, formula: Formula, home: int | None) -> Formula:
        """A formula of the copy's, on the room's ids."""
        text = formula.text(self._copy.layout, home)
        anchored = anchor(text, self._shape.as_copy, self._ids.get(home or 0))
        return replace(anchored, array=formula.array)

    def _compare(self, old: Sheet, new: Sheet) -> None:
        layout = self._shape.as_copy
        sheet, theirs = layout.sheets[old.id], dict(_gists(self._copy, new))
        headers = {
            old.cell_at(table.box.top, column): header
            for table in self._tables.on(old)
            for column, header in enumerate(table.headers * table.has_header, table.box.left)
        }
        held = {(row, column) for row, column, *_ in self._base.cells.within(sheet, WHOLE_SHEET)}
        for at in sorted(held | theirs.keys()):
            was = self._base.cell(where := sheet.cell_at(*at))
            now = theirs.get(at)
            if now == gist(was.content, layout, old.id) or now == headers.get(where, BLANK):
                continue
            result = self._results.get(where)
            is_result = isinstance(was.content, Formula) or (result and result.anchor)
            if self._values_only and is_result:
                if now != gist(result and result.value, layout, old.id):
                    why = "Other results of formulas, which a CSV cannot change"
                    self._lost[why].append(layout.address(where))
                continue
            # An export spells a table's columns in full.
            spell = partial(self._tables.spell, old.id, self._base.layout.position(where) or at)
            copied = self._copy.cell(new.cell_at(*at))
            is_respelt = now == gist(was.content, layout, old.id, spell)
            if not (is_respelt or is_rounded(was.content, copied.content)):
                self._weigh(where, was, copied._replace(content=self._ours(copied.content, new.id)))

    def _weigh(self, where: CellId, was: Cell, copied: Cell) -> None:
        layout, address = self._shape.as_room, self._shape.as_copy.address(where)
        target = self._destinations.place(where, copied.content)
        if not target:
            self._lost["Changes to, or formulas on, cells that the room has moved"].append(address)
        elif not layout.position(target):
            if copied.content is not None:
                self._lost["Changes to cells that the room has deleted"].append(address)
        elif not self._alike(ours := self._room.cell(target), copied, target):
            is_as_was = _is_untouched(ours, target, was, where)
            (self.changes if is_as_was else self.conflicts).append(Change(target, was, copied))

    def _alike(self, one: Cell, other: Cell, where: CellId) -> bool:
        layout = self._shape.as_room
        return gist(one.content, layout, where.sheet) == gist(other.content, layout, where.sheet)

    def _weigh_deletions(self) -> list[Deletion]:
        """What the room has written in a line since is a conflict. Returns those that may go."""
        standing, layout = [], self._room.layout
        for deletion in self._shape.deletions:
            sheet, dimension, line = deletion
            if sheet not in layout.sheets or not layout.sheets[sheet].axis(dimension).position(
                line
            ):
                continue
            op = next(self._shape.deleting([deletion]))
            cells = [
                (at, cell) for at, cell in self._room.removed_by(op) if cell.content is not None
            ]
            newer = [at for at, cell in cells if not self._alike(cell, self._base.cell(at), at)]
            if newer and all(cell.content is None for _, cell in self._base.removed_by(op)):
                continue  # It was blank, and the room has found a use for it.
            if any(self._destinations.place(at, None) != at for at, _ in cells):
                why = "Deletions of lines that the room has sorted or moved"
                self._lost[why].append(self._base.layout.address(cells[0][0]))
                continue
            standing.append(deletion)
            self.conflicts += (Change(at, self._base.cell(at), None, deletion) for at in newer)
        return standing

    def _names(self) -> None:
        shape, sight = self._shape, Sight(self._state.version)
        for (scope, key), name in self._copy.names.items():
            owner = self._ids.get(scope or 0)
            if not name.formula or (scope and owner not in shape.as_room.sheets):
                continue
            theirs = self._anchored(name.formula, None)
            was, ours = (book.names.get((owner, key)) for book in (self._base, self._room))
            before, now = was and was.formula, ours and ours.formula
            if gist(before, shape.as_copy, None) == gist(theirs, shape.as_copy, None):
                continue
            if gist(now, shape.as_room, None) == gist(theirs, shape.as_room, None):
                continue
            if now == before:
                self._filling.append(ops.SetName(name.name, sight, theirs, owner))
                shape.told.append(f"Define {name.name} as {theirs.text(shape.as_room, None)}")
            else:
                self._lost["Names that the room has defined otherwise"].append(name.name)

    def _writing(
        self, sheet: int, cells: list[tuple[CellId, Cell, Cell]]
    ) -> Iterator[ops.Operation]:
        layout, writes, formats, styles = self._room.layout, [], [], []
        for where, original, copied in cells:
            ours = self._room.cell(where)
            writes.append(ops.Write(where.row, where.column, ours.stamp.version, copied.content))
            # A new line starts with its neighbour's formats, which the copy's need not have.
            is_new = not layout.position(where)
            code = copied.format if is_new else _format(original, ours, copied)
            if is_new or code != ours.format:
                formats.append((where.row, where.column, code or "General"))
            if copied.style and not ours.style and original.content is None:
                styles.append((where.row, where.column, copied.style))
        yield ops.WriteCells(sheet, tuple(writes))
        yield from [ops.FormatCells(sheet, tuple(formats))] * bool(formats)
        yield from [StyleCells(sheet, tuple(styles))] * bool(styles)


def _gists(book: Workbook, sheet: Sheet) -> Iterator[tuple[tuple[int, int], Hashable]]:
    for row, column, _, cell in book.cells.within(sheet, WHOLE_SHEET):
        if cell.content is not None:
            yield (row, column), gist(cell.content, book.layout, sheet.id)


def _is_untouched(ours: Cell, target: CellId, was: Cell, where: CellId) -> bool:
    """Whether it holds the same write, however moved or restored. To retype a figure is a write."""
    both_blank = ours.content is None and was.content is None
    return both_blank or ours.first_write(target) == was.first_write(where)


def _format(original: Cell, ours: Cell, copied: Cell) -> str | None:
    """Programs respell formats, so the copy's counts only where it shows another kind of thing."""
    is_new = copied.content is not None and look_of(copied.format) != look_of(original.format)
    return copied.format if is_new and copied.format else ours.format
