"""What people entered: the fold of every operation so far."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from engine import limits
from engine.sheet import inheriting
from engine.sheet import look_operations as looks
from engine.sheet import operations as ops
from engine.sheet.address import WHOLE_SHEET
from engine.sheet.arrangement import UNARRANGED, Arrangement
from engine.sheet.backdrop import Layer
from engine.sheet.charts import Charted, SetChart
from engine.sheet.formula import Content, Formula, chars_of
from engine.sheet.grid import Grid
from engine.sheet.layout import Area, CellId, Layout, Sheet
from engine.sheet.stamps import UNWRITTEN, Gap, Stamp
from engine.sheet.style import CellStyle, patched
from engine.sheet.values import Value

# Formatting a range up to this size stores each of its cells. A larger one goes in the backdrop.
STYLED_SINGLY_CELLS = 1_000
_RECENT_CELLS = 40_000
_WORDED = (str, Formula)
K = TypeVar("K")
T = TypeVar("T")
Item = TypeVar("Item", bound=tuple[Any, ...])
"""It starts with a row and a column."""


class Cell(NamedTuple):
    content: Content = None
    stamp: Stamp = UNWRITTEN
    format: str | None = None
    saved: Value = None
    """The result saved in the imported file, if ours differed."""
    failed: bool = False
    inputs: tuple[Area, ...] = ()
    """What its writer worked it out from."""
    origin: ops.Origin | None = None
    style: CellStyle | None = None
    moved: Stamp = UNWRITTEN
    """The last sort or move that involved this position."""

    @property
    def author(self) -> int:
        """Of the content, whoever has moved or restored it since."""
        return self.origin.author if self.origin else self.stamp.author

    def origin_for(self, how: Literal["moved", "restored"], where: CellId) -> ops.Origin:
        """For a write that takes this cell's content from `where`."""
        via = where, self.stamp.version
        return ops.Origin(how, *self.first_write(where), self.author, via)

    def first_write(self, where: CellId) -> tuple[CellId, int]:
        """The cell and the version at which this content, now at `where`, was entered."""
        origin = self.origin
        return (origin.cell, origin.version) if origin else (where, self.stamp.version)


BLANK = Cell()


class Name(NamedTuple):
    name: str
    scope: int | None
    formula: Formula | None
    """None once removed: the stamp is still needed to find conflicts."""
    stamp: Stamp


@dataclass
class Workbook:
    """Change only a new workbook or a fork, so that one that others hold never moves."""

    layout: Layout = field(default_factory=Layout)
    cells: Grid[Cell] = field(default_factory=Grid)
    names: dict[tuple[int | None, str], Name] = field(default_factory=dict)
    """By scope and case-folded name."""
    tables: dict[str, ops.CreateTable] = field(default_factory=dict)
    """By case-folded name."""
    arrangements: dict[int, Arrangement] = field(default_factory=dict)
    """By sheet."""
    charts: dict[int, Charted] = field(default_factory=dict)
    """By id. Those of a deleted sheet wait for its return."""
    filled: int = 0
    formulas: int = 0
    stored: int = 0
    chars: int = 0

    def fork(self) -> "Workbook":
        fork = Workbook(**vars(self))
        fork.cells = self.cells.fork()
        return fork

    def after(self, operations: Iterable[ops.Operation], stamp: Stamp) -> "Workbook":
        book = self.fork()
        for operation in operations:
            book.apply(operation, stamp)
        return book

    def cell(self, cell: CellId) -> Cell:
        return self.cells.get(cell) or self._unstored(cell)

    def _unstored(self, cell: CellId) -> Cell:
        backdrop = self.arrangement(cell.sheet).backdrop
        if not (backdrop.layers and (position := self.layout.position(cell))):
            return BLANK
        format_, style = backdrop.at(self.layout, *position)
        return Cell(format=format_, style=style)

    def extent(self, sheet: Sheet) -> tuple[int, int]:
        """The last row and the last column with any content. Few cells are looked at."""
        rows, columns = self.cells.rows_by_id(sheet.id), set[int]()
        for cells in rows.values():
            if not cells.keys() <= columns:
                columns.update(_filled(cells))
        upwards = sorted(rows, key=lambda row: sheet.rows.position(row) or 0, reverse=True)
        bottom = next((sheet.rows.position(row) for row in upwards if _filled(rows[row])), 0)
        return bottom or 0, max(filter(None, map(sheet.columns.position, columns)), default=0)

    def formula_cells(self) -> Iterator[tuple[CellId, Cell, Formula]]:
        for sheet, row, cells in self.cells.by_row() if self.formulas else ():
            for column, cell in cells.items():
                if isinstance(cell.content, Formula):
                    yield CellId(sheet, row, column), cell, cell.content

    def arrangement(self, sheet: int) -> Arrangement:
        return self.arrangements.get(sheet, UNARRANGED)

    def arranged_rows(self) -> int:
        sheets = self.arrangements.values()
        return sum(len(each.sizes["rows"]) + len(each.hidden_lines["rows"]) for each in sheets)

    def styled_by(self, op: looks.StyleArea) -> list[CellId]:
        """The cells whose own look it changes."""
        box = self.layout.box(op.area)
        if not box or op.backdrop_only:
            return []
        sheet = self.layout.sheets[op.sheet]
        if self.is_layer(op):
            return [where for _, _, where, _ in self.cells.within(sheet, box)]
        return sheet.cells_at(box)

    def is_layer(self, op: looks.StyleArea) -> bool:
        box = self.layout.box(op.area)
        return op.backdrop_only or bool(box and box.height * box.width > STYLED_SINGLY_CELLS)

    def arrange(self, op: looks.StyleArea | looks.Arranging) -> None:
        """The operation's effect on all but stored cells."""
        old = self.arrangement(op.sheet)
        if not isinstance(op, looks.StyleArea):
            self.arrangements = self.arrangements | {op.sheet: old.after(op, self.layout)}
        elif self.is_layer(op):
            backdrop = old.backdrop.under(Layer(op.area, op.patch), self.layout)
            self.arrangements = self.arrangements | {op.sheet: replace(old, backdrop=backdrop)}

    def name(self, name: str, home: int | None) -> Name | None:
        """The defined name as a formula on the sheet `home` finds it."""
        found = (self.names.get((scope, name.casefold())) for scope in (home, None))
        return next((each for each in found if each and each.formula), None)

    def removed_by(self, op: ops.DeleteLines | ops.DropSheet) -> Iterator[tuple[CellId, Cell]]:
        sheet = self.layout.sheets.get(op.sheet)
        if not sheet:
            return
        boxes = [WHOLE_SHEET]
        if isinstance(op, ops.DeleteLines):
            boxes = sheet.bands(op.dimension, op.lines)
        for box in boxes:
            for _, _, where, cell in self.cells.within(sheet, box):
                yield where, cell

    def apply(self, op: ops.Operation, stamp: Stamp, inputs: tuple[Area, ...] = ()) -> None:
        match op:
            case ops.WriteCells():
                self._write(op, stamp, inputs)
            case ops.FormatCells():
                self._restyle(op.sheet, op.formats, _formatted)
            case ops.FlagDiffering():
                for row, column, saved in op.saved:
                    where = CellId(op.sheet, row, column)
                    self.put(where, self.cell(where)._replace(saved=saved))
            case ops.FlagFailed():
                where = CellId(op.sheet, op.row, op.column)
                self.put(where, self.cell(where)._replace(failed=True))
            case looks.StyleCells():
                self._restyle(op.sheet, op.styles, partial(_styled, op))
            case looks.StyleArea():
                for where in self.styled_by(op):
                    old = self.cell(where)
                    format_, style = op.patch.over(old.format, old.style)
                    self.put(where, old._replace(format=format_, style=style))
                self.arrange(op)
            case _ if isinstance(op, looks.Arranging):
                self.arrange(op)
            case ops.SetName():
                name = Name(op.name, op.scope, op.formula, stamp)
                self.names = self.names | {(op.scope, op.name.casefold()): name}
            case SetChart():
                self.charts = {id_: each for id_, each in self.charts.items() if id_ != op.id}
                self.charts |= {op.id: Charted(op.sheet, op.chart, stamp)} if op.chart else {}
            case ops.CreateTable():
                self.tables = self.tables | {op.name.casefold(): op}
            case ops.DeleteLines() | ops.DropSheet():
                for where, _ in list(self.removed_by(op)):
                    self.put(where, None)
                self.layout = reshaped(self.layout, op, stamp)
            case ops.InsertLines():
                self.layout = reshaped(self.layout, op, stamp)
                if at := inheriting.neighbour(self.layout, op):
                    self._inherit(op, at)
            case ops.CreateSheet() | ops.NameSheet() | looks.MoveSheet():
                self.layout = reshaped(self.layout, op, stamp)
            case ops.ReviveLines() | ops.ReviveSheet():
                self.layout = reshaped(self.layout, op, stamp)

    def _inherit(self, op: ops.InsertLines, at: int) -> None:
        """Give the inserted lines the look of the line at that position."""
        if op.sheet in self.arrangements:
            most = min(limits.INHERITED_CELLS_MAX, limits.ARRANGED_ROWS_MAX - self.arranged_rows())
            widened = inheriting.widened(self.arrangements[op.sheet], self.layout, op, at, most)
            self.arrangements = self.arrangements | {op.sheet: widened}
        following = self.layout.sheets[op.sheet].axis(op.dimension).id_at(at + op.lines.size + 1)
        blanks = {}
        for where in inheriting.stored_in(self.cells, self.layout, op, at):
            cell, next_ = self.cell(where), self.cell(inheriting.in_line(where, op, following))
            blank = Cell(format=cell.format, style=inheriting.between(cell.style, next_.style))
            if blank != self._unstored(inheriting.in_line(where, op, op.lines.first)):
                blanks[where] = blank
        most = min(limits.INHERITED_CELLS_MAX, limits.STORED_CELLS_MAX - self.stored)
        if len(blanks) * op.lines.size <= most:
            for where, blank in blanks.items():
                for line in op.lines.ids:
                    self.put(inheriting.in_line(where, op, line), blank)

    def _write(self, op: ops.WriteCells, stamp: Stamp, inputs: tuple[Area, ...]) -> None:
        """New cells of one content are one object, and a ledger repeats half of its contents."""
        made: dict[int, Cell] = {}
        for cells, old, (_, column, _, content, origin) in self._to_change(op.sheet, op.writes):
            self._count(old.content, content)
            is_new = old is BLANK and not origin
            if not (is_new and (cell := made.get(id(content)))):
                moved = stamp if op.moves else old.moved
                cell = Cell._make(
                    (content, stamp, old.format, None, False, inputs, origin, old.style, moved)
                )
                if is_new:
                    _remember(made, id(content), cell)
            cells[column] = cell

    def _restyle(
        self, sheet: int, items: Iterable[tuple[int, int, T]], change: Callable[[Cell, T], Cell]
    ) -> None:
        """Cells that are one object, and are given one look, stay one object."""
        made: dict[tuple[int, int], tuple[Cell, Cell]] = {}
        for cells, old, (_, column, look) in self._to_change(sheet, items):
            if not (pair := made.get(key := (id(old), id(look)))):
                _remember(made, key, pair := (old, change(old, look)))  # `old` keeps its id taken.
            cells[column] = pair[1]

    def _to_change(
        self, sheet: int, items: Iterable[Item]
    ) -> Iterator[tuple[dict[int, Cell], Cell, Item]]:
        """For each item, the row in which its cell must now be stored, and the cell."""
        is_plain, row = not self.arrangement(sheet).backdrop.layers, None
        for item in items:
            if item[0] != row:
                cells = self.cells.own_row(sheet, row := item[0])
            if not (old := cells.get(item[1])):
                self.stored += 1
                old = BLANK if is_plain else self._unstored(CellId(sheet, *item[:2]))
            yield cells, old, item

    def put(self, where: CellId, cell: Cell | None) -> None:
        was = self.cells.get(where)
        self.stored += (cell is not None) - (was is not None)
        self._count(was.content if was else None, cell.content if cell else None)
        self.cells.put(where, cell)

    def _count(self, old: Content, new: Content) -> None:
        self.filled += (new is not None) - (old is not None)
        if type(new) in _WORDED or type(old) in _WORDED:
            self.chars += chars_of(new) - chars_of(old)
            self.formulas += isinstance(new, Formula) - isinstance(old, Formula)


def _formatted(cell: Cell, code: str) -> Cell:
    return Cell._make((*cell[:2], None if code == "General" else code, *cell[3:]))


def _styled(op: looks.StyleCells, cell: Cell, style: CellStyle | None) -> Cell:
    return cell._replace(style=patched(cell.style, style, op.properties))


def _remember(recent: dict[K, T], key: K, item: T) -> None:
    if len(recent) == _RECENT_CELLS:
        recent.clear()
    recent[key] = item


def _filled(cells: Mapping[int, Cell]) -> list[int]:
    return [column for column, cell in cells.items() if cell.content is not None]


def reshaped(layout: Layout, op: ops.Operation, stamp: Stamp) -> Layout:
    """The layout after the operation."""
    match op:
        case ops.CreateSheet():
            sheet = Sheet(op.sheet, ((stamp, op.name),), language=op.language)
        case ops.NameSheet():
            sheet = layout.including_deleted(op.sheet)
            sheet = replace(sheet, names=(*sheet.names, (stamp, op.name)))
        case ops.DropSheet():
            sheet = layout.including_deleted(op.sheet)
            sheet = replace(sheet, died=sheet.died or stamp)
        case ops.ReviveSheet():
            sheet = layout.including_deleted(op.sheet)
            if sheet.died:
                sheet = replace(sheet, died=None, gaps=(*sheet.gaps, Gap(sheet.died, stamp)))
        case ops.ReviveLines():
            sheet = layout.including_deleted(op.sheet)
            sheet = sheet.with_axis(op.dimension, sheet.axis(op.dimension).revive(op.lines, stamp))
        case ops.InsertLines():
            sheet = layout.including_deleted(op.sheet)
            axis = sheet.axis(op.dimension).insert(op.before, op.lines, stamp)
            sheet = sheet.with_axis(op.dimension, axis)
        case ops.DeleteLines():
            sheet = layout.including_deleted(op.sheet)
            sheet = sheet.with_axis(op.dimension, sheet.axis(op.dimension).delete(op.lines, stamp))
        case looks.MoveSheet():
            return layout.with_sheet_before(op.sheet, op.before, stamp)
        case _:
            return layout
    return layout.with_sheet(sheet, stamp)
