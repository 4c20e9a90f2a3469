"""One worker's memory under a steady live stream, with alerts being sent and its metrics scraped."""

import time
from itertools import islice
from statistics import median

from benchmarks.side_by_side.figures import Figure, expect, megabytes, say
from benchmarks.side_by_side.stream import RUBRIC, events, paced
from sevwatch.streams.kafka.admin import INPUT_PARTITIONS
from tests.support.cluster import Cluster
from tests.support.services import Kafka, Redis
from tests.support.standins import StandIns

_SAMPLES = 120
_FIRST_BURST = 10_000
"""Events for each minute of the run. They fill the bounded caches of words, which would look like a leak."""
_FLAT = 10
"""Megabytes. Keeping 40 bytes of each event would exceed it."""


def measure(minutes: float, rate: float) -> list[Figure]:
    seconds, sent, samples, stream = minutes * 60, int(minutes * _FIRST_BURST), [], events()
    with Kafka() as kafka, Redis() as redis, StandIns() as services:
        settings = services.settings() | {"rubric": RUBRIC, "kafka_session_timeout": "30s"}
        with Cluster(kafka, redis, INPUT_PARTITIONS, **settings) as cluster:
            worker = cluster.start()
            worker.await_logged("assigned")
            burst = islice(stream, sent)
            while due := list(islice(burst, 20_000)):
                cluster.producer.send([event.message(cluster.topic, time.time()) for event in due])
                cluster.catch_up()
            url, start = worker.url, time.monotonic()
            for due in paced(stream, rate, seconds, tick=0.5):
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
        Figure(
            "soak_worker_mb", max(samples), f"{minutes:g} minutes; {sent:,} events with the burst", most=300
        ),
        Figure("soak_growth_mb", levels[-1] - levels[0], course, most=_FLAT),
    ]
