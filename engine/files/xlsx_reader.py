"""Reads an .xlsx file: its sheets, names and tables, and what it has that a room does not keep."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.files.draft import Allowance, Draft, DraftName, DraftSheet, DraftTable, listed
from engine.files.marks import mark_in
from engine.files.package import Element, Link, Package, unescaped
from engine.files.progress import Report, unreported
from engine.files.refusal import BadFile, damaged, too_large
from engine.files.styles import Styles
from engine.files.xlsx_cells import SheetReader, Source, is_text_run
from engine.limits import SHEETS_MAX, TEXT_MAX_CHARS
from engine.sheet.address import parse_box

_NOT_KEPT = {
    "charts": r"/charts/",
    "images": r"/media/",
    "threads of comments (their text stays as notes)": r"/threadedcomments/",
    "macros": r"/vbaproject\.bin|/macrosheets/",
    "pivot tables (their cells stay as values)": r"/pivottables/",
    "slicers": r"/slicers/",
    "form controls": r"/ctrlprops/|/activex/",
    "embedded objects": r"/embeddings/",
    "data connections and queries": r"/connections\.xml",
    "links to other workbooks": r"/externallinks/",
}
# Print areas, filter ranges and the like, which Excel keeps as names for its own use.
_OWN_NAMES = re.compile(r"_xl(nm|fn|pm|chart|cn|eta|ws)\.|_FilterDatabase$", re.IGNORECASE)


def read_xlsx(content: bytes, allowance: Allowance, report: Report = unreported) -> Draft:
    package = Package(content, report)
    try:
        return _read_workbook(package, _workbook_part(package), allowance)
    except (LookupError, ValueError) as fault:
        raise damaged(f"a part of it is not in the .xlsx format ({str(fault)[:80]})") from fault


def _workbook_part(package: Package) -> str:
    part = next(_parts(package.links(""), "officeDocument"), "")
    if part.endswith(".bin"):
        raise BadFile("unsupported_file", "This is a binary workbook (.xlsb). Save it as .xlsx.")
    if not part and "xl/workbook.xml" in package.parts:
        raise damaged("its list of parts is missing")
    if not part or part.startswith(("word/", "ppt/")):
        raise BadFile("unsupported_file", "This is not an Excel workbook. Save it as .xlsx.")
    return part


def _parts(links: dict[str, Link], kind: str) -> Iterator[str]:
    return (link.part for link in links.values() if link.kind == kind)


def _read_workbook(package: Package, part: str, allowance: Allowance) -> Draft:
    links = package.links(part)
    found: dict[str, list[Element]] = {
        "sheet": [],
        "definedName": [],
        "workbookPr": [],
        "calcPr": [],
    }
    for element in package.elements(part):
        found.get(element.tag, []).append(element)
    if len(found["sheet"]) > SHEETS_MAX:
        raise too_large("The workbook", SHEETS_MAX, "sheets")

    def linked(kind: str, bulk: bool = False) -> Iterable[Element]:
        part = next(_parts(links, kind), None)
        return package.elements(part, bulk=bulk) if part else ()

    has_theme = next(_parts(links, "theme"), "").lower() in package.parts
    source = Source(
        list(_strings(linked("sharedStrings", bulk=True))),
        Styles(linked("styles"), linked("theme") if has_theme else ()),
        any(each.is_on("date1904") for each in found["workbookPr"]),
    )
    tabs = [unescaped(tab.attributes["name"]) for tab in found["sheet"]]
    if len({name.casefold() for name in tabs}) < len(tabs):
        raise damaged("two of its sheets have one name")
    sheets = []
    for name, tab in zip(tabs, found["sheet"], strict=True):
        link = links.get(next((v for key, v in tab.attributes.items() if key.endswith(":id")), ""))
        if not link and not package.parts.get("xl/vbaproject.bin"):  # A macro module has no part.
            raise damaged(f"its sheet {name} is missing")
        if link and link.kind == "worksheet":
            sheets.append(DraftSheet(name, allowance))
            _read_sheet(package, link.part, sheets[-1], source)
            sheets[-1].arrangement.hidden = tab.attributes.get("state", "visible") != "visible"
    if not sheets:
        raise BadFile("unsupported_file", "The workbook has no sheet of cells.")
    if all(sheet.arrangement.hidden for sheet in sheets):
        sheets[0].arrangement.hidden = False
    if any(each.attributes["name"] == "_xlnm.Print_Area" for each in found["definedName"]):
        source.not_kept.add("print areas")
    names = list(_names(found["definedName"], tabs))
    return Draft(sheets, names, list(_warnings(package, source, found)), mark_in(package))


def _strings(elements: Iterable[Element]) -> Iterator[str]:
    runs = []
    for element in elements:
        if is_text_run(element):
            runs.append(element.text)
        elif element.tag == "si":
            yield unescaped("".join(runs))
            runs.clear()


def _read_sheet(package: Package, part: str, sheet: DraftSheet, source: Source) -> None:
    SheetReader(sheet, source).read(package.elements(part, bulk=True))
    links = package.links(part)
    sheet.tables = [_table(package.elements(table)) for table in _parts(links, "table")]
    notes = (note for each in _parts(links, "comments") for note in _notes(package, each))
    sheet.arrangement.carried = replace(sheet.arrangement.carried, notes=tuple(notes))
    for drawing in _parts(links, "drawing"):
        if drawing.lower() in package.parts and any(
            each.tag in ("sp", "cxnSp") for each in package.elements(drawing, bulk=True)
        ):
            source.not_kept.add("shapes and text boxes")


def _notes(package: Package, part: str) -> Iterator[tuple[int, int, str]]:
    runs = []
    for element in package.elements(part, bulk=True) if part.lower() in package.parts else ():
        if is_text_run(element):
            runs.append(element.text)
        elif element.tag == "comment":
            row, column, *_ = parse_box(element.attributes["ref"])
            yield row, column, unescaped("".join(runs))[:TEXT_MAX_CHARS]
            runs.clear()


def _table(elements: Iterable[Element]) -> DraftTable:
    *columns, table = (each.attributes for each in elements if each.tag in ("tableColumn", "table"))
    return DraftTable(
        unescaped(table.get("displayName") or table["name"]),
        parse_box(table["ref"]),
        tuple(unescaped(column["name"]) for column in columns),
        has_header=table.get("headerRowCount", "1") != "0",
        has_totals=table.get("totalsRowCount", "0") != "0",
    )


def _names(elements: list[Element], tabs: list[str]) -> Iterator[DraftName]:
    for element in elements:
        name, scope = unescaped(element.attributes["name"]), element.attributes.get("localSheetId")
        if element.text and not _OWN_NAMES.match(name):
            text = "=" + unescaped(element.text).removeprefix("=")
            yield DraftName(name, tabs[int(scope)] if scope else None, text)


def _warnings(package: Package, source: Source, found: dict[str, list[Element]]) -> Iterator[str]:
    parts = "\n".join(part for part in package.parts if not part.endswith("/"))
    not_kept = [what for what, pattern in _NOT_KEPT.items() if re.search(pattern, parts)]
    if not_kept := not_kept + sorted(source.not_kept):
        yield f"Not kept: {'; '.join(not_kept)}."
    if source.data_tables:
        yield f"What-if data tables became fixed values, at {listed(source.data_tables)}."
    if source.counts_from_1904:
        yield (
            "The workbook counted dates from 1904. Cells shown as dates were converted; "
            "check any date that is stored as a plain number or inside a formula."
        )
    if any(each.is_on("iterate") for each in found["calcPr"]):
        yield "The workbook iterates circular references. Here they keep their saved values."
    if any(each.attributes.get("fullPrecision") in ("0", "false") for each in found["calcPr"]):
        yield 'The workbook uses "precision as displayed". Here formulas keep full precision.'
