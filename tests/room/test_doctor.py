import asyncio
import shutil
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent.providers import PROVIDERS
from engine.store.interface import EMPTY, Batch, Head
from engine.store.sqlite import SqliteStore
from room.cli import app
from room.doctor.findings import ok
from room.doctor.installation import check_calculator, check_page
from room.doctor.model import check_model, check_options
from room.doctor.redis import check_redis
from room.doctor.report import Check, within_deadline
from room.doctor.sqlite import check_sqlite
from room.options import Agent
from tests.agent.model_server import Fails, ModelServer, Says
from tests.agent.wire_formats import Anthropic, ChatCompletions, Gemini, Responses
from tests.harness.servers import until
from tests.room.test_cli import sheetroom

SECRET = "s3cret-0123456789"
CALLS = Says(calls=[("report_ready", {"ready": True})])
only_local = pytest.mark.parametrize("server", [ChatCompletions], indirect=True)


async def found(findings, verdict="FAIL"):
    """The findings with that verdict, as one text."""
    findings = [each async for each in findings]
    assert SECRET not in str(findings)
    return "\n".join(f"{each.text} {each.mend}" for each in findings if each.verdict == verdict)


@pytest.fixture
def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


@pytest.fixture(params=[Anthropic, Responses, Gemini, ChatCompletions])
def server(request, monkeypatch):
    with closing(ModelServer(wire := request.param())) as server:
        for provider in PROVIDERS.values():
            monkeypatch.setenv(provider.url_variable, server.url)
            for variable in provider.key_variables:
                monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv(wire.key_variable, SECRET)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("agent.hosted._FIRST_WAIT_S", 0.01)
        yield server


@pytest.mark.parametrize("server", [Anthropic], indirect=True)
def test_the_command_tells_every_failure_and_no_secret(server, closed_port):
    server.script = [Fails(401, f"Incorrect API key: {SECRET}")]
    url = f"redis://:{SECRET}@127.0.0.1:{closed_port}"
    done = sheetroom("doctor", "--redis-url", url, "--model", server.wire.model)
    assert (done.returncode, done.stderr, SECRET in done.stdout) == (1, "", False)
    for said in ("Start Redis", "gave 18", "refused the key (HTTP 401). Check ANTHROPIC_API_KEY"):
        assert said in done.stdout


def test_a_new_installation_passes_and_is_left_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("<title>Sheetroom</title>")
    monkeypatch.setattr("room.doctor.report.PAGE", tmp_path)
    done = CliRunner().invoke(app, ["doctor", "--data", str(tmp_path / "new")])
    assert (done.exit_code, "0 failures" in done.output) == (0, True)
    assert not (tmp_path / "new").exists()


async def test_a_check_that_hangs_or_breaks_keeps_what_it_found():
    async def check(error):
        yield ok("So far")
        if error:
            raise error
        await asyncio.Event().wait()

    for error, said in ((None, "No answer in 0.01 seconds"), (KeyError(SECRET), "with KeyError")):
        first, last = [each async for each in within_deadline(Check("", check(error), "", 0.01))]
        assert (first.text, last.verdict) == ("So far", "FAIL")
        assert said in last.text and SECRET not in last.text


async def test_a_safe_redis_passes_and_is_not_written_to(own_redis):
    findings = [each async for each in check_redis(own_redis.url)]
    assert [each.verdict for each in findings] == ["ok"] * 6
    assert own_redis.client.info()["rdb_changes_since_last_save"] == 0


@pytest.mark.parametrize(
    ("name", "unsafe"),
    [
        ("appendonly", "no"),
        ("appendfsync", "everysec"),
        ("no-appendfsync-on-rewrite", "yes"),
        ("maxmemory-policy", "allkeys-lru"),
    ],
)
async def test_an_unsafe_setting_comes_with_a_command_that_mends_it(own_redis, name, unsafe):
    own_redis.client.config_set(name, unsafe)
    said = await found(check_redis(own_redis.url))
    assert said.startswith(f"{name} is {unsafe}")
    own_redis.client.execute_command(*said.split("`")[1].split())
    assert not await found(check_redis(own_redis.url))


async def test_a_redis_that_forbids_config_is_checked_as_far_as_it_can_be(own_redis):
    own_redis.client.config_set("appendonly", "no", "maxmemory-policy", "volatile-lru")
    own_redis.client.execute_command("ACL SETUSER default -config")
    failures = await found(check_redis(own_redis.url))
    assert "appendonly is no" in failures and "maxmemory-policy is volatile-lru" in failures
    assert "appendfsync cannot be read" in await found(check_redis(own_redis.url), "warn")
    own_redis.client.execute_command("ACL SETUSER default -info -@scripting")
    assert "forbids INFO" in await found(check_redis(own_redis.url), "warn")
    assert "Allow this user" in await found(check_redis(own_redis.url))


async def test_a_redis_that_can_take_no_edit_fails(own_redis, closed_port):
    own_redis.client.config_set("maxmemory", 1)
    own_redis.client.replicaof("127.0.0.1", closed_port)
    failures = await found(check_redis(own_redis.url))
    assert "Raise `maxmemory`" in failures and "Name the primary" in failures


async def test_an_old_redis_fails(own_redis, monkeypatch):
    async def info(_):
        return own_redis.client.info() | {"redis_version": "6.2.14"}

    monkeypatch.setattr("redis.asyncio.Redis.info", info)
    assert "6.2.14 is too old" in await found(check_redis(own_redis.url))


async def test_a_password_is_checked_and_never_shown(own_redis):
    async def said(password, query=""):
        return await found(check_redis(f"redis://:{password}@127.0.0.1:{own_redis.port}{query}"))

    assert "none if Redis has none" in await said(SECRET)
    own_redis.client.config_set("requirepass", f"{SECRET}/x")
    assert "needs a password" in await said("")
    assert "refused the password" in await said(SECRET)
    assert "%2F" in await said(f"{SECRET}/x")
    assert "colour" in await said(SECRET, "?colour=red")
    assert not await said(f"{SECRET}%2Fx")


async def test_a_redis_whose_dump_failed_is_not_taken_for_a_wrong_address(own_redis):
    admin = own_redis.client
    await asyncio.to_thread(Path(admin.config_get("dir")["dir"], "dump.rdb").mkdir)
    admin.config_set("save", "3600 1")
    admin.bgsave()
    await until(lambda: admin.info()["rdb_last_bgsave_status"] == "err")
    assert "cannot write to its disk" in await found(check_redis(own_redis.url))
    admin.config_set("save", "")


async def test_a_sqlite_file_is_read_and_left_alone_in_use_or_not(tmp_path):
    store = SqliteStore(path := tmp_path / "rooms #1?.sqlite3")
    await store.append("room", EMPTY, Batch(Head(1, "ab"), b"body"), [])
    assert "holds 1 room" in await found(check_sqlite(path), "ok")
    await store.close()
    before = path.read_bytes()
    assert "holds 1 room" in await found(check_sqlite(path), "ok")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


async def test_a_sqlite_file_that_cannot_be_opened_fails(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "rooms.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade Sheetroom" in await found(check_sqlite(path))
    path.write_text("Not a database. " * 20)
    assert "`sheetroom restore`" in await found(check_sqlite(path))
    assert "is not a folder" in await found(check_sqlite(path / "data" / "rooms.sqlite3"))


@pytest.mark.parametrize(
    ("version", "verdict"),
    [((3, 23, 1), "FAIL"), ((3, 50, 7), "ok"), ((3, 51, 2), "warn"), ((3, 51, 3), "ok")],
)
async def test_a_sqlite_that_is_too_old_or_can_damage_the_file_is_named(
    tmp_path, monkeypatch, version, verdict
):
    monkeypatch.setattr("sqlite3.sqlite_version_info", version)
    assert "Python's SQLite" in await found(check_sqlite(tmp_path / "rooms.sqlite3"), verdict)


async def test_a_folder_that_is_closed_or_nearly_full_fails(tmp_path, monkeypatch):
    # Root may write anywhere, and a test cannot fill a disk.
    full = shutil.disk_usage(tmp_path)._replace(free=5_000_000)
    monkeypatch.setattr("os.access", lambda path, _: path != tmp_path)
    monkeypatch.setattr("shutil.disk_usage", lambda _: full)
    failures = await found(check_sqlite(tmp_path / "new" / "rooms.sqlite3"))
    assert f"cannot write to {tmp_path}." in failures and "only 5 MB free" in failures


async def test_a_calculator_whose_engine_is_broken_fails(tmp_path, monkeypatch):
    (tmp_path / "formualizer.py").write_text("raise SystemExit(1)")
    monkeypatch.syspath_prepend(tmp_path)
    assert "did not give 18" in await found(check_calculator())


async def test_a_page_that_is_not_built_or_half_built_fails(tmp_path):
    assert "npm run build" in await found(check_page(tmp_path))
    (tmp_path / "index.html").write_text('<script src="/assets/index-1.js"></script>')
    assert "lacks assets/index-1.js" in await found(check_page(tmp_path))


async def test_a_model_is_asked_once_and_briefly(server):
    server.script = [CALLS]
    said = await found(check_model(Agent(server.wire.model)), "ok")
    [request] = server.requests
    assert "called a tool" in said
    assert ("price is known" in said) != server.wire.model.startswith("local:")
    assert server.wire.max_tokens(request.body) == 256


async def test_a_refused_key_an_unknown_model_and_a_server_that_is_down(server):
    agent = Agent(server.wire.model)
    server.script = [Fails(401, f"Bad key {SECRET}"), Fails(404, "No such model")]
    assert server.wire.key_variable in await found(check_model(agent))
    assert "Check --model" in await found(check_model(agent))
    server.close()
    assert server.wire.url_variable in await found(check_model(agent))


@only_local
async def test_what_a_server_would_not_start_with_fails(server):
    server.script = [CALLS]
    assert "Set OPENAI_API_KEY" in await found(check_model(Agent("openai:gpt-5")))
    assert "steps" in await found(check_options(Agent(max_steps=0)))
    assert not server.requests
    assert "--max-tokens" in await found(check_model(Agent(server.wire.model, max_dollars=1)))


@only_local
async def test_a_model_that_calls_no_tool_is_a_warning(server):
    server.script = [Says("I am ready."), Says("Hmm", full=True)]
    assert "chat template" in await found(check_model(Agent(server.wire.model)), "warn")
    assert "reasons at length" in await found(check_model(Agent(server.wire.model)), "warn")
