"""Routes that make, join, read, command and delete a room."""

import asyncio

from starlette.requests import Request

from engine import reading
from engine.rules.commands import Command
from engine.rules.receipts import Data, Receipt
from engine.views import outline, shapes
from room import access, bodies, visitors
from room.endpoint import Call
from room.hub import Hub

_NO_ROOM = "0"


async def health(request: Request) -> bodies.Health:
    """200 when the server can reach its store."""
    hub: Hub = request.app.state.hub
    await hub.services.store.head(_NO_ROOM)
    return bodies.Health(ok=True, share_url=request.app.state.door.share_url)


async def create_room(request: Request, body: bodies.NewRoom) -> bodies.CreatedRoom:
    """Make a room with an empty Sheet1. The token is its host's. A server that others can reach
    asks for its operator's key, as the bearer token."""
    hub: Hub = request.app.state.hub
    await visitors.check_may_create(request)
    return await hub.create_room(body.title, visitors.name_of(request, body.name), body.locale)


async def join(request: Request, call: Call, body: bodies.NewParticipant) -> bodies.Token:
    """Join by invite, under a name that nobody in the room has."""
    name = visitors.name_of(request, body.name)
    return bodies.Token(token=await access.admit_by_invite(call.room, name, body.invite))


async def add_agent(call: Call, body: bodies.NewAgent) -> bodies.Token:
    """Add an outside agent."""
    token = await access.admit(call.room, body.name, "agent", body.scopes, call.caller.id)
    return bodies.Token(token=token)


async def add_invite(call: Call, query: bodies.InviteQuery) -> bodies.Invite:
    """Make another invite. Earlier ones work until a host revokes them."""
    return bodies.Invite(invite=await access.add_invite(call.room, call.caller.id, query.role))


async def room_info(call: Call) -> bodies.RoomInfo:
    """The room's sheets, members, locks and pending proposals, and who is present."""
    room, presence = call.room, call.served.presence
    await presence.refresh()
    shown = outline.outline(room.state, room.history, room.services.clock())
    present = presence.greeting()[0].present
    proposals = await reading.pending_proposals(room, call.caller.id)
    return bodies.RoomInfo(**dict(shown), present=present, proposals=proposals)


async def command(call: Call, body: Command) -> Receipt:
    """Send a command. A rejection is a receipt too."""
    await call.room.learn_spills(call.actor)
    return await call.room.submit(call.actor, body)


async def events(call: Call, query: bodies.EventsQuery) -> bodies.EventsPage:
    """The room's log, oldest first."""
    found = await reading.events_after(call.room, query.after, query.limit)
    more = found and found[-1].version < call.room.state.version
    return bodies.EventsPage(events=found, next=found[-1].version if more else None)


async def run(request: Request, call: Call) -> shapes.Run:
    """A run of the built-in agent, so far."""
    return await reading.find_run(call.room, request.path_params["run"])


class Deleted(Data):
    room: str


async def delete_room(request: Request, call: Call) -> Deleted:
    """Delete the room for good, with its history and documents."""
    hub: Hub = request.app.state.hub
    await asyncio.shield(hub.delete_room(call.room.id))
    return Deleted(room=call.room.id)
