"""Keeps a child's copy of one workbook in step, and gets results whatever becomes of the child."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from engine.calc import errors
from engine.calc.child import Allowance, Child, Death
from engine.calc.messages import Change, Request, Row
from engine.calc.places import Places
from engine.limits import FAILURES_MAX
from engine.sheet.arrangement import Arrangement
from engine.sheet.formula import Formula
from engine.sheet.layout import CellId
from engine.sheet.results import Result, Results
from engine.sheet.workbook import Cell, Workbook

_log = logging.getLogger(__name__)
_FAILED = Formula((f"={errors.FAILED.error}",))
_FAILURES_OF_A_KIND = 3
_keys = itertools.count(1)


class Closed(Exception):
    """The calculation, or the whole pool, was closed before the results were ready."""


class Seat:
    """A place in the pool. It has one child at a time, and one user."""

    def __init__(self, allowance: Allowance) -> None:
        self.child: Child | None = None
        self.closed = False
        self._allowance = allowance

    def occupant(self) -> Child:
        self.child = self.child or Child(self._allowance)
        if self.closed:
            raise Closed
        return self.child

    def interrupt(self) -> None:
        """End its user's job, and all later ones."""
        self.closed = True
        if child := self.child:
            child.kill()

    def vacate(self) -> None:
        child, self.child = self.child, None
        if child:
            child.close()


class Job(NamedTuple):
    book: Workbook
    clock: float
    failed: Set[CellId] = frozenset()
    """Formulas to leave out, besides those that the book marks."""


class Outcome(NamedTuple):
    results: Results
    moved: set[CellId] | None
    """Every cell whose result may differ from the last job's, or whose formula is new.

    None if the results were all made afresh."""
    failed: set[CellId]
    """The formulas that this job found to stop the calculator."""


class Replica:
    def __init__(self, seed: int) -> None:
        self.key = next(_keys)
        self.seat: Seat | None = None
        self.closed = False
        self._seed = seed
        self._child: Child | None = None
        self._last = Job(Workbook(), 0)
        self._results = Results()

    def _is_current(self, job: Job) -> bool:
        """Whether the last results are this job's too."""
        last = self._last
        return job.book is last.book and (job.clock, job.failed) == (last.clock, last.failed)

    def run_without_child(self, job: Job) -> Outcome | None:
        """The outcome, if it takes no calculation."""
        if not job.book.formulas:
            self.release()
            self._last = job
            return self._replace([], set())
        return Outcome(self._results, set(), set()) if self._is_current(job) else None

    def stand_for(self, book: Workbook) -> None:
        """Take it that the last job's book was this one."""
        self._last = self._last._replace(book=book)

    def release(self) -> None:
        """Let the child drop its copy, when it is next asked anything."""
        child, self._child, self.seat = self._child, None, None
        if child:
            child.unwanted.append(self.key)

    def close(self) -> None:
        self.closed = True
        self.release()

    def run(self, seat: Seat, job: Job) -> Outcome:
        """Blocks. If no child can finish the job, every formula's result is an error."""
        failed: set[CellId] = set()
        try:
            if outcome := self._persist(seat, job, failed):
                return outcome
            _log.error("A workbook passed the calculator's limits; its formulas show as errors")
        except OSError:
            _log.exception("The calculator could not be started")
        self.release()
        formulas = job.book.formula_cells()
        return self._replace([(at, Result(errors.FAILED)) for at, _, _ in formulas], failed)

    def _persist(self, seat: Seat, job: Job, failed: set[CellId]) -> Outcome | None:
        """Ask one child after another, adding to `failed` the formula that ended each."""
        kinds = Counter[tuple[str, ...]]()
        while kinds.total() <= FAILURES_MAX:
            if self.closed or seat.closed:
                raise Closed
            child = seat.occupant()
            whole = child is not self._child
            answer = self._ask(seat, child, job._replace(failed=job.failed | failed), whole)
            if not isinstance(answer, Death):
                return self._replace(answer, failed) if whole else self._amend(list(answer))
            seat.vacate()
            if seat.closed or (child.requests > 1 and not answer.timed_out):
                continue  # The cause may be other rooms' memory, or a signal. A new child tells.
            culprit = answer.formula and Places(job.book.layout).cell(answer.formula)
            if not culprit or culprit in failed or not (kind := _kind(job.book.cell(culprit))):
                break
            failed.add(culprit)
            kinds[kind] += 1
            if kinds[kind] == _FAILURES_OF_A_KIND:
                # A bad formula filled down a column would otherwise cost a child for each row.
                failed.update(at for at, cell in job.book.cells if _kind(cell) == kind)
        return None

    def _ask(self, seat: Seat, child: Child, job: Job, whole: bool) -> Iterable[Change] | Death:
        book, last = job.book, self._last
        rows: Iterable[tuple[int, int, Mapping[int, Cell]]]
        if whole:
            self.release()
            rows = book.cells.by_row()
        else:
            stale = itertools.chain(
                book.cells.differences(last.book.cells), job.failed ^ last.failed
            )
            rows = ((at.sheet, at.row, {at.column: book.cell(at)}) for at in stale)
        frame = _frame(book) if whole or not _same_frame(book, last.book) else None
        self.seat, self._child, self._last = seat, child, job
        request = Request(self.key, self._seed, job.clock, frame)
        return child.ask(request, _contents(rows, job.failed))

    def _amend(self, changes: list[Change]) -> Outcome:
        if changes:
            self._results = _filled(self._results.fork(), changes)
        return Outcome(self._results, {cell for cell, _ in changes}, set())

    def _replace(self, changes: Iterable[Change], failed: set[CellId]) -> Outcome:
        self._results = _filled(Results(), changes)
        return Outcome(self._results, None, failed)


def _frame(book: Workbook) -> Workbook:
    """All that a result can depend on, but for the cells."""
    hiding = {
        sheet: Arrangement(hidden_lines={"rows": rows})
        for sheet, rows in _hidden_rows(book).items()
    }
    return Workbook(book.layout, names=book.names, tables=book.tables, arrangements=hiding)


def _hidden_rows(book: Workbook) -> dict[int, frozenset[int]]:
    arranged = book.arrangements.items()
    return {sheet: rows for sheet, each in arranged if (rows := each.hidden_lines["rows"])}


def _same_frame(one: Workbook, other: Workbook) -> bool:
    same = one.layout is other.layout and one.names is other.names and one.tables is other.tables
    return same and _hidden_rows(one) == _hidden_rows(other)


def _contents(
    rows: Iterable[tuple[int, int, Mapping[int, Cell]]], failed: Set[CellId]
) -> Iterator[Row]:
    for sheet, row, cells in rows:
        contents = {column: cell.content for column, cell in cells.items()}
        for column, cell in cells.items():
            if isinstance(cell.content, Formula) and (
                cell.failed or (sheet, row, column) in failed
            ):
                contents[column] = _FAILED
        yield sheet, row, contents


def _kind(cell: Cell) -> tuple[str, ...]:
    return cell.content.wording if isinstance(cell.content, Formula) else ()


def _filled(results: Results, changes: Iterable[Change]) -> Results:
    for cell, result in changes:
        results.put(cell, result)
    return results
