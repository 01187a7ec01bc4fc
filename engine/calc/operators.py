"""Rewrites a formula so that its numbers are compared, joined and cancelled as in Excel.

The engine uses all 17 digits, where Excel uses 15. Operands are passed through the functions in
`functions.py`, and the engine still does the comparing and the joining.
"""

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from engine.calc.arrays import EACH
from engine.calc.syntax import OWN, Call, Phrase, Unreadable, lone_token, parse
from engine.sheet.tokens import Token

ROUNDED, AS_TEXT, AS_NUMBER = OWN + "ROUNDED", OWN + "AS_TEXT", OWN + "AS_NUMBER"
LAST_TERM, REDRAWN, BETWEEN = OWN + "LAST_TERM", OWN + "REDRAWN", OWN + "BETWEEN"

_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_JOINERS = ("CONCAT", "CONCATENATE", "TEXTJOIN", "EXACT")
_TEXT_FIRST = ("LEFT", "LEN", "LOWER", "MID", "REPLACE", "RIGHT", "SUBSTITUTE", "TRIM", "UPPER")
_TAKES_CRITERIA = re.compile(rf".+IFS?|{EACH}")
_CRITERION_STARTS = [Token("text", f'"{sign}"') for sign in _COMPARISONS]
_OF_INTEREST = re.compile(
    "|".join(["[-+=<>&]|VALUE|RAND|MATH", *_JOINERS, *_TEXT_FIRST]), re.IGNORECASE
)
_ROW_NUMBER = re.compile(r"(?<=[A-Z$])(\d+)")


def with_operators_mended(text: str) -> str:
    if not _OF_INTEREST.search(text):
        return text
    pieces = _ROW_NUMBER.split(text)
    return _template("1".join(pieces[::2])).format(*pieces[1::2])


@lru_cache(maxsize=4096)
def _template(text: str) -> str:
    """Row numbers keep their order, so a formula's copies are rewritten once."""
    with suppress(Unreadable):  # If other rewriting nested it too deeply, it stays as it is.
        text = _Mending().phrase(parse(text), outermost=True)
    return _ROW_NUMBER.sub("{}", text.replace("{", "{{").replace("}", "}}"))


class _Mending:
    def __init__(self) -> None:
        self._draws = itertools.count()

    def phrase(self, phrase: Phrase, outermost: bool = False) -> str:
        sides, signs = _split(phrase, _COMPARISONS)
        if not signs:
            return self._joined(phrase, outermost)
        # Both sides are rounded or neither. Searching a range for one value is too common a thing
        # to copy the range out of the engine for.
        is_search = len(set(map(_holds_range, sides))) > 1
        exact = is_search or any(map(_is_text_or_zero, sides))
        return _woven(
            sides, signs, lambda side: _through(None if exact else ROUNDED, self._joined(side))
        )

    def _joined(self, phrase: Phrase, outermost: bool = False) -> str:
        pieces, signs = _split(phrase, ("&",))
        if signs:
            return _woven(pieces, signs, self._as_text)
        terms, signs = _split(phrase, ("+", "-"))
        if not (outermost and signs) or _holds_range(phrase):
            return self._plain(phrase)
        return _woven(
            terms,
            signs,
            lambda term: _through(LAST_TERM if term is terms[-1] else None, self._plain(term)),
        )

    def _as_text(self, phrase: Phrase) -> str:
        text = self.phrase(phrase)
        return _through(None if _is_text_or_zero(phrase) or not text.strip() else AS_TEXT, text)

    def _plain(self, phrase: Phrase) -> str:
        return "".join(self._call(n) if isinstance(n, Call) else n.text for n in phrase)

    def _argument(self, function: str, index: int, argument: Phrase) -> str:
        if function in _JOINERS or (function in _TEXT_FIRST and not index):
            return self._as_text(argument)
        if _TAKES_CRITERIA.fullmatch(function) and argument and argument[0] in _CRITERION_STARTS:
            return self._plain(argument)  # Cut to 15 digits, "<="&A1 might not find A1.
        return self.phrase(argument)

    def _call(self, call: Call) -> str:
        function = call.function.upper()
        if function.endswith(".MATH") and call.arguments[1:2] == [[]]:
            call.arguments[1] = [Token("number", "1")]  # The engine would hand over a 0.
        inside = ",".join(self._argument(function, *each) for each in enumerate(call.arguments))
        if function == "VALUE":
            inside = _through(AS_NUMBER, inside)
        if function in ("RAND", "RANDBETWEEN") and (nth := next(self._draws)):
            # The engine draws one number for each cell.
            drawn = f"{REDRAWN}(RAND(),{nth})"
            return drawn if function == "RAND" else f"{BETWEEN}({drawn},{inside})"
        return f"{call.function}({inside})"


def _split(phrase: Phrase, operators: tuple[str, ...]) -> tuple[list[Phrase], list[str]]:
    """The operands, and the signs between them. A sign that follows no value is a prefix."""
    operands: list[Phrase] = [[]]
    signs, after_value = [], False
    for node in phrase:
        if isinstance(node, Token) and node.text in operators and after_value:
            operands.append([])
            signs.append(node.text)
        else:
            operands[-1].append(node)
        if isinstance(node, Call) or node.kind != "space":
            after_value = isinstance(node, Call) or node.kind != "sign" or node.text in "%}"
    return operands, signs


def _woven(operands: list[Phrase], signs: list[str], spell: Callable[[Phrase], str]) -> str:
    return "".join(spell(each) + sign for each, sign in zip(operands, [*signs, ""], strict=True))


def _through(function: str | None, text: str) -> str:
    return f"{function}({text})" if function else text


def _is_text_or_zero(phrase: Phrase) -> bool:
    token = lone_token(phrase)
    return token is not None and (token.kind == "text" or token.text == "0")


def _holds_range(phrase: Phrase) -> bool:
    return any(token.kind == "reference" and ":" in token.text for token in _exposed(phrase))


def _exposed(phrase: Phrase) -> Iterator[Token]:
    for node in phrase:
        if isinstance(node, Token):
            yield node
        elif node.function.upper() in ("", "OFFSET"):
            yield from _exposed(node.arguments[0])
