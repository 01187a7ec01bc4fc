"""Rewrites a formula in plain A1, with no defined name, table or spill reference left in it."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from engine.calc import errors, subtotals
from engine.calc.arrays import Unsupported, with_arrays_mended
from engine.calc.contents import Spelt
from engine.calc.evaluator import has_function
from engine.calc.languages import MARKED, TRANSLATED
from engine.calc.operators import with_operators_mended
from engine.calc.places import Place, Places, Range, place_at, split
from engine.calc.syntax import OWN, Call, Phrase, Unreadable, lone_token, parse
from engine.calc.tables import table_range
from engine.limits import EXPANDED_FORMULA_MAX_CHARS, NESTING_MAX, SHOWN_STRETCHES_MAX
from engine.sheet.address import WHOLE_SHEET, Box, format_box, parse_box, quote_sheet, unquote_sheet
from engine.sheet.layout import Sheet
from engine.sheet.tokens import Token, tokens
from engine.sheet.values import Error
from engine.sheet.workbook import Name, Workbook

ADDRESS_OF, SOURCE_OF = OWN + "ADDRESS", OWN + "SOURCE"

_REWRITTEN = (
    "ANCHORARRAY",
    "FORMULATEXT",
    "INDIRECT",
    "ISFORMULA",
    "LAMBDA",
    "LET",
    "SHEET",
    "SINGLE",
    "SUBTOTAL",
    OWN,
)
_ACROSS_SHEETS = re.compile(r"SUM|PRODUCT|[HV]STACK|(AVERAGE|COUNT|MAX|MIN)A?|(STDEV|VAR)[.APS]*")
_BOOLEANS = ("TRUE", "FALSE")
_SPILL_SIGN = Token("sign", "#")


class _Scope(NamedTuple):
    sheet: int | None
    """Whose names are in sight, besides the workbook's."""
    variables: frozenset[str] = frozenset()
    expanding: tuple[Name, ...] = ()
    depth: int = 0


class Translation:
    """Of the formula at one place."""

    def __init__(
        self, book: Workbook, places: Places, place: Place, spill: Callable[[Place], Box | None]
    ) -> None:
        self.anchors: set[Place] = set()
        """The formulas whose spills it has asked for the extent of."""
        self.obstacle: Error | None = None
        """Set if it cannot be calculated. It is the whole result, so IFERROR cannot hide it."""
        self._plain = ""
        self._book, self._places, self._place, self._spill = book, places, place, spill
        tab, self._row, self._column = split(place)
        self._home = places.sheets[tab]
        self._chars_left = EXPANDED_FORMULA_MAX_CHARS

    def formula(self, formula: Spelt) -> str:
        text = formula.text.removeprefix("=")
        self._plain = text if self._is_plain(formula.wording) else self.text(text)
        try:
            text = with_arrays_mended(self._plain, self._row, self._column)
        except Unsupported:
            self.obstacle = errors.NAME
        return self.obstacle.error if self.obstacle else with_operators_mended(text)

    def ranges(self) -> set[Range]:
        """All that the formula just translated may read."""
        found, strays = set(), False
        for kind, text in tokens(self._plain):
            if kind == "reference":
                sheet, box = self._cells(text)
                found.add(Range(self._places.tabs[sheet.id], box))
            elif text.upper() == "INDIRECT":
                return {Range(tab, WHOLE_SHEET) for tab in self._places.tabs.values()}
            strays |= text.upper() in (":", "OFFSET")
        return {Range(tab, WHOLE_SHEET) for tab, _ in found} if strays else found

    def _cells(self, reference: str) -> tuple[Sheet, Box]:
        prefix, _, corners = reference.rpartition("!")
        return self._book.layout.named(unquote_sheet(prefix)) or self._home, parse_box(corners)

    def _is_plain(self, wording: tuple[str, ...]) -> bool:
        """Most formulas need no rewriting, and their copies share the wording that shows it."""
        calls = _plain_calls(wording)
        if not calls:
            return calls is not None
        if self._home.language and "TEXT" in calls:
            return False
        return not any(self._book.name(function, self._home.id) for function in calls)

    def text(self, text: str) -> str:
        try:
            return self._expand(text, _Scope(self._home.id))
        except Unreadable:
            return errors.FAILED.error

    def _expand(self, text: str, scope: _Scope) -> str:
        return self._phrase(parse(self._counted(text)), scope)

    def _counted(self, text: str) -> str:
        self._chars_left -= len(text)
        if self._chars_left < 0:
            raise Unreadable(text)
        return text

    def _phrase(self, phrase: Phrase, scope: _Scope) -> str:
        if scope.depth > NESTING_MAX:
            raise Unreadable
        scope = scope._replace(depth=scope.depth + 1)
        parts: list[str] = []
        for before, node in zip([None, *phrase], phrase, strict=False):
            if node == _SPILL_SIGN and parts:
                parts[-1] = self._spilled(parts[-1])
            elif isinstance(node, Token):
                parts.append(self._token(node, scope))
            elif isinstance(before, Call) and not node.function:
                parts[-1] = self._invoke(parts[-1], node, scope)
            else:
                parts.append(self._call(node, scope))
        return "".join(parts)

    def _token(self, token: Token, scope: _Scope) -> str:
        prefix, bang, rest = token.text.rpartition("!")
        match token.kind:
            case "foreign" | "reference" | "name" | "error" if "[" in prefix:
                self.obstacle = errors.REFERENCE
                return errors.REFERENCE.error
            case "foreign":
                return errors.REFERENCE.error
            case "reference" | "name" if bang:
                sheet = self._book.layout.named(unquote_sheet(prefix))
                if not sheet:
                    return errors.REFERENCE.error
                return (
                    token.text if token.kind == "reference" else self._name(rest, sheet.id, scope)
                )
            case "name" if rest.casefold() not in scope.variables and rest.upper() not in _BOOLEANS:
                return self._name(rest, scope.sheet, scope)
            case "table":
                return self._table(token.text)
            case _:
                return token.text

    def _name(self, word: str, sheet: int | None, scope: _Scope) -> str:
        name = self._book.name(word, sheet) or self._book.name(word, self._home.id)
        if not name or not name.formula:
            return self._table(word) if word.casefold() in self._book.tables else errors.NAME.error
        if any(name is outer for outer in scope.expanding):
            return OWN + "CIRCULAR()"
        inner = _Scope(name.scope, frozenset(), (*scope.expanding, name), scope.depth)
        text = self._expand(name.formula.text(self._book.layout, None).removeprefix("="), inner)
        return text if lone_token(parse(text)) else f"({text})"

    def _table(self, text: str) -> str:
        found = table_range(text, self._book, self._home.id, self._row, self._column)
        return found.error if isinstance(found, Error) else _spell(*found)

    def _spilled(self, text: str) -> str:
        token = lone_token(parse(text))
        if not token or token.kind != "reference":
            return errors.REFERENCE.error
        sheet, cell = self._cells(token.text)
        anchor = place_at(self._places.tabs[sheet.id], cell.top, cell.left)
        self.anchors.add(anchor)
        box = self._spill(anchor)
        return _spell(sheet, box) if box else errors.REFERENCE.error

    def _call(self, call: Call, scope: _Scope) -> str:
        function = call.function.upper()
        if function.startswith(OWN):
            return errors.NAME.error
        if self._is_named_lambda(call.function, scope):
            return self._invoke(self._name(call.function, scope.sheet, scope), call, scope)
        arguments = self._arguments(call, scope)
        inside = ",".join(arguments)
        match function:
            case "ANCHORARRAY":
                return self._spilled(inside)
            case "SINGLE":
                return f"(@({inside}))"
            case "FORMULATEXT" | "ISFORMULA":
                source = f"{SOURCE_OF}(FORMULATEXT({inside}),MIN(ROW({self._counted(inside)})))"
                return source if function == "FORMULATEXT" else f"ISTEXT({source})"
            case "SUBTOTAL" if len(arguments) > 1 and arguments[0].strip() in subtotals.OF_NOTHING:
                kind = arguments[0].strip()
                shown = ",".join(part for each in arguments[1:] for part in self._shown(each))
                return f"SUBTOTAL({kind},{shown})" if shown else subtotals.OF_NOTHING[kind]
            case "SHEET" if not inside.strip():
                return str(self._places.tabs[self._home.id] + 1)
            case "SHEETS" if not inside.strip():
                return str(len(self._places.sheets))
            case "INDIRECT" if len(arguments) == 1:
                return f"INDIRECT({ADDRESS_OF}({self._place},{inside}))"
            case "INDIRECT" if arguments[1].strip().upper() in ("FALSE", "0", ""):
                self.obstacle = errors.NAME  # The engine reads no R1C1 address.
                return f"INDIRECT({inside})"
            case "TEXT" if len(arguments) == 2 and (self._home.language or "[$-" in inside):
                format = f'{MARKED}({arguments[1]},"{self._home.language or "en"}")'
                return f"{TRANSLATED}(TEXT({arguments[0]},{format}))"
            case _:
                if function and function.casefold() not in scope.variables:
                    self.obstacle = self.obstacle if has_function(function) else errors.NAME
                return f"{call.function}({inside})"

    def _shown(self, text: str) -> list[str]:
        """A range, as its stretches that are not hidden. Anything else, as it is."""
        token = lone_token(parse(text))
        if not token or token.kind != "reference":
            return [text]
        sheet, whole = self._cells(token.text)
        hidden = self._book.arrangement(sheet.id).hidden_lines["rows"]
        if not hidden:
            return [text]
        stretches = subtotals.shown(whole, sheet.rows, hidden)
        boxes = list(islice(stretches, SHOWN_STRETCHES_MAX + 1))
        if len(boxes) > SHOWN_STRETCHES_MAX:  # Or a running subtotal would cost its rows squared.
            self.obstacle = errors.FAILED
            return [text]
        return [_spell(sheet, box) for box in boxes]

    def _is_named_lambda(self, word: str, scope: _Scope) -> bool:
        # A range may share its name with a function, as Rate often does.
        name = None if word.casefold() in scope.variables else self._book.name(word, scope.sheet)
        start = name.formula.parts[0] if name and name.formula else ""
        return isinstance(start, str) and start.lstrip("= ").upper().startswith("LAMBDA(")

    def _invoke(self, function: str, call: Call, scope: _Scope) -> str:
        """The engine calls a LAMBDA only through a variable."""
        arguments = ",".join(self._phrase(argument, scope) for argument in call.arguments)
        variable = f"_lambda_{scope.depth}"
        return f"LET({variable},{function},{variable}({arguments}))"

    def _arguments(self, call: Call, scope: _Scope) -> list[str]:
        function, texts = call.function.upper(), list[str]()
        declared = ""
        for index, argument in enumerate(call.arguments):
            token = lone_token(argument)
            declares = function == "LAMBDA" or (function == "LET" and index % 2 == 0)
            if token and declares and index < len(call.arguments) - 1:
                texts.append(token.text)
                declared = token.text.casefold()
                if function == "LET":
                    continue  # Its own value cannot see it.
            elif token and (ranges := self._across_sheets(function, token)):
                texts.extend(ranges)
            else:
                texts.append(self._phrase(argument, scope))
            if declared:
                scope = scope._replace(variables=scope.variables | {declared})
        return texts

    def _across_sheets(self, function: str, token: Token) -> list[str]:
        """`Jan:Mar!B2` as one reference for each sheet."""
        if token.kind not in ("foreign", "reference") or not _ACROSS_SHEETS.fullmatch(function):
            return []
        prefix, _, box = token.text.rpartition("!")
        ends = [self._book.layout.named(name) for name in unquote_sheet(prefix).split(":")]
        tabs = sorted(self._places.tabs[sheet.id] for sheet in ends if sheet)
        if not len(ends) == len(tabs) == 2:
            return []
        sheets = self._places.sheets[tabs[0] : tabs[1] + 1]
        return [f"{quote_sheet(sheet.name)}!{box}" for sheet in sheets]


def _spell(sheet: Sheet, box: Box) -> str:
    return f"{quote_sheet(sheet.name)}!{format_box(box)}"


@lru_cache(maxsize=4096)
def _plain_calls(wording: tuple[str, ...]) -> frozenset[str] | None:
    """The functions that a formula calls; None if it needs work."""
    if sum(part.count("(") for part in wording) >= NESTING_MAX:
        return None
    functions = set()
    for kind, word in chain.from_iterable(map(tokens, wording)):
        if kind == "function" and not word.upper().startswith(_REWRITTEN) and has_function(word):
            functions.add(word.upper())
        elif kind == "name" and word.upper() in _BOOLEANS:
            continue
        elif kind in ("function", "foreign", "reference", "table", "name") or word == "#":
            return None
        if "[$-" in word or (kind == "error" and "[" in word):
            return None  # A format that names a language, or a broken link to another workbook.
    return frozenset(functions)
