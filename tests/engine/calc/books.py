"""Builds workbooks from A1 text, and plays a room's part towards a Calculation."""

from engine.calc.calculation import Calculation
from engine.sheet import operations as ops
from engine.sheet.address import parse_cell, parse_range
from engine.sheet.axis import Lines
from engine.sheet.formula import Formula, Saved, anchor
from engine.sheet.results import value_of
from engine.sheet.stamps import Sight, Stamp
from engine.sheet.workbook import Workbook

SEED = 7
NOON = 1_767_268_800.0  # 1 January 2026, 12:00 UTC


class Room:
    """A bare address is on the sheet S."""

    def __init__(self, pool, cells=None, sheets=("S", "Other")):
        self.pool, self.book, self.version, self.clock = pool, Workbook(), 0, NOON
        self.calculation = None
        self.published, self.failures = [], []
        self.commit(*(ops.CreateSheet(index + 1, name) for index, name in enumerate(sheets)))
        self.write(cells or {})

    def open(self):
        self.calculation = Calculation(
            self.pool,
            self.book,
            self.version,
            SEED,
            self.clock,
            lambda version, cells: self.published.append((version, cells)),
            lambda cell, version: self.failures.append((self.book.layout.address(cell), version)),
        )
        return self

    def commit(self, *operations):
        self.version += 1
        stamp = Stamp(self.version, 1, self.version, True)
        self.book = self.book.after(operations, stamp)
        if self.calculation:
            self.calculation.advance(self.book, self.version, self.clock)

    def cell(self, address):
        sheet, row, column = parse_cell(address if "!" in address else f"S!{address}")
        return self.book.layout.named(sheet).cell_at(row, column)

    def writing(self, cells):
        """A formula given as (text, rows, columns) is of fixed size; (text, saved) is kept."""
        writes = {}
        for address, content in cells.items():
            sheet, row, column = self.cell(address)
            if isinstance(content, tuple) and isinstance(content[1], Saved):
                content = Formula(
                    anchor(content[0], self.book.layout, sheet).parts, None, content[1]
                )
            elif isinstance(content, tuple):
                content = Formula(anchor(content[0], self.book.layout, sheet).parts, content[1:])
            elif isinstance(content, str) and content.startswith("="):
                content = anchor(content, self.book.layout, sheet)
            elif type(content) is int:
                content = float(content)
            writes.setdefault(sheet, []).append(ops.Write(row, column, 0, content))
        return [ops.WriteCells(sheet, tuple(each)) for sheet, each in writes.items()]

    def write(self, cells):
        self.commit(*self.writing(cells))

    def inserting(self, at, dimension="rows"):
        before = self.book.layout.sheets[1].axis(dimension).id_at(at)
        return ops.InsertLines(1, dimension, before, Lines(-self.version - 1, 1))

    def deleting(self, at, dimension="rows"):
        lines = self.book.layout.sheets[1].axis(dimension).lines(at, at)
        return ops.DeleteLines(1, dimension, tuple(lines), Sight(self.version))

    def define(self, name, text, scope=None):
        formula = anchor(text, self.book.layout, scope) if text else None
        self.commit(ops.SetName(name, Sight(self.version), formula, scope))

    def table(self, name, address, titles, totals=False):
        sheet_name, box = parse_range(address)
        sheet = self.book.layout.named(sheet_name)
        columns = tuple((sheet.columns.id_at(box.left + i), t) for i, t in enumerate(titles))
        self.commit(ops.CreateTable(name, sheet.area_at(box), columns, True, totals))

    async def fresh(self, book=None):
        return await self.pool.calculate(book or self.book, SEED, self.clock)

    async def values(self, addresses):
        results = await (self.calculation.settled() if self.calculation else self.fresh())
        return [value_of(self.cell(each), self.book, results) for each in addresses.split()]

    async def value(self, formula, at="Z99"):
        self.write({at: formula})
        return (await self.values(at))[0]

    def last_changed(self):
        return {self.book.layout.address(cell)[2:] for cell in self.published[-1][1]}
