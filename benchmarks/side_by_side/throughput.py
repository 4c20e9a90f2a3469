"""One worker and its two baselines, each reading the same full topic into an empty Redis."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from statistics import median
from typing import NamedTuple

from redis import Redis as Client

from benchmarks.side_by_side.figures import Figure, Unsound, cpu_seconds, expect, megabytes, say
from benchmarks.side_by_side.stream import RUBRIC, Event, events
from sevwatch.store.audit_log import UNSEALED
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.streams.kafka.admin import INPUT_PARTITIONS
from sevwatch.streams.kafka.clock import BrokerSurvey, ClusterClock
from sevwatch.streams.kafka.positions import read_positions
from tests.support.cluster import Cluster, Process
from tests.support.services import Kafka, Redis, eventually
from tests.support.standins import StandIns

_WARM_UP = 0.1
_PATIENCE = 600.0
FIELDS_ONLY = """
extends: []
rules:
  - {id: large-order, description: A large order, rule: IF order_value > 1000 THEN P2}
"""
"""It has no signals, so text is stored, masked and indexed, but not read."""


class Run(NamedTuple):
    rate: float
    cpu_us: float
    """The process's own CPU time for one event."""
    megabytes: float


class Race:
    def __init__(self, kafka: Kafka, redis: Redis, client: Client, topic: str, stream: Sequence[Event]):
        self._kafka, self._redis, self._client = kafka, redis, client
        self._topic, self._total, self._start = topic, len(stream), stream[0].at
        self.findings: list[int] = []
        self.stored_bytes: list[int] = []

    def worker(self) -> Run:
        run, stored_bytes, findings = self._worker(f"extends: [{RUBRIC}]")
        self.stored_bytes.append(stored_bytes)
        self.findings.append(findings)
        return run

    def fields_only(self) -> Run:
        return self._worker(FIELDS_ONLY)[0]

    def _worker(self, rubric: str) -> tuple[Run, int, int]:
        with StandIns() as services, self._cluster(**services.settings()) as cluster:
            (path := cluster.folder / "rubric.yaml").write_text(rubric)
            store, empty = cluster.store, self._client.info("memory")["used_memory"]
            # As after a stop just before the first event. With no clock at all, alerting would stay idle.
            ClusterClock(store).advance(BrokerSurvey(self._start, {}))
            partitions = list(cluster.admin.extents([self._topic]))

            def applied() -> int:
                count = sum(position.offset for position in read_positions(store, partitions).values())
                unpublished = count == self._total and FOR_TOPICS.depth(store)
                return count - 1 if unpublished else count

            process = cluster.start(rubric=path)
            run = self._timed(process, applied)
            cluster.catch_up()
            eventually(lambda: not UNSEALED.depth(store), "the audit log to be sealed")
            process.kill()
            expect("the worker's events", cluster.events(), {"accepted": self._total})
            expect("the worker's failures", cluster.failures(), [])
            findings = sum(finding.ticket_id is not None for finding in cluster.findings())
            return run, self._client.info("memory")["used_memory"] - empty, findings

    def stock_faust(self) -> Run:
        run, tickets = self._baseline("stock_faust")
        states = list(map(json.loads, tickets))
        expect("stock Faust's events", sum(state["events"] for state in states), self._total)
        expect("stock Faust's rules fired", any(state["underclassified"] for state in states), True)
        return run

    def bare_loop(self) -> Run:
        run, tickets = self._baseline("bare_loop")
        expect("the bare loop's events", sum(ticket.count(b"\n") for ticket in tickets), self._total)
        return run

    def _baseline(self, name: str) -> tuple[Run, list[bytes]]:
        with self._cluster() as cluster:
            prefix = cluster.settings.redis_prefix
            command = [sys.executable, "-m", f"{__package__}.{name}", str(self._total)]
            process = Process(command, cluster.environment(), cluster.folder)
            cluster.callback(process.kill)
            run = self._timed(process, lambda: int(self._client.get(f"{prefix}:applied") or 0))
            return run, self._client.hvals(f"{prefix}:tickets")

    def _cluster(self, **settings: str) -> Cluster:
        self._client.flushall()
        shared = {"kafka_topics": self._topic, "kafka_session_timeout": "30s"}
        return Cluster(self._kafka, self._redis, **shared, **settings)

    def _timed(self, process: Process, applied: Callable[[], int]) -> Run:
        """From the first commit past the warm-up, which leaves out starting and joining the group."""
        pid, deadline = process.popen.pid, time.monotonic() + _PATIENCE

        def reach(count: float) -> tuple[int, float, float]:
            while (done := applied()) < count:
                if process.popen.poll() is not None or time.monotonic() > deadline:
                    raise Unsound(f"stopped at {done:,} of {self._total:,} events:\n{process.log()[-3000:]}")
                time.sleep(0.01)
            return done, time.monotonic(), cpu_seconds(pid)

        first, last = reach(self._total * _WARM_UP), reach(self._total)
        count, seconds, cpu = (after - before for before, after in zip(first, last, strict=True))
        if not count:
            raise Unsound("the stream is too short to time; give more tickets")
        return Run(count / seconds, cpu / count * 1e6, megabytes(pid))


def load(cluster: Cluster, stream: Sequence[Event]) -> None:
    messages = (event.message(cluster.topic) for event in stream)
    while some := list(islice(messages, 2000)):
        cluster.producer.send(some)


def measure(kafka: Kafka, redis: Redis, tickets: int, rounds: int) -> list[Figure]:
    stream = list(events(tickets, real=True))
    with Cluster(kafka, redis, INPUT_PARTITIONS) as source, closing(Client.from_url(redis.url)) as client:
        load(source, stream)
        race = Race(kafka, redis, client, source.topic, stream)
        runs = {side: [] for side in (race.stock_faust, race.bare_loop, race.worker, race.fields_only)}
        for _ in range(rounds):
            for side, done in runs.items():
                done.append(run := side())
                say(f"{side.__name__}: {run.rate:,.0f} events/s, {run.cpu_us:.0f} µs of CPU each")
        client.flushall()
    expect("different numbers of findings from one stream", len(set(race.findings)), 1)
    stock, bare, worker, fields = (Run(*map(median, zip(*done, strict=True))) for done in runs.values())

    def rate(key: str, run: Run, done: list[Run]) -> Figure:
        spread = f"{min(each.rate for each in done):,.0f} to {max(each.rate for each in done):,.0f}"
        return Figure(key, run.rate, f"{spread}; {run.cpu_us:.0f} µs of CPU an event")

    size = f"{len(stream):,} events, {tickets:,} tickets, {race.findings[0]:,} findings"
    untimed = int(len(stream) * _WARM_UP)
    opened = tickets - len({event.ticket_id for event in stream[:untimed]})
    return [
        Figure("worker_vs_stock_faust", worker.rate / stock.rate, size, least=2),
        Figure("fields_only_vs_stock_faust", fields.rate / stock.rate, least=6),
        Figure("worker_vs_limit", worker.rate / bare.rate),
        rate("worker_events_per_s", worker, runs[race.worker]),
        Figure("worker_tickets_per_s", worker.rate * opened / (len(stream) - untimed), "newly opened"),
        rate("fields_only_events_per_s", fields, runs[race.fields_only]),
        rate("stock_faust_events_per_s", stock, runs[race.stock_faust]),
        rate("bare_loop_events_per_s", bare, runs[race.bare_loop]),
        Figure("worker_mb", max(run.megabytes for run in runs[race.worker]), "at the top rate", most=700),
        Figure("redis_bytes_per_ticket", median(race.stored_bytes) / tickets, "text and audit log included"),
    ]
