"""Counters and histograms, from the totals that each commit adds to.

Known series start at zero: `increase()` does not see a series' first sample.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import get_args

from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric, SummaryMetricFamily

from sevwatch.failures.repairs import TABLE
from sevwatch.model.counts import ALL_TIME, MICRO, SPEED_BOUNDS, Amount, Total
from sevwatch.model.events import Verdict
from sevwatch.model.findings import KINDS, Lane
from sevwatch.model.severity import SEVERITIES
from sevwatch.store.base import Store
from sevwatch.store.transaction import read_counts
from sevwatch.streams.intake import Result

_Amounts = Mapping[tuple[str, ...], Amount]
_ATTEMPTS = ("sent", "dry_run", "retrying", "failed")
_TENTHS = [tenths / 10 for tenths in range(1, 11)]


def total_metrics(store: Store, destinations: Sequence[str]) -> Iterator[Metric]:
    totals: defaultdict[str, dict[tuple[str, ...], Amount]] = defaultdict(dict)
    for cell, amount in read_counts(store, [ALL_TIME]).summed(Total).items():
        totals[cell.name][cell.labels] = amount

    def counter(name: str, meaning: str, **known: Iterable[str]) -> Metric:
        counts = Counter(dict.fromkeys(product(*known.values()), 0))
        for labels, amount in totals[name].items():
            counts[labels[: len(known)]] += amount.n
        family = CounterMetricFamily(f"sevwatch_{name}", meaning, labels=list(known))
        for labels in sorted(counts):
            family.add_metric(labels, counts[labels])
        return family

    yield counter("events", "Events received.", result=get_args(Result))
    yield counter("classifications", "Calls made by agents.", severity=(*SEVERITIES, "invalid"))
    yield counter("findings", "Findings raised, those later withdrawn too.", kind=KINDS, lane=get_args(Lane))
    yield counter(
        "overrides", "Rulings that differed from the agent's call.", direction=("raised", "lowered")
    )
    yield counter("judge_verdicts", "Answers of the judge.", verdict=(*get_args(Verdict), "held"))
    yield counter("dead_letters", "Events that could not be used.")
    yield counter("failures", "Failures of the monitor that no repair fixed.", kind=TABLE)
    yield counter("deliveries", "Attempts to send an alert.", destination=destinations, result=_ATTEMPTS)
    yield _confidence(totals["classifications"])
    yield _escalations(totals["escalations"])
    yield _pages(totals["pages"], destinations)


def _confidence(calls: _Amounts) -> Metric:
    family = HistogramMetricFamily(
        "sevwatch_confidence", "Stated confidences. One exactly on a bound below 1 is in the bucket above."
    )
    stated = [(int(band), amount) for (_, band), amount in calls.items() if band]
    family.add_metric([], _cumulative(_TENTHS, stated), sum(amount.total for _, amount in stated) / MICRO)
    return family


def _escalations(escalations: _Amounts) -> Metric:
    family = HistogramMetricFamily(
        "sevwatch_time_to_escalate_seconds",
        "From the start of a ticket's clock until it was met.",
        labels=["severity"],
    )
    for severity in SEVERITIES:
        own = [(int(speed), amount) for (level, speed), amount in escalations.items() if level == severity]
        family.add_metric([severity], _cumulative(SPEED_BOUNDS, own), sum(amount.total for _, amount in own))
    return family


def _cumulative(bounds: Sequence[float], amounts: Iterable[tuple[int, Amount]]) -> list[tuple[str, float]]:
    counts = [0] * (len(bounds) + 1)
    for index, amount in amounts:
        counts[index] += amount.n
    return list(zip([*(str(float(bound)) for bound in bounds), "+Inf"], accumulate(counts), strict=True))


def _pages(pages: _Amounts, destinations: Sequence[str]) -> Metric:
    family = SummaryMetricFamily(
        "sevwatch_page_delay_seconds", "From an incident to its delivered page.", labels=["destination"]
    )
    for labels in sorted({*pages, *((name,) for name in destinations)}):
        amount = pages.get(labels, Amount())
        family.add_metric(labels, amount.n, amount.total / 1000)
    return family
