"""Every process must come to the same values, whatever edits it saw and however it batched them."""

import random

import pytest

from engine.sheet.formula import Saved, anchor
from engine.sheet.operations import Write, WriteCells
from engine.sheet.stamps import Stamp
from tests.engine.calc.books import Room

FORMULAS = [
    "={c}+{c}",
    "={c}*2",
    "={c}",
    '={c}&"x"',
    "={c}>1",
    "=SUM({r})",
    "=COUNTA({r})",
    '=COUNTIF({r},">1")',
    "=IF({c}>2,{c},{c})",
    "=IFERROR({c}/{c},-1)",
    "=ISBLANK({c})",
    "=SUM({w})",
    "=COUNTBLANK({w})",
    "=IF(COUNTA({w}),SUMPRODUCT(({w}=0)*1),0)",
    "=IFERROR(MATCH({c},{w},0),0)",
    "=VLOOKUP({c},{r},1,FALSE)",
    "=INDEX({r},1,1)",
    "=SUBTOTAL(9,{r})",
    "={r}",
    "={r}*2",
    "=SEQUENCE(2,2)",
    "=SEQUENCE(1+MOD(N({c}),3))",
    "=TRANSPOSE({r})",
    "=UNIQUE({r})",
    "=IF({c}>1,{r},0)",
    "=SUM({c}#)",
    "={c}#",
    '=INDIRECT("{c}")',
    '=SUM(INDIRECT("{r}"))',
    '=INDIRECT("Rate")',
    "=OFFSET({c},1,0)",
    "=OFFSET({c},0,0,2,1)",
    "=RAND()",
    "=RANDBETWEEN(1,4)",
    "=RANDARRAY(2)",
    "=NOW()",
    "=TODAY()+{c}",
    "=Rate*2",
    "=SUM(Rate)",
    "=IF({c}>2,NOSUCH(),1)",
    "=ROW()+COLUMN({c})",
    "=LEN({r})",
    "=SUMPRODUCT(ISNUMBER({r})*ROW({r}))",
    '=SUM(COUNTIF({r},{r}),COUNTIF({w},{{1,"a"}}))',
    '=LEFT(INDIRECT("{r}"))',
    '=@{w}&"x"',
    "=IF(COUNTA({w}),SUMPRODUCT((LEN({w})=1)*ROW({w})),0)",
]
COLUMNS, ROWS, FILLED_ROWS = "ABCDEF", 8, 20


def any_cell(rng, columns=COLUMNS):
    return f"{rng.choice(columns)}{rng.randint(1, ROWS)}"


def any_range(rng, columns=COLUMNS):
    left, top = rng.randrange(len(columns) - 1), rng.randint(1, ROWS)
    return f"{columns[left]}{top}:{columns[left + rng.randrange(2)]}{top + rng.randint(1, 2)}"


def any_formula(rng, columns):
    text = rng.choice(FORMULAS)
    while "{c}" in text:
        text = text.replace("{c}", any_cell(rng, columns), 1)
    column = rng.choice(columns)
    return text.format(r=any_range(rng, columns), w=f"{column}:{column}")


def any_content(rng, columns):
    if rng.random() < 0.5 or len(columns) < 2:
        return rng.choice([None, None, None, None, 0, 1, 2, 3, 4, "a", True])
    text = any_formula(rng, columns)
    if rng.random() < 0.05:
        return text, Saved(((2.0,),) * rng.randint(1, 2), rng.choice([None, "other inputs"]))
    return (text, 2, rng.randint(1, 2)) if rng.random() < 0.05 else text


def any_cells(rng, cycles):
    """A cycle forces a reload, which would hide other faults; so some runs only refer leftwards."""
    cells = [any_cell(rng) for _ in range(rng.randint(1, 3))]
    return {at: any_content(rng, COLUMNS if cycles else COLUMNS.split(at[0])[0]) for at in cells}


def any_fill(rng, room, cycles):
    """A formula copied down a column. The engine keeps copies together."""
    column = rng.randint(3, len(COLUMNS))
    text = any_formula(rng, COLUMNS if cycles else COLUMNS[: column - 1])
    layout = room.book.layout
    writes = (
        Write(*layout.sheets[1].cell_at(row + 1, column)[1:], 0, anchor(text, layout, 1, (row, 0)))
        for row in range(FILLED_ROWS)
    )
    return [WriteCells(1, tuple(writes))]


def any_operations(rng, room, cycles):
    if rng.random() < 0.04:
        return any_fill(rng, room, cycles)
    if rng.random() < 0.06:
        reshape = rng.choice([room.inserting, room.deleting])
        return [reshape(rng.randint(1, 5), rng.choice(["rows", "columns"]))]
    return room.writing(any_cells(rng, cycles))


def spelt(results):
    return {cell: repr(result) for cell, result in results}


async def play(calculators, seed, cycles, edits=60):
    rng, room = random.Random(seed), Room(calculators).open()
    known, seen = {}, 0
    if not cycles:  # The engine stores a tall sheet's edits in another way.
        room.write({f"Z{row}": row for row in range(1, 200)})
    try:
        for _ in range(edits):
            room.clock += rng.choice([0, 1, 90_000])
            if rng.random() < 0.03:
                room.define("Rate", f"=S!{rng.choice([any_cell, any_range])(rng)}")
            else:
                room.commit(*any_operations(rng, room, cycles))
            if rng.random() < 0.15:
                trial = any_operations(rng, room, cycles)
                book = room.book.after(trial, Stamp(room.version + 1, 0, 0, False))
                assert spelt(await room.calculation.what_if(trial)) == spelt(await room.fresh(book))
            if rng.random() < 0.6:
                results = spelt(await room.calculation.settled())
                assert results == spelt(await room.fresh())
                announced = {cell for _, cells in room.published[seen:] for cell in cells}
                assert {cell for cell, _ in known.items() ^ results.items()} <= announced
                known, seen = results, len(room.published)
        assert room.failures == []
    finally:
        await room.calculation.close()


@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("seed", range(3))
async def test_following_edits_gives_what_a_fresh_load_gives(calculators, seed, cycles):
    await play(calculators, seed, cycles)
