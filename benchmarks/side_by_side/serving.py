"""What `sevwatch serve` takes in over HTTP, on SQLite. Each answer comes after the write to disk."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from json import load
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.side_by_side.figures import Figure, expect
from benchmarks.side_by_side.stream import RUBRIC, Event, events
from tests.support.processes import Served

_BATCH = 500


def post(url: str, stream: Sequence[Event], per_request: int, clients: int) -> float:
    """Events a second. A ticket's events all go through one client, so they arrive in order."""
    shares: list[list[Event]] = [[] for _ in range(clients)]
    for event in stream:
        shares[hash(event.ticket_id) % clients].append(event)

    def client(share: list[Event]) -> int:
        connection, accepted = HTTPConnection(urlsplit(url).netloc, timeout=120), 0
        for first in range(0, len(share), per_request):
            body = b"\n".join(event.json(time.time()) for event in share[first : first + per_request])
            connection.request("POST", "/v1/events", body, {"content-type": "application/x-ndjson"})
            accepted += load(connection.getresponse()).get("accepted", 0)
        connection.close()
        return accepted

    start = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        expect("the events that serve accepted", sum(pool.map(client, shares)), len(stream))
    return len(stream) / (time.monotonic() - start)


def measure(tickets: int) -> list[Figure]:
    few = tickets // 20
    with TemporaryDirectory() as folder:
        served = Served(Path(folder), rubric=RUBRIC)
        try:
            batched = post(served.url, list(events(tickets, real=True)), _BATCH, clients=4)
            single = post(served.url, list(events(few, "S-", real=True)), 1, clients=16)
        finally:
            served.stop()
        stored = sum(file.stat().st_size for file in served.data.iterdir())
    return [
        Figure("serve_events_per_s", batched, f"{_BATCH} a request, 4 clients"),
        Figure("serve_requests_per_s", single, "one event a request, 16 clients"),
        Figure("sqlite_bytes_per_ticket", stored / (tickets + few), "text and audit log included"),
    ]
