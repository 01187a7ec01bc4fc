"""A month's close by two people and the agent, from the import to an export that recalculates."""

import re
import shutil
import subprocess
from datetime import datetime
from itertools import chain
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from playwright.sync_api import expect

from tests.browser.conftest import unavailable

# Each account's team, budget and actual.
LEDGER = {
    "Salaries": ("Product", 182_000, 179_450.25),
    "Hosting": ("Product", 41_000, 47_310.80),
    "Commissions": ("Sales", 36_500, 31_975.00),
    "Advertising": ("Sales", 28_000, 29_120.40),
    "Travel": ("Sales", 9_500, 12_688.15),
    "Rent": ("Office", 24_000, 24_000.00),
    "Legal": ("Office", 15_000, 11_400.00),
    "Rebates": ("Office", -2_000, -2_750.60),
}
TEAMS = ["Product", "Sales", "Office"]
CASH = 5_200_000
FIRST, TOTAL = 4, 4 + len(LEDGER)
MONEY = "#,##0.00_);(#,##0.00)"


@pytest.fixture
def budget(tmp_path):
    book = Workbook()
    costs = book.active
    costs.title = "Costs"
    costs.append(["Operating costs, March 2026"])
    costs.append([])
    costs.append(["Account", "Team", "Budget", "Actual", "Share"])
    for row, (account, (team, planned, _)) in enumerate(LEDGER.items(), FIRST):
        costs.append([account, team, planned, None, f"=IFERROR(D{row}/D$12,0)"])
    costs.append(["Total", None, "=SUM(C4:C11)", "=SUM(D4:D11)", "=SUM(E4:E11)"])
    for planned, actual, share in costs["C4:E12"]:
        planned.number_format, actual.number_format, share.number_format = MONEY, MONEY, "0.0%"
    for cell in costs[3]:
        cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="DDEBF7")
    for column in "ACD":
        costs.column_dimensions[column].width = 15
    costs.merge_cells("A1:D1")
    costs.freeze_panes = "B1"

    summary = book.create_sheet("Summary")
    for label, content, number_format in [
        ("Period", datetime(2026, 3, 31), "d mmm yyyy"),
        ("Cash", CASH, MONEY),
        ("Runway", "=IFERROR(ROUND(Cash/Costs!D12,2),0)", "0.00"),
        ("Largest", "=INDEX(Costs!A4:A11,MATCH(MAX(Costs!D4:D11),Costs!D4:D11,0))", "General"),
        ("Next close", "=EOMONTH(B1,1)", "d mmm yyyy"),
        *((team, f'=SUMIF(Costs!B4:B11,"{team}",Costs!D4:D11)', MONEY) for team in TEAMS),
    ]:
        summary.append([label, content])
        summary.cell(summary.max_row, 2).number_format = number_format
    summary.column_dimensions["B"].width = 15
    book.defined_names["Cash"] = DefinedName("Cash", attr_text="Summary!$B$2")
    book.save(tmp_path / "March close.xlsx")
    return tmp_path / "March close.xlsx"


def money(amount):
    return f"{amount:,.2f}" if amount >= 0 else f"({-amount:,.2f})"


class Books:
    """What the workbook should hold, worked out with no spreadsheet."""

    def __init__(self):
        self.order = list(LEDGER)
        self.actuals = {account: actual for account, (_, _, actual) in LEDGER.items()}

    @property
    def total(self):
        return sum(self.actuals.values())

    @property
    def runway(self):
        return round(CASH / self.total, 2)

    def row(self, account):
        return FIRST + self.order.index(account)

    def variance(self, account):
        return LEDGER[account][1] - self.actuals[account]

    def spent_by(self, team):
        return sum(self.actuals[account] for account in LEDGER if LEDGER[account][0] == team)

    def costs(self):
        """From the first account down: name, team, budget, actual, variance and share."""
        rows = [[name, *LEDGER[name][:2], self.actuals[name]] for name in self.order]
        rows.append(["Total", None, sum(row[2] for row in rows), self.total])
        return [[*row, row[2] - row[3], row[3] / self.total] for row in rows]

    def are_seen_by(self, person):
        rows = [(a, money(d), money(e), f"{f:.1%}") for a, _, _, d, e, f in self.costs()]
        # One look at the grid's table for screen readers is much quicker than one for each cell.
        ids = (f"#glide-cell-{x}-{y}" for y in range(FIRST - 1, TOTAL) for x in (1, 4, 5, 6))
        expect(person.page.locator(",".join(ids))).to_have_text([*chain(*rows)])

    def are_in(self, path):
        saved = load_workbook(path, data_only=True)
        rows = saved["Costs"].iter_rows(min_row=FIRST, max_col=6, values_only=True)
        assert [list(row) for row in rows] == [pytest.approx(row, abs=1e-8) for row in self.costs()]
        period, cash, runway, largest, following, *teams = (c.value for c in saved["Summary"]["B"])
        assert (period, following) == (datetime(2026, 3, 31), datetime(2026, 4, 30))
        assert (cash, runway, largest) == (CASH, self.runway, max(LEDGER, key=self.actuals.get))
        assert teams == pytest.approx([self.spent_by(team) for team in TEAMS], abs=1e-8)


def calculated_by_libreoffice(export, folder):
    """LibreOffice may trust a file's saved results, so it is given the formulas alone."""
    bare = folder / "Bare.xlsx"
    with ZipFile(export) as source, ZipFile(bare, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"</f><v>[^<]*</v>", b"</f>", source.read(name)))
    results = load_workbook(bare, data_only=True)
    assert {
        results[sheet.title][cell.coordinate].value
        for sheet in load_workbook(bare)
        for row in sheet
        for cell in row
        if cell.data_type == "f"
    } == {None}
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", folder / "calculated", bare]
    subprocess.run(["soffice", profile, *convert], check=True, timeout=120)
    return folder / "calculated" / bare.name


def test_two_people_and_the_agent_close_a_month(server, visit, budget, tmp_path):
    books = Books()

    # Ana imports the budget, and invites Ben.
    ana = visit(server.url)
    ana.page.get_by_label("Your name").fill("Ana")
    ana.page.get_by_label("Drop a workbook here").set_input_files(budget)
    ana.button("Open in a new room").click()
    ana.button("Share").click()
    ben = visit(ana.page.get_by_label("Invite link").input_value(), "Ben")
    ana.button("Close").click()
    planned = sum(amount for _, amount, _ in LEDGER.values())
    ben.sees(A4="Salaries", C11="(2,000.00)", C12=money(planned), D12="0.00")

    # Ben pastes the actuals as the ledger prints them, while Ana is in another cell.
    ana.begin("A14", "Prepared by Ana")
    ben.go("D4")
    ben.paste("".join(f"{money(amount)}\r\n" for amount in books.actuals.values()))
    ana.sees(D11="(2,750.60)", D12=money(books.total), E12="100.0%")
    ana.press("Escape")

    # Ana adds a column inside the table, and fills it.
    ana.go("E3")
    ana.menu("Insert column left")
    ana.enter("E3", "Variance")
    ana.keyboard.type("=C4-D4\n")
    ana.go("E4:E12")
    ana.press("Control+d")
    books.are_seen_by(ben)

    # Ben sorts the worst overspend to the top. The header and the total stay.
    ben.go("E6")
    ben.menu("Sort…")
    expect(ben.page.get_by_role("dialog")).to_have_accessible_name("Sort A4:F11")
    ben.button("Sort for everyone").click()
    books.order.sort(key=books.variance)
    books.are_seen_by(ana)

    # Ana formats.
    ana.go("A12:F12")
    ana.press("Control+b")
    ana.go("C4:C12")
    ana.page.get_by_role("button", name="Number format").click()
    ana.page.get_by_role("menuitem", name="Accounting").click()
    ben.sees(C12=f"{planned:,}", **{f"C{books.row('Rebates')}": "(2,000)"})

    # Ben queries a figure. Ana has the agent correct it, and Ben reviews that.
    legal = f"D{books.row('Legal')}"
    ben.go(legal)
    ben.menu("Add a comment")
    expect(ben.page.get_by_label("Comment", exact=True)).to_be_focused()
    ben.keyboard.type("Is the late invoice in this?\n")
    ana.page.get_by_role("img", name=f"Comment on {legal}").click()
    expect(ana.page.get_by_role("article", name="Thread")).to_contain_text("the late invoice")
    ana.page.get_by_label("Reply", exact=True).fill("@agent set this to 18,900")
    ana.press("Enter")
    queue = ben.tab("Review")
    before = books.total
    expect(queue).to_contain_text("Legal, Office · Actual11,400.00→18,900.00")
    expect(queue).to_contain_text(f"{money(before)}→{money(before + 7_500)}")
    ana.sees(D12=money(before))
    queue.get_by_label("Reason").fill("Invoice 2291")
    queue.get_by_role("button", name="Approve").click()
    books.actuals["Legal"] = 18_900
    books.are_seen_by(ana)
    history = ana.page.get_by_role("region", name="Cell history")
    expect(history).to_contain_text("Asked by Ana · Approved by Ben: “Invoice 2291”")

    # Ana clears the wrong cells. Her undo spares the one that Ben has entered since.
    ana.go("D4:D5")
    ana.press("Delete")
    ben.sees(D12=money(books.total - books.actuals["Hosting"] - books.actuals["Travel"]))
    ben.enter("D5", "12,950.15")
    books.actuals["Travel"] = 12_950.15
    ana.sees(D5="12,950.15")
    ana.press("Control+z")
    expect(ana.page.get_by_role("status", name="Not all was undone")).to_contain_text("Costs!D5")
    books.are_seen_by(ben)

    # Ana names a checkpoint, and later compares it with a late adjustment of Ben's.
    versions = ana.tab("Versions")
    versions.get_by_label("Checkpoint name").fill("First pass")
    ana.press("Enter")
    checkpoint = versions.get_by_role("listitem", name="First pass")
    expect(checkpoint).to_be_visible()
    total, runway, rent = books.total, books.runway, f"D{books.row('Rent')}"
    ben.enter(rent, "=24000+1800")
    books.actuals["Rent"] = 25_800
    ana.sees(D12=money(books.total))
    checkpoint.get_by_role("button", name="Compare with now").click()
    changes = ana.page.get_by_role("dialog", name="Changes from")
    for cell, text in {
        f"Costs!{rent}": "24,000.0025,800.00=24000+1800BBen",
        "Costs!D12": f"{money(total)}=SUM(D4:D11){money(books.total)}",
        "Summary!B3": re.compile(f"{runway:.2f}=.*{books.runway:.2f}="),
    }.items():
        row = changes.get_by_role("row", name=re.compile(f"^{cell} "))
        expect(row).to_contain_text(text)
    restoring = changes.get_by_role("row").get_by_role("button", name="Restore")
    expect(restoring).to_have_text(["Restore 24,000.00…"])
    ana.press("Escape")

    ben.page.get_by_role("tab", name="Summary").click()
    ben.sees(B3=f"{books.runway:.2f}", B4="Salaries", B8=money(books.spent_by("Office")))
    ben.button("File").click()
    with ben.page.expect_download() as download:
        ben.page.get_by_role("menuitem", name="Download the workbook").click()
    export = tmp_path / "Export.xlsx"
    download.value.save_as(export)
    books.are_in(export)
    costs = load_workbook(export)["Costs"]
    assert [cell.value for cell in costs[4][4:6]] == ["=C4-D4", "=IFERROR(D4/D$12,0)"]
    assert costs["E3"].fill.fgColor.rgb.endswith("DDEBF7") and costs["E12"].font.bold
    assert (costs.freeze_panes, str(costs.merged_cells)) == ("B1", "A1:D1")
    assert "Is the late invoice in this?" in costs[legal].comment.text

    if not shutil.which("soffice"):
        unavailable("The close passed, but its export was not recalculated: install LibreOffice")
    books.are_in(calculated_by_libreoffice(export, tmp_path))
