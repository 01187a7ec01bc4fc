from datetime import date
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from xlsxwriter import Workbook

from engine.documents.formats import read_text
from engine.files.refusal import BadFile
from engine.limits import UPLOAD_MAX_BYTES
from tests.harness.pdfs import write_pdf

ROWS = (("", "2019", "2018"), ("Net sales", "1,200", "950"), ("Net loss", "(30)", "(45)"))
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(name, content):
    blocks = read_text(name, content.encode() if isinstance(content, str) else content).blocks
    return [b.text for b in blocks if not b.table], [b.table for b in blocks if b.table], blocks


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "drawn",
    [
        "| | 2019 | 2018 |\n|---|--:|--:|\n| Net sales | 1,200 | 950 |\n"
        "| **Net loss** | (30) | (45) |",
        "+--+--+--+\n| | 2019 | 2018 |\n+==+==+==+\n| Net sales | 1,200 | 950 |\n"
        "|Net loss|(30)|(45)|",
        "\t2019\t2018\nNet sales\t1,200\t950\nNet loss\t(30)\t(45)",
        "\t\t2019\t2018\nNet sales\t1,200\t950\nNet loss\t(30)\t(45)",
        "              2019   2018\n             -----  -----\nNet sales    1,200    950\n"
        "Net loss      (30)   (45)",
        "                   2019   2018\nNet sales.......  1,200    950\n\n"
        "Net loss . . . .   (30)   (45)",
    ],
)
def test_text_holds_tables_however_they_are_drawn(name, ending, drawn):
    text = f"Results (in thousands):\n\n{drawn}\n\nThe end.\n".replace("\n", ending)
    prose, [table], _ = read(name, text)
    assert (table.rows, table.scale) == (ROWS, 1e3)
    assert prose == ["Results (in thousands):", "The end."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_prose_stays_verbatim(encoding):
    first = "Burn is  £420 a month.  It was\r\nless before.  Much *less*, at the café."
    prose, tables, _ = read("a.txt", f"Notes\r\n=====\r\n{first}\r\n\r\nEnd".encode(encoding))
    assert (prose, tables) == (["Notes", first, "End"], [])


def test_markdown_keeps_its_marks_and_its_headings():
    text = "---\nyear: 2019\n---\n# Cash\n\nIt is **420**,\nsee [x](y).\n\n- one\n- two\n"
    prose, _, blocks = read("a.md", text)
    assert prose == ["year: 2019", "Cash", "It is **420**,\nsee [x](y).", "- one", "- two"]
    assert [block.heading for block in blocks] == [None, None, "Cash", "Cash", "Cash"]


def test_html_gives_what_a_browser_shows():
    prose, _, blocks = read(
        "a.html",
        "<title>T</title><style>p{}</style><script>zero()</script><h1>Cash</h1><!-- no -->"
        '<p>It is <b>4</b>20\n  &amp; falling.<p style="display: none">Secret</p>'
        "<table><tr><td>•<td>First<tr><td>•<td>Second</table>"
        '<div><span style="font-weight:700">Risks</span></div>' + "<font>" * 200 + "Few.",
    )
    assert prose == ["Cash", "It is 420 & falling.", "• First", "• Second", "Risks", "Few."]
    assert blocks[-1].heading == "Risks"


def test_a_footnote_mark_or_struck_text_never_joins_a_figure():
    html = "<p>Burn<sup>3</sup> was <del>510</del><ins>420</ins><sup>1</sup> on the 2<sup>nd</sup>."
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text in ("Burn", "^3", " was ", "~510", "420", "^1", " on the 2", "^nd", "."):
        font = paragraph.add_run(text.lstrip("^~")).font
        font.superscript, font.strike = text[0] == "^", text[0] == "~"
    document.save(file := BytesIO())
    for name, content in (("a.html", html), ("a.docx", file.getvalue())):
        assert read(name, content)[0] == ["Burn³ was 420 on the 2nd."]


def test_words_page_header_comes_first_and_its_footnotes_last():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft. All amounts are in thousands."
    document.add_paragraph("Burn fell.")
    notes = f"<w:footnotes {WORD}><w:footnote><w:p><w:r><w:t>Unaudited.</w:t></w:r></w:p>"
    notes += "</w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := BytesIO())
    prose, _, _ = read("a.docx", file.getvalue())
    assert prose == ["Draft. All amounts are in thousands.", "Burn fell.", "Unaudited."]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("#,##0", "1200456"),
        ("#,##0,_);(#,##0,)", "1200.456"),
        ("0.0,,", "1.200456"),
        ('#,##0,"k"', "1200456"),
    ],
)
def test_a_workbook_that_shows_thousands_is_read_in_thousands(format, text):
    with Workbook(file := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Item", "Sales"])
        sheet.write("B1", "FY2019")
        sheet.write("B2", 1_200_456, book.add_format({"num_format": format}))
    _, [table], _ = read("a.xlsx", file.getvalue())
    assert table.rows[1] == ("Sales", text)


def test_a_filings_table_loses_its_padding_and_keeps_its_spans():
    prose, [table], _ = read(
        "a.htm",
        """<table><tr><td><p>Results</p><table><caption>In millions</caption>
        <tr><td rowspan=2></td><td colspan=7>Year ended June 30</td></tr>
        <tr><td colspan=2>2019</td><td></td><td>&nbsp;</td><td colspan=2>2018</td><td></td></tr>
        <tr><td>Sales</td><td>$</td><td>1,200<sup>1</sup></td><td></td><td></td>
            <td>$</td><td>950</td><td></td></tr>
        <tr><td>Loss</td><td colspan=2>(30</td><td>)</td><td></td><td></td><td>(45</td><td>)</td>
        </tr></table></td></tr></table>""",
    )
    assert prose == ["Results", "In millions"]
    assert table.rows[2:] == (("Sales", "$ 1,200", "$ 950"), ("Loss", "(30)", "(45)"))
    assert table.columns[1:] == ("Year ended June 30 2019", "Year ended June 30 2018")
    assert table.scale == 1e6


def test_word_keeps_headings_and_merged_cells_and_accepts_tracked_changes():
    document = docx.Document()
    document.add_heading("Cash")
    changed = document.add_paragraph("Burn is ")._p
    changed.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>510</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {WORD}><w:r><w:t>420</w:t></w:r></w:ins>"))
    made = document.add_table(4, 3)
    made.cell(0, 1).merge(made.cell(0, 2)).text = "£m"
    for row, texts in zip(made.rows[1:], ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    made.cell(2, 1).paragraphs[0].add_run("1").font.superscript = True
    document.save(file := BytesIO())
    prose, [table], blocks = read("a.docx", file.getvalue())
    assert prose == ["Cash", "Burn is 420"]
    assert (table.rows[1:], table.columns, table.unit) == (ROWS, ("", "£m 2019", "£m 2018"), "£m")
    assert blocks[-1].heading == "Cash"


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_csv_has_titles_and_several_tables(delimiter):
    rows = [["Acme"], ["in thousands"], [], *ROWS[:2], [], ROWS[2], [], ["Staff"], ["", "Q1", "Q2"]]
    rows += [["Sales", "4", "5"], ["Source: payroll."]]
    text = "\n".join(delimiter.join(f'"{c}"' for c in [*row, "", "", ""][:3]) for row in rows)
    prose, [first, second], _ = read("a.csv", text)
    assert prose == ["Acme", "in thousands", "Staff", "Source: payroll."]
    assert (first.rows, first.scale) == (ROWS, 1e3)
    assert (second.columns, second.scale) == (("", "Q1", "Q2"), None)


def test_a_workbook_gives_saved_results_and_tables_side_by_side():
    with Workbook(file := BytesIO()) as book:
        sheet = book.add_worksheet("Plan")
        sheet.merge_range("C2:D2", "Year ended June 30", None)
        sheet.write_row("B3", ["$k", 2019, 2018, None, "Loan", "Rate", "Due"])
        sheet.write_row("B4", ["Burn", 420, 0.1 + 0.2, None, "Bank"])
        sheet.write("G4", 0.045, book.add_format({"num_format": "0.0%"}))
        sheet.write("H4", date(2027, 3, 1), book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write_row("B5", ["Twice", None, 1])
        sheet.write_formula("C5", "=C4*2", None, 840)
    _, [left, right], blocks = read("a.xlsx", file.getvalue())
    assert left.rows[2:] == (("Burn", "420", "0.3"), ("Twice", "840", "1"))
    assert (left.columns[2], left.scale) == ("Year ended June 30 2018", 1e3)
    assert right.rows == (("Loan", "Rate", "Due"), ("Bank", "4.5%", "2027-03-01"))
    assert blocks[-1].heading == "Plan"


def _zip():
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("a.txt", "a")
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "code", "says"),
    [
        ("a.txt", lambda: b"", "damaged_file", "empty"),
        ("a.txt", lambda: b" \n", "unsupported_file", "no text"),
        ("a.csv", lambda: b",,\n", "unsupported_file", "no text"),
        ("a.txt", lambda: b"\x89PNG\0\0", "unsupported_file", "not a text file"),
        ("a.txt", lambda: b"a" * (UPLOAD_MAX_BYTES + 1), "file_too_large", "25,000,000"),
        ("a.png", lambda: b"\x89PNG", "unsupported_file", ".png"),
        ("a.doc", lambda: bytes.fromhex("d0cf11e0a1b11ae1"), "unsupported_file", "old Office"),
        ("a.zip", _zip, "unsupported_file", "no Word document"),
        ("a.docx", lambda: _zip()[:40], "damaged_file", "cut short"),
        ("a.pdf", lambda: b"Not found", "damaged_file", "named .pdf"),
        ("a.pdf", lambda: write_pdf(["Text."])[:300], "damaged_file", "cut short"),
        ("a.pdf", lambda: write_pdf(["Text."], password="x"), "encrypted_file", "password"),
        ("a.pdf", lambda: write_pdf([" "]), "unsupported_file", "scan"),
    ],
)
def test_a_refusal_names_its_cause(name, content, code, says):
    with pytest.raises(BadFile, match=says) as refusal:
        read_text(name, content())
    assert refusal.value.code == code
