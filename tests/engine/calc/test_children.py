"""The child processes: their lives, and formulas that end them."""

import asyncio
import os
import signal
import subprocess
import sys
import weakref
from pathlib import Path

import psutil
import pytest

from engine.calc.model import Model
from engine.calc.pool import Calculators
from engine.calc.replica import Closed
from engine.limits import FAILURES_MAX
from engine.sheet.layout import CellId
from engine.sheet.operations import FlagFailed
from engine.sheet.values import Error
from tests.engine.calc.books import Room

FAILED = Error("#CALC!")
_LONG = 'REPT("a",30000)'
GREEDY = f'=LEN(SUBSTITUTE(SUBSTITUTE({_LONG},"a",{_LONG}),"a",{_LONG}))'
# Each function calls the one before it eight times, which takes time but no memory.
ENDLESS = "=LET(f_0,LAMBDA(x,x+1),{}f_12(1))".format(
    "".join(f"f_{n + 1},LAMBDA(x,{f'f_{n}(x)+' * 8}1)," for n in range(12))
)


def workers(parent=None):
    found = set()
    for child in psutil.Process(parent).children():
        if child.status() != psutil.STATUS_ZOMBIE and "engine.calc.worker" in child.cmdline():
            found.add(child)
    return found


async def until(condition):
    while not (found := condition()):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    return found


@pytest.fixture
async def start():
    """Opens a room on a pool of its own, or on the one given."""
    rooms = []

    def start(cells, pool=None, **allowance):
        pool = pool or Calculators(**{"memory_bytes": 250_000_000} | allowance)
        rooms.append(Room(pool, cells).open())
        return rooms[-1]

    yield start
    for room in rooms:
        await room.calculation.close()
        await room.pool.close()


async def test_a_workbook_with_no_formulas_starts_no_child(start):
    before = workers()
    room = start({"A1": 1})
    assert list(await room.calculation.settled()) == list(await room.fresh()) == []
    assert workers() == before


@pytest.mark.parametrize(
    ("formula", "allowance"),
    [(GREEDY, {}), (ENDLESS, {"formula_deadline_s": 0.2, "memory_bytes": 10**9})],
    ids=["memory", "time"],
)
async def test_a_formula_past_a_limit_is_an_error_and_the_rest_is_calculated(
    start, formula, allowance
):
    room = start({"A1": 1, "B1": "=A1*2", "C2": "=IFERROR(C1,-1)"}, **allowance)
    await room.calculation.settled()
    room.write({"C1": formula})
    assert await room.values("B1 C1 C2") == [2, FAILED, -1]
    assert room.failures == [("S!C1", room.version)]
    room.write({"A1": 2})
    assert await room.values("B1 C1") == [4, FAILED]
    room.commit(FlagFailed(*room.cell("C1")))
    assert await room.values("C1") == [FAILED]
    room.write({"C1": "=A1"})
    assert await room.values("C1 C2") == [2, 2]
    assert len(room.failures) == 1


async def test_a_flagged_formula_is_not_calculated(room):
    room.write({"A1": "=1+1"})
    assert await room.values("A1") == [2]
    room.commit(FlagFailed(*room.cell("A1")))
    assert await room.values("A1") == [FAILED]


async def test_a_what_if_that_kills_the_child_flags_nothing(start):
    room = start({"A1": 1, "B2": "=A1*2"})
    trial = await room.calculation.what_if([*room.writing({"C2": GREEDY}), room.deleting(1)])
    assert trial.get(room.cell("C2")).value == FAILED
    room.commit()
    assert await room.values("B2 C2") == [2, None]
    assert room.failures == []


async def test_a_bad_formula_filled_down_is_taken_out_whole(start):
    rows = range(1, 10 * FAILURES_MAX)
    room = start({"A1": "=1+1"} | {f"B{row}": f"{GREEDY}+C{row}" for row in rows})
    assert await room.values("A1 B1 B150") == [2, FAILED, FAILED]
    assert len(room.failures) == len(rows)


async def test_the_search_for_bad_formulas_ends_at_its_limit(start, monkeypatch):
    monkeypatch.setattr("engine.calc.replica.FAILURES_MAX", 1)
    room = start({"A1": "=1+1", "B1": GREEDY})
    assert await room.values("A1") == [2]
    room.write({"B2": f"{GREEDY}+1", "B3": f"{GREEDY}+2"})
    assert await room.values("A1") == [FAILED]
    room.write({"C1": 1})
    assert await room.values("A1 B2 B3") == [2, FAILED, FAILED]


async def test_a_workbook_too_large_to_calculate_shows_errors_and_blames_no_formula(start):
    room = start({"A1": "=1+1", "B1": ENDLESS}, calculation_deadline_s=0.8, memory_bytes=10**9)
    assert await room.values("A1 B1") == [FAILED, FAILED]
    assert room.failures == []
    room.write({"B1": None})
    assert await room.values("A1") == [2]


async def test_a_room_is_served_while_another_holds_its_child(start):
    good = start({"A1": 1, "B1": "=A1*2"}, formula_deadline_s=100, memory_bytes=10**9)
    await good.calculation.settled()
    stuck = start({"A1": ENDLESS}, good.pool).calculation.settled()
    await asyncio.sleep(0)
    good.write({"A1": 2})
    assert await good.values("B1") == [4]
    await good.pool.close()
    with pytest.raises(Closed):
        await stuck


async def test_a_child_killed_from_outside_costs_no_formula(start):
    before = workers()
    room = start({"A1": 1, "B1": "=A1*2"})
    await room.calculation.settled()
    (child,) = workers() - before
    child.kill()
    room.write({"A1": 2})
    assert await room.values("B1") == [4]
    assert room.failures == []
    await room.pool.close()
    assert workers() == before


async def test_cancelled_calculations_give_their_children_back(start):
    room = start({"A1": "=1+1"}, size=1)
    tasks = [asyncio.create_task(room.fresh()) for _ in range(5)]
    for task in tasks:
        await asyncio.sleep(0)
        task.cancel()
    assert await room.values("A1") == [2]


def test_a_workbook_that_a_child_drops_is_freed():
    book = Room(None, {"A1": "=1+1"}).book
    model = Model(book, 0, memoryview(bytearray(8)).cast("q"))
    model.load([(1, 1, {1: book.cell(CellId(1, 1, 1)).content})], 0)
    parts = weakref.WeakSet([model, model._engine])
    del model
    assert not parts


SERVER = """
import asyncio, signal, sys
from engine.calc.pool import Calculators
from tests.engine.calc.books import Room

async def main():
    signal.signal(signal.SIGINT, lambda *_: None)
    room = Room(Calculators(formula_deadline_s=100))
    print(await room.value("=1+1"), flush=True)
    print("formualizer" in sys.modules, flush=True)
    await room.value(sys.stdin.readline())

asyncio.run(main())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
async def test_a_busy_child_outlives_ctrl_c_but_not_its_server():
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", SERVER),
        cwd=Path(__file__).parents[3],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        assert [await server.stdout.readline() for _ in range(2)] == [b"2.0\n", b"False\n"]
        (child,) = workers(server.pid)
        os.killpg(server.pid, signal.SIGINT)
        idle_s = child.cpu_times().user
        server.stdin.write(f"{ENDLESS}\n".encode())
        await until(lambda: child.cpu_times().user > idle_s + 0.3)
    finally:
        server.kill()
        await server.wait()
    await until(lambda: has_ended(child))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
