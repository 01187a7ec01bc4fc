import pytest

from engine.files.export import write_xlsx
from engine.files.upload import differences
from engine.sheet import operations as ops
from engine.sheet.axis import Lines
from engine.sheet.grid import Grid
from engine.sheet.results import Result
from engine.sheet.stamps import Sight
from engine.sheet.values import Error
from tests.engine.files.books import Book, from_rows, made, opened, part


@pytest.fixture
def calculate(calculators):
    return lambda book: calculators.calculate(book.book, 1, 0.0)


def stored(content, address):
    """The formula as another reader finds it, in braces if it is an array formula."""
    value = opened(content)["S"][address].value
    return value if isinstance(value, str) else f"{{{value.text}}}"


@pytest.mark.parametrize(
    "value",
    [
        *(0.1 + 0.2, -5.0, 1e-300, 60.0, True, Error("#N/A"), "", " padded ", "0042", "#N/A"),
        *("=1+1", "{=A1}", "+1", "-x", "@SUM", "http://a.example", "<r>&</r>", "a\r\nb\x01_x0041_"),
        pytest.param("😀" * 20_000, id="long"),
    ],
)
def test_a_value_comes_back_exactly(value):
    book = Book("S").write(A1=f"'{value}" if isinstance(value, str) else value)
    back = Book().add(book.export()).cell("A1").content
    assert (back, type(back)) == (value, type(value))


def test_text_that_looks_like_a_formula_opens_as_text():
    sheet = opened(Book("S").write(A1="'=1+1", A2="@x", A3=-1.0).export())["S"]
    assert [cell.data_type for cell in sheet["A"]] == ["s", "s", "n"]


@pytest.mark.parametrize(
    ("typed", "in_file"),
    [
        ("=SUM(A1:A3)*2", "=SUM(A1:A3)*2"),
        ('=XLOOKUP(1,A:A,B:B)&"IFS("', '=_xlfn.XLOOKUP(1,A:A,B:B)&"IFS("'),
        ("=_xlfn.NOVEL(1)", "=_xlfn.NOVEL(1)"),
        ("=LET(x,1,y,x,x+y)+x", "=_xlfn.LET(_xlpm.x,1,_xlpm.y,_xlpm.x,_xlpm.x+_xlpm.y)+x"),
        ("=LAMBDA(a,[b],a+b)(1)", "=_xlfn.LAMBDA(_xlpm.a,_xlop.b,_xlpm.a+_xlpm.b)(1)"),
        ("=SORT(A1:A3)", "{=_xlfn._xlws.SORT(A1:A3)}"),
        ("=SUM(A1#)", "{=SUM(_xlfn.ANCHORARRAY(A1))}"),
        ("=@INDEX(A:A,1)", "=_xlfn.SINGLE(INDEX(A:A,1))"),
        # Stored as ordinary formulas, Excel would give these a different result.
        ("=SUM(A1:A3*B1:B3)", "{=SUM(A1:A3*B1:B3)}"),
        ("=SUM(LEN(A1:A3))", "{=SUM(LEN(A1:A3))}"),
        ("=SUMPRODUCT(IF(A1:A3>0,1,0))", "{=SUMPRODUCT(IF(A1:A3>0,1,0))}"),
        ("=SUMPRODUCT((A1:A3>0)*LEN(B1:B3))", "=SUMPRODUCT((A1:A3>0)*LEN(B1:B3))"),
        ("=MATCH(1,INDEX((A:A=1)*(B:B=2),0),0)", "=MATCH(1,INDEX((A:A=1)*(B:B=2),0),0)"),
        ("=@A1:A9*2", "=A1:A9*2"),
        ("=VLOOKUP(@A:A,B:C,2,0)", "=VLOOKUP(A:A,B:C,2,0)"),
    ],
)
def test_a_formula_is_stored_as_excel_stores_it_and_read_back_as_typed(typed, in_file):
    content = Book("S").write(E5=typed).export()
    assert stored(content, "E5") == in_file
    assert Book().add(content)["E5"] == typed


async def test_an_old_formula_over_a_named_range_takes_its_own_row(calculate):
    def fill(file, sheet):
        sheet.write_column("A1", [10, 20, 30])
        file.define_name("Revenue", "=S!$A$1:$A$3")
        file.define_name("Rate", "=S!$A$1")
        sheet.write_formula("B2", "=Revenue*Rate", None, 200)

    book = Book().add(made(fill))
    results = await calculate(book)
    assert book["B2"] == "=@Revenue*Rate"
    assert differences(book.upload, results) == []
    assert results.get(book.id("B3")) is None
    assert stored(book.export(results), "B2") == "=Revenue*Rate"


async def test_results_are_saved_beside_their_formulas_and_spills_spill_again(calculate):
    book = Book("S").write(A1="=SEQUENCE(2,2)", C1="=1/0", C2='=""', C3='="a"&1', C4="=A1=1")
    content = book.export(await calculate(book))
    values = opened(content, data_only=True)["S"]
    assert [values[at].value for at in ("A1", "B2", "C1", "C3", "C4")] == [
        *(1, 4, "#DIV/0!", "a1", True)
    ]
    assert stored(content, "C1") == "=1/0"
    assert opened(content)["S"]["A1"].value.ref == "A1:B2"
    back = Book().add(content)
    assert back["B2"] is None
    assert len(back.upload.saved) == 8
    assert differences(back.upload, await calculate(back)) == []


async def test_a_fixed_array_keeps_its_size(calculate):
    book = Book().add(from_rows('<row><c><f t="array" ref="A1:A3">{1;2;3}</f></c></row>'))
    back = Book().add(book.export(await calculate(book)))
    assert back.cell("A1").content.array == (3, 1)
    assert back.upload.saved[back.id("A3")] == 3


def test_formats_widths_and_names_follow_inserted_lines():
    def fill(file, sheet):
        sheet.write("B2", 5, file.add_format({"num_format": '0.0"x"'}))
        sheet.write_blank("B3", None, file.add_format({"num_format": 14}))
        sheet.set_column_pixels("B:B", 140)
        file.define_name("Rate", "=S!$B$2")
        file.define_name("S!Own", "=Rate*2")

    book = Book().add(made(fill))
    book.apply(ops.InsertLines(book.id("A1").sheet, "columns", 1, Lines(-1, 1)))
    file = opened(book.export())
    sheet = file["S"]
    assert (sheet["C2"].value, sheet["C2"].number_format) == (5, '0.0"x"')
    assert sheet["C3"].is_date
    assert sheet.column_dimensions["C"].width == 20
    assert file.defined_names["Rate"].value == "S!$C$2"
    assert sheet.defined_names["Own"].value == "Rate*2"


def sales(_, sheet):
    columns = [{"header": "Unit price"}, {"header": "Units", "total_function": "sum"}, {}]
    sheet.add_table("A1:C4", {"name": "Sales", "columns": columns, "total_row": True})


def test_typed_table_references_are_stored_in_full():
    book = Book().add(made(sales)).write(C2="=[@[Unit price]]*[@Units]")
    content = book.export()
    table = opened(content)["S"].tables["Sales"]
    assert (table.ref, table.totalsRowCount) == ("A1:C4", 1)
    assert stored(content, "C2") == "=Sales[[#This Row],[Unit price]]*Sales[[#This Row],[Units]]"
    assert stored(content, "B4") == "=SUBTOTAL(109,Sales[Units])"


def test_a_tables_columns_always_match_its_header_cells():
    book = Book().add(made(sales)).write(E1="=SUM(Sales[Units])", E2="=SUM(Sales[Column3])")
    sheet = book.write(B1="# sold").id("A1").sheet
    book.apply(
        ops.InsertLines(sheet, "columns", 2, Lines(-1, 1)),
        ops.DeleteLines(sheet, "columns", (Lines(3, 1),), Sight(0)),
    )
    content = book.export()
    page = opened(content)["S"]
    headers = ["Unit price", "Column", "# sold"]
    assert page.tables["Sales"].column_names == [cell.value for cell in page[1][:3]] == headers
    assert [stored(content, "E1"), stored(content, "E2")] == ["=SUM(Sales['# sold])", "=SUM(#REF!)"]


def test_a_link_to_another_workbook_is_declared():
    formula = "=[1]Rates!A1+'[2]Q 3'!B2+[1]!Fx[Rate]+[3]Old!#REF!"
    content = Book("S").write(A1=formula).export()
    assert stored(content, "A1") == Book().add(content)["A1"] == formula
    assert part(content, "xl/workbook.xml").count("<externalReference ") == 3
    assert 'val="Q 3"' in part(content, "xl/externalLinks/externalLink2.xml")


def test_a_tall_sheet_is_written_whole_with_its_progress():
    book = Book("S").write(A256=1.0, B256="=A256:A257*2", A257=2.0, C1048576="last")
    results, told = Grid(), []
    results.put(book.id("B256"), Result(2.0))
    results.put(book.id("B257"), Result(4.0, book.id("B256")))
    content = write_xlsx(book.book, results, report=lambda *each: told.append(each))
    back = Book().add(content)
    assert [back[at] for at in ("A256", "A257", "B257", "C1048576")] == [1, 2, None, "last"]
    assert back.upload.spills == {back.id("B256"): (2, 1)}
    assert told == [("writing", 2, 4), ("writing", 4, 4), ("writing", 4, 4), ("packing", 0, 0)]
