"""One worker's memory under a steady live stream, with alerts being sent and its metrics scraped."""

import time
from statistics import median

from benchmarks.side_by_side.figures import Figure, expect, megabytes, say
from benchmarks.side_by_side.stream import RUBRIC, events, paced
from sevwatch.streams.kafka.admin import INPUT_PARTITIONS
from tests.support.cluster import Cluster
from tests.support.services import Kafka, Redis
from tests.support.standins import StandIns

_SAMPLES = 120
_FLAT = 10
"""Megabytes. Keeping 30 bytes of each event would pass it."""


def measure(minutes: float, rate: float) -> list[Figure]:
    seconds, sent, samples = minutes * 60, 0, []
    with Kafka() as kafka, Redis() as redis, StandIns() as services:
        settings = services.settings() | {"rubric": RUBRIC, "kafka_session_timeout": "30s"}
        with Cluster(kafka, redis, INPUT_PARTITIONS, **settings) as cluster:
            worker = cluster.start()
            worker.await_logged("assigned")
            url, start = worker.url, time.monotonic()
            for due in paced(events(), rate, seconds, tick=0.5):
                cluster.producer.send([event.message(cluster.topic, time.time()) for event in due])
                sent += len(due)
                if len(samples) < (time.monotonic() - start) / seconds * _SAMPLES:
                    expect(f"the status of {url}/metrics", worker.get("/metrics").status_code, 200)
                    samples.append(megabytes(worker.popen.pid))
                    say(f"{sent:,} events, {samples[-1]:.1f} MB")
            cluster.catch_up()
            expect("the worker's events", cluster.events(), {"accepted": sent})
    sixth = len(samples) // 6
    levels = [median(samples[n * sixth : (n + 1) * sixth]) for n in range(6)]
    course = "by sixths of the run: " + ", ".join(f"{level:.0f}" for level in levels)
    return [
        Figure("soak_worker_mb", max(samples), f"{sent:,} events in {minutes:g} minutes", most=300),
        Figure("soak_growth_mb", levels[-1] - levels[1], course, most=_FLAT),
    ]
