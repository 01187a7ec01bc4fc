"""Turns a URL into a client of one Redis, or of a Redis Cluster."""

import asyncio
import re
import time
from typing import Any, TypeAlias, cast

from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import MaxConnectionsError, RedisClusterException, RedisError

Client: TypeAlias = Redis | RedisCluster
FAILURES = (RedisError, RedisClusterException, OSError)
"""All that a client raises when Redis cannot be used."""

_CONNECTION_WAIT_S = 10
_ANSWER_WAIT_S = 10


class _Cluster(RedisCluster):
    async def execute_command(self, *args: Any, **kwargs: Any) -> Any:
        """Waits for one of the node's connections, where the library would fail at once."""
        deadline, pause_s = time.monotonic() + _CONNECTION_WAIT_S, 0.002
        while True:
            try:
                return await super().execute_command(*args, **kwargs)
            except MaxConnectionsError:  # Nothing was sent.
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(pause_s := min(2 * pause_s, 0.1))


def client_for(url: str) -> Client:
    """Connections are made when first needed. A malformed URL is a `ValueError`."""
    # Else a part of the password would be taken for the address, and quoted in an error.
    if re.match(r"rediss?(\+cluster)?://.*[/?#\[\]].*@", url):
        raise ValueError("in a password, write / ? # @ [ ] as %2F %3F %23 %40 %5B %5D")
    options: dict[str, Any] = {
        "max_connections": 64,
        "socket_connect_timeout": 5,
        "socket_timeout": _ANSWER_WAIT_S,
        # A resent append would find its own batch and report that it had stored nothing.
        # A cluster's redirections are still followed: the node that gives one has run nothing.
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,
    }
    if not re.match(r"rediss?\+cluster://", url):
        # The default pool raises when all are in use.
        pool = BlockingConnectionPool.from_url(url, timeout=_CONNECTION_WAIT_S, **options)
        return Redis.from_pool(pool)
    try:
        # Without full coverage, it is for Redis to say whether the other slots are served.
        return _Cluster.from_url(
            url.replace("+cluster", "", 1), require_full_coverage=False, **options
        )
    except (RedisClusterException, TypeError) as error:
        raise ValueError(str(error)) from None


async def get_each(client: Client, keys: list[bytes]) -> list[bytes | None]:
    """The keys may be of different rooms, and so on different nodes."""
    get = client.mget if isinstance(client, Redis) else client.mget_nonatomic
    return cast(list[bytes | None], await get(keys)) if keys else []


async def subscriber(client: Client) -> PubSub:
    """A cluster passes what is published to all its nodes, so any one will do."""
    if isinstance(client, Redis):
        return client.pubsub()
    await client.initialize()
    return client.pubsub(client.get_random_primary_node())
