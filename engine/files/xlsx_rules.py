"""Data validations and conditional formats, from a file and back to one. A room applies neither."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

from engine.files.draft import DraftRule
from engine.files.package import Element
from engine.files.styles import Styles
from engine.limits import FILE_RULES_MAX, FORMULA_MAX_CHARS
from engine.sheet.address import Box, format_corners, parse_box
from engine.sheet.axis import Axis
from engine.sheet.carried import FileRule
from engine.sheet.formula import anchor
from engine.sheet.layout import Layout, Sheet
from engine.sheet.style import Look
from engine.sheet.workbook import Workbook

_FORMULAS = ("formula", "formula1", "formula2")
_SCALES = ("colorScale", "dataBar", "iconSet")


class RuleReader:
    def __init__(
        self, rules: list[DraftRule], styles: Styles, not_kept: set[str], days: int
    ) -> None:
        """`days` is what the file's dates gain in a room."""
        self._rules, self._styles, self._not_kept, self._days = rules, styles, not_kept, days
        self._formulas: list[tuple[str, str]] = []
        self._scale = self._ranges = ""

    def take(self, element: Element) -> None:
        tag, parent = element.tag, element.parent
        if not parent:
            return
        if tag in _FORMULAS and element.text.strip():
            self._formulas.append((tag, element.text))
        elif tag == "f" and parent.tag in _FORMULAS:  # As Excel 2010 writes a validation.
            self._formulas.append((parent.tag, element.text))
        elif tag == "sqref":
            self._ranges = element.text
        elif tag == "cfvo" and parent.tag in _SCALES:
            self._scale += _xml(tag, _plain(element))
        elif tag == "color" and parent.tag in _SCALES:
            rgb = self._styles.colours.of(element.attributes) or "#000000"
            self._scale += _xml(tag, [("rgb", f"FF{rgb[1:].upper()}")])
        elif tag in _SCALES:
            self._scale = _xml(tag, _plain(element), self._scale)
        elif tag in ("dataValidation", "cfRule"):
            self._rule(element, parent)
            self._formulas, self._scale, self._ranges = [], "", ""

    def _rule(self, element: Element, parent: Element) -> None:
        attributes, formulas = dict(_plain(element)), self._formulas
        validates = element.tag == "dataValidation"
        if validates:
            ranges = attributes.pop("sqref", self._ranges)
        else:
            ranges = parent.attributes.get("sqref", "")
        if not ranges and attributes.get("type") == "dataBar":
            return  # It only refines a bar that has been kept.
        too_long = any(len(text) > FORMULA_MAX_CHARS for _, text in formulas)
        # A reference in a scale would not follow inserted lines.
        if not ranges or too_long or "$" in self._scale or len(self._rules) >= FILE_RULES_MAX:
            self._not_kept.add("some data validation" if validates else "some conditional formats")
            return
        if validates and self._days and attributes.get("type") == "date":
            formulas = [
                (tag, str(int(f) + self._days) if f.isdecimal() else f) for tag, f in formulas
            ]
        self._rules.append(
            DraftRule(
                "dataValidation" if validates else "cfRule",
                [parse_box(each) for each in ranges.split()],
                attributes,
                formulas,
                self._scale,
                self._styles.of_conditions.get(attributes.pop("dxfId", ""), Look()),
            )
        )


def rules_xml(
    book: Workbook, sheet: Sheet, number_of: Callable[[Look], int], note: Callable[[str], None]
) -> str:
    """`number_of` lists a conditional look in the file, and `note` is told of each formula."""
    conditions, validations = list[str](), list[str]()
    layout = book.layout
    fresh = (replace(each, rows=Axis(), columns=Axis()) for each in layout.every_sheet)
    imported = Layout(tuple(fresh))
    for rule in book.arrangement(sheet.id).carried.rules:
        if not (boxes := [box for area in rule.areas if (box := layout.box(area))]):
            continue
        ranges, inner = ("sqref", " ".join(map(format_corners, boxes))), rule.scale
        shift = _shift(rule, sheet, imported, _corner(boxes))
        for tag, formula in rule.formulas:
            moved = anchor(formula.text(imported, sheet.id), imported, sheet.id, shift)
            note(text := moved.text(layout, sheet.id))
            inner += _xml(tag, (), escape(text))
        if rule.tag == "dataValidation":
            validations.append(_xml(rule.tag, (*rule.attributes, ranges), inner))
        else:
            look = [("dxfId", str(number_of(rule.look)))] if rule.look != Look() else []
            own = _xml(rule.tag, (*rule.attributes, *look), inner)
            conditions.append(_xml("conditionalFormatting", [ranges], own))
    listed = _xml("dataValidations", [("count", str(len(validations)))], "".join(validations))
    return "".join(conditions) + (listed if validations else "")


def _shift(rule: FileRule, sheet: Sheet, imported: Layout, now: tuple[int, int]) -> tuple[int, int]:
    """How far the cell that is now the rule's corner was from its corner in the file."""
    top, left = _corner([box for area in rule.areas if (box := imported.box(area))])
    _, row, column = sheet.cell_at(*now)
    return max(row - top, 0), max(column - left, 0)


def _corner(boxes: list[Box]) -> tuple[int, int]:
    return min(box.top for box in boxes), min(box.left for box in boxes)


def _plain(element: Element) -> list[tuple[str, str]]:
    """Its attributes, less those of other namespaces."""
    return [each for each in element.attributes.items() if each[0].isalnum() and each[0] != "xmlns"]


def _xml(tag: str, attributes: Iterable[tuple[str, str]], inner: str = "") -> str:
    spelt = "".join(f" {key}={quoteattr(value)}" for key, value in attributes)
    return f"<{tag}{spelt}>{inner}</{tag}>"
