"""Calculates an uploaded workbook, and settles what to do where its saved results are not ours."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from engine.calc import errors
from engine.calc.languages import language_of
from engine.files.upload import Upload, differences
from engine.sheet.formula import Formula, Saved
from engine.sheet.layout import CellId, Layout
from engine.sheet.look_operations import StyleCells
from engine.sheet.operations import (
    CreateSheet,
    FlagDiffering,
    FormatCells,
    Operation,
    Write,
    WriteCells,
)
from engine.sheet.results import Result, Results
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.values import Value
from engine.sheet.workbook import Workbook

Calculate: TypeAlias = Callable[[Workbook], Awaitable[Results]]


class Reconciled(NamedTuple):
    operations: list[Operation]
    """The upload's, amended."""
    warnings: list[str]
    results: Results | None = None
    """If they were calculated from just these contents."""


class _Trial(NamedTuple):
    operations: list[Operation]
    book: Workbook
    results: Results
    flags: list[FlagDiffering]

    def differing(self) -> Iterator[tuple[CellId, Result, Value]]:
        for flag in self.flags:
            for row, column, saved in flag.saved:
                where = CellId(flag.sheet, row, column)
                yield where, self.results.get(where) or Result(None), saved

    @property
    def differ(self) -> int:
        return sum(len(flag.saved) for flag in self.flags)


async def reconcile(upload: Upload, before: Workbook, calculate: Calculate) -> Reconciled:
    """`before` is the workbook that the upload's operations apply to."""
    if not upload.saved:
        return Reconciled(list(upload.operations), [])

    async def attempt(operations: list[Operation]) -> _Trial:
        contents = (op for op in operations if not isinstance(op, FormatCells | StyleCells))
        book = await asyncio.to_thread(before.after, contents, UNWRITTEN)
        results = await calculate(book)
        flags = await asyncio.to_thread(differences, upload, results)
        return _Trial(operations, book, results, flags)

    trial, warnings = await attempt(list(upload.operations)), []
    # A file does not say what language its Excel spoke, but its saved results show it.
    if language := await asyncio.to_thread(language_of, _texts(trial)):
        other = await attempt(_speaking(trial.operations, language.code))
        if other.differ < trial.differ:
            trial = other
            warnings.append(f"TEXT names months and days in {language.name}, as the file did.")
    kept: dict[CellId, Saved] = {}
    # An error that only came from a formula of the first kind is gone before the second is sought.
    for is_beyond_us in (_is_incalculable, _is_unknown):
        if found := await asyncio.to_thread(_saved_for, is_beyond_us, trial, upload):
            kept |= found
            trial = await attempt(await asyncio.to_thread(_keeping, trial.operations, found))
    operations = trial.operations
    if kept:
        operations = await asyncio.to_thread(_keeping, operations, _sealed(kept, trial.results))
        warnings.append(
            f"{_cells(len(kept))} cannot be calculated here, starting at "
            f"{trial.book.layout.address(min(kept))}. Each shows the value saved in the file, and "
            "is marked, as is whatever depends on it."
        )
    if trial.differ:
        warnings.append(
            f"In {_cells(trial.differ)} our result differs from the one saved in the file. "
            "Each is marked, and shows both."
        )
    return Reconciled([*operations, *trial.flags], warnings, None if kept else trial.results)


def _cells(count: int) -> str:
    return f"{count:,} formula cell{'s' * (count > 1)}"


def _texts(trial: _Trial) -> Iterator[tuple[str, str]]:
    for _, ours, saved in trial.differing():
        if isinstance(ours.value, str) and isinstance(saved, str):
            yield ours.value, saved


def _speaking(operations: Iterable[Operation], language: str) -> list[Operation]:
    return [
        replace(op, language=language) if isinstance(op, CreateSheet) else op for op in operations
    ]


def _is_incalculable(ours: Result) -> bool:
    return ours.value == errors.CIRCULAR or bool(ours.doubt and ours.doubt.kind == "incalculable")


def _is_unknown(ours: Result) -> bool:
    """Some of what the engine lacks shows only when it is tried."""
    return ours.value == errors.NAME


def _saved_for(
    is_beyond_us: Callable[[Result], bool], trial: _Trial, upload: Upload
) -> dict[CellId, Saved]:
    layout = trial.book.layout
    return {
        where: Saved(_saved_rows(where, formula, layout, upload))
        for where, ours, _ in trial.differing()
        if is_beyond_us(ours) and isinstance(formula := trial.book.cell(where).content, Formula)
    }


def _saved_rows(
    where: CellId, formula: Formula, layout: Layout, upload: Upload
) -> tuple[tuple[Value, ...], ...]:
    sheet, (top, left) = layout.sheets[where.sheet], layout.position(where) or (1, 1)
    height, width = formula.array or upload.spills.get(where, (1, 1))
    return tuple(
        tuple(upload.saved.get(sheet.cell_at(top + row, left + column)) for column in range(width))
        for row in range(height)
    )


def _sealed(kept: Mapping[CellId, Saved], results: Results) -> dict[CellId, Saved]:
    """With the digests of their inputs, by which a later change will be noticed."""
    doubts = {where: (results.get(where) or Result(None)).doubt for where in kept}
    return {at: kept[at]._replace(inputs=doubt.inputs) for at, doubt in doubts.items() if doubt}


def _keeping(operations: Iterable[Operation], kept: Mapping[CellId, Saved]) -> list[Operation]:
    def amended(sheet: int, write: Write) -> Write:
        saved = kept.get(CellId(sheet, write.row, write.column))
        if saved and isinstance(write.content, Formula):
            return write._replace(content=replace(write.content, saved=saved))
        return write

    return [
        replace(op, writes=tuple(amended(op.sheet, write) for write in op.writes))
        if isinstance(op, WriteCells)
        else op
        for op in operations
    ]
