"""Gauges that are absent, never zero, while their value is not known."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric


class Gauges:
    def __init__(self) -> None:
        self._families: dict[str, GaugeMetricFamily] = {}

    def set(self, name: str, meaning: str, value: float | None, /, **labels: str) -> None:
        if value is None:
            return
        if name not in self._families:
            self._families[name] = GaugeMetricFamily(name, meaning, labels=list(labels))
        self._families[name].add_metric(list(labels.values()), value)

    def __iter__(self) -> Iterator[Metric]:
        return iter(self._families.values())
