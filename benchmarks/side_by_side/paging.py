"""From an event being produced to its page being received, while the worker is under load."""

import time
from itertools import islice

from benchmarks.side_by_side.figures import Figure, Unsound, expect, percentile, say, stolen_seconds
from benchmarks.side_by_side.stream import RUBRIC, events, paced, steady, undated
from benchmarks.side_by_side.throughput import load
from sevwatch.streams.kafka.admin import INPUT_PARTITIONS
from tests.support.cluster import Cluster, classified
from tests.support.services import Kafka, Redis, eventually
from tests.support.standins import StandIns

_PAGES_PER_SECOND = 10
_TICK = 0.02
# With storms folded, all but five pages would be one message. PagerDuty takes too few a minute to give a p99.
_ROUTING = """
storm_after: 0
alert_routes: [{lanes: page, to: webhook}, {to: slack}]
"""


def measure(kafka: Kafka, redis: Redis, top: float, seconds: float) -> list[Figure]:
    """`top` is the most tickets a second that the worker takes."""
    return [
        Figure("page_p99_ms", *_p99(kafka, redis, top / 2, seconds), most=500),
        Figure("page_p99_busy_ms", *_p99(kafka, redis, top * 0.9, seconds), most=2000),
        Figure("page_p99_importing_ms", *_p99(kafka, redis, top / 10, seconds / 2, int(top * seconds * 2))),
    ]


def _p99(kafka: Kafka, redis: Redis, pace: float, seconds: float, imported: int = 0) -> tuple[float, str]:
    """At `pace` tickets a second. With `imported`, so many old events are put in the topic just before."""
    stream = steady(int(pace * seconds))
    rate = len(stream) / seconds
    say(f"paging at {rate:,.0f} events/s, behind {imported:,}")
    history = list(islice(events(imported, "old-", real=True), imported))
    produced: dict[str, float] = {}
    with StandIns() as services:
        settings = services.webhook.settings() | services.slack.settings()
        with Cluster(kafka, redis, INPUT_PARTITIONS, rubric=RUBRIC, **settings) as cluster:
            (config := cluster.folder / "settings.yaml").write_text(_ROUTING)
            cluster.start(config=config).await_logged("assigned")
            cluster.catch_up()
            load(cluster, history)
            start, stolen_before = time.time(), stolen_seconds()
            for due in paced(iter(stream), rate, seconds, _TICK):
                now = time.time()
                while len(produced) < (now - start) * _PAGES_PER_SECOND:
                    due.append(undated(classified(f"page-{len(produced)}")))
                    produced[due[-1].ticket_id] = now
                cluster.producer.send([event.message(cluster.topic, now) for event in due])
            achieved = len(stream) / (time.time() - start)
            stolen = (stolen_seconds() - stolen_before) / (time.time() - start)
            cluster.catch_up()
            sent = len(history) + len(stream) + len(produced)
            expect("the events under load", cluster.events(), {"accepted": sent})
            try:
                eventually(lambda: produced.keys() <= _received(services).keys(), "every page")
            except TimeoutError:
                raise Unsound(
                    f"{len(produced.keys() - _received(services).keys())} pages never came"
                ) from None
        received = _received(services)
    waits = [1000 * (received[ticket_id] - at) for ticket_id, at in produced.items()]
    spread = f"median {percentile(waits, 0.5):.0f}, most {max(waits):.0f}"
    note = f"{len(waits)} pages at {achieved:,.0f} events/s; {spread}; the host took {stolen:.0%} of a core"
    return percentile(waits, 0.99), note


def _received(services: StandIns) -> dict[str, float]:
    """When each ticket was first heard of."""
    return {request.json["data"].get("ticket_id"): request.at for request in services.webhook.requests[::-1]}
