"""Do the audited rates tell the truth? Seeded simulations through the planner, estimates and alarms.

    python benchmarks/audit_simulation.py [coverage] [servicenow] [alarms] [--runs N]

Tickets of one kind are interchangeable, so each day's cells are sampled as counts.
"""

import argparse
import csv
import gzip
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from statistics import fmean, median

import numpy as np

from sevwatch.detectors.rates import rate_conditions
from sevwatch.model.counts import Audited, Bucket, Called, Counts, Stratum, days
from sevwatch.model.facts import Version
from sevwatch.model.policy import Policy, Reviews
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.model.time import DAY, day_of
from sevwatch.reviews.audits import plan_audits
from sevwatch.reviews.metrics import Metric, five_metrics

OVERALL, P1 = "severity_misclassification_rate_percent", "p1_misclassification_rate_percent"
TICKETS_A_DAY = 20_000
TRUE_MIX: dict[Severity, float] = {"P1": 0.01, "P2": 0.09, "P3": 0.55, "P4": 0.35}
MISTAKEN_FOR: dict[Severity, dict[Severity, float]] = {
    "P1": {"P2": 0.4, "P3": 0.5, "P4": 0.1},
    "P2": {"P1": 0.2, "P3": 0.8},
    "P3": {"P2": 0.4, "P4": 0.6},
    "P4": {"P3": 1.0},
}
FLAGGED = {"wrong": 0.5, "right": 0.03}
LOW_CONFIDENCE = {"wrong": 0.2, "right": 0.02}

Kind = tuple[Stratum, Severity]
"""How a ticket looked, and its true severity."""
Day = Counter[Kind]


def ticket_mix(error_rate: float) -> dict[Kind, float]:
    """An agent that is wrong equally often at every true severity, so both rates equal `error_rate`."""
    mix = {}
    for truth, prevalence in TRUE_MIX.items():
        calls = {truth: 1 - error_rate} | {c: error_rate * p for c, p in MISTAKEN_FOR[truth].items()}
        for (call, chance), flagged, unsure in product(calls.items(), (False, True), (False, True)):
            verdict = "right" if call == truth else "wrong"
            chance *= FLAGGED[verdict] if flagged else 1 - FLAGGED[verdict]
            chance *= LOW_CONFIDENCE[verdict] if unsure else 1 - LOW_CONFIDENCE[verdict]
            mix[Stratum(call, flagged, unsure), truth] = prevalence * chance
    return mix


def generated_days(
    rng: np.random.Generator, error_rate: float, n: int, tickets: int = TICKETS_A_DAY
) -> list[Day]:
    mix = ticket_mix(error_rate)
    drawn = rng.multinomial(tickets, list(mix.values()), size=n).tolist()
    return [+Counter(dict(zip(mix, day, strict=True))) for day in drawn]


def audited(
    rng: np.random.Generator,
    history: Sequence[Day],
    reviews: Reviews,
    routine_answered: float = 1.0,
    agents: int = 1,
) -> Counts:
    """Count the days as the monitor would, each audited by the plan made from the day before."""
    counts = Counts()
    for index, day in enumerate(history):
        today = Bucket("day", index * DAY)
        plan = plan_audits(counts.within([Bucket("day", today.start - DAY)]), reviews)
        chances = [plan.probability(stratum) for stratum, _ in day]
        response = [1.0 if stratum.flagged else routine_answered for stratum, _ in day]
        shares = rng.multinomial(np.array(list(day.values()), dtype=int), [1 / agents] * agents)
        for agent, tickets in enumerate(shares.T):
            version = Version(f"agent-{agent}")
            drawn = rng.binomial(tickets, chances)
            answered = rng.binomial(drawn, response)
            rows = zip(day, chances, tickets.tolist(), drawn.tolist(), answered.tolist(), strict=True)
            for (stratum, truth), chance, n, picked, known in rows:
                counts.add(today, Called(version, stratum, None), n)
                if known:
                    counts.add(today, Audited(version, stratum, chance, truth), known)
                if picked > known:
                    counts.add(today, Audited(version, stratum, chance, None), picked - known)
    return counts


def error_percent(history: Sequence[Day], *, p1_only: bool = False, flagged_only: bool = False) -> float:
    wrong = tickets = 0
    for day in history:
        for (stratum, truth), n in day.items():
            if (truth == "P1" or not p1_only) and (stratum.flagged or not flagged_only):
                tickets += n
                wrong += n * (stratum.severity != truth)
    return 100 * wrong / tickets


@dataclass
class Coverage:
    """Runs of one metric, each with the true rate of that run's tickets."""

    runs: list[tuple[Metric, float]]

    @property
    def covered(self) -> float:
        """Of the runs that gave an interval."""
        return fmean(
            m.low <= truth <= m.high for m, truth in self.runs if m.low is not None and m.high is not None
        )

    def __str__(self) -> str:
        given = [(m.value, m.low, m.high) for m, _ in self.runs if m.value is not None]
        value, low, high = np.mean(np.array(given), axis=0)
        on_target = fmean(m.state == "on_target" for m, _ in self.runs)
        return (
            f"true {fmean(truth for _, truth in self.runs):5.2f}%  estimate {value:5.2f}% "
            f"({low:.2f} to {high:.2f})  covered {self.covered:.1%} of {len(given)}  on_target {on_target:.1%}"
        )


def coverage(
    rng: np.random.Generator,
    histories: Sequence[Sequence[Day]],
    policy: Policy,
    routine_answered: float = 1.0,
) -> tuple[Coverage, Coverage]:
    overall, p1 = Coverage([]), Coverage([])
    for history in histories:
        metrics = five_metrics(audited(rng, history, policy.reviews, routine_answered), policy)
        overall.runs.append((metrics[OVERALL], error_percent(history)))
        p1.runs.append((metrics[P1], error_percent(history, p1_only=True)))
    return overall, p1


def report_coverage(runs: int) -> None:
    for error_rate, length, answered in [
        (0.01, 7, 1),
        (0.02, 7, 1),
        (0.05, 7, 1),
        (0.02, 7, 0.5),
        (0.05, 30, 1),
    ]:
        rng = np.random.default_rng([1, round(error_rate * 100), length])
        histories = [generated_days(rng, error_rate, length) for _ in range(runs)]
        overall, p1 = coverage(rng, histories, Policy(), answered)
        naive = fmean(error_percent(history, flagged_only=True) for history in histories)
        print(f"{error_rate:.0%} wrong, {length} days, {answered:.0%} of unflagged audits answered")
        print(f"  overall  {overall}\n  P1       {p1}\n  among flagged tickets only {naive:.1f}%")


def servicenow_days(folder: Path) -> list[Day]:
    """Each incident on the day it was opened: its first priority is the call and its last the truth."""
    updates: defaultdict[str, list[tuple[int, Severity]]] = defaultdict(list)
    opened = {}
    with gzip.open(folder / "servicenow" / "incident_event_log.csv.gz", "rt", newline="") as file:
        for row in csv.DictReader(file):
            updates[row["number"]].append(
                (int(row["sys_mod_count"]), SEVERITIES[int(row["priority"][0]) - 1])
            )
            opened[row["number"]] = row["opened_at"]
    by_day: defaultdict[int, Day] = defaultdict(Counter)
    for number, seen in updates.items():
        seen.sort(key=lambda update: update[0])
        at = datetime.strptime(opened[number], "%d/%m/%Y %H:%M").replace(tzinfo=UTC)
        by_day[day_of(at.timestamp())][Stratum(seen[0][1]), seen[-1][1]] += 1
    return [by_day[bucket.start] for bucket in days(min(by_day), max(by_day))]


def report_servicenow(runs: int) -> None:
    folder = Path(os.environ.get("SEVWATCH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        print(f"ServiceNow: skipped, no public data at {folder}; set SEVWATCH_DATA to its folder")
        return
    history = servicenow_days(folder)
    policy = Policy(reviews=Reviews(audits_per_day=10, first_day_tickets=200))
    overall, p1 = coverage(np.random.default_rng(2), [history] * runs, policy)
    audits = fmean(metric.n for metric, _ in overall.runs)
    print(
        f"ServiceNow, {sum(day.total() for day in history):,} tickets, {len(history)} days, {audits:.0f} audits"
    )
    print(f"  overall  {overall}\n  P1       {p1}")


def alarm_days(counts: Counts, policy: Policy, first: int, last: int) -> Iterator[int]:
    """The days on which a misclassification alert opens, looking once a day at the window behind."""
    standing = set()
    for today in range(first, last):
        window = counts.within(days((today - policy.targets.window_days + 1) * DAY, today * DAY))
        for condition in rate_conditions(window, policy):
            if condition.kind != "misclassification_rate":
                continue
            if condition.state == "raised" and condition.agent not in standing:
                standing.add(condition.agent)
                yield today
            elif condition.state == "clear":
                standing.discard(condition.agent)


def false_alarms(rng: np.random.Generator, error_rate: float, length: int, agents: int = 1) -> int:
    counts = audited(rng, generated_days(rng, error_rate, length), Reviews(), agents=agents)
    return len(list(alarm_days(counts, Policy(), 0, length)))


def delay(rng: np.random.Generator, before: float, after: float) -> int:
    """The day of the alert, the first day at the higher rate being day 1."""
    calm, limit = 7, 21
    counts = audited(rng, generated_days(rng, before, calm) + generated_days(rng, after, limit), Reviews())
    return next(alarm_days(counts, Policy(), calm, calm + limit), calm + limit) - calm + 1


def report_alarms(runs: int) -> None:
    rng = np.random.default_rng(3)
    for error_rate, agents, share in [(0.02, 1, 50), (0.02, 4, 200), (0.05, 1, 100)]:
        years = max(1, runs // share)
        alarms = false_alarms(rng, error_rate, 365 * years, agents)
        print(f"true {error_rate:.0%}, {agents} agent(s): {alarms} alarms in {years} years")
    delays = sorted(delay(rng, 0.02, 0.10) for _ in range(runs))
    print(
        f"from 2% to 10%: alert on day {fmean(delays):.1f} on average, median {median(delays):g}, "
        f"95% by day {delays[int(0.95 * (runs - 1))]}, all by day {delays[-1]}"
    )


REPORTS = {"coverage": report_coverage, "servicenow": report_servicenow, "alarms": report_alarms}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reports", nargs="*", help=f"any of {', '.join(REPORTS)}; all by default")
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    if unknown := set(arguments.reports) - set(REPORTS):
        parser.error(f"no report named {', '.join(sorted(unknown))}")
    for name in arguments.reports or REPORTS:
        REPORTS[name](arguments.runs)
