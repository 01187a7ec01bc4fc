import asyncio
import json
import re
import signal
import subprocess
import sys

import pytest

from room import hosting
from room.cli import EXAMPLE
from room.client import Client
from tests.harness.servers import ROOT, SHEETROOM, clean_environment


def sheetroom(*arguments):
    command = [*SHEETROOM, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=ROOT, env=clean_environment()
    )


async def test_the_demo_is_an_ordinary_room_made_from_a_workbook(spawn, tmp_path):
    server = spawn("demo", "--name", "Ana", env={"SHEETROOM_DATA": str(tmp_path)})
    async with await Client.join(server.invite_link, "Ben") as ben:
        cells = {cell.cell: cell for cell in (await ben.cells("Model")).cells}
        [write] = (await ben.history("Model!B2")).writes
    assert cells["Model!B4"].value == cells["Model!B3"].value / cells["Model!B2"].value
    assert not any(cell.flags for cell in cells.values())
    assert (write.author.name, write.reason) == ("Ana", "Imported from Acme diligence.xlsx")


async def test_a_host_who_lost_their_link_gets_another_while_the_server_runs(spawn, tmp_path):
    (tmp_path / "costs.csv").write_text("Rent,100\n")
    server = spawn("serve", tmp_path / "costs.csv", "--data", tmp_path, "--name", "Ana")
    room, title = sheetroom("rooms", "--data", tmp_path).stdout.split()[:2]
    assert title == "costs"
    printed = sheetroom("rooms", room, "--data", tmp_path, "--port", server.port).stdout
    async with await Client.join(re.search(r"http\S+", printed)[0]) as ana:
        assert await ana.add_agent("Only a host can")


def test_ask_prints_the_steps_the_sources_the_change_and_the_memo():
    done = sheetroom("ask", "Does the wedge hold, and do we survive 18 months?", "--demo")
    parts = [
        *("collect_context: ok", "search_synthesize: ok", "apply_spreadsheet_delta: ok"),
        *("write_memo: ok", "\nAnswer (ok", "\n[1] Customer calls.md"),
        *("Monthly burn: 510 -> 420", "Runway (months): 14.8 -> 18.0", "\nMemo\n## Does the wedge"),
    ]
    assert done.returncode == 0
    assert re.search(".*".join(map(re.escape, parts)), done.stdout, re.DOTALL), done.stdout


def test_ask_gives_json_and_needs_no_room_file():
    files = [path for path in EXAMPLE.parent.iterdir() if path != EXAMPLE]
    run = json.loads(sheetroom("ask", "Does the cash last 18 months?", *files, "--json").stdout)
    changes = [(c["cell"], c["value"]) for each in run["pending"] for c in each["changes"]]
    assert (run["status"], changes) == ("ok", [("Model!B2", 420)])


def test_serving_a_file_again_tells_of_the_room_made_before(spawn, tmp_path):
    (tmp_path / "costs.csv").write_text("Rent,100\n")
    first, again = (spawn("serve", tmp_path / "costs.csv", "--data", tmp_path) for _ in range(2))
    room = re.search(r"/r/(\w+)", first.link)[1]
    assert "also called" not in first.output
    assert f'also called "costs"; `sheetroom rooms {room}`' in again.output


def test_a_server_starts_without_loading_the_planner_or_the_readers():
    code = "import sys, room.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert not {"agent.planner", "agent.tieout", "bs4", "pypdfium2"}.intersection(loaded)


def test_a_bad_file_is_explained_and_makes_no_room(tmp_path):
    (tmp_path / "q3.xlsx").write_bytes(b"PK\x03\x04 cut short")
    done = sheetroom("serve", tmp_path / "q3.xlsx", "--data", tmp_path, "--port", 0)
    assert done.returncode == 1
    assert done.stderr.startswith("q3.xlsx: The file is damaged")
    assert "No rooms yet" in sheetroom("rooms", "--data", tmp_path).stdout


def test_a_port_in_use_is_explained(spawn, tmp_path):
    done = sheetroom("serve", "--data", tmp_path, "--port", spawn("serve", "--data", tmp_path).port)
    assert (done.returncode, "Try another --port" in done.stderr) == (1, True)


def test_a_redis_that_is_down_is_explained(own_redis):
    own_redis.kill()
    done = sheetroom("serve", "--redis-url", own_redis.url, "--port", 0)
    assert done.returncode == 1
    assert done.stderr.startswith("The store cannot be used")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT for another process")
async def test_ctrl_c_stops_a_server_that_has_clients(spawn, tmp_path):
    server = spawn("demo", "--data", tmp_path)
    async with await Client.join(server.link) as host, host.live():
        server.process.send_signal(signal.SIGINT)
        assert await asyncio.to_thread(server.process.wait, 20) == 0


def test_a_user_with_no_login_can_host(monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("os.getuid", lambda: 1_234_567, raising=False)
    assert hosting._login() == "Host"
