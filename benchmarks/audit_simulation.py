"""Do the audited rates tell the truth? Seeded simulations through the planner, estimates and alarms.

    python benchmarks/audit_simulation.py [coverage] [servicenow] [alarms] [--runs N]

Tickets of one kind are interchangeable, so each day's cells are sampled as counts.
"""

import argparse
import csv
import gzip
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from statistics import fmean, median

import numpy as np

from sevwatch.detectors.estimates.audit_plan import AuditPlan
from sevwatch.detectors.estimates.figures import override_rate
from sevwatch.detectors.estimates.metrics import Metric, five_metrics
from sevwatch.detectors.rates import rate_conditions
from sevwatch.model.counts import Audited, Bucket, Called, Counts, Ruled, Stratum, days
from sevwatch.model.facts import Version
from sevwatch.model.policy import Policy, Reviews, Targets
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.model.time import DAY, day_of
from sevwatch.monitor.periodic import metrics_window
from sevwatch.monitor.sampling import plan_for

OVERALL, P1 = "severity_misclassification_rate_percent", "p1_misclassification_rate_percent"
TICKETS_A_DAY = 20_000
AUDITING = Reviews(audits_per_day=200)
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


def count_tickets(
    rng: np.random.Generator,
    counts: Counts,
    today: Bucket,
    plan: AuditPlan,
    arrivals: Day,
    routine_answered: float = 1.0,
    agents: int = 1,
) -> int:
    """Count as the monitor would, with every flagged ticket reviewed. Returns the audits found wrong."""
    chances = [plan.probability(stratum) for stratum, _ in arrivals]
    response = [1.0 if stratum.flagged else routine_answered for stratum, _ in arrivals]
    shares = rng.multinomial(np.array(list(arrivals.values()), dtype=int), [1 / agents] * agents)
    found_wrong = 0
    for agent, tickets in enumerate(shares.T):
        version = Version(f"agent-{agent}")
        drawn = rng.binomial(tickets, chances)
        answered = rng.binomial(drawn, response)
        rows = zip(arrivals, chances, tickets.tolist(), drawn.tolist(), answered.tolist(), strict=True)
        for (stratum, truth), chance, n, picked, known in rows:
            wrong = stratum.severity != truth
            counts.add(today, Called(version, stratum, None), n)
            if known:
                counts.add(today, Audited(version, stratum, chance, truth), known)
                found_wrong += known * wrong
            if picked > known:
                counts.add(today, Audited(version, stratum, chance, None), picked - known)
            if reviewed := n if stratum.flagged else known:
                counts.add(today, Ruled(version, stratum.severity, truth, wrong, None), reviewed)
    return found_wrong


def planned(counts: Counts, index: int, reviews: Reviews) -> tuple[Bucket, AuditPlan]:
    return Bucket("day", index * DAY), plan_for(index * DAY, counts, reviews)


def audited(
    rng: np.random.Generator, history: Sequence[Day], reviews: Reviews, routine_answered: float = 1.0
) -> Counts:
    counts = Counts()
    for index, day in enumerate(history):
        if day:
            count_tickets(rng, counts, *planned(counts, index, reviews), day, routine_answered)
    return counts


def error_percent(history: Sequence[Day], among: Sequence[Severity] = SEVERITIES) -> float:
    kinds = [(s.severity != truth, n) for day in history for (s, truth), n in day.items() if truth in among]
    return 100 * sum(n for wrong, n in kinds if wrong) / sum(n for _, n in kinds)


@dataclass
class Coverage:
    """Runs of one metric, each with the true rate of that run's tickets."""

    runs: list[tuple[Metric, float]] = field(default_factory=list)

    @property
    def covered(self) -> float:
        """A run that gave no interval counts as a failure."""
        return fmean(m.low is not None and m.high is not None and m.low <= t <= m.high for m, t in self.runs)

    def __str__(self) -> str:
        given = [(m.value, m.low, m.high) for m, _ in self.runs if m.value is not None]
        value, low, high = np.mean(np.array(given), axis=0)
        return (
            f"true {fmean(truth for _, truth in self.runs):5.2f}%  estimate {value:5.2f}% "
            f"({low:.2f} to {high:.2f})  covered {self.covered:.1%} of {len(self.runs)}  "
            f"estimate under 1% in {fmean(each < 1 for each, _, _ in given):.1%}  "
            f"{dict(Counter(m.state for m, _ in self.runs))}"
        )


@dataclass
class Study:
    overall: Coverage = field(default_factory=Coverage)
    p1: Coverage = field(default_factory=Coverage)
    among_reviewed: list[float] = field(default_factory=list)
    most_audits_in_a_day: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"  overall  {self.overall}\n  P1       {self.p1}\n"
            f"  wrong among the reviewed {fmean(self.among_reviewed):.1f}%; "
            f"{fmean(metric.n for metric, _ in self.overall.runs):.0f} audits answered, "
            f"{fmean(self.most_audits_in_a_day):.0f} drawn on the busiest day"
        )


def study(
    rng: np.random.Generator,
    histories: Iterable[Sequence[Day]],
    policy: Policy,
    routine_answered: float = 1.0,
) -> Study:
    found = Study()
    for history in histories:
        counts = audited(rng, history, policy.reviews, routine_answered)
        metrics = five_metrics(counts, policy)
        found.overall.runs.append((metrics[OVERALL], error_percent(history)))
        found.p1.runs.append((metrics[P1], error_percent(history, ["P1"])))
        found.among_reviewed.append(override_rate(counts).percent or 0.0)
        drawn: Counter[int] = Counter()
        for day, _, amount in counts.dated(Audited):
            drawn[day] += amount.n
        found.most_audits_in_a_day.append(max(drawn.values(), default=0))
    return found


def report_coverage(runs: int) -> None:
    for error_rate, answered in [(0.01, 1.0), (0.02, 1.0), (0.05, 1.0), (0.02, 0.5)]:
        rng = np.random.default_rng([1, round(error_rate * 100)])
        weeks = (generated_days(rng, error_rate, 7) for _ in range(runs))
        print(f"{error_rate:.0%} wrong, 7 days, {answered:.0%} of unflagged audits answered")
        print(study(rng, weeks, Policy(reviews=AUDITING), answered))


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
    sizes = sorted((day.total() for day in history), reverse=True)
    busy = [size for size in sizes if size > policy.reviews.audits_per_day]
    print(
        f"ServiceNow, {sum(sizes):,} tickets in {len(sizes)} days, {sum(busy):,} of them on {len(busy)} days"
    )
    print(study(np.random.default_rng(2), [history] * runs, policy))


def alarm_times(
    rng: np.random.Generator,
    rates: Sequence[float],
    policy: Policy,
    looks: int,
    agents: int = 1,
    calm: int = 0,
) -> Iterator[float]:
    """When misclassification alerts open, in days, given each day's true rate.

    After the first `calm` days, each is cut into `looks` parts. The detector runs at the end of the
    day and after every part with a wrong audit, since only a wrong audit adds evidence.
    """
    counts, standing = Counts(), set()
    for index, rate in enumerate(rates):
        today, plan = planned(counts, index, policy.reviews)
        parts = 1 if index < calm else looks
        for part, arrivals in enumerate(generated_days(rng, rate, parts, TICKETS_A_DAY // parts), 1):
            found_wrong = count_tickets(rng, counts, today, plan, arrivals, agents=agents)
            if index < calm or not (found_wrong or part == parts):
                continue
            for condition in rate_conditions(counts.within(metrics_window(policy, today.start)), policy):
                if condition.kind != "misclassification_rate":
                    continue
                if condition.state == "raised" and condition.agent not in standing:
                    standing.add(condition.agent)
                    yield index + part / parts
                elif condition.state == "clear":
                    standing.discard(condition.agent)


def delay_hours(rng: np.random.Generator, before: float, after: float) -> float:
    """From the rise to the alert, looking hourly; three weeks if there is none by then."""
    calm, limit = 3, 21
    times = alarm_times(rng, [before] * calm + [after] * limit, Policy(reviews=AUDITING), 24, calm=calm)
    return 24 * (next(times, calm + limit) - calm)


def report_alarms(runs: int) -> None:
    # Hourly looks are costly, and at 2% evidence does not last a week, so those use a short window.
    for error_rate, agents, looks, window, share in [
        (0.02, 1, 24, 7, 200),
        (0.02, 4, 1, 7, 200),
        (0.05, 1, 1, 30, 200),
    ]:
        years, policy = max(1, runs // share), Policy(reviews=AUDITING, targets=Targets(window_days=window))
        rng = np.random.default_rng([3, agents, looks])
        alarms = len(list(alarm_times(rng, [error_rate] * 365 * years, policy, looks, agents)))
        print(f"true {error_rate:.0%}, {agents} agent(s), {looks} look(s) a day: {alarms} in {years} years")
    rng = np.random.default_rng(4)
    delays = sorted(delay_hours(rng, 0.02, 0.10) for _ in range(max(1, runs // 4)))
    print(
        f"from 2% to 10%, {len(delays)} runs: alert after {fmean(delays):.1f} hours on average, median "
        f"{median(delays):.0f}, 95% within {delays[int(0.95 * len(delays))]:.0f}, all within {delays[-1]:.0f}"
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
