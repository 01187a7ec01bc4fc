"""How many of TAT-QA's tables come back from a PDF.

python -m tests.evals.tables FOLDER [--producer reportlab|chromium|libreoffice] [--show]
"""

import argparse
import re
from collections import Counter

from engine.documents.formats import read_text
from tests.evals import tatqa
from tests.harness.pdfs import NEW_PAGE, PRODUCERS, as_printed

_FIGURE = re.compile(r"[-$£€(\u2212\s]*\d[\d,.]*[)%\s]*")
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def _squeezed(text):
    return "".join(as_printed(text).split())


def _is_figure(cell):
    return _FIGURE.fullmatch(cell) and not _YEAR.match(cell.strip())


def _expected(table):
    """Each figure, its row's label, the header cells of its column alone, and all above it."""
    header, in_header = [], True
    for row in table:
        if any(map(_is_figure, row[1:])):
            in_header = False
            # A cell alone in its row spans, and the data set does not say which columns.
            own = [each for each in header if sum(map(bool, each[1:])) > 1 or len(each) == 2]
            for column, cell in enumerate(row):
                if column and _is_figure(cell):
                    labels = [each[column] for each in own], [each[column] for each in header]
                    yield _squeezed(cell), _squeezed(row[0]), *labels
            continue
        dated = any(_YEAR.search(cell) for cell in row[1:])
        if in_header and (dated or not row[0].strip() or not header):
            header.append(row)
        elif dated and row[0] == table[0][0]:
            header, in_header = [row], True  # Another table, under the first.


def misplaced(report, blocks):
    """The figures that are missing, or under another label, and how many there are in all."""
    found = Counter(
        (_squeezed(cell), _squeezed(row[0]), label)
        for block in blocks
        if block.table
        for row in block.table.rows
        for cell, label in zip(row[1:], block.table.columns[1:], strict=True)
    )
    wrong, expected = [], list(_expected(report.table))
    for figure, label, own, above in expected:
        years = set(_YEAR.findall(" ".join(above)))
        matches = (
            key
            for key in +found
            if key[:2] == (figure, label)
            and all(_squeezed(cell) in _squeezed(key[2]) for cell in own)
            and (not years or set(_YEAR.findall(key[2])) == years)
        )
        if key := next(matches, None):
            found[key] -= 1
        else:
            wrong.append((figure, label, own))
    return wrong, len(expected)


def _scale(report):
    """The one that the data set's annotators gave to their answers from the table."""
    given = {_SCALES.get(each.scale) for each in report.questions if each.answer_from == "table"}
    given.discard(None)
    return given.pop() if len(given) == 1 else None


def _unit_verdict(scale, blocks):
    found = {block.table.scale for block in blocks if block.table} - {None}
    return "right" if found == {scale} else "wrong" if found else "not found"


def _tables(reports, producer, show):
    """All go in one file, each from a new page, since a producer is slow to start."""
    items = [
        item
        for number, report in enumerate(reports)
        for item in (NEW_PAGE, f"# Report number {number}", *tatqa.items(report))
    ]
    blocks = [[]]
    for block in read_text("reports.pdf", PRODUCERS[producer](items[1:])).blocks:
        if block.text.startswith("Report number"):
            blocks.append([])
        blocks[-1].append(block)
    results = [misplaced(*pair) for pair in zip(reports, blocks[1:], strict=True)]
    whole = sum(not wrong for wrong, _ in results)
    lost, figures = sum(len(wrong) for wrong, _ in results), sum(count for _, count in results)
    print(f"{producer}: {whole} of {len(reports)} tables, {figures - lost} of {figures} figures")
    units = {
        number: _unit_verdict(scale, blocks[number + 1])
        for number, report in enumerate(reports)
        if (scale := _scale(report))
    }
    print(f"  units of {len(units)} tables: {dict(Counter(units.values()))}")
    for number, (wrong, _) in enumerate(results):
        if show and wrong:
            print(f"  {number}: {len(wrong)} such as {wrong[0]}")
        if show and units.get(number, "right") != "right":
            print(f"  {number}: unit {units[number]}")


def _units_alone(reports):
    """In one file, a report's "all amounts are in millions" also holds for those after it."""
    verdicts = Counter(
        _unit_verdict(scale, read_text("report.pdf", tatqa.as_pdf(report)).blocks)
        for report in reports
        if (scale := _scale(report))
    )
    print(f"reportlab, a file for each report: units {dict(verdicts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--producer", choices=PRODUCERS, action="append")
    parser.add_argument("--show", action="store_true", help="list the tables that came back wrong")
    arguments = parser.parse_args()
    loaded = tatqa.load(arguments.folder)
    for name in arguments.producer or PRODUCERS:
        _tables(loaded, name, arguments.show)
    _units_alone(loaded)
