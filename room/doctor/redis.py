"""Checks that a Redis can be used, and that it would keep every acknowledged edit."""

from collections.abc import Iterator
from contextlib import aclosing
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redis import exceptions as errors
from redis.asyncio import Redis, RedisCluster

from agent.tools.tool import counted
from engine.store.interface import StoreUnavailable
from engine.store.redis import RedisStore
from engine.store.redis_clients import FAILURES, client_for
from room.doctor.findings import Finding, Findings, failure, ok, warning

_URL = "redis://:PASSWORD@HOST:6379"
_NEARLY_FULL = 0.9
_CANNOT_WRITE = failure("It cannot write to its disk.", "Read its log; the disk may be full.")


class _Setting(NamedTuple):
    name: str
    safe: str
    harm: str


_LOSS = "a crash can lose acknowledged edits"
_SETTINGS = (
    _Setting("appendonly", "yes", _LOSS),
    _Setting("appendfsync", "always", _LOSS),
    _Setting("no-appendfsync-on-rewrite", "no", f"while Redis saves in the background, {_LOSS}"),
    _Setting("maxmemory-policy", "noeviction", "a full Redis deletes parts of rooms"),
)


async def check_redis(url: str) -> Findings:
    try:
        client = client_for(url)
        if isinstance(client, Redis):
            client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, errors.RedisError) as error:
        yield failure(f"--redis-url cannot be used: {error}.", f"Write it like {_URL}.")
        return
    store = RedisStore(client)
    try:
        checks = _server(client) if isinstance(client, Redis) else _cluster(client, url)
        async for finding in checks:
            yield finding
        await store.receipts("doctor", [b"none"])  # A script that only reads.
        yield ok(f"It holds {counted(len(await store.rooms()), 'room')}.")
    except (*FAILURES, StoreUnavailable) as error:
        yield _unusable(error, client.get_connection_kwargs().get("password"))
    finally:
        await store.close()


async def _server(client: Redis, in_cluster: bool = False) -> Findings:
    await client.ping()
    info = await _info(client)
    if info.get("cluster_enabled") and not in_cluster:
        yield failure("It is part of a cluster.", "Begin --redis-url with redis+cluster://.")
    for finding in (*_state(info), *_durability(await _settings(client, info))):
        yield finding


async def _cluster(cluster: RedisCluster, url: str) -> Findings:
    """Each primary is checked as a single Redis is."""
    await cluster.initialize()
    parts = urlsplit(url.replace("+cluster", "", 1))
    user, at, _ = parts.netloc.rpartition("@")
    for node in sorted(cluster.get_primaries(), key=lambda node: node.name):
        address = f"[{node.host}]:{node.port}" if ":" in node.host else node.name
        client = client_for(parts._replace(netloc=user + at + address).geturl())
        assert isinstance(client, Redis)
        async with aclosing(client):
            found = [each async for each in _server(client, in_cluster=True)]
        troubles = [each for each in found if each.verdict != "ok"]
        for finding in troubles or [ok("It answers, and its settings are safe.")]:
            yield finding._replace(text=f"{address}: {finding.text}")


def _unusable(error: Exception, password: str | None) -> Finding:
    # Redis quotes the arguments of a command that it does not know, even those of AUTH.
    said = (str(error).replace(password, "[password]") if password else str(error)).rstrip(". ")
    cause: BaseException = error
    while isinstance(cause, StoreUnavailable | errors.RedisClusterException) and cause.__cause__:
        cause = cause.__cause__
    match cause:
        case errors.AuthenticationError():
            return failure(
                "It refused the password." if password else "It needs a password.",
                f"Give the right one in --redis-url, like {_URL}, or none if Redis has none.",
            )
        case errors.NoPermissionError():
            return failure(
                f"{said}.", "Allow this user the keys and channels sr:*, and +@all -@dangerous."
            )
        case errors.ConnectionError() | errors.TimeoutError():
            return failure(
                f"It cannot be reached: {said}.",
                "Start Redis, and check the host and port in --redis-url (rediss:// for TLS).",
            )
        case errors.ClusterError() | errors.SlotNotCoveredError():
            return failure(f"{said}.", "`redis-cli --cluster check` shows which slots are down.")
        case errors.RedisClusterException():
            return failure(f"{said}.", "For a single Redis, leave +cluster out of --redis-url.")
        case _ if "MISCONF" in said:
            return _CANNOT_WRITE
        case _:
            return failure(f"{said}.", "Check --redis-url: it must name a Redis 7 or later.")


async def _info(client: Redis) -> dict[str, Any]:
    try:
        return await client.info()
    except errors.ResponseError:
        return {}


async def _settings(client: Redis, info: dict[str, Any]) -> dict[str, Any]:
    """Hosted services often forbid CONFIG. INFO still tells two of the four."""
    try:
        return {str(name): value for name, value in (await client.config_get("*")).items()}
    except errors.ResponseError:
        return {
            "appendonly": {0: "no", 1: "yes"}.get(info.get("aof_enabled", -1)),
            "maxmemory-policy": info.get("maxmemory_policy"),
        }


def _state(info: dict[str, Any]) -> Iterator[Finding]:
    if not (version := str(info.get("redis_version", ""))):
        yield warning("It forbids INFO, so its state is not known.", "Allow this user +info.")
    elif int(version.partition(".")[0]) < 7:
        yield failure(f"Version {version} is too old.", "Upgrade Redis to 7.0 or later.")
    else:
        yield ok(f"Version {version} answers.")
    if info.get("role") == "slave":
        yield failure("It is a replica, and takes no edits.", "Name the primary in --redis-url.")
    if info.get("aof_last_write_status") == "err":
        yield _CANNOT_WRITE
    if (most := info.get("maxmemory")) and (used := info["used_memory"] / most) >= _NEARLY_FULL:
        found = failure if used >= 1 else warning
        text = f"It has used {used:.0%} of its memory. When it is full, no edit can be saved."
        yield found(text, "Raise `maxmemory`.")


def _durability(settings: dict[str, Any]) -> Iterator[Finding]:
    for name, safe, harm in _SETTINGS:
        if (found := settings.get(name)) == safe:
            yield ok(f"{name} is {safe}.")
        elif found:
            yield failure(
                f"{name} is {found}, so {harm}.",
                f"Run `CONFIG SET {name} {safe}`, and put `{name} {safe}` in redis.conf.",
            )
        else:
            yield warning(
                f"{name} cannot be read with CONFIG. Unless it is {safe}, {harm}.",
                "Look it up in redis.conf, or in your provider's console.",
            )
