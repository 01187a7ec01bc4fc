import asyncio
import json

import httpx2
import pytest
from mcp import MCPError

from room import mcp_bridge
from room.client import Client
from room.errors import RequestError
from room.server import open_store
from tests.harness.link import Link
from tests.harness.outsiders import address, over_http, over_stdio
from tests.harness.seats import edit
from tests.harness.servers import ROOT, SHEETROOM, clean_environment, until

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def present(seat):
    return {each.name for each in (await seat.client.info()).present}


@pytest.mark.parametrize("connect", [over_http, over_stdio])
async def test_an_outside_agent_reads_conflicts_proposes_and_learns_the_fate(table, connect):
    ana, ben, *_ = table
    await ana.do("set_review", on=False)
    first = (await ana.write(A1=410)).version
    async with connect(ana.client, await ana.client.add_agent("Claude")) as agent:
        assert "You are Claude" in agent.client.instructions
        read = await agent.call("read_range", range="Sheet1!A1")
        assert "410" in json.dumps(read)
        assert "Claude" in await present(ana)

        second = (await ben.write(A1=430)).version
        stale = await agent.write("Sheet1!A1", 420, first, as_of=read["version"])
        assert (stale["ok"], stale["reason"]) == (False, "conflict")
        assert (stale["cells"][0]["actual"], stale["cells"][0]["value"]) == (second, 430)

        refused = (await agent.write("Sheet1!A1", 420, second))["proposal"]
        assert (await agent.call("await_proposal", proposal=refused))["status"] == "pending"
        await ben.do("reject", proposal=refused, reason="That is the budget")
        fate = await agent.call("await_proposal", proposal=refused)
        assert (fate["status"], fate["by"]) == ("rejected", "Ben")
        assert fate["reason"] == "That is the budget"

        taken = (await agent.write("Sheet1!A1", 440, second))["proposal"]
        async with table.servers[0].hub.room(ana.client.room) as served:
            before = len(served.room.followers)
        waiting = asyncio.create_task(agent.call("await_proposal", proposal=taken, wait_seconds=45))
        await until(lambda: len(served.room.followers) > before)
        await ana.do("approve", proposal=taken)
        fate = await asyncio.wait_for(waiting, 20)
        assert (fate["status"], fate["by"]) == ("approved", "Ana")
        assert "no proposal" in await agent.error("await_proposal", proposal=f"p{first}")
        with pytest.raises(MCPError, match=r"no tool named 'approve'.*read_range") as unknown:
            await agent.client.call_tool("approve", {})
        assert unknown.value.code == -32602

    write = (await ana.client.history("Sheet1!A1")).writes[0]
    assert (write.value, write.author.name, write.author.kind) == (440, "Claude", "agent")
    assert (write.approved_by.name, write.reason) == ("Ana", "Q3")


async def test_the_route_is_for_agents_and_works_behind_a_public_name(table):
    async with httpx2.AsyncClient() as http:
        nobody = await http.post(address(table.bot.client), json=PING)
        headers = {"Authorization": f"Bearer {table.ana.client.token}"}
        person = await http.post(address(table.bot.client), json=PING, headers=headers)
        described = (await http.get(f"{table.bot.client.url}/openapi.json")).json()
    assert (nobody.status_code, nobody.json()["error"]) == (401, "unauthorized")
    assert nobody.headers["www-authenticate"] == "Bearer"
    assert (person.status_code, person.json()["error"]) == (403, "forbidden")
    assert "requestBody" in described["paths"]["/api/rooms/{room}/mcp"]["post"]

    async with over_http(table.bot.client, mode="legacy") as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
        assert "range" in await agent.error("read_range", range=7)
        assert "op_id" in await agent.error("say", text="Hi", op_id="x" * 65)
    own = {tool.name for tool in table.servers[0].hub.setup.load_tools()}
    assert tools.keys() == own | {"await_proposal"}
    reads = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
    assert reads >= {"outline", "read_range", "await_proposal"}
    assert reads.isdisjoint({"say", "lock", "withdraw", "tie_out", "write_memo"})
    assert reads == {n for n, t in tools.items() if "op_id" not in t.input_schema["properties"]}
    assert tools["apply_spreadsheet_delta"].annotations.destructive_hint
    assert tools["withdraw"].annotations.destructive_hint
    assert not tools["say"].annotations.destructive_hint


async def test_a_call_sent_again_applies_once_though_the_room_has_moved_on(table):
    ana, _, bot, _ = table
    await ana.client.add_document("Close.md", b"Revenue was $510 in Q3 2025.")
    await ana.do("set_review", on=False)
    as_of = {"as_of": (await ana.write(A1="Metric", B1="Q3 2025", A2="Revenue", B2=420)).version}
    async with over_http(bot.client) as agent:
        fill = {"range": "Sheet1!F1:F3", "formula": "=B1", "base_version": 0, "reason": "Copy"}
        calls = [("say", {"text": "Checking"}), ("tie_out", {}), ("write_range", fill | as_of)]
        first = [await agent.call(tool, op_id=tool, **given) for tool, given in calls]
        version = (await ana.write(D9="later")).version
        again = [await agent.call(tool, op_id=tool, **given) for tool, given in calls]
        assert (again[::2], again[1]["counts"]) == (first[::2], first[1]["counts"])
        assert first[2]["status"] == "applied"
        assert (await agent.call("say", op_id="say", text="Other"))["reason"] == "op_id_reused"
        assert (await agent.call("tie_out", op_id="say"))["reason"] == "op_id_reused"
    assert (await ana.client.info()).version == version
    assert len(await ana.proposals()) == 1


CLOSE = b"""# Close

Monthly burn was $510k in September 2025. The board did not approve the new lease.

| Metric | 2024 | 2025 |
|---|---|---|
| Headcount | 40 | 52 |
| Customers | 52 | 90 |
"""


def claim(text, *quotes):
    return {"text": text, "evidence": [{"document": "Close.md", "quote": q} for q in quotes]}


async def test_a_memo_is_written_only_of_claims_that_their_quotes_and_cells_bear_out(table):
    ana, _, bot, _ = table
    await ana.client.add_document("Close.md", CLOSE)
    as_of = (await ana.write(A2="Monthly burn", B2=420)).version
    burn = "Monthly burn was $510k in September 2025."
    good = [
        claim(f"{burn} Sheet1!B2 has 420.", burn),
        claim("Customers were 52 in 2024.", "52"),
        claim("Sheet1!B2 is 420.", "The board did not approve the new lease."),
    ]
    async with over_http(bot.client) as agent:

        def memo(claims):
            return agent.call("write_memo", title="Burn", as_of=as_of, claims=claims, op_id="m")

        for bad, why in [
            (claim("Monthly burn was $610k.", burn), "do not give $610k"),
            (claim(burn, "Monthly burn was $610k"), "a quote must be exact"),
            (claim("The board did approve the new lease.", "approve the new lease"), "negation"),
            (claim("Customers were 90 in 2024.", "90"), "do not"),
            (claim("Sheet1!B2 is 510."), "510"),
            (claim("Nowhere!B2 is 420."), "names no cell"),
            (claim("All is well."), "cites no source"),
            (claim(" [1]", burn), "says nothing"),
        ]:
            refused = await memo([*good, bad])
            assert not refused["written"] and why in json.dumps(refused), refused
        assert await ana.proposals() == []

        await ana.write(B2=430)
        written = await memo(good)
        assert written["grounding"] == "3 claims, 2/3 citations grounded"
        await ana.do("approve", proposal=written["proposal"])
        assert (await memo(good))["proposal"] == written["proposal"]
    _, first, second, third = (await ana.client.notebook()).blocks
    assert (first.author.name, first.grounded, third.grounded) == ("Bot", 1, 0)
    assert "Ana changed Sheet1!B2 to 430" in first.cells[0].changed
    assert "Customers, 2024" in second.citations[0].place


async def test_a_scope_that_was_not_given_is_denied_at_both_doors(table):
    ana = table.ana.client
    token = await ana.add_agent("Reader", ("chat",))
    async with over_http(ana, token) as agent, Client(ana.url, ana.room, token) as plain:
        denial = await agent.write("Sheet1!A1", 1)
        assert denial["error"] == "denied" and "'edit'" in denial["message"]
        assert (await plain.send(edit(await plain.cells("Sheet1"), A1=1))).reason == "forbidden"
        assert (await agent.call("say", text="I can only read"))["ok"]
    assert await table.ana.proposals() == []


async def test_a_removed_agent_loses_all_and_its_name_can_be_given_again(any_table):
    ana, ben, bot, _ = any_table
    async with over_http(bot.client) as agent:
        proposed = await agent.write("Sheet1!A1", 1)
        assert (await agent.call("lock", range="Sheet1!B1:B9", as_of=proposed["version"]))["ok"]
    assert (await ben.do("remove_agent", name="Bot")).reason == "forbidden"
    assert "Bot" in await present(ben)

    assert (await ana.do("remove_agent", name="Bot")).ok
    far = any_table.servers[-1].hub
    async with far.room(ana.client.room) as served:
        await until(lambda: not served.audience.has(max(served.room.state.removed)))
    with pytest.raises(RequestError, match="not one of this room's"):
        await bot.live.send(await ana.command("say", text="Still here"))
    for seat in (ana, ben):
        info = await seat.client.info()
        assert (info.locks, info.proposals) == ([], [])
        assert "Bot" not in await present(seat)
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {bot.client.token}"}) as h:
            assert (await h.post(address(seat.client), json=PING)).status_code == 401

    async with over_http(ben.client, await ana.client.add_agent("Bot")) as agent:
        fate = await agent.call("await_proposal", proposal=proposed["proposal"])
        assert (fate["status"], fate["reason"]) == ("rejected", "Bot was removed")
    with pytest.raises(RequestError, match="not one of this room's"):
        await bot.read()


async def test_a_failing_store_is_a_clear_error(own_redis, serve):
    async with Link(own_redis.url) as link:
        server = await serve(open_store(None, link.url))
        async with (
            await Client.create(server.url, "Q3", "Ana") as ana,
            over_http(ana, await ana.add_agent("Bot")) as agent,
        ):
            own_redis.client.config_set("maxmemory", 1)
            assert "is full" in await agent.error("say", text="Hello", op_id="hello")
            own_redis.client.config_set("maxmemory", 0)
            assert (await agent.call("say", text="Hello", op_id="hello"))["ok"]
            assert sum(each.type == "message_said" for each in (await ana.events()).events) == 1
            link.cut()
            with pytest.raises(MCPError, match="store cannot be reached"):
                await agent.call("outline")


async def test_the_bridge_outlives_a_restart_of_the_server(spawn, tmp_path):
    server = spawn("serve", "--data", tmp_path)
    async with await Client.create(server.url, "Q3", "Ana") as ana:
        token = await ana.add_agent("Bot")
    async with over_stdio(ana, token, mode="legacy") as agent:
        assert (await agent.client.list_tools()).tools
        said = await agent.call("say", text="Hello", op_id="hello")
        server.kill()
        assert "did not answer" in await agent.error("outline")
        server.start("serve", "--data", tmp_path)
        assert await agent.call("say", text="Hello", op_id="hello") == said


async def test_the_bridge_tells_of_a_draft_or_deleted_room_in_the_servers_words(table):
    route, token = address(table.bot.client), table.bot.client.token
    await table.ana.do("set_stage", stage="draft")
    with pytest.raises(RequestError, match="is a draft"):
        await mcp_bridge.bridge(route, token)
    await table.ana.client.delete_room()
    with pytest.raises(RequestError, match="deleted") as failure:
        await mcp_bridge.bridge(route, token)
    assert failure.value.status == 410


async def test_the_bridge_says_in_one_line_why_it_cannot_start(table):
    route, token = address(table.bot.client), table.bot.client.token
    async with Link(table.bot.client.url) as link:
        link.cut()
        for url, given, why in [
            (route, "", "Set SHEETROOM_TOKEN"),
            (route, "stale", "does not know the token"),
            (route, table.ana.client.token, "a person's token"),
            (table.bot.client.url, token, "Give a room's link"),
            (route.replace(table.bot.client.url, link.url), token, "did not answer"),
        ]:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
            env = clean_environment() | {"SHEETROOM_TOKEN": given}
            command = *SHEETROOM, "mcp", url
            bridge = await asyncio.create_subprocess_exec(*command, cwd=ROOT, env=env, **pipes)
            out, err = await bridge.communicate(b"")
            [line] = err.decode().splitlines()
            assert (bridge.returncode, out, why in line) == (1, b"", True), line
