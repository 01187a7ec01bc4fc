"""All of a room but its cells."""

from engine.rules.events import RunEnded
from engine.rules.state import Run, State
from engine.sheet.layout import Sheet
from engine.sheet.workbook import Workbook
from engine.views import evidence, looks, shapes
from engine.views.conventions import conventions
from engine.views.people import member, time_of


def outline(state: State, history: str, now: float) -> shapes.Outline:
    return shapes.Outline(
        title=state.title,
        version=state.version,
        history=history,
        stage=state.stage,
        listed=state.listed,
        locale=state.locale.tag,
        conventions=conventions(state.locale),
        review=state.review,
        recheck=state.recheck,
        spending_cap=state.spending_cap,
        dollars_spent=state.dollars_spent,
        sheets=sheets(state.book),
        names=names(state.book),
        members=[member(state, id_) for id_ in state.participants],
        locks=locks(state, now),
        documents=[evidence.document(state, each) for each in state.documents.values()],
    )


def sheets(book: Workbook) -> list[shapes.Sheet]:
    return [_sheet(book, sheet) for sheet in book.layout.sheets.values()]


def _sheet(book: Workbook, sheet: Sheet) -> shapes.Sheet:
    rows, columns = book.extent(sheet)
    return shapes.Sheet(
        id=sheet.id,
        name=sheet.name,
        rows=rows,
        columns=columns,
        arrangement=looks.arrangement(book, sheet),
    )


def names(book: Workbook) -> list[shapes.Name]:
    layout = book.layout
    return [
        shapes.Name(
            name=name,
            sheet=layout.sheets[scope].name if scope else None,
            formula=formula.text(layout, None),
        )
        for name, scope, formula, _ in book.names.values()
        if formula and (scope is None or scope in layout.sheets)
    ]


def locks(state: State, now: float) -> list[shapes.Lock]:
    return [
        shapes.Lock(
            range=state.book.layout.address(lock.area),
            holder=state.author(lock.holder),
            expires_at=time_of(lock.expires_at),
        )
        for lock in state.live_locks(now)
    ]


def chat(state: State) -> list[shapes.Message]:
    return [
        shapes.Message(
            version=version,
            author=state.author(author),
            at=time_of(at),
            text=text,
            attachments=list(attachments),
        )
        for version, author, at, text, attachments in state.chat
    ]


def run(state: State, run: Run) -> shapes.Run:
    return shapes.Run(
        **dict(outcome(state, run)),
        id=run.id,
        version=run.version,
        text=run.text,
        asked_by=state.author(run.asked_by),
        status=run.status,
        steps=list(run.steps),
        frame=run.frame,
        proposals=run.proposals,
        priority=run.job.priority,
        not_before=time_of(run.job.not_before) if run.job.not_before else None,
        attempts=run.attempts,
        spent=run.spent,
        continued=run.continued or None,
        edits=list(run.edits),
        decisions=[
            shapes.Decided(**each._asdict() | {"by": state.author(each.by)})
            for each in run.decisions
        ],
    )


def outcome(state: State, run: Run | RunEnded) -> shapes.Outcome:
    return shapes.Outcome(
        answer=run.answer,
        reason=run.reason,
        confidence=run.confidence,
        citations=evidence.sources(state, run.citations),
        grounded_count=sum(cited.grounded for cited in run.citations),
        verification=run.verification,
    )
