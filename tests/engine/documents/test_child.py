import asyncio
import sys
from contextlib import suppress

import psutil
import pytest

from engine import limits
from engine.documents.formats import read_text
from engine.documents.reader import read_document
from engine.files.refusal import BadFile
from tests.harness.pdfs import NEW_PAGE, write_pdf

SLOW = b"<p>A paragraph of a long page.</p>" * 500_000


def readers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            found += [child] * ("engine.documents.worker" in child.cmdline())
    return found


async def until(condition):
    async with asyncio.timeout(30):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return found


async def test_the_child_gives_the_same_text_and_its_progress():
    content, progress = write_pdf(["One.", NEW_PAGE, [["", "2019"], ["Burn", "420"]]]), []
    text = await read_document("a.pdf", content, lambda *each: progress.append(each))
    assert text == read_text("a.pdf", content)
    assert progress == [(1, 2), (2, 2)]
    assert not readers()


async def test_the_childs_refusal_reaches_the_caller():
    with pytest.raises(BadFile, match="password") as refusal:
        await read_document("a.pdf", write_pdf(["One."], password="x"))
    assert refusal.value.code == "encrypted_file"


@pytest.mark.parametrize(
    ("limit", "says"), [("READER_MAX_BYTES", "bytes of memory"), ("READING_DEADLINE_S", "seconds")]
)
async def test_a_reader_that_passes_a_limit_is_stopped(monkeypatch, limit, says):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(BadFile, match=says):
        await read_document("a.html", SLOW)
    assert not readers()


async def test_a_reader_that_dies_is_a_refusal():
    reading = asyncio.create_task(read_document("a.html", SLOW))
    (await until(readers))[0].kill()
    with pytest.raises(BadFile, match="stopped the reader"):
        await reading


async def test_few_read_at_once_and_cancelling_ends_them():
    tasks = [
        asyncio.create_task(read_document("a.html", SLOW)) for _ in range(limits.READERS_MAX + 2)
    ]
    await until(lambda: sum(r.nice() > 0 for r in readers()) >= limits.READERS_MAX)
    assert len(readers()) == limits.READERS_MAX
    for task in tasks:
        task.cancel()
    await until(lambda: not readers())


async def test_a_reader_dies_with_the_server():
    program = (
        "import asyncio; from engine.documents.reader import read_document;"
        "asyncio.run(read_document('a.html', b'<p>a</p>' * 3_000_000))"
    )
    server = await asyncio.create_subprocess_exec(sys.executable, "-c", program)
    [reader] = await until(lambda: [r for r in readers(server.pid) if r.num_threads() > 1])
    server.kill()
    await server.wait()

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return reader.status() == psutil.STATUS_ZOMBIE
        return True

    await until(has_ended)
