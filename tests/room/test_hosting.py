"""Roles, removal, invites, and a room's stages."""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import get_args

import httpx2
import pytest

from engine.rules.commands import Command
from engine.rules.standing import barred
from engine.rules.state import Participant, State
from room import frames
from room.client import Client
from room.errors import RequestError
from tests.harness.seats import edit


async def failure(request):
    with pytest.raises(RequestError) as raised:
        await request
    return raised.value.status, raised.value.error


async def ask_for_tomorrow(seat):
    later = datetime.now(UTC) + timedelta(days=1)
    return (await seat.do("ask", text="Total it", not_before=later)).run


def test_a_viewer_may_send_nothing_and_an_ended_room_takes_only_hosts_business():
    kinds = get_args(get_args(Command)[0])
    types = {name for kind in kinds for name in get_args(kind.model_fields["type"].annotation)}
    people = {2: Participant(2, "Ana", "host"), 3: Participant(3, "Vi", "viewer")}

    def allowed(stage, who):
        state = State(stage=stage, participants=people)
        return {name for name in (*types, "not_yet_invented") if not barred(state, who, name)}

    assert allowed("live", 2) > types
    assert allowed("live", 3) == allowed("ended", 3) == set()
    assert allowed("ended", 2) == {
        *("remove_agent", "remove_participant", "revoke_invites"),
        *("set_listed", "set_role", "set_stage"),
    }


async def test_a_viewer_reads_exports_and_is_present_but_changes_nothing(table, sit):
    ana = table.ana
    await ana.write(A1=420)
    vi = await sit(await Client.join(await ana.client.invite_link("viewer"), "Vi"))
    assert await vi.values() == {"A1": 420}
    assert b"420" in await vi.client.export_csv("Sheet1")
    await ana.sees(frames.Attendance, lambda frame: "Vi" in [each.name for each in frame.came])

    version = (await ana.client.info()).version
    assert (await vi.write(A1=1)).reason == "forbidden"
    assert (await vi.do("say", text="@agent set A1 to 1")).reason == "forbidden"
    for request in (
        vi.client.upload("a.csv", b"1,2"),
        vi.client.add_document("a.txt", b"Words."),
        vi.client.invite_link(),
    ):
        assert await failure(request) == (403, "forbidden")
    assert (await ana.client.info()).version == version

    await ana.do("set_role", name="Vi", role="member")
    assert (await vi.write(A1=1)).ok


async def test_someone_removed_is_out_on_every_server_and_what_they_wrote_stays(any_table):
    ana, ben, *_ = any_table
    await ben.write(A1=7)
    await ben.do("lock", range="A1:B2")
    run, invite, read = (
        await ask_for_tomorrow(ben),
        await ben.client.invite_link(),
        await ben.read(),
    )
    assert (await ben.do("remove_participant", name="Ana")).reason == "forbidden"

    assert (await ana.do("remove_participant", name="Ben")).ok
    await ana.do("say", text="Now that he has gone")
    assert await failure(ben.client.info()) == (401, "unauthorized")
    assert await failure(ben.live.send(edit(read, A1=8))) == (401, "unauthorized")
    assert "message_said" not in [event.type for event in ben.events]
    assert await failure(Client.join(invite, "Ben again")) == (403, "bad_invite")

    info, cell = await ana.client.info(), await ana.cell("A1")
    assert info.locks == []
    assert "Ben" not in [each.name for each in info.present]
    assert (cell.value, cell.author.name) == (7, "Ben")
    assert (await ana.client.run(run)).status == "cancelled"
    # Nobody inherits his history, not even an agent.
    assert await failure(Client.join(await ana.client.invite_link(), "ben")) == (409, "name_taken")
    assert await failure(ana.client.add_agent("Ben")) == (409, "name_taken")


async def test_revoked_invites_stop_working_and_whoever_joined_stays(table):
    ana, ben, *_ = table
    old = [await ben.client.invite_link(role) for role in ("member", "viewer")]
    assert (await ben.do("revoke_invites")).reason == "forbidden"
    assert (await ana.do("revoke_invites")).ok
    for link in old:
        assert await failure(Client.join(link, "Cleo")) == (403, "bad_invite")
    async with await Client.join(await ben.client.invite_link(), "Cleo") as cleo:
        assert (await cleo.info()).members[-1].role == "member"


async def test_a_room_always_keeps_a_host(table):
    ana, ben, *_ = table
    assert (await ana.do("remove_participant", name="Ana")).reason == "last_host"
    assert (await ana.do("set_role", name="Ana", role="member")).reason == "last_host"
    assert (await ana.do("set_role", name="Bot", role="host")).reason == "not_found"
    await ana.do("set_role", name="Ben", role="host")
    both = await asyncio.gather(
        ana.do("set_role", name="Ben", role="member"), ben.do("set_role", name="Ana", role="member")
    )
    assert sorted(receipt.ok for receipt in both) == [False, True]
    assert [each.role for each in (await ana.client.info()).members].count("host") == 1


async def test_only_hosts_get_into_a_draft(table):
    ana, ben, bot, _ = table
    invite, read = await ana.client.invite_link(), await ben.read()
    await ana.do("set_stage", stage="draft")
    assert (await ana.write(A1=1)).ok
    for request in (
        ben.client.info(),
        ben.live.send(edit(read, B1=2)),
        bot.client.info(),
        Client.join(invite, "Cleo"),
    ):
        assert await failure(request) == (403, "room_draft")
    assert "edit_applied" not in [event.type for event in ben.events]
    await ana.do("set_stage", stage="live")
    assert await ben.values() == {"A1": 1}


async def test_an_ended_room_is_read_only_until_a_host_reopens_it(table):
    ana, ben, bot, _ = table
    await ben.write(A1=7)
    await ben.do("lock", range="A1")
    run, proposal = await ask_for_tomorrow(ben), (await bot.write(B1=1)).proposal
    assert (await ben.do("set_stage", stage="ended")).reason == "forbidden"

    await ana.do("set_stage", stage="ended")
    assert (await ana.client.run(run)).status == "cancelled"
    assert (await ana.client.info()).locks == []
    for seat in (ana, ben, bot):
        assert (await seat.write(C1=1)).reason == "room_ended"
    assert (await ana.do("approve", proposal=proposal)).reason == "room_ended"
    assert await failure(ana.client.upload("a.csv", b"1,2")) == (403, "room_ended")
    assert b"7" in await ben.client.export_csv("Sheet1")

    await ana.do("set_stage", stage="live")
    assert (await ben.do("approve", proposal=proposal)).ok


async def test_the_listing_gives_titles_and_opens_no_room(table, serve):
    ana, [first] = table.ana, table.servers
    other = await serve()
    async with (
        httpx2.AsyncClient(base_url=other.url, trust_env=False) as http,
        await Client.create(first.url, "Unlisted", "Eve"),
    ):

        async def comes_to(path, expected):
            async with asyncio.timeout(20):
                while (await http.get(path)).json() != expected:
                    pass

        await ana.do("set_listed", on=True)
        await comes_to("/api/rooms", {"rooms": [{"title": "Q3 close", "stage": "live"}]})
        await ana.do("set_stage", stage="draft")
        await comes_to("/api/rooms", {"rooms": []})
        await ana.do("set_stage", stage="ended")
        await comes_to("/api/rooms", {"rooms": [{"title": "Q3 close", "stage": "ended"}]})
        await ana.do("set_listed", on=False)
        await comes_to("/api/rooms", {"rooms": []})
        await comes_to(f"/api/rooms/{ana.client.room}/stage", {"stage": "ended"})
    assert other.hub.open_rooms == []
