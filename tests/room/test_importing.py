"""An import is calculated before it is committed, and the room goes on from that calculation."""

import pytest

from engine import importing
from engine.calc.replica import Replica
from tests.engine.files.books import made


def doubling(_, sheet):
    sheet.write("A1", 2)
    sheet.write_formula("B1", "=A1*2", None, 4)


@pytest.fixture
def loads(monkeypatch):
    """How many formulas each workbook had that a calculator was sent whole."""
    counts, ask = [], Replica._ask

    def counting(self, seat, child, job, whole):
        counts.extend([job.book.formulas] * whole)
        return ask(self, seat, child, job, whole)

    monkeypatch.setattr(Replica, "_ask", counting)
    return counts


async def test_an_import_is_loaded_into_the_calculator_once(table, loads):
    ana = table.ana
    await ana.write(A1=1, B1="=A1+1")
    await ana.values()
    await ana.client.upload("Book.xlsx", made(doubling))
    assert await ana.values("S") == {"A1": 2, "B1": 4}
    await ana.write(A1=5)
    assert await ana.values() == {"A1": 5, "B1": 6}
    assert loads == [1, 2]


async def test_an_edit_made_during_an_import_is_calculated_too(table, monkeypatch):
    ana, reconcile = table.ana, importing.reconcile
    await ana.write(A1=1, B1="=A1+1")

    async def meanwhile(*arguments):
        await ana.write(A1=5)
        return await reconcile(*arguments)

    monkeypatch.setattr(importing, "reconcile", meanwhile)
    await ana.client.upload("Book.xlsx", made(doubling))
    assert await ana.values() == {"A1": 5, "B1": 6}
    assert await ana.values("S") == {"A1": 2, "B1": 4}
