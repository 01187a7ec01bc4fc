"""What the commands that open a store do, and what they print."""

import asyncio
import getpass
import logging
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

import typer

from agent.setup import Setup
from engine import snapshots
from engine.calc.pool import Calculators
from engine.log import UnreadableLog
from engine.open_room import Services
from engine.store.interface import RoomRestoring
from room import access, server
from room.app import make_app
from room.bodies import CreatedRoom
from room.collecting import collecting
from room.contents import contents_of
from room.furnishing import make_room
from room.hub import Hub
from room.options import Agent, BadOption, Serving, Storage
from room.upkeep import title_of, warn_if_unsafe

logger = logging.getLogger(__name__)


def open_hub(storage: Storage, setup: Setup) -> Hub:
    return Hub(Services(storage.open(), Calculators()), setup)


async def work(storage: Storage, agent: Agent) -> None:
    async with aclosing(open_hub(storage, agent.setup())) as hub:
        await hub.services.store.unfinished()
        await warn_if_unsafe(storage)
        typer.echo(
            f"Sheetroom is working on runs, with {agent.model or 'no model'} (Ctrl+C stops it)"
        )
        async with collecting():
            await asyncio.Event().wait()


async def serve(
    files: list[Path],
    documents: list[Path],
    options: Serving,
    storage: Storage,
    agent: Agent,
    metrics_token: str | None,
) -> None:
    setup = agent.setup()._replace(takes_runs=not options.no_runs)
    host = server.EVERY_ADDRESS if options.share else options.host
    try:
        listening = server.listen(host, options.port)
    except (OSError, OverflowError) as error:
        where = f"{host}, port {options.port}"
        raise BadOption(f"Cannot listen on {where}: {error}. Try another --port.") from None
    address, port, *_ = listening.getsockname()
    door = options.door(address, port)
    url = replace(options, host=host).url(port)
    share_url = door.share_url
    async with aclosing(open_hub(storage, setup)) as hub:
        stored = await hub.services.store.rooms()
        await warn_if_unsafe(storage)
        if files or documents:
            contents = await asyncio.to_thread(contents_of, files, documents)
            name = options.name or _login()
            made, warnings = await make_room(hub, contents, name, options.locale)
            for warning in warnings:
                typer.secho(warning, fg="yellow")
            _print_links(made, url, share_url)
            store = hub.services.store
            if namesakes := [id_ for id_ in stored if await title_of(store, id_) == contents.title]:
                typer.echo(
                    f'This is a new room. A stored one is also called "{contents.title}"; '
                    f"`sheetroom rooms {namesakes[0]}` prints a link to it."
                )
            if contents.question:
                typer.echo(f"Then ask, in its chat:\n  @agent {contents.question}")
        elif stored:
            typer.echo(f"Rooms in {storage.place}: {len(stored):,}. `sheetroom rooms` lists them.")
        else:
            typer.echo(f"There are no rooms yet in {storage.place}.")
        if door.operator_key and not options.operator_key:
            typer.echo(f"Only you can make more rooms, at:\n  {url}/#key={door.operator_key}")
            typer.echo(
                "That link works here until the server stops; see --operator-key and --open."
            )
        if options.no_runs:
            typer.echo("The agent's runs will wait for a `sheetroom worker` on the same store.")
        if door.public_origins:
            typer.echo(f"It listens on {address}, port {port}.")
        typer.echo(f"Sheetroom is serving at {share_url or url} (Ctrl+C stops it)")
        app = make_app(hub, door, metrics_token)
        logger.info("Serving on port %d", port)
        async with collecting():
            await server.web_server(app).serve([listening])
            logger.info("Stopped")  # Before any await, which the signal will cancel.


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run as a user that has no name.
        return "Host"


def _print_links(made: CreatedRoom, url: str, share_url: str | None) -> None:
    typer.echo(f"Open your room, as its host:\n  {_link(url, made)}")
    invite = f"{share_url or url}/r/{made.room}#invite={made.invite}"
    reach = "" if share_url else " (from other machines, only with --share)"
    typer.echo(f"Invite others{reach}:\n  {invite}")


def _link(url: str, made: CreatedRoom) -> str:
    return f"{url}/r/{made.room}#token={made.token}&invite={made.invite}"


async def list_rooms(hub: Hub) -> None:
    store = hub.services.store
    found = await store.rooms()
    for room in found:
        try:
            await store.head(room)
            state, *_ = await snapshots.replay(store, room)
        except (UnreadableLog, RoomRestoring) as error:
            typer.echo(f"{room}  cannot be read. {error}.")
            continue
        people = ", ".join(
            each.name
            for each in state.participants.values()
            if each.role != "agent" and each.id not in state.removed
        )
        typer.echo(f"{room}  {state.title}  (version {state.version}; {people})")
    typer.echo("`sheetroom rooms ID` prints a new link for a host." if found else "No rooms yet.")


async def sign_in(hub: Hub, id_: str, url: str) -> None:
    async with hub.room(id_) as served:
        room = served.room
        host = room.state.hosts[0]
        token, invite = (
            await access.add_token(room, host.id),
            await access.add_invite(room, host.id),
        )
    link = _link(url, CreatedRoom(room=id_, token=token, invite=invite))
    typer.echo(f"{host.name} can sign in at:\n  {link}")
