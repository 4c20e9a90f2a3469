"""What Prometheus should know of a cluster. It is read from the store, so every replica says the same."""

import time
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from sevwatch.store.base import Store
from sevwatch.streams.kafka.clock import ClusterClock, last_extents
from sevwatch.streams.kafka.positions import lag, read_positions


def cluster_metrics(store: Store) -> Iterator[Metric]:
    """Until a worker has looked at Kafka there is no lag to give, which is not the same as none."""
    extents = last_extents(store)
    positions = read_positions(store, list(extents))
    lags = GaugeMetricFamily(
        "sevwatch_kafka_lag_records",
        "Offsets not yet applied, as of a worker's last look at Kafka.",
        labels=["topic", "partition"],
    )
    for partition, extent in extents.items():
        lags.add_metric([partition.topic, str(partition.partition)], lag(extent, positions.get(partition)))
    yield lags
    clock = ClusterClock(store)
    behind = GaugeMetricFamily(
        "sevwatch_kafka_lag_seconds", "Since all input was last applied. It also grows if no worker runs."
    )
    if now := clock.now():
        behind.add_metric([], max(0.0, time.time() - now))
    yield behind
    yield GaugeMetricFamily(
        "sevwatch_rebuilding",
        "1 while old input is read into the store and alerts are held.",
        int(not clock.settled()),
    )
