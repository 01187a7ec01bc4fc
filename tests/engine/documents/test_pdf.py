import shutil
from io import BytesIO

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.documents.formats import read_text
from engine.documents.pdf import document
from engine.files.refusal import BadFile
from tests.harness.pdfs import NEW_PAGE, PRODUCERS, print_with_chromium, write_html, write_pdf

LONG = (
    "Amounts reclassified from accumulated other comprehensive income into earnings, net of the "
    "tax that was charged on them in earlier years and of Treasury fees"
)
TABLE = (
    ("", "Year ended December 31", ""),
    ("", "2019", "2018"),
    ("Revenue:", "", ""),
    ("Products", "$ 1,452.4", "$ 1,146.2"),
    (LONG, "(44.1)", "—"),
    ("Total", "$1,408.3", "$1,146.2"),
)
COLUMNS = ("", "Year ended December 31 2019", "Year ended December 31 2018")
PROSE = [
    f"The {name} segment sells long-term contracts to hospitals and to clinics, and it renews "
    "nearly all of them each year, at prices that rise with the cost of the service. "
    * 2
    + "That is all."
    for name in ("first", "second", "third", "fourth")
]


def read(content):
    blocks = read_text("a.pdf", content).blocks
    return [b.text for b in blocks if not b.table], [b.table for b in blocks if b.table]


def drawn(*pages):
    canvas = Canvas(file := BytesIO())
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


@pytest.mark.parametrize("producer", [*PRODUCERS, "ruled"])
def test_a_report_comes_back_whoever_made_the_pdf(producer):
    if producer == "libreoffice" and not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    write = PRODUCERS.get(producer, lambda items: write_pdf(items, ruled=True))
    items = ["# Sales", PROSE[0], "Sales were (in millions):", TABLE, PROSE[1]]
    blocks = read_text("a.pdf", write(items)).blocks
    assert [block.text for block in blocks] == ["Sales", *items[1:3], "", PROSE[1]]
    table = blocks[3].table
    assert (table.rows[2:], table.columns, table.scale) == (TABLE[2:], COLUMNS, 1e6)
    assert (blocks[3].heading, blocks[3].page) == ("Sales", 1)


@pytest.mark.parametrize("align", ["top", "middle", "bottom"])
def test_a_wrapped_label_keeps_its_figures_with_no_space_between_rows(align):
    style = f"<style>td {{ padding: 0 6pt; vertical-align: {align}; white-space: normal }}"
    style += "td + td { white-space: nowrap } td:first-child { width: 50% }</style>"
    _, [table] = read(print_with_chromium(write_html([TABLE]) + style))
    assert table.rows[2:] == TABLE[2:]


@pytest.mark.parametrize("repeat_rows", [0, 2])
def test_a_table_keeps_its_header_and_unit_on_the_next_page(repeat_rows):
    rows = [(f"Branch {n}", f"{n},100", f"{n},200") for n in range(1, 150)]
    items = ["In thousands:", [*TABLE[:2], *rows]]
    content = write_pdf(items, running_header="Acme Corp", repeat_rows=repeat_rows)
    blocks = read_text("a.pdf", content).blocks
    assert [block.text for block in blocks if block.text] == ["Acme Corp", "In thousands:"]
    assert [(b.page, b.table.columns, b.table.scale) for b in blocks if b.table] == [
        (page, COLUMNS, 1e3) for page in (1, 2, 3)
    ]
    assert [row for b in blocks if b.table for row in b.table.rows[2:]] == rows


def test_pages_that_are_alike_lose_nothing_but_their_furniture():
    lines = [f"Revenue was {n * 7} in the region." for n in range(8)]
    prose, _ = read(write_pdf([i for n in lines for i in (n, NEW_PAGE)], running_header="Acme"))
    assert prose == ["Acme", *lines]


@pytest.mark.parametrize("style", ["columns: 2", "columns: 3; text-align: justify"])
def test_columns_are_read_one_after_the_other(style):
    inner = "".join(f"<p>{text}</p>" for text in PROSE)
    html = write_html(["# Segments"]) + f'<div style="{style}">{inner}</div>' + write_html([TABLE])
    prose, [table] = read(print_with_chromium(html))
    assert " ".join(prose) == " ".join(["Segments", *PROSE])
    assert (table.rows[2:], table.columns) == (TABLE[2:], COLUMNS)


def test_a_table_in_one_column_does_not_take_the_prose_beside_it():
    left, right = write_html(PROSE[:2]), write_html(["Sales were:", TABLE, PROSE[2]])
    html = (
        f'<div style="display: grid; grid: auto / 1fr 1fr; gap: 20pt"><div>{left}</div><div>{right}'
    )
    prose, [table] = read(print_with_chromium(html + "<style>td + td { white-space: nowrap }"))
    assert prose == [*PROSE[:2], "Sales were:", PROSE[2]]
    assert (table.rows[2:], table.columns) == (TABLE[2:], COLUMNS)


def test_a_filings_signs_footnotes_and_two_spanning_headers():
    cell = "<td width=10 align=left>{}</td><td width=60 align=right>{}</td><td width=14>{}</td>"
    period = '<td colspan=6 align=center style="border-bottom: 1px solid">{} months ended</td><td>'
    figures = [("$", "1,200<sup>1</sup>", ""), ("$", "(950", ")"), ("$", "70", ""), ("$", "8", "")]

    def row(label, cells):
        return f"<tr><td width=250>{label}" + "<td>".join(map("".join, (cells[:2], cells[2:])))

    _, [table] = read(
        print_with_chromium(
            f"<table style='font-size: 9pt'><tr><td>{period.format('Three')}{period.format('Six')}"
            + row("", [f"<td colspan=3 align=center>{year}</td>" for year in (2019, 2018) * 2])
            + row("Sales", [cell.format(*each) for each in figures])
            + row("Margin", [cell.format("", n, "%") for n in (12, 13, 14, 15)])
        )
    )
    assert table.columns[1:] == tuple(
        f"{months} months ended {year}" for months in ("Three", "Six") for year in (2019, 2018)
    )
    assert [[cell.replace(" ", "") for cell in row] for row in table.rows[2:]] == [
        ["Sales", "$1,200", "$(950)", "$70", "$8"],
        ["Margin", "12%", "13%", "14%", "15%"],
    ]


def test_a_table_set_sideways_under_a_watermark_is_read():
    def draw(canvas):
        canvas.rotate(90)
        for index, row in enumerate(TABLE[1::2]):
            canvas.drawString(100, -100 - 16 * index, row[0])
            canvas.drawRightString(400, -100 - 16 * index, row[1])
            canvas.drawRightString(500, -100 - 16 * index, row[2])
        canvas.rotate(-45)
        canvas.drawString(300, 100, "DRAFT")

    prose, [table] = read(drawn(draw))
    assert (prose, table.rows) == (["DRAFT"], TABLE[1::2])


def test_scans_and_blank_pages_are_listed_as_unread():
    def scan(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)

    def stamped(canvas):
        canvas.beginForm("page")
        canvas.scale(0.5, 0.5)
        scan(canvas)
        canvas.endForm()
        canvas.drawString(400, 400, "ACME-000123")
        canvas.scale(2, 2)
        canvas.doForm("page")

    def recognised(canvas):
        scan(canvas)
        canvas.drawString(72, 600, "Burn was 420.", mode=3)

    progress = []
    content = drawn(recognised, scan, stamped, lambda _: None)
    text = read_text("misnamed.txt", content, lambda *each: progress.append(each))
    assert (text.pages, text.unread_pages, text.blocks[0].text) == (4, (2, 3, 4), "Burn was 420.")
    assert progress == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_form_is_read_as_it_was_filled_in():
    rows = (("Monthly burn", "420"), ("Cash", "7,560"))

    def draw(canvas):
        for y, (label, value) in zip((700, 670), rows, strict=True):
            canvas.drawString(72, y, label)
            canvas.acroForm.textfield(value, name=label, x=200, y=y - 8, height=20)

    assert read(drawn(draw))[1][0].rows == rows


def test_a_pdf_that_only_forbids_copying_is_read():
    locked = StandardEncryption("", "owner", canCopy=0, strength=128)
    assert read(write_pdf(["Burn was 420."], password=locked))[0] == ["Burn was 420."]


def test_a_balance_sheets_centred_side_and_footnote_marks_stay_out_of_its_figures():
    def draw(canvas):
        for y, row in ((700, ("", "2019", "2018")), (668, ("Cash", "70", "80"))):
            canvas.drawString(72, y, row[0])
            canvas.drawRightString(310, y, row[1])
            canvas.drawRightString(500, y, row[2])
        canvas.drawCentredString(286, 684, "ASSETS")
        line = canvas.beginText(72, 500)
        for text, rise in (("Burn", 0), ("3", 4), (" was 420", 0), ("1", 4), (" a month.", 0)):
            line.setFont("Helvetica", 12 - rise)
            line.setRise(rise)
            line.textOut(text)
        canvas.drawText(line)

    prose, [table] = read(drawn(draw))
    assert prose == ["Burn³ was 420 a month."]
    assert (table.columns, table.rows[1]) == (("", "2019", "2018"), ("ASSETS", "", ""))


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(document, "DOCUMENT_MAX_PAGES", 2)
    assert read_text("a.pdf", write_pdf(["One.", NEW_PAGE, "Two."])).pages == 2
    with pytest.raises(BadFile, match="limit of 2 pages"):
        read_text("a.pdf", write_pdf(["One.", NEW_PAGE, "Two.", NEW_PAGE, "Three."]))
