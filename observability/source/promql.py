"""Queries about one deployment. Every replica reports the whole of it, so replicas are never added up."""

from typing import NamedTuple


class Job(NamedTuple):
    name: str
    kept: tuple[str, ...] = ()
    """Labels that every result keeps."""

    def series(self, metric: str, /, **labels: str) -> str:
        """A value with `|` in it matches any of its parts."""
        matchers = (f'{name}{"=~" if "|" in value else "="}"{value}"' for name, value in labels.items())
        selector = ", ".join([f'job="{self.name}"', *matchers])
        return f"{metric}{{{selector}}}"

    def once(self, replicas: str, *by: str) -> str:
        labels = ", ".join((*self.kept, *by))
        return f"max by ({labels}) ({replicas})" if labels else f"max({replicas})"

    def gauge(self, metric: str, /, *by: str, **labels: str) -> str:
        return self.once(self.series(metric, **labels), *by)

    def growth(self, metric: str, over: str, /, *by: str, **labels: str) -> str:
        """`by` must name each label that `labels` leaves free. The maximum of the counters could fall."""
        return self.once(f"increase({self.series(metric, **labels)}[{over}])", *by)
