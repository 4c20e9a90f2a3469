"""Timers and the console with a million open tickets, on Redis with a worker, and on SQLite."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import msgspec

from benchmarks.side_by_side.figures import Figure, Unsound, expect, megabytes, percentile, say
from benchmarks.side_by_side.stream import RUBRIC
from sevwatch.demo.traffic import Traffic
from sevwatch.model.decoding import parse_event
from sevwatch.model.time import HOUR, MINUTE, NEVER, rfc3339
from sevwatch.runtime.deployment import DATABASE, open_deployment
from sevwatch.runtime.settings import Settings
from sevwatch.store.base import Store
from sevwatch.store.outbox import FOR_ALERTS, FOR_TOPICS
from sevwatch.store.sqlite import SqliteStore
from sevwatch.store.tables import TICKETS
from sevwatch.streams.batch import Batch
from sevwatch.streams.kafka.admin import INPUT_PARTITIONS
from sevwatch.streams.loop import stopped_at
from tests.support.cluster import Cluster, classified
from tests.support.processes import Served
from tests.support.services import Kafka, Redis, eventually
from tests.support.standins import StandIns

_DIFFERENT = 5000
_SPREAD = 12 * HOUR
_P1_LIMIT = 30 * MINUTE
_DEADLINES, _BETWEEN_DEADLINES = 200, 0.137
_PAGES = (
    *("/", "/incidents", "/findings", "/queue", "/queue/review", "/audits", "/calibration", "/audit-log"),
    *("/tickets?among=open", "/tickets?q=zyzzyva", "/tickets/view?id=T-1"),
    *("/overrides", "/recovery", "/rubric", "/metrics"),
)
_PATIENCE = HOUR


def fill(settings: Settings, tickets: int) -> None:
    """Unanswered tickets, judged and stored by the real loop. Texts repeat, and are read once."""
    with open_deployment(settings) as deployment:
        traffic, reader, now = Traffic(), deployment.loop.reader(), time.time()
        lives = [traffic.ticket(now).events[:2] for _ in range(_DIFFERENT)]
        read = [[reader.read(parse_event(data, NEVER)) for _, data in life] for life in lives]

        def add(first: int, batch: Batch) -> None:
            numbers = range(first, min(first + _DIFFERENT, tickets))
            batch.load(f"T-{number}" for number in numbers)
            for number, facts in zip(numbers, read, strict=False):
                age = MINUTE + _SPREAD * (1 - number / tickets)
                for fact, text in facts:
                    batch.add(
                        batch.ticket(f"T-{number}"), msgspec.structs.replace(fact, at=fact.at - age), text
                    )

        for first in range(0, tickets, _DIFFERENT):
            deployment.loop.change(partial(add, first), stopped_at(now), "fill")
            if first % 100_000 == 0:
                say(f"{first:,} tickets stored")
        expect("open tickets", deployment.store.size("open", 0, NEVER), tickets)


def lateness(store: Store, http: httpx.Client) -> list[float]:
    """Milliseconds from a deadline passing, on a silent stream, to its `sla_missed` being in the store."""
    first = time.time() + 10
    due = {f"late-{n}": round(first + n * _BETWEEN_DEADLINES, 3) for n in range(_DEADLINES)}
    calls = [classified(name, at=rfc3339(at - _P1_LIMIT), severity="P1") for name, at in due.items()]
    # Clocks are measured only on a feed that shows handling.
    calls.append({"type": "ticket.escalated", "ticket_id": "handled", "at": rfc3339(first - _P1_LIMIT)})
    http.post("/v1/events", json=calls).raise_for_status()
    late = []
    while due:
        now = time.time()
        if now > first + 10 * MINUTE:
            raise Unsound(f"{len(due)} timers never fired")
        for ticket in TICKETS.get_many(store, [name for name, at in due.items() if at < now]).values():
            if missed := [finding.at for finding in ticket.findings if finding.kind == "sla_missed"]:
                expect("a deadline", round(missed[0], 3), due[ticket.id])
                late.append(1000 * (time.time() - due.pop(ticket.id)))
        time.sleep(0.01)
    return late


def page_times(http: httpx.Client) -> dict[str, float]:
    def milliseconds(path: str) -> float:
        return 1000 * http.get(path).raise_for_status().elapsed.total_seconds()

    # The slowest of three, so that a page which keeps its result is timed when it has none.
    return {path: max(milliseconds(path) for _ in range(3)) for path in _PAGES}


Running = tuple[Store, str, int]
"""The store, the console's address, and the id of the process that fires timers."""


@contextmanager
def on_redis(tickets: int, alerting: dict[str, str]) -> Iterator[Running]:
    settings = alerting | {"rubric": RUBRIC, "kafka_session_timeout": "30s"}
    with Kafka() as kafka, Redis() as redis, Cluster(kafka, redis, INPUT_PARTITIONS, **settings) as cluster:
        fill(cluster.settings, tickets)
        worker = cluster.start()
        yield cluster.store, cluster.start("serve").url, worker.popen.pid
        expect("failures", cluster.failures(), [])


@contextmanager
def on_sqlite(tickets: int, alerting: dict[str, str]) -> Iterator[Running]:
    with TemporaryDirectory() as folder:
        fill(Settings(data_dir=Path(folder, "data"), rubric=RUBRIC), tickets)
        served = Served(Path(folder), rubric=RUBRIC, **alerting)
        try:
            with closing(SqliteStore(served.data / DATABASE)) as store:
                yield store, served.url, served.process.pid
        finally:
            served.stop()


def measure(name: str, tickets: int) -> list[Figure]:
    deployed = {"redis": on_redis, "sqlite": on_sqlite}[name]
    with StandIns() as services, deployed(tickets, services.settings()) as (store, url, pid):

        def behind() -> bool:
            oldest = (outbox.oldest(store) or NEVER for outbox in (FOR_ALERTS, FOR_TOPICS))
            return min(oldest) < time.time() - 5 or bool(store.scan("timers", 0, time.time() - 5, 1))

        eventually(lambda: not behind(), "the findings of the fill to be dealt with", _PATIENCE)
        say(f"{store.size('timers', 0, NEVER):,} timers are set")
        with httpx.Client(base_url=url, timeout=_PATIENCE, trust_env=False) as http:
            late, pages = lateness(store, http), page_times(http)
        memory = megabytes(pid)
    for path, took in pages.items():
        say(f"{path}: {took:,.0f} ms")
    slowest, spread = max(pages, key=pages.__getitem__), f"median {median(late):.0f}, most {max(late):.0f}"
    return [
        Figure(f"{name}_timer_late_p99_ms", percentile(late, 0.99), f"{tickets:,} open tickets; {spread}"),
        Figure(f"{name}_slowest_page_ms", pages[slowest], f"{slowest}; median {median(pages.values()):.0f}"),
        Figure(f"{name}_process_mb", memory, "the one that fires the timers"),
    ]
