"""What all commands are made of."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from engine import limits
from engine.evidence.citing import occurrences
from engine.evidence.text import Evidence, Text
from engine.sheet.address import parse_cell, parse_range
from engine.sheet.locales import locale_of


def _cell(text: str) -> str:
    parse_cell(text)
    return text


def _range(text: str) -> str:
    parse_range(text)
    return text


def _locale(tag: str) -> str:
    return locale_of(tag).tag


def _plain(value: object) -> object:
    if isinstance(value, (int, float)):
        if not abs(value) < 1e308:
            raise ValueError("a number must be finite")
        if float(value) != value and len(str(value).strip("-0")) > 17:
            raise ValueError(f"{value} has more digits than a number keeps; send it as text")
    elif not (value is None or isinstance(value, str)):
        raise ValueError("a value is a number, text, a boolean or null")
    return value


CellAddress = Annotated[str, Field(max_length=200, examples=["Model!B2"]), AfterValidator(_cell)]
RangeAddress = Annotated[
    str, Field(max_length=200, examples=["Model!A1:C9"]), AfterValidator(_range)
]
LocaleTag = Annotated[str, Field(max_length=20, examples=["de-DE"]), AfterValidator(_locale)]
Plain = Annotated[bool | float | str | None, BeforeValidator(_plain)]
Version = Annotated[int, Field(ge=0, lt=2**53)]
Id = Annotated[str, Field(min_length=1, max_length=128)]
Message = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.MESSAGE_MAX_CHARS)
]
Reason = Annotated[str, Field(max_length=limits.MESSAGE_MAX_CHARS)]


class Strict(BaseModel):
    """A misspelt field is refused, because ignoring it could change what a write means."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Quote(Strict):
    """Words that a document says. The rest picks one place, if it says them in several."""

    document: str = Field(max_length=limits.TITLE_MAX_CHARS, description="Its id or its name.")
    quote: str = Field(min_length=1, max_length=limits.QUOTE_MAX_CHARS)
    block: int | None = Field(None, ge=0)
    start: int | None = None
    row: int | None = None
    column: int | None = None

    def places(self, document: str, text: Text) -> Iterator[Evidence]:
        """Where in that document it may mean."""
        for each in occurrences(document, text, self.quote, self.block):
            wanted = (self.start, each.start), (self.row, each.row), (self.column, each.column)
            if all(given in (None, found) for given, found in wanted):
                yield each


Quotes = Annotated[tuple[Quote, ...], Field(max_length=limits.EVIDENCE_MAX)]


class BaseCommand(Strict):
    op_id: Id = Field(description="Chosen by the writer. Resending it returns the first receipt.")
    after: Id | None = Field(None, description="The writer's earlier op_id that this builds on.")
    history: Id | None = Field(None, description="The `history` that the writer's read reported.")


class Addressed(BaseCommand):
    as_of: Version = Field(description="The room version in whose layout addresses are read.")


class WorkbookCommand(Addressed):
    """A command that changes the workbook or the notebook, and so passes the gates."""

    reason: Reason | None = None
    inputs: tuple[RangeAddress, ...] = Field(
        (), max_length=limits.INPUTS_MAX, description="Ranges that this was worked out from."
    )
    evidence: Quotes = ()
    extends: Id | None = Field(None, description="Add this to the author's pending proposal.")
    replaces: Id | None = Field(None, description="Withdraw the author's proposal for this one.")
    propose: bool = Field(False, description="For an agent: propose this even with review off.")

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return self.evidence
