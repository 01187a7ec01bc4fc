"""Rewrites the uses of arrays that the engine gets wrong, in a formula that is in plain A1.

Given an array where it expects one value, the engine mostly reads the first cell and says nothing.
Such a call is handed to `EACH`, which makes it once for each cell.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

from engine.calc import errors, signatures
from engine.calc.syntax import OWN, Call, Phrase, Unreadable, lone_token, parse
from engine.limits import COLUMNS_MAX, EXPANDED_FORMULA_MAX_CHARS, ROWS_MAX
from engine.sheet.address import Box, column_name, column_number, format_box, parse_box
from engine.sheet.tokens import Token, tokens

EACH = OWN + "EACH"
"""Takes a function's name, a letter for the role of each argument, and then the arguments."""
POSITIONS = OWN + "POSITIONS"
"""Takes "ROW" or "COLUMN", and then the arguments of INDIRECT."""
PADDED = OWN + "PADDED"
"""Takes an array, and the rows and columns to fill it out to with #N/A."""
BY_CELL, WHOLE, OPEN_ENDED, OMITTED = "cwlo"

_PARTICULARS = re.compile(
    r'"[^"]*"'
    r"|\b([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?\b(?![(!])"
    r"|(?<![\w:$.])\d*\.\d+"
)
_ITEM = r'"(?:[^"]|"")*+"|[-\w.]++'
_LIST = re.compile(rf"\{{(?:{_ITEM})(?:(?:,(?:{_ITEM}))*|(?:;(?:{_ITEM}))*)\}}")


class _Size(IntEnum):
    ONE = 0
    UNKNOWN = 1
    MANY = 2


class _Part(NamedTuple):
    text: str
    size: _Size = _Size.ONE
    box: Box | None = None
    """Its cells, if it is nothing but a reference."""
    shape: tuple[int, int] | None = None
    """Its rows and columns, if it is an array whose size the text shows."""


_Variables: TypeAlias = Mapping[str, _Size]


class Unsupported(Exception):
    """The engine would give an error for this part alone, which IFERROR could hide."""


def with_arrays_mended(text: str, row: int, column: int) -> str:
    """For the formula in that row and column. Raises `Unsupported`."""
    simple = "(" not in text and ":" not in text
    if "@" not in text and (simple or _is_sound(_PARTICULARS.sub(partial(_stand_in, {}), text))):
        return text
    return _mended(text, row, column)


def _stand_in(sizes: dict[int, int], match: re.Match[str]) -> str:
    """Keeps only which ranges are alike in size, so that a formula's copies are examined once."""
    left, top, right, bottom = match.groups()
    if not right:
        return "A1" if left else "2"
    width, height = (
        sizes.setdefault(abs(span), len(sizes) + 2) if span else 1
        for span in (column_number(right) - column_number(left), int(bottom) - int(top))
    )
    return f"A1:{column_name(width)}{height}"


@lru_cache(maxsize=4096)
def _is_sound(text: str) -> bool:
    return _mended(text, 1, 1) == "".join(t.text for t in tokens(text) if t.kind != "space")


def _mended(text: str, row: int, column: int) -> str:
    try:
        mending, phrase = _Mending(row, column, set()), parse(text)
        mended = mending.phrase(phrase, {})
        # Only after one reading are all the whole columns known.
        return (mending.phrase(phrase, {}) if len(mending.columns) > 1 else mended).text
    except Unreadable:
        return errors.FAILED.error


class _Mending(NamedTuple):
    row: int
    column: int
    columns: set[str]
    """The whole columns that are worked on cell by cell."""

    def phrase(self, phrase: Phrase, variables: _Variables) -> _Part:
        parts: list[_Part] = []
        for node in phrase:
            if isinstance(node, Token) and node.kind == "space":
                continue
            part = self._call(node, variables) if isinstance(node, Call) else _read(node, variables)
            if len(part.text) > EXPANDED_FORMULA_MAX_CHARS:
                raise Unreadable
            if parts and parts[-1].box and part.box:
                parts[-1] = _intersection(parts[-1], part)
            elif parts and parts[-1].text == "@":
                parts[-1] = self._own_cell(part)
            else:
                parts.append(part)
        if len(parts) == 1:
            return parts[0]
        if any(part.text == ":" for part in parts):
            return _Part("".join(part.text for part in parts), _Size.MANY)
        parts = _padded(list(map(self._aligned, parts)))
        return _Part("".join(part.text for part in parts), _largest(parts), shape=_shape(parts))

    def _own_cell(self, part: _Part) -> _Part:
        """The engine's own `@` turns a blank into 0."""
        if not (box := part.box):
            return _Part("@" + part.text)
        row = self.row if box.height > 1 else box.top
        column = self.column if box.width > 1 else box.left
        if not box.holds(row, column):
            return _Part(errors.VALUE.error)
        sheet, bang, _ = part.text.rpartition("!")
        cell = Box(row, column, row, column)
        return _Part(sheet + bang + format_box(cell), box=cell)

    def _aligned(self, part: _Part) -> _Part:
        """The engine ends each whole column at its own last cell. These end at the furthest."""
        if not part.box or part.box.height < ROWS_MAX:
            return part
        self.columns.add(part.text)
        height = "MAX(" + ",".join(f'ROWS({each}&"")' for each in sorted(self.columns)) + ")"
        return _Part(f"OFFSET({part.text},0,0,{height})", _Size.MANY)

    def _call(self, call: Call, variables: _Variables) -> _Part:
        function, arguments = call.function.upper(), self._arguments(call, variables)
        first = arguments[0]
        if function in signatures.MISSING or (not function and len(arguments) > 1):
            raise Unsupported
        if function == "FORMULATEXT" and first.size is _Size.MANY:
            raise Unsupported
        if not function:
            return first if first.box else first._replace(text=f"({first.text})")
        if function in ("ROW", "COLUMN") and first.size and len(arguments) == 1:
            return _positions(function, self._aligned(first) if function == "ROW" else first)
        if function in ("ROWS", "COLUMNS") and first.box and len(arguments) == 1:
            # It reads no cell, so the usual counter `ROWS(B$5:B5)` in B5 is no cycle.
            return _Part(str(first.box.height if function == "ROWS" else first.box.width))
        if function in ("N", "T") and first.box and first.size:
            return _Part(f"{function}(INDEX({first.text},1,1))")
        if function == "AGGREGATE" and (ranked := _ranked(arguments)):
            return self._apply(*ranked)
        if function.casefold() in variables:
            return _Part(f"{call.function}({_joined(arguments)})", _Size.UNKNOWN)
        return self._apply(call.function, arguments)

    def _apply(self, name: str, arguments: list[_Part]) -> _Part:
        function = name.upper()
        size = _largest(
            [a for i, a in enumerate(arguments) if signatures.takes_one_value(function, i)]
        )
        # INDEX must stay a reference where it can. It refuses an array, so no doubt is silent.
        if size is _Size.MANY or (size and function != "INDEX"):
            if (
                function.endswith(("IF", "IFS"))
                and function != "IFS"
                and (listed := _for_each_criterion(function, arguments))
            ):
                return listed
            arguments = [
                a if _is_whole(function, i) else self._aligned(a) for i, a in enumerate(arguments)
            ]
            return _for_each_cell(function, arguments, size)
        if function in ("FILTER", "SUMPRODUCT") or (
            function == "IF" and arguments[0].size is _Size.MANY
        ):
            arguments = list(map(self._aligned, arguments))
        shape = None
        if function in signatures.MAPPED_BY_ENGINE and arguments[0].shape:
            arguments = _padded(arguments)
            shape = _shape(arguments)
        return _Part(
            f"{name}({_joined(arguments)})", _result_size(function, arguments), None, shape
        )

    def _arguments(self, call: Call, variables: _Variables) -> list[_Part]:
        function, parts = call.function.upper(), list[_Part]()
        for index, argument in enumerate(_without_unions(call)):
            parts.append(self.phrase(argument, variables))
            if function == "LAMBDA" and lone_token(argument):
                variables = {**variables, parts[-1].text.casefold(): _Size.UNKNOWN}
            elif function == "LET" and index % 2:
                variables = {**variables, parts[-2].text.casefold(): parts[-1].size}
        return parts


def _without_unions(call: Call) -> Iterator[Phrase]:
    """`SUM((A1,B2))` is `SUM(A1,B2)`."""
    for argument in call.arguments:
        match argument:
            case [Call("", members)] if call.function.upper() in signatures.POOL_ARGUMENTS:
                yield from members if len(members) > 1 else [argument]
            case _:
                yield argument


def _intersection(one: _Part, other: _Part) -> _Part:
    (sheet, bang, _), a, b = one.text.rpartition("!"), one.box, other.box
    if not (a and b) or sheet != other.text.rpartition("!")[0]:
        raise Unsupported
    if not (box := a.overlap(b)):
        return _Part(errors.NULL.error)
    return _read(Token("reference", sheet + bang + format_box(box)), {})


def _shape(parts: list[_Part]) -> tuple[int, int] | None:
    """Of what they give when they are worked on together, cell by cell."""
    shapes = [part.shape for part in parts if part.shape]
    if not shapes or any(part.size and not part.shape for part in parts):
        return None
    return max(height for height, _ in shapes), max(width for _, width in shapes)


def _padded(parts: list[_Part]) -> list[_Part]:
    """The engine refuses arrays of unequal size. In Excel only the cells left over are errors."""
    shape = _shape([part for part in parts if part.shape])
    return [
        _Part(f"{PADDED}({part.text},{shape[0]},{shape[1]})", _Size.MANY, shape=shape)
        if shape and part.shape and any(1 < n < m for n, m in zip(part.shape, shape, strict=True))
        else part
        for part in parts
    ]


def _read(token: Token, variables: _Variables) -> _Part:
    if token.kind == "reference":
        box = parse_box(token.text.rpartition("!")[2])
        if box.height * box.width == 1:
            return _Part(token.text, box=box)
        open_ended = box.height == ROWS_MAX or box.width == COLUMNS_MAX
        return _Part(token.text, _Size.MANY, box, None if open_ended else (box.height, box.width))
    if token.text in ("{", ":"):
        return _Part(token.text, _Size.MANY)
    return _Part(token.text, variables.get(token.text.casefold(), _Size.ONE))


def _result_size(function: str, arguments: list[_Part]) -> _Size:
    """Of a call that is given no array where it takes one value."""
    texts = [argument.text for argument in arguments]
    match function:
        case "LET":
            return arguments[-1].size
        case "INDEX":
            narrowed = len(arguments) > 2 or _is_a_line(arguments[0])
            return _Size.ONE if narrowed and {"", "0"}.isdisjoint(texts) else _Size.UNKNOWN
        case "XLOOKUP" if len(arguments) > 2:
            return _Size.ONE if _is_a_line(arguments[2]) else _Size.UNKNOWN
        case "OFFSET":
            return _Size.UNKNOWN if arguments[0].size or set(texts[3:]) - {"", "1"} else _Size.ONE
        case "INDIRECT":
            return _Size.UNKNOWN
        case _ if function in signatures.MAPPED_BY_ENGINE | signatures.CHOOSERS:
            return _largest(arguments)
        case _:
            return _Size.MANY if function in signatures.GIVE_ARRAYS else _Size.ONE


def _positions(function: str, cells: _Part) -> _Part:
    """ROW or COLUMN of what may be several cells."""
    down, text = function == "ROW", cells.text
    if box := cells.box:
        count, first = map(str, (box.height, box.top) if down else (box.width, box.left))
    elif text.upper().startswith("INDIRECT("):
        # Calling it would make ROW(INDIRECT("1:9")) depend on those rows, and often on itself.
        return _Part(f'{POSITIONS}("{function}",{text.partition("(")[2]}', _Size.UNKNOWN)
    else:
        count, first = f"{function}S({text})", f"{function}({text})"
    if count == "1":
        return _Part(first)
    shape = f"{count},1" if down else f"1,{count}"
    return _Part(f"SEQUENCE({shape},{first})", cells.size)


def _for_each_criterion(function: str, arguments: list[_Part]) -> _Part | None:
    """For a list like `{"a","b"}`: a call for each saves copying the ranges out of the engine."""
    lists = [
        a for i, a in enumerate(arguments) if a.size and not (a.box and _is_whole(function, i))
    ]
    if len(lists) != 1 or not _LIST.fullmatch(lists[0].text):
        return None
    items = re.findall(_ITEM, lists[0].text)
    calls = (_joined([_Part(item) if a is lists[0] else a for a in arguments]) for item in items)
    stack = "VSTACK" if ";" in re.sub(_ITEM, "", lists[0].text) else "HSTACK"
    return _Part(f"{stack}({','.join(f'{function}({each})' for each in calls)})", _Size.MANY)


def _for_each_cell(function: str, arguments: list[_Part], size: _Size) -> _Part:
    roles = "".join(_role(function, index, each) for index, each in enumerate(arguments))
    if size is _Size.MANY:
        shape = _shape([a for a, role in zip(arguments, roles, strict=True) if role == BY_CELL])
        return _Part(f'{EACH}("{function}","{roles}",{_joined(arguments)})', size, shape=shape)
    # It is most likely one value, which the engine is much quicker at.
    named = [
        a._replace(text=f"_given_{i}") if a.text and not a.box else a
        for i, a in enumerate(arguments)
    ]
    pairs = zip(named, arguments, strict=True)
    bound = [_Part(f"{new.text},{old.text}") for new, old in pairs if new != old]
    doubts = [a.text for a, role in zip(named, roles, strict=True) if a.size and role == BY_CELL]
    many = "*".join(f"IFERROR(ROWS({each})*COLUMNS({each}),1)" for each in doubts)
    each, once = _for_each_cell(function, named, _Size.MANY).text, f"{function}({_joined(named)})"
    size = max(size, _result_size(function, arguments))
    return _Part(f"LET({_joined(bound)},IF({many}>1,{each},{once}))", size)


def _role(function: str, index: int, argument: _Part) -> str:
    if not argument.text:
        return OMITTED
    if not _is_whole(function, index):
        return BY_CELL
    box = argument.box
    return OPEN_ENDED if box and (box.height == ROWS_MAX or box.width == COLUMNS_MAX) else WHOLE


def _is_whole(function: str, index: int) -> bool:
    return not (function in signatures.CHOOSERS or signatures.takes_one_value(function, index))


def _ranked(arguments: list[_Part]) -> tuple[str, list[_Part]] | None:
    """AGGREGATE as LARGE or SMALL without errors, which the engine lacks. No row is ever hidden."""
    if len(arguments) != 4:
        return None
    kind, option, values, rank = arguments
    function = {"14": "LARGE", "15": "SMALL"}.get(kind.text)
    if not function or option.text not in ("6", "7"):
        raise Unsupported
    return function, [_Part(f'IFERROR({values.text},"")', values.size), rank]


def _is_a_line(part: _Part) -> bool:
    return part.box is not None and 1 in (part.box.height, part.box.width)


def _largest(parts: list[_Part]) -> _Size:
    return max((part.size for part in parts), default=_Size.ONE)


def _joined(parts: list[_Part]) -> str:
    return ",".join(part.text for part in parts)
