"""One participant's requests to one room, over HTTP."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, Self, TypeVar, cast
from urllib.parse import parse_qs, urlsplit

import httpx2
from pydantic import BaseModel

from engine.copies.report import CopyReport
from engine.evidence.text import DocumentKind
from engine.op_ids import new_op_id
from engine.rules.commands import Change, Chosen, Command, Edit, FormulaChange, ValueChange
from engine.rules.events import InviteRole
from engine.rules.jobs import Scope
from engine.rules.receipts import Receipt
from engine.sheet.address import parse_cell
from engine.views import comparison, shapes
from engine.views.proposals import Preview
from room import bodies
from room.client import answers
from room.client.live import Live
from room.frames import ServerFrame

T = TypeVar("T", bound=BaseModel)
_TIMEOUT_S = 300
_tls = cache(httpx2.create_ssl_context)


def edit_of(
    read: shapes.Cells,
    contents: Mapping[str, bool | float | str | None],
    *,
    reason: str | None = None,
    inputs: Sequence[str] = (),
) -> Edit:
    """An edit on the versions that `read` reported. Text that starts with = is a formula."""

    def place(cell: str) -> tuple[str, int, int]:
        sheet, row, column = parse_cell(cell)
        return sheet.casefold(), row, column

    versions = {place(cell.cell): cell.version for cell in read.cells}
    changes: list[Change] = []
    for cell, content in contents.items():
        base = versions.get(place(cell), 0)
        if isinstance(content, str) and content.startswith("="):
            changes.append(FormulaChange(cell=cell, base_version=base, formula=content))
        else:
            changes.append(ValueChange(cell=cell, base_version=base, value=content))
    return Edit(
        op_id=new_op_id(),
        as_of=read.version,
        history=read.history,
        changes=tuple(changes),
        reason=reason,
        inputs=tuple(inputs),
    )


class Client:
    """A request that fails raises `RequestError`. A gate's rejection is returned, as a receipt."""

    def __init__(self, url: str, room: str, token: str) -> None:
        self.url, self.room, self.token = url.rstrip("/"), room, token
        self._http = httpx2.AsyncClient(timeout=_TIMEOUT_S, verify=_tls())

    @classmethod
    async def create(
        cls, url: str, title: str, name: str, *, locale: str | None = None, operator_key: str = ""
    ) -> Self:
        """Make a room, as its host."""
        async with cls(url, "", operator_key) as nobody:
            body = bodies.NewRoom(title=title, name=name, locale=locale)
            made = await nobody._json(bodies.CreatedRoom, "POST", "", body)
        return cls(url, made.room, made.token)

    @classmethod
    async def join(cls, link: str, name: str | None = None) -> Self:
        """Follow a personal link, or with a name, an invite link."""
        scheme, host, path, _, fragment = urlsplit(link)
        url, room = f"{scheme}://{host}", path.rpartition("/")[2]
        kind = "token" if name is None else "invite"
        key = parse_qs(fragment).get(kind)
        if not key:
            raise ValueError(f"This link has no {kind}; an invite link needs a name")
        if name is None:
            return cls(url, room, key[0])
        async with cls(url, room, "") as nobody:
            body = bodies.NewParticipant(name=name, invite=key[0])
            joined = await nobody._json(bodies.Token, "POST", "/participants", body)
        return cls(url, room, joined.token)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    def live(
        self, watch: Sequence[str] = (), on_frame: Callable[[ServerFrame], None] | None = None
    ) -> Live:
        """The room's websocket, to use in `async with`."""
        address = f"ws{self.url.removeprefix('http')}/api/rooms/{self.room}/live"
        return Live(address, self.token, watch, on_frame)

    async def invite_link(self, role: InviteRole = "member") -> str:
        made = await self._json(bodies.Invite, "POST", "/invites", role=role)
        return f"{self.url}/r/{self.room}#invite={made.invite}"

    async def add_agent(self, name: str, scopes: tuple[Scope, ...] | None = None) -> str:
        """Returns the outside agent's token."""
        agent = bodies.NewAgent(name=name, scopes=scopes)
        return (await self._json(bodies.Token, "POST", "/agents", agent)).token

    async def send(self, command: Command) -> Receipt:
        return await self._receipt("/commands", command)

    async def info(self) -> bodies.RoomInfo:
        return await self._json(bodies.RoomInfo, "GET", "")

    async def cells(self, range_: str, at: int | None = None) -> shapes.Cells:
        return await self._json(shapes.Cells, "GET", "/cells", range=range_, at=at)

    async def history(self, cell: str, start: int | None = None) -> shapes.History:
        return await self._json(shapes.History, "GET", "/history", cell=cell, start=start)

    async def events(self, after: int = 0) -> bodies.EventsPage:
        return await self._json(bodies.EventsPage, "GET", "/events", after=after)

    async def checkpoints(self) -> list[comparison.Checkpoint]:
        return (await self._json(bodies.Checkpoints, "GET", "/checkpoints")).checkpoints

    async def compare(
        self, before: int, after: int | None = None, start: int = 0
    ) -> comparison.Comparison:
        return await self._json(
            comparison.Comparison, "GET", "/compare", before=before, after=after, start=start
        )

    async def preview(self, *chosen: Chosen) -> Preview:
        """What approving these proposals, or parts of them, would do."""
        body = bodies.Choice(proposals=chosen)
        return await self._json(Preview, "POST", "/proposals/preview", body)

    async def run(self, run: str) -> shapes.Run:
        return await self._json(shapes.Run, "GET", f"/runs/{run}")

    async def upload(self, name: str, content: bytes, locale: str | None = None) -> bodies.Imported:
        return await self._json(
            bodies.Imported, "POST", "/files", content, name=name, locale=locale
        )

    async def compare_copy(
        self, name: str, content: bytes, locale: str | None = None
    ) -> CopyReport:
        query = {"name": name, "locale": locale}
        return await self._json(CopyReport, "POST", "/copies/compare", content, **query)

    async def apply_copy(
        self,
        name: str,
        content: bytes,
        seen: CopyReport,
        take: str | None = None,
        locale: str | None = None,
    ) -> Receipt:
        """`take` names the conflicts in which the file wins: "all", "none", or ids as "0,3"."""
        return await self._receipt(
            "/copies/apply",
            content,
            name=name,
            locale=locale,
            as_of=seen.as_of,
            history=seen.history,
            take=take,
        )

    async def add_document(
        self, name: str, content: bytes, kind: DocumentKind = "document", *, private: bool = False
    ) -> bodies.Added:
        query = {"name": name, "as": "private_document" if private else "document", "kind": kind}
        return await self._json(bodies.Added, "POST", "/files", content, **query)

    async def document(self, document: str) -> bodies.DocumentText:
        return await self._json(bodies.DocumentText, "GET", f"/documents/{document}")

    async def private_documents(self) -> list[shapes.Document]:
        return (await self._json(bodies.Documents, "GET", "/private-documents")).documents

    async def ties(self) -> bodies.Ties:
        return await self._json(bodies.Ties, "GET", "/ties")

    async def notebook(self) -> bodies.Notebook:
        return await self._json(bodies.Notebook, "GET", "/notebook")

    async def export_ties(self) -> bytes:
        return await self._request("GET", "/ties.xlsx")

    async def export_notebook(self, as_: Literal["md", "docx"] = "md") -> bytes:
        return await self._request("GET", f"/notebook.{as_}")

    async def export_xlsx(self) -> bytes:
        return await self._request("GET", "/export.xlsx")

    async def export_csv(self, sheet: str) -> bytes:
        return await self._request("GET", "/export.csv", sheet=sheet)

    async def delete_room(self) -> None:
        """For good, as a host."""
        await self._request("DELETE", "")

    async def _json(
        self, shape: type[T], method: str, path: str, body: Any = None, **query: str | int | None
    ) -> T:
        return cast(T, answers.read(shape, await self._request(method, path, body, **query)))

    async def _receipt(self, path: str, body: Any, **query: str | int | None) -> Receipt:
        answer = await self._request("POST", path, body, **query)
        return cast(Receipt, answers.read(Receipt, answer))

    async def _request(
        self, method: str, path: str, body: Any = None, **query: str | int | None
    ) -> bytes:
        request = self._http.build_request(
            method,
            f"{self.url}/api/rooms/{self.room}{path}".rstrip("/"),
            params={name: value for name, value in query.items() if value is not None},
            content=body.model_dump_json() if isinstance(body, BaseModel) else body,
            headers={"Authorization": f"Bearer {self.token}"} if self.token else {},
        )
        response, waited_s = await self._http.send(request), 0
        while response.status_code == 429 and waited_s < _TIMEOUT_S:  # Nothing was done.
            after = response.headers.get("retry-after", "")
            wait_s = max(1, int(after)) if after.isdecimal() else 1
            await asyncio.sleep(wait_s)
            waited_s += wait_s
            response = await self._http.send(request)
        if not response.is_success:
            raise answers.failure(response)
        return response.content
