"""One scrape. It gives all that the store holds, or says that the store is down and gives nothing else."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import NamedTuple

import structlog
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from sevwatch.alerts.lookup import destination_names
from sevwatch.failures.repairs import Failure, GaveUp
from sevwatch.model.policy import Policy
from sevwatch.monitor.periodic import metrics_window
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.metrics.pipeline import pipeline_metrics
from sevwatch.runtime.metrics.quality import quality_metrics
from sevwatch.runtime.metrics.slices import busiest_slices
from sevwatch.runtime.metrics.totals import total_metrics
from sevwatch.store.base import UnusableStore
from sevwatch.store.tables import last_event_at
from sevwatch.store.transaction import read_counts

log = structlog.get_logger()

PATIENCE = 5.0
"""A hung store must be reported within Prometheus's ten seconds, which its own time-out would use up."""
COSTLY = 0.5
"""Figures that keep taking more CPU seconds than this are reused, for `_REUSE` times as long."""
_REUSE = 50
_LONGEST_REUSE = 300.0


class _Quality(NamedTuple):
    metrics: list[Metric]
    agents: set[str]
    cost: float
    good_until: float


class Scraper(Collector):
    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._build = InfoMetricFamily(
            "sevwatch_build", "This replica's release.", {"version": version("sevwatch")}
        )
        self._prober = ThreadPoolExecutor(1, "store-probe")
        self._computing = threading.Lock()
        self._last: _Quality | None = None

    def collect(self) -> Iterator[Metric]:
        try:
            writable = self._probe()
            stored = list(self._stored())
        except (Failure, GaveUp, UnusableStore) as error:
            log.warning("the store failed a scrape", cause=str(error))
            writable, stored = False, []
        yield self._build
        yield GaugeMetricFamily(
            "sevwatch_store_up",
            "0 if the store takes no writes or is five seconds late. If unreadable, no figures come.",
            writable,
        )
        yield from stored

    def _probe(self) -> bool:
        """Whether it takes writes. On a full disk it can still be read."""

        def look() -> bool:
            last_event_at(self._deployment.store)
            return not self._deployment.readiness.store_problems()

        probe = self._prober.submit(look)
        try:
            return probe.result(PATIENCE)
        except TimeoutError:
            probe.cancel()
            raise Failure("timeout", f"no answer in {PATIENCE:g} s") from None

    def _stored(self) -> Iterator[Metric]:
        deployment = self._deployment
        rubric = deployment.loop.rubric()
        quality = self._quality(rubric.policy)
        yield from quality.metrics
        yield from total_metrics(deployment.store, destination_names(deployment))
        yield from pipeline_metrics(deployment, quality.agents)
        yield InfoMetricFamily("sevwatch_rubric", "The rubric in force.", {"version": rubric.version})
        if deployment.settings.kafka_brokers:
            from sevwatch.streams.kafka.metrics import cluster_metrics

            yield from cluster_metrics(deployment.store)

    def _quality(self, policy: Policy) -> _Quality:
        """Its cost grows with the names of agents, models and prompts, not with tickets."""
        with self._computing:
            if self._last is None or time.monotonic() >= self._last.good_until:
                started = time.thread_time()
                # A cluster's clock reads 0 until its workers first catch up.
                now = self._deployment.now() or self._deployment.loop.wall()
                counts = read_counts(self._deployment.store, metrics_window(policy, now))
                slices = busiest_slices(counts)
                metrics = list(quality_metrics(counts, slices, policy, now))
                cost = time.thread_time() - started
                # One dear run may only have imported scipy.
                usual = min(cost, self._last.cost if self._last else 0.0)
                reuse = min(usual * _REUSE, _LONGEST_REUSE) if usual > COSTLY else 0.0
                agents = {part.agent or "" for part in slices.counts}
                self._last = _Quality(metrics, agents, cost, time.monotonic() + reuse)
            return self._last
