from datetime import date

import pytest

from engine.files.upload import differences
from engine.sheet.grid import Grid
from engine.sheet.results import Result
from engine.sheet.values import Error
from tests.engine.files.books import Book, from_rows, made


def test_values_arrive_exactly_whatever_the_sheet_says_of_its_size():
    book = Book().add(
        from_rows(
            '<row r="2"><c r="B2"><v>45356.123456789012</v></c><c t="b"><v>0</v></c>'
            '<c t="e"><v>#N/A</v></c></row>'
            '<row><c t="inlineStr"><is><r><t>=a_x000D_</t></r><r><t> </t></r>'
            '<rPh><t>guide</t></rPh></is></c><c t="d"><v>2024-03-05T06:00:00Z</v></c></row>',
            before='<dimension ref="A1"/>',
        )
    )
    assert [book[at] for at in ("B2", "D2")] == [45356.123456789012, Error("#N/A")]
    assert book["C2"] is False
    assert [book["A3"], book["B3"]] == ["=a\r ", 45356.25]
    assert book.book.formulas == 0
    assert book.warnings == ""


def test_a_shared_formula_moves_with_each_cell():
    book = Book().add(
        from_rows(
            '<row><c r="B1"><f t="shared" si="0" ref="B1:C2">A1+$A$1+SUM(Jan:Mar!A1)&amp;"A1"</f>'
            '</c></row><row><c r="C2"><f t="shared" si="0"/><v>7</v></c></row>'
        )
    )
    assert book["C2"] == '=B2+$A$1+SUM(Jan:Mar!B2)&"A1"'
    assert book.upload.saved == {book.id("C2"): 7}


def test_an_arrays_other_cells_are_results_not_content():
    def fill(_, sheet):
        sheet.write_array_formula("A1:A2", "{=C1:C2*2}", None, 2)
        sheet.write_dynamic_array_formula("B1:B2", "=SORT(C1:C2)", None, 1)
        sheet.write_row("A2", [4, 2])

    book = Book().add(made(fill))
    assert (book["A1"], book.cell("A1").content.array) == ("=C1:C2*2", (2, 1))
    assert (book["B1"], book.cell("B1").content.array) == ("=SORT(C1:C2)", None)
    assert book["A2"] is book["B2"] is None
    assert [book.upload.saved[book.id(at)] for at in ("A1", "A2", "B1", "B2")] == [2, 4, 1, 2]


def test_dates_counted_from_1904_are_converted_and_durations_are_not():
    def fill(file, sheet):
        sheet.write_datetime("A1", date(2024, 3, 5), file.add_format({"num_format": 14}))
        sheet.write("A2", 1.5, file.add_format({"num_format": "[h]:mm"}))

    book = Book().add(made(fill, date_1904=True))
    assert (book["A1"], book.cell("A1").format, book["A2"]) == (45356, "m/d/yyyy", 1.5)
    assert "1904" in book.warnings


@pytest.mark.parametrize(
    ("fill", "word"),
    [
        (lambda _, s: (s.merge_range("A1:B2", "x"), s.write("B2", 1)), "hid a filled cell"),
        (lambda _, s: s.write_url("A1", "https://example.com"), "hyperlinks"),
        (lambda _, s: s.insert_textbox("A1", "x"), "text boxes"),
        (lambda _, s: s.set_row(1, options={"level": 1}), "groups of rows"),
        (lambda _, s: s.write("A1", "=TODAY()"), "TODAY"),
        (lambda _, s: s.write("A1", "=[1]Rates!A1"), "other workbooks"),
    ],
)
def test_a_warning_names_what_the_file_had_and_nothing_else(fill, word):
    (warning,) = Book().add(made(fill)).upload.warnings
    assert word in warning
    assert ";" not in warning


def test_a_chart_sheet_is_left_out_and_later_sheets_keep_their_names():
    def fill(file, _):
        chart = file.add_chart({"type": "line"})
        chart.add_series({"values": "=S!$A$1:$A$2"})
        file.add_chartsheet("Chart").set_chart(chart)
        file.add_worksheet("T")
        file.define_name("T!Rate", "=T!$A$1")

    book = Book().add(made(fill))
    assert book.upload.sheets == ("S", "T")
    assert book.book.name("Rate", book.id("T!A1").sheet)
    assert not book.book.name("Rate", book.id("A1").sheet)
    assert "charts" in book.warnings


def test_a_data_table_keeps_its_values_and_says_so():
    table = '<f t="dataTable" ref="B1:B2" r1="A1"/>'
    book = Book().add(from_rows(f'<row><c r="B1">{table}<v>3</v></c></row>'))
    assert book["B1"] == 3
    assert "S!B1" in book.warnings


def test_a_second_upload_points_at_its_own_sheets_names_and_tables():
    def fill(file, sheet):
        file.add_worksheet("T")
        file.add_worksheet("S (2)")
        file.define_name("Rate", "=T!$A$1")
        file.define_name("T!Own", "=T!$A$2")
        sheet.add_table("D1:D3", {"name": "Sales", "columns": [{"header": "Rate"}]})
        sheet.write("A1", '=T!A1*rate+SUM(Sales[Rate],S:T!B1)+T!Own&"Rate"')

    book = Book().add(made(fill)).add(made(fill))
    assert book.upload.sheets == ("S (3)", "T (2)", "S (2) (2)")
    assert book["A1"] == '=T!A1*rate+SUM(Sales[Rate],S:T!B1)+T!Own&"Rate"'
    assert book["'S (3)'!A1"] == (
        "='T (2)'!A1*Rate_2+SUM(Sales_2[Rate],'S (3):T (2)'!B1)+'T (2)'!Own&\"Rate\""
    )
    names = {name: book.book.name(name, None).formula for name in ("Rate", "Rate_2")}
    assert [f.text(book.book.layout, None) for f in names.values()] == ["=T!$A$1", "='T (2)'!$A$1"]
    assert "T to T (2)" in book.warnings
    assert "Sales to Sales_2" in book.warnings


@pytest.mark.parametrize(
    ("saved", "ours", "differs"),
    [
        ("<v>0.3</v>", 0.1 + 0.2, False),
        ("<v>0</v>", 5.6e-17, False),
        ("<v>1000000000</v>", 1000000000.02, True),
        ("<v>1e-12</v>", 2e-12, True),
        ("<v>1</v>", True, True),
        ("<v>1</v>", "1", True),
        ("<v>1</v>", Error("#NAME?"), True),
        ("<v>0</v>", None, True),
        ("<v/>", 5.0, False),
    ],
)
def test_a_result_is_flagged_unless_it_is_the_saved_one(saved, ours, differs):
    book = Book().add(from_rows(f"<row><c><f>B1</f>{saved}</c></row>"))
    results = Grid()
    results.put(book.id("A1"), Result(ours))
    book.apply(*differences(book.upload, results))
    assert (book.cell("A1").saved is not None) == differs


def test_a_result_that_spills_further_than_in_the_file_is_flagged_there():
    book = Book().add(from_rows("<row><c><f>ROW(1:2)</f><v>1</v></c></row>"))
    results = Grid()
    results.put(book.id("A1"), Result(1.0))
    results.put(book.id("A2"), Result(2.0, book.id("A1")))
    assert [flag.saved for flag in differences(book.upload, results)] == [((2, 1, ""),)]


@pytest.mark.parametrize(
    "pattern",
    [
        "=B{n}*$C{n}+D$3",
        "=SUM(B$3:B{n})",
        "=SUM(B$3:B{n},C{n}:C$3,B:B)",
        '=B{n}&"A{n}"',
        "='Q{n} Sales'!B{n}",
        '=SUM({n}:{n})&"A{n}"&"B{n}"',
        "=LOG10(B{n})+{n}",
    ],
)
def test_a_column_of_like_formulas_reads_as_each_would_alone(pattern):
    def column(rows):
        def fill(file, sheet):
            for n in range(1, 6):
                file.add_worksheet(f"Q{n} Sales")
            for n in rows:
                sheet.write_formula(f"A{n}", pattern.format(n=n))

        book = Book().add(made(fill))
        return [book[f"A{n}"] for n in rows]

    assert column(range(1, 6)) == [column([n])[0] for n in range(1, 6)]
