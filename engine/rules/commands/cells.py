"""The command that writes cells."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    Discriminator,
    Field,
    Tag,
)

from engine import limits
from engine.rules.commands.base import CellAddress, Plain, Strict, Version, WorkbookCommand
from engine.sheet.style import CellStyle

_KINDS = {"value", "formula", "typed"}


class _Change(Strict):
    cell: CellAddress
    base_version: Version = Field(description="The cell's version as read; 0 if never written.")
    format: str | None = Field(
        None, max_length=limits.FORMAT_MAX_CHARS, description="An Excel number format to set."
    )
    style: CellStyle | None = Field(None, description="Takes the place of the cell's whole style.")


class ValueChange(_Change):
    value: Plain = Field(description="Stored as given. Null clears the cell.")


class FormulaChange(_Change):
    formula: str = Field(examples=["=B3/B2"])
    copied_from: CellAddress | None = Field(
        None, description="Shift relative references as if the formula were copied from here."
    )


class TypedChange(_Change):
    typed: str = Field(description="Text as a person typed it, which the server reads.")
    copied_from: CellAddress | None = Field(None, description="As for a formula, if it is one.")


def _kind_of_change(change: Any) -> str | None:
    fields = change if isinstance(change, dict) else getattr(change, "__dict__", {})
    kinds = fields.keys() & _KINDS
    return kinds.pop() if len(kinds) == 1 else None


Change: TypeAlias = Annotated[
    Annotated[ValueChange, Tag("value")]
    | Annotated[FormulaChange, Tag("formula")]
    | Annotated[TypedChange, Tag("typed")],
    Discriminator(
        _kind_of_change,
        custom_error_type="change",
        custom_error_message="a change holds exactly one of value, formula and typed",
    ),
]


class Edit(WorkbookCommand):
    type: Literal["edit"] = "edit"
    changes: tuple[Change, ...] = Field(min_length=1)
