"""`/metrics`: what an operator sees of a running server."""

import asyncio
import secrets
from collections.abc import Iterator

import psutil
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from engine.metrics import REGISTRY
from room.door import Door
from room.endpoint import bearer
from room.errors import RequestError
from room.hub import Hub


def metrics_route(hub: Hub, token: str | None, door: Door) -> Route:
    async def metrics(request: Request) -> Response:
        if token:
            if not secrets.compare_digest(bearer(request).encode("latin-1"), token.encode()):
                raise RequestError(401, "unauthorized", "Send the metrics token as a bearer token")
        elif not door.is_from_this_machine(request.headers):
            message = "Beyond localhost, metrics are served only with --metrics-token"
            raise RequestError(403, "forbidden", message)
        text = generate_latest(REGISTRY) + generate_latest(_Levels(hub))
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    return Route("/metrics", metrics)


class _Levels(Collector):
    """Counted when asked for, so they cost nothing between scrapes."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    def collect(self) -> Iterator[Metric]:
        rooms, process = self._hub.served, psutil.Process()
        for name, meaning, value in (
            ("open_rooms", "Rooms in memory.", len(rooms)),
            (
                "rooms_not_saving",
                "Open rooms that cannot reach the store.",
                sum(not each.room.can_save for each in rooms),
            ),
            (
                "connections",
                "Websockets in rooms.",
                sum(len(each.audience.connections) for each in rooms),
            ),
            (
                "runs",
                "The agent's runs in this process's hands.",
                sum(each.runner.in_hand for each in rooms),
            ),
            ("asyncio_tasks", "Tasks on the event loop.", len(asyncio.all_tasks())),
        ):
            yield GaugeMetricFamily(f"sheetroom_{name}", meaning, value)
        # The library's own collector of these works on Linux only.
        memory, used = process.memory_info().rss, process.cpu_times()
        yield GaugeMetricFamily("process_resident_memory_bytes", "Without children.", memory)
        yield CounterMetricFamily("process_cpu_seconds", "Without children.", sum(used[:2]))
