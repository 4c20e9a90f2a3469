"""The Prometheus endpoint. It reads the store, so every replica gives the same answer."""

from collections.abc import Iterator

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, Metric
from prometheus_client.registry import Collector

from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.store.base import Store
from sevwatch.store.transaction import read_counts
from sevwatch.web.context import Deployed

router = APIRouter()


class _Totals(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        totals = read_counts(self._store, [ALL_TIME]).summed(Total)
        for name, labels in {"events": ["result"], "findings": ["kind", "lane"]}.items():
            family = CounterMetricFamily(f"sevwatch_{name}", name, labels=labels)
            for cell, amount in totals.items():
                if cell.name == name:
                    family.add_metric(cell.labels, amount.n)
            yield family


@router.get("/metrics")
def metrics(deployment: Deployed) -> Response:
    registry = CollectorRegistry()
    registry.register(_Totals(deployment.store))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
