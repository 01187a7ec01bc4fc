"""Starts a server: picks the store, takes the port, and says where it can be reached."""

import socket
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import uvicorn
from platformdirs import user_data_path
from starlette.applications import Starlette

from engine.limits import COMMAND_MAX_BYTES, PRESENCE_TTL_S
from engine.store.interface import CopyableStore
from engine.store.sqlite import SqliteStore
from room.bounded_http import BoundedHttp
from room.direct_socket import DirectSocket

EVERY_ADDRESS = "0.0.0.0"


def open_store(data: Path | None, redis_url: str | None) -> CopyableStore:
    if redis_url:
        from engine.store.redis import RedisStore  # Slow to import, and most servers do without.

        return RedisStore.connect(redis_url)
    return SqliteStore(sqlite_path(data))


def sqlite_path(data: Path | None) -> Path:
    return (data or user_data_path("sheetroom", appauthor=False)) / "rooms.sqlite3"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listening = socket.create_server((host, port), family=family, backlog=2048)
    # Connections inherit this. Without it, and without uvloop, each answer's body waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def url_of(host: str, port: int) -> str:
    reachable = {EVERY_ADDRESS: "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def network_address() -> str:
    """This machine as others on its network reach it. Office and home ranges come first."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = [IPv4Address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    usable.sort(key=lambda ip: not ip.startswith(("192.168.", "10.")))
    return usable[0] if usable else socket.gethostname()


def web_server(app: Starlette) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_level="warning",
            proxy_headers=False,  # `Guard` reads them, once it has seen who sent them.
            server_header=False,
            log_config=None,  # Its lines go where ours do.
            http=BoundedHttp,
            ws=DirectSocket,
            # A pong waits behind what its client sent before: a slow paste, or paced commands.
            ws_ping_timeout=PRESENCE_TTL_S,
            ws_max_size=COMMAND_MAX_BYTES,
            ws_per_message_deflate=False,  # It multiplies the cost of a broadcast.
            timeout_graceful_shutdown=3,
        )
    )
