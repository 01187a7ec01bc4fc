"""The table logic that all formats share."""

import pytest

from engine.documents.formats import read_text


def tables(*lines, before=""):
    text = before + "\n\n" + "\n".join(f"|{line}|" for line in lines)
    return [block.table for block in read_text("a.txt", text.encode()).blocks if block.table]


@pytest.mark.parametrize("spanning", ["|Year ended June 30||", "||Year ended June 30|"])
def test_a_period_spans_its_years_wherever_it_stands(spanning):
    [table] = tables(spanning, "|2019|2018|Change", "Sales|10|8|2")
    assert table.header_rows == 2
    assert table.columns[1:] == ("Year ended June 30 2019", "Year ended June 30 2018", "Change")


def test_years_span_the_labels_that_repeat_under_them():
    [table] = tables("||2019||2018", "|Amount|%|Amount|%", "Sales|10|50|8|40")
    assert table.columns[1:] == ("2019 Amount", "2019 %", "2018 Amount", "2018 %")


def test_the_lines_of_stacked_labels_do_not_span():
    [table] = tables("|First|Second|", "|Quarter|Quarter|Total", "Sales|1|2|3")
    assert table.columns[1:] == ("First Quarter", "Second Quarter", "Total")


def test_a_sign_in_a_cell_of_its_own_joins_its_figure():
    [table] = tables("|2019|||2018||", "Sales|$|1,200||$|(30|)", "Margin||12|%||(4|)%")
    assert table.rows == (
        ("", "2019", "2018"),
        ("Sales", "$ 1,200", "$ (30)"),
        ("Margin", "12%", "(4)%"),
    )


def test_a_section_is_a_row_and_no_part_of_the_header():
    [table] = tables("|2019|2018", "Assets:||", "Cash|2019|1,800", "Debt|5|6")
    assert (table.header_rows, table.columns) == (1, ("", "2019", "2018"))
    assert table.rows[1] == ("Assets:", "", "")


def test_a_second_header_begins_a_second_table():
    first, second = tables("$m|Q1 2019|Q2 2019", "Sales|1|2", "|Q1 2018|Q2 2018", "Sales|3|4")
    assert (first.columns[1], second.columns[1]) == ("Q1 2019", "Q1 2018")
    assert second.rows[1] == ("Sales", "3", "4")
    assert second.scale == 1e6


def test_a_list_of_figures_has_no_header():
    [table] = tables("Cash|7,560", "Monthly burn|420")
    assert table.header_rows == 0


@pytest.mark.parametrize(
    ("stated", "unit", "scale"),
    [
        ("(in thousands)", "in thousands", 1e3),
        ("(In millions, except shares in thousands)", "In millions", 1e6),
        ("$'000", "$'000", 1e3),
        ("US$\u2019000", "US$\u2019000", 1e3),
        ("£m", "£m", 1e6),
        ("€ bn", "€ bn", 1e9),
        ("RMB'Million", "RMB'Million", 1e6),
        ("TEUR", "TEUR", 1e3),
        ("($000s)", "$000s", 1e3),
        ("USD k", "USD k", 1e3),
    ],
)
def test_a_unit_is_found_in_the_corner_the_header_or_a_caption(stated, unit, scale):
    for [table] in (
        tables(f"{stated}|2019|2018", "Sales|1|2"),
        tables("|2019|2018", f"|{stated}|{stated}", "Sales|1|2"),
        tables("|2019|2018", "Sales|1|2", before=stated),
    ):
        assert (table.unit, table.scale) == (unit, scale)


@pytest.mark.parametrize(
    ("before", "scale"),
    [
        ("Sales were as follows (dollars in millions, except per share data):", 1e6),
        ("All amounts are in thousands.\n\n" + "Sales grew. " * 20, 1e3),
        ("Sales rose by $5 million, to $12,000 a head", None),
        ("Our meters are in millions of homes.", None),
        ("Last year's were in millions.\n\n" + "Sales grew. " * 20, None),
    ],
)
def test_a_unit_comes_from_the_words_before_only_if_they_state_one(before, scale):
    [table] = tables("|2019|2018", "Sales|1|2", before=before)
    assert table.scale == scale


def test_one_columns_unit_is_not_the_tables():
    [table] = tables("|Shares (in thousands)|Price|Term", "Granted|10|$4.50|3")
    assert table.unit is None
