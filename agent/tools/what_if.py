"""The tool that calculates a change without making it."""

from typing import Self

from pydantic import Field, model_validator

from agent.tools.effects import errors, facts_of
from agent.tools.tool import Context, Looking, Problem, Result, Tool, counted
from engine.limits import INPUTS_MAX, LISTED_MAX
from engine.rules import commands as cmd
from engine.rules.receipts import Data, Refusal
from engine.rules.steps import Effect
from engine.rules.turn import find_area
from engine.views.proposals import effect

_PAGE = 2 * LISTED_MAX


class Supposed(cmd.Strict):
    cell: cmd.CellAddress
    value: cmd.Plain = None
    formula: str | None = None

    @model_validator(mode="after")
    def _holds_one(self) -> Self:
        if self.formula is not None and self.value is not None:
            raise ValueError("a change holds a value or a formula, not both")
        return self

    @property
    def change(self) -> cmd.Change:
        """No gate will look at its version."""
        if self.formula is None:
            return cmd.ValueChange(cell=self.cell, base_version=0, value=self.value)
        return cmd.FormulaChange(cell=self.cell, base_version=0, formula=self.formula)


class WhatIfArguments(Looking):
    changes: tuple[Supposed, ...] = Field(min_length=1, max_length=INPUTS_MAX)
    range: cmd.RangeAddress | None = Field(None, description="List only the effects in here.")
    offset: int = Field(0, ge=0, lt=2**31, description="How many effects to skip.")


class Outcome(Data):
    effects: tuple[Effect, ...]
    warning: str | None
    cut: str | None


async def _what_if(context: Context, arguments: WhatIfArguments) -> Result[Outcome | Problem]:
    changes = tuple(each.change for each in arguments.changes)
    preview = await context.room.what_if(changes, arguments.proposal)
    if isinstance(preview, Refusal):
        return _problem(preview)
    layout, moved = preview.book.layout, [*preview.own, *preview.results]
    if arguments.range:
        if isinstance(area := find_area(layout, arguments.range), Refusal):
            return _problem(area)
        box, inside = layout.box(area), (each for each in moved if each.where.sheet == area.sheet)
        moved = [e for e in inside if box and (at := layout.position(e.where)) and box.holds(*at)]
    stop = arguments.offset + _PAGE
    effects = tuple(effect(preview.book, each) for each in moved[arguments.offset : stop])
    more = f"{len(moved):,} cells would change. Call with offset={stop}, or narrow `range`."
    return Result(
        Outcome(effects=effects, warning=errors(preview), cut=more if moved[stop:] else None),
        f"{counted(len(moved), 'cell')} would change. Nothing was written",
        counts={"effects": len(moved)},
        truncated=len(moved) > stop,
        effects=effects[:LISTED_MAX],
        facts=facts_of(effects),
    )


def _problem(refusal: Refusal) -> Result[Problem]:
    return Problem(error="bad_arguments", message=refusal.message).result


WHAT_IF = Tool(
    "what_if",
    "Calculates what the workbook would show with some cells changed, and writes nothing, so it "
    "needs no versions. `effects` gives before and after for each cell whose value would change. "
    "Use it for a scenario; or to try a formula or do arithmetic, by supposing it in a blank cell.",
    WhatIfArguments,
    _what_if,
    lambda asked: f"Try changing {asked.changes[0].cell}" + " and more" * bool(asked.changes[1:]),
    next=("read_range", "apply_spreadsheet_delta"),
)
