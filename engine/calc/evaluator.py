"""formualizer, and all that is known about it. Only a child process may import this.

It says neither which cells it recalculated nor which one it is stuck on, and its spills depend on
the order of edits. So each formula is wrapped in two calls back to Python: one notes that it has
started, and one keeps an array result here, so that formualizer only ever sees single values.
"""

import math
import re
import weakref
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from types import MethodType
from typing import Any, NamedTuple, TypeAlias, TypeVar

import formualizer

from engine.calc import errors
from engine.calc.arrays import EACH, POSITIONS
from engine.calc.each import call_for_each
from engine.calc.functions import FUNCTIONS, element
from engine.calc.operators import LAST_TERM
from engine.calc.places import DOWN, Place, place_at, split
from engine.limits import TEXT_MAX_CHARS
from engine.sheet.address import BadAddress, column_name, parse_box
from engine.sheet.values import Error, Value

T = TypeVar("T")

_ERRORS = {
    "Null": errors.NULL,
    "Div": Error("#DIV/0!"),
    "Value": errors.VALUE,
    "Ref": errors.REFERENCE,
    "Name": errors.NAME,
    "Num": errors.NUMBER,
    "Na": errors.MISSING,
    "Spill": errors.SPILL,
    "Calc": errors.FAILED,
    "Circ": errors.CIRCULAR,
}
_COMPUTED_REFERENCE = re.compile(r"(?:INDIRECT|OFFSET)\(", re.IGNORECASE)
_CANCELLED = 1e-15
"""A sum that is this small a part of its last term is 0, as in Excel."""
_CELLS_AT_ONCE = 10_000
"""The engine copies what it is given several times over."""
_KINDS = {error: kind for kind, error in _ERRORS.items()}


class Expression(NamedTuple):
    """A formula in A1, without its `=`."""

    text: str


class Element(NamedTuple):
    """Stands for its own part of the array that the formula at `anchor` gives."""

    anchor: Place


class Given(NamedTuple):
    """A formula's result, to be taken as it is."""

    rows: tuple[tuple[Value, ...], ...]


Entry: TypeAlias = Expression | Element | Given | Value


class Evaluator:
    def __init__(self, sheets: list[str], seed: int, running: memoryview) -> None:
        """`running[0]` is kept at the place of the formula being worked on, or 0."""
        self.blocked: set[Place] = set()
        """Formulas to show as #SPILL!, from when they are next entered."""
        self._sheets = sheets
        self._running = running
        self._arrays: dict[Place, list[list[Any]]] = {}
        self._given: dict[Place, list[list[Any]]] = {}
        self._last_term: Any = None
        self._visited: set[Place] = set()
        self._computes_references = self._is_loaded = False
        self._book = _new_book(seed)
        for sheet in sheets:
            self._book.add_sheet(sheet)
        self._book.register_function("SHEETROOM.START", _weakly(self._start))
        self._book.register_function("SHEETROOM.FINISH", _weakly(self._finish))
        self._book.register_function("SHEETROOM.ELEMENT", _weakly(self._element))
        self._book.register_function("SHEETROOM.GIVEN", _weakly(self._given_at))
        self._book.register_function(LAST_TERM, _weakly(self._note_last_term))
        self._book.register_function(EACH, lambda *given: call_for_each(_new_book(seed), *given))
        self._book.register_function(POSITIONS, _positions)
        self._book.register_function("SHEETROOM.CIRCULAR", lambda: _to_engine(errors.CIRCULAR))

    def offer(self, name: str, method: Callable[..., Value]) -> None:
        """Let expressions call the method."""
        call = _weakly(method)
        self._book.register_function(
            name, lambda *arguments: _to_engine(call(*map(_from_engine, arguments)))
        )

    def fill(self, values: Iterable[tuple[Place, Value]]) -> None:
        """As `enter` does, for cells that hold no formula yet."""
        for some in _lots(values):
            taken = {at: v if type(v) is float else _to_engine(v) for at, v in some}
            for (tab, row, column), block in _blocks(taken):
                self._book.set_values_batch(self._sheets[tab], row, column, block)

    def enter(self, entries: Iterable[tuple[Place, Entry]]) -> None:
        for some in _lots(entries):
            self._enter(some)
        self._is_loaded = True

    def _enter(self, entries: list[tuple[Place, Entry]]) -> None:
        values: dict[Place, Value] = {}
        formulas: dict[Place, str] = {}
        for place, entry in entries:
            self._arrays.pop(place, None)
            if isinstance(entry, Expression):
                formulas[place] = _wrapped("FINISH", place, _well_formed(entry.text))
                self._computes_references |= bool(_COMPUTED_REFERENCE.search(entry.text))
            elif isinstance(entry, Given):
                self._given[place] = [list(map(_to_engine, row)) for row in entry.rows]
                formulas[place] = _wrapped("FINISH", place, f"SHEETROOM.GIVEN({place})")
            elif isinstance(entry, Element):
                # The reference makes it wait for the anchor, and reveals a spill that feeds itself.
                _, row, column = split(entry.anchor)
                anchor = f"{entry.anchor},${column_name(column)}${row}"
                formulas[place] = _wrapped("ELEMENT", place, anchor)
            else:
                values[place] = entry
        self.fill(values.items())
        if self._is_loaded:
            for place, formula in formulas.items():
                self._replace(place, formula)
        else:
            for (tab, row, column), block in _blocks(formulas):
                self._book.set_formulas_batch(self._sheets[tab], row, column, block)
        self._visited.update(formulas)

    def _replace(self, place: Place, formula: str) -> None:
        """A batch leaves in place a value that was written lately, which then hides the result."""
        tab, row, column = split(place)
        cell = self._sheets[tab], row, column
        try:
            self._book.set_formula(*cell, formula)
        except RuntimeError as error:
            if "#CIRC!" not in str(error):
                raise
            # Only in a batch does it take a formula that names its own cell.
            self._book.set_formula(*cell, "=0")
            self._book.set_formulas_batch(*cell, [[formula]])

    def set_clock(self, clock: float) -> None:
        self._book.set_deterministic_clock(datetime.fromtimestamp(clock, UTC), "utc")

    def evaluate(self) -> dict[Place, Value]:
        """Gives the value of each formula that was entered or recalculated."""
        self._book.evaluate_all()
        if self._computes_references:
            # It notices that INDIRECT or OFFSET points at its own cell only on a second pass.
            self._book.evaluate_all()
        self._running[0] = 0
        values = {place: self.value(place) for place in self._visited}
        self._visited = set()
        return values

    def value(self, place: Place) -> Value:
        tab, row, column = split(place)
        return _from_engine(self._book.get_value(self._sheets[tab], row, column))

    def shape(self, place: Place) -> tuple[int, int]:
        """The rows and columns of the formula's result."""
        array = self._arrays.get(place)
        return (len(array), len(array[0])) if array else (1, 1)

    def _start(self, number: float) -> float:
        self._running[0] = place = int(number)
        self._visited.add(place)
        self._arrays.pop(place, None)
        self._last_term = None
        return number

    def _given_at(self, number: float) -> list[list[Any]]:
        return self._given[int(number)]

    def _note_last_term(self, term: Any) -> Any:
        self._last_term = term
        return term

    def _finish(self, number: float, result: Any) -> Any:
        place = int(number)
        if isinstance(result, list):
            if result and result[0]:
                self._arrays[place] = result
                result = result[0][0]
            else:
                result = _to_engine(errors.FAILED)
        elif type(self._last_term) is type(result) is float:
            result *= abs(result) >= abs(self._last_term) * _CANCELLED
        self._running[0] = 0
        return _to_engine(errors.SPILL) if place in self.blocked else _fit_for_a_cell(result)

    def _element(self, number: float, anchor: float, first: Any) -> Any:
        self._running[0] = 0
        array = self._arrays.get(int(anchor))
        if not array:
            return first
        return _fit_for_a_cell(element(array, *divmod(int(number - anchor), DOWN)))


def _wrapped(function: str, place: Place, arguments: str) -> str:
    """The place is worked out from ROW(), since the engine parses a formula's copies only once."""
    tab, _, column = split(place)
    start = f"SHEETROOM.START({place_at(tab, 0, column)}+ROW()*{DOWN})"
    return f"=SHEETROOM.{function}({start},{arguments})"


def place_in(entered: str, row: int) -> Place:
    """Of the formula in that row whose text the engine gives as `entered`."""
    return int(re.findall(r"\d+", entered)[0]) + row * DOWN


def _weakly(method: Callable[..., T]) -> Callable[..., T]:
    """The collector cannot see what the engine holds, so a cycle through it is never freed."""
    assert isinstance(method, MethodType)
    return MethodType(method.__func__, weakref.proxy(method.__self__))


@lru_cache(maxsize=1024)
def has_function(name: str) -> bool:
    """The engine lists none of its functions, but it counts arguments only for those it has."""
    book = _new_book(0)
    book.add_sheet("Trial")
    book.set_formulas_batch("Trial", 1, 1, [[f"={_well_formed(name)}()"]])
    book.evaluate_all()
    return _from_engine(book.get_value("Trial", 1, 1)) != errors.NAME


def _new_book(seed: int) -> formualizer.Workbook:
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    settings.workbook_seed = seed % 2**64
    settings.cycle_detection = "runtime"
    config = formualizer.WorkbookConfig(eval_config=settings, enable_changelog=False)
    book = formualizer.Workbook(config=config)
    book.set_temporal_egress("serial")
    for name, function in FUNCTIONS.items():
        book.register_function(name, function, allow_override_builtin=True)
    return book


def _positions(function: str, address: Any, is_a1: Any = True) -> Any:
    if isinstance(address, dict):
        return address
    try:
        box = parse_box(address.rpartition("!")[2] if is_a1 and isinstance(address, str) else "")
    except BadAddress:
        return _to_engine(errors.REFERENCE)
    if function == "ROW":
        array = [[float(row)] for row in range(box.top, box.bottom + 1)]
    else:
        array = [[float(column) for column in range(box.left, box.right + 1)]]
    return array if len(array) * len(array[0]) > 1 else array[0][0]


def _lots(cells: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(cells)
    while some := list(islice(rest, _CELLS_AT_ONCE)):
        yield some


def _blocks(cells: dict[Place, T]) -> Iterator[tuple[tuple[int, int, int], list[list[T]]]]:
    """The cells as full rectangles, each with its corner. Setting them singly is quadratic."""
    runs: dict[Place, list[T]] = {}
    run: list[T] = []
    for place in sorted(cells):
        if place - 1 not in cells:
            run = runs[place] = []
        run.append(cells[place])
    for corner in list(runs):
        if corner in runs:
            block = [runs.pop(corner)]
            while len(runs.get(below := corner + len(block) * DOWN, ())) == len(block[0]):
                block.append(runs.pop(below))
            yield split(corner), block


def _fit_for_a_cell(result: Any) -> Any:
    if result is None:
        return 0.0
    if isinstance(result, str) and len(result) > TEXT_MAX_CHARS:
        return _to_engine(errors.VALUE)
    if isinstance(result, float) and not math.isfinite(result):
        return _to_engine(errors.NUMBER)
    return result


def _to_engine(value: Value) -> Any:
    if isinstance(value, Error):
        return {"type": "Error", "kind": _KINDS.get(value, "Value")}
    return _well_formed(value) if isinstance(value, str) else value


def _well_formed(text: str) -> str:
    """Half of a surrogate pair would make the engine refuse the whole batch."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _from_engine(value: Any) -> Value:
    match value:
        case None | bool() | str():
            return value
        case int() | float():
            return value + 0.0  # Also turns -0.0 into 0.0.
        case {"kind": kind}:
            # The other kinds are for what it cannot parse or has not implemented.
            return _ERRORS.get(kind, errors.NAME)
        case _:
            return errors.VALUE
