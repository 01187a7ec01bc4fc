"""An open room with two people in it, and the agent on call."""

import asyncio
import json

from pydantic import TypeAdapter

from agent.conversation import Call, Reply
from agent.runner import Runner
from agent.setup import Setup
from engine import reading, shelving
from engine.documents.formats import read_text
from engine.op_ids import new_op_id
from engine.open_room import Follower, OpenRoom
from engine.rules.commands import Command
from engine.rules.internal import CreateRoom, Join
from engine.rules.state import SERVER
from engine.rules.turn import Actor
from engine.sheet.address import format_cell
from tests.harness.seats import ADDRESSED

ANA, BEN = Actor(2), Actor(3)
MODEL = [
    ["Monthly burn ($k)", "510"],
    ["Cash on hand ($k)", "7,560"],
    ["Runway (months)", "=B2/B1"],
]
COMMAND = TypeAdapter(Command)


class Scripted:
    """Makes the given calls, one to a reply, and keeps what it was told."""

    def __init__(self, *calls, last_word="Done."):
        self.calls, self.last_word, self.told = calls, last_word, []

    async def reply(self, goal, turns, tools):
        self.told = [turn.results[0].data for turn in turns]
        if len(turns) == len(self.calls):
            yield self.last_word[:2]
            yield Reply(self.last_word)
        else:
            tool, given = self.calls[len(turns)]
            yield Reply(calls=(Call(tool, given if isinstance(given, str) else json.dumps(given)),))


class Desk(Follower):
    def __init__(self, room):
        self.room, self.runner, self.drafts = room, None, []
        self._changed, self._ambushes = asyncio.Event(), []
        room.followers.append(self)

    @classmethod
    async def create(cls, services, name="room"):
        room, server = await OpenRoom.load(services, name), Actor(SERVER.id)
        keys = {"key_hash": "Ana", "invite_hash": "invite"}
        await room.submit(server, CreateRoom(op_id="1", title="Test", seed=1, host="Ana", **keys))
        await room.submit(server, Join(op_id="2", name="Ben", role="member", key_hash="Ben"))
        return cls(room)

    def start(self, model=None):
        if self.runner:
            self.room.followers.remove(self.runner)
        setup = model if isinstance(model, Setup) else Setup(model)
        self.runner = Runner(self.room, setup, lambda _, text: self.drafts.append(text))
        self.room.followers.append(self.runner)
        self.runner.tick()

    async def close(self):
        if self.runner:
            await self.runner.close()
        await self.room.close()

    def committed(self, entries, before):
        self._changed.set()
        for step in (entry.event.step for entry in entries if hasattr(entry.event, "step")):
            if self._ambushes and (step.tool, step.status) == (self._ambushes[0][0], "running"):
                self._ambushes.pop(0)[1]()

    def just_before(self, tool, act):
        """Queues a person's command between the start of the tool's next step and its call."""
        self._ambushes.append((tool, act))

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                self._changed.clear()
                await self._changed.wait()

    def send(self, actor, type, **fields):
        if type in ADDRESSED:
            fields.setdefault("as_of", self.room.state.version)
        command = COMMAND.validate_python({"type": type, "op_id": new_op_id(), **fields})
        return self.room.submit(actor, command)

    def type(self, actor, cell, typed, format=None):
        return self.send(actor, "edit", changes=[self._change(cell, typed, format)])

    def _change(self, cell, typed, format=None):
        sheet, box = reading.Reading(self.room.state, None, "").locate(cell)
        version = self.room.state.book.cell(sheet.cell_at(box.top, box.left)).stamp.version
        return {"cell": cell, "base_version": version, "typed": typed, "format": format}

    async def fill(self, rows, sheet="Sheet1"):
        if not self.room.state.book.layout.named(sheet):
            await self.send(ANA, "add_sheet", name=sheet)
        changes = [
            self._change(format_cell(sheet, row, column), str(typed))
            for row, cells in enumerate(rows, 1)
            for column, typed in enumerate(cells, 1)
            if typed != ""
        ]
        assert (await self.send(ANA, "edit", changes=changes)).ok

    async def shelve(self, name, text):
        file = text.encode()
        return await shelving.shelve(self.room, ANA, name, file, read_text(name, file), "document")

    async def cell(self, address):
        cells = (await reading.read(self.room)).cells(address).cells
        return cells[0] if cells else None

    async def ended(self, run):
        await self.until(lambda: self.room.state.runs[run].ended)
        return await reading.find_run(self.room, run)

    async def ask(self, text, actor=ANA, frame=None):
        if not self.runner:
            self.start()
        if frame:
            return await self.ended((await self.send(actor, "ask", text=text, frame=frame)).run)
        return await self.ended((await self.send(actor, "say", text=f"@agent {text}")).run)

    async def proposals(self):
        return await reading.pending_proposals(self.room, None)

    async def approve(self):
        [proposal] = [each for each in await self.proposals() if each.changes]
        assert (await self.send(ANA, "approve", proposal=proposal.id)).ok
