"""What keeps a large import small."""

import gc
import weakref

from engine.files import upload
from engine.sheet.layout import CellId
from engine.sheet.operations import CreateSheet, FormatCells, Write, WriteCells
from engine.sheet.stamps import UNWRITTEN
from engine.sheet.workbook import Workbook


def test_a_draft_is_freed_without_the_collector(monkeypatch):
    drafts, read = [], upload._read

    def watched(*given):
        drafts.append(weakref.ref(draft := read(*given)))
        return draft

    monkeypatch.setattr(upload, "_read", watched)
    gc.disable()
    try:
        upload.read_upload("Q3.csv", b"1,2", Workbook(), 1)
        assert drafts[0]() is None
    finally:
        gc.enable()


def test_equal_cells_are_one_object_until_one_is_changed():
    contents = [1.0, 1.0, 1.0, True]
    writes = tuple(Write(1, column, 0, each) for column, each in enumerate(contents, 1))
    formats = FormatCells(1, ((1, 1, "0%"), (1, 2, "0%"), (1, 4, "0%")))
    book = Workbook().after([CreateSheet(1, "Q3"), WriteCells(1, writes), formats], UNWRITTEN)
    first, second, third, fourth = (book.cell(CellId(1, 1, column)) for column in (1, 2, 3, 4))
    assert first is second
    assert (first.format, third.format) == ("0%", None)
    assert fourth.content is True
