"""What formulas, names and tables come to."""

import pytest

from engine.limits import NESTING_MAX, TEXT_MAX_CHARS
from engine.sheet import operations as ops
from engine.sheet.stamps import Sight
from engine.sheet.values import Error

CIRCULAR, NAME, REF, VALUE = map(Error, ["#CIRCULAR!", "#NAME?", "#REF!", "#VALUE!"])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=A1+Other!A1", 12.0),
        ("=A1>1", True),
        ("=A2", "=1+1"),
        ("=A3", Error("#N/A")),
        ("=B9", 0.0),
        ("=XFD1048576", 5.0),
        ("=1/0", Error("#DIV/0!")),
        ("=SQRT(-1)", Error("#NUM!")),
        ("=DATE(2026,1,1)", 46023.0),
        ("=NOW()", 46023.5),
        ("=SUM(S:Other!A1)", 12.0),
        ("=LAMBDA(x,x+1)(A1)", 3.0),
        ("=FORMULATEXT(A4)", "=A1 * 2"),
        ('=FORMULATEXT(INDIRECT("A"&4))&FORMULATEXT(OFFSET(A1,3,0))', "=A1 * 2=A1 * 2"),
        ("=FORMULATEXT(INDEX(A1:A5,4))", "=A1 * 2"),
        ("=FORMULATEXT(A1)", Error("#N/A")),
        ("=" + "ISFORMULA(" * 40 + "A4" + ")" * 40, Error("#CALC!")),
        ("=SUBTOTAL(9,A4:A5)", 4.0),
        ("=NOSUCH(1)", NAME),
        ("=SHEETROOM.START(1)", NAME),
        ("=[1]Budget!A1", REF),
        ("='[1]Last year'!A1", REF),
        ("=Sheet1!A1", REF),
        ("=Z99", CIRCULAR),
        ('=INDIRECT("Z99")+1', CIRCULAR),
        ("=IF(A1>5,Z99,1)", 1.0),
        (f'=LEN(REPT("x",{TEXT_MAX_CHARS}))', float(TEXT_MAX_CHARS)),
        (f'=REPT("x",{TEXT_MAX_CHARS})&"x"', VALUE),
        ("=" + "ABS(" * NESTING_MAX + "1" + ")" * NESTING_MAX, 1.0),
        ("=" + "ABS(" * (NESTING_MAX + 1) + "1" + ")" * (NESTING_MAX + 1), Error("#CALC!")),
    ],
    ids=lambda each: str(each)[:30],
)
async def test_a_formula_gets_its_value_and_spoils_no_other(room, formula, expected):
    room.write({"A1": 2, "A2": None, "A3": Error("#N/A"), "Other!A1": 10, "XFD1048576": 5})
    room.write({"A4": "=A1 * 2", "A5": "=SUBTOTAL(9,A4)"})
    room.commit(ops.WriteCells(1, (ops.Write(2, 1, 0, "=1+1"),)))
    assert repr(await room.value(formula)) == repr(expected)
    assert await room.values("A4") == [4]


async def test_text_that_is_not_valid_unicode_spoils_nothing(room):
    room.write({"A1": "a\ud800", "B1": "=LEN(A1)", "C1": '=LEN("é\ud800")'})
    assert await room.values("B1 C1") == [2, 2]


async def test_a_cycle_clears_when_it_is_broken(room):
    room.write({"A1": "=B1+1", "B1": "=A1+1", "C1": "=B1"})
    assert await room.values("A1 B1 C1") == [CIRCULAR] * 3
    room.write({"A1": 1})
    assert await room.values("B1 C1") == [2, 2]


async def test_the_time_is_that_of_the_last_edit(room):
    assert await room.value("=TODAY()") == 46023
    room.clock += 24 * 60 * 60
    room.write({"A1": 1})
    assert await room.values("Z99") == [46024]


async def test_random_numbers_follow_the_rooms_seed(room, calculators):
    room.write({"A1": "=RAND()"})
    draws = [list(await calculators.calculate(room.book, seed, 0)) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]


async def test_a_sheets_own_name_hides_the_workbooks(room):
    room.write({"A1": 1, "A2": 2, "B1": "=rate", "Other!B1": "=Rate", "B2": "=Other!Rate"})
    assert await room.values("B1") == [NAME]
    room.define("Rate", "=S!A1")
    room.define("Rate", "=S!A2", scope=2)
    assert await room.values("B1 Other!B1 B2") == [1, 2, 2]
    room.define("Rate", None, scope=2)
    room.write({"A1": 5})
    assert await room.values("B1 Other!B1") == [5, 5]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=Total*2", 8),
        ("=SUM(Items)+ROWS(Items)", 5),
        ('=SUM(INDIRECT("Items"))', 3),
        ('="Total"', "Total"),
        ("=LET(Total,Total+1,Total*2)+Total", 14),
        ("=LET(Items,100,Total)", 4),
        ("=LET(f,LAMBDA(Total,Total+1),f(Total))", 5),
        ("=Twice(Twice(Total))", 16),
        ("=ROUND(Round,0)", 1),
        ("=Loop", CIRCULAR),
        ("=Huge30", Error("#CALC!")),
    ],
)
async def test_a_name_stands_for_its_formula(room, formula, expected):
    room.write({"A1": 1, "A2": 2})
    names = {"Items": "=S!A1:A2", "Total": "=SUM(Items)+1", "Twice": "=LAMBDA(x,x*2)"}
    names |= {"Round": "=1.2", "Loop": "=Back+1", "Back": "=Loop", "Huge0": "=1"}
    names |= {f"Huge{n + 1}": f"=Huge{n}+Huge{n}" for n in range(30)}
    for name, text in names.items():
        room.define(name, text)
    assert await room.value(formula) == expected


@pytest.fixture
def sales(room):
    room.write({"B2": "Units", "C2": "Price [$]", "D2": "Net sum"})
    room.write({"B3": 1, "C3": 10, "B4": 2, "C4": 20, "B5": 300})
    room.table("Sales", "S!B2:D5", ["Units", "Price [$]", "Net sum"], totals=True)
    return room


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SUM(Sales[Units])", 3),
        ("=SUM(sales[[units]])", 3),
        ("=SUM(Sales)", 33),
        ("=SUM(Sales[])", 33),
        ("=SUM(Sales[#Data])", 33),
        ("=SUM(Sales[Price '[$']])", 30),
        ("=SUM(Sales[[Units]:[Price '[$']]])", 33),
        ("=ROWS(Sales[#All])", 4),
        ("=Sales[[#Headers],[Net sum]]", "Net sum"),
        ("=Sales[[#Totals], [Units]]", 300),
        ("=SUM(Sales[[#Data],[#Totals],[Units]])", 303),
        ("=Sales[@Units]", 2),
        ("=Sales[[#This Row],[Units]]", 2),
        ("=SUM(Sales[@])", 22),
        ("=SUM(Sales[@[Units]:[Price '[$']]])", 22),
        ('=SUM(INDIRECT("Sales[Units]"))', 3),
        ("=SUM(Sales[Nothing])", REF),
        ("=SUM(Nothing[Units])", REF),
        ("=[@Units]", REF),
    ],
)
async def test_a_table_reference_finds_its_cells(sales, formula, expected):
    assert await sales.value(formula, at="Other!H4") == expected


async def test_a_formula_in_a_table_need_not_name_it(sales):
    sales.write(
        {"D3": "=[@Units]*[@[Price '[$']]]", "D5": "=SUM([Net sum])", "F9": "=Sales[@Units]"}
    )
    assert await sales.values("D3 D5 F9") == [10, 10, VALUE]


async def test_a_table_follows_its_rows_columns_and_sheet(sales):
    sales.write({"Other!A1": "=SUM(Sales[Units])"})
    sales.commit(sales.inserting(4), ops.NameSheet(1, "Ana's Q1", Sight(0)))
    sales.write({"'Ana''s Q1'!B4": 4})
    assert await sales.values("Other!A1") == [7]
    sales.commit(sales.deleting(6))
    assert await sales.values("Other!A1") == [7]
    sales.commit(sales.deleting(2, "columns"))
    assert await sales.values("Other!A1") == [REF]
