"""For each kind of finding, what it means for a stretch of calls to fail and to be clean."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from sevwatch.detectors.estimates.alarms import MISCLASSIFICATION, P1_MISCLASSIFICATION, Rate
from sevwatch.detectors.estimates.error_rates import confirmed_misses
from sevwatch.detectors.estimates.intervals import ONE_SIDED, lower_bound, upper_bound
from sevwatch.detectors.estimates.samples import AuditTally, weigh
from sevwatch.detectors.recovery import CompletedCall, Standard, count
from sevwatch.model.findings import Kind
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, HOUR


def standard_for(kind: Kind, policy: Policy) -> Standard:
    limits, targets = policy.thresholds, policy.targets
    window = limits.outcome_days * DAY
    rates: dict[Kind, Standard] = {
        "low_mean_confidence": _MeanConfidence(limits.mean_confidence, limits.mean_confidence_min_tickets),
        "p4_escalation_rate": _Share(limits.p4_escalation_rate, limits.p4_escalation_min_tickets, window),
        "p1_no_action_rate": _Share(limits.p1_no_action_rate, limits.p1_no_action_min_tickets, window),
        "misclassification_rate": _Audited(MISCLASSIFICATION, targets.misclassification_alert),
        "p1_misclassification_rate": _Audited(P1_MISCLASSIFICATION, targets.p1_misclassification),
    }
    return rates.get(kind, _AnyFailure())


class _AnyFailure:
    def fails(self, calls: Sequence[CompletedCall]) -> bool:
        return any(call.failed for call in calls)

    def clean(self, calls: Sequence[CompletedCall]) -> bool:
        return not self.fails(calls)


@dataclass(frozen=True)
class _Share:
    limit: float
    least: int
    window: float

    def fails(self, calls: Sequence[CompletedCall]) -> bool:
        """Over all the calls or the latest window, so that a long calm cannot hide a relapse."""
        latest = [call for call in calls if call.placed >= calls[-1].placed - self.window]
        counts = count(calls), count(latest)
        return any(c.total >= self.least and lower_bound(c.failed, c.total) > self.limit for c in counts)

    def clean(self, calls: Sequence[CompletedCall]) -> bool:
        counted = count(calls)
        return upper_bound(counted.failed, counted.total) < self.limit


@dataclass(frozen=True)
class _MeanConfidence:
    limit: float
    least: int

    def fails(self, calls: Sequence[CompletedCall]) -> bool:
        """Over all the calls, or in any one hour."""
        rated = [(call.placed, call.confidence - self.limit) for call in calls if call.confidence is not None]
        oldest, margin = 0, 0.0
        for newest, (at, above) in enumerate(rated):
            margin += above
            while rated[oldest][0] < at - HOUR:
                margin -= rated[oldest][1]
                oldest += 1
            if newest - oldest + 1 >= self.least and margin < -1e-6:
                return True
        return len(rated) >= self.least and sum(above for _, above in rated) < -1e-6

    def clean(self, calls: Sequence[CompletedCall]) -> bool:
        from scipy.special import stdtrit

        values = [call.confidence for call in calls if call.confidence is not None]
        if len(values) < 2:
            return False
        error = statistics.stdev(values) / math.sqrt(len(values))
        return statistics.fmean(values) - float(stdtrit(len(values) - 1, 1 - ONE_SIDED)) * error > self.limit


@dataclass(frozen=True)
class _Audited:
    rate: Rate
    limit: float

    def fails(self, calls: Sequence[CompletedCall]) -> bool:
        tally = _tally(calls)
        sample = weigh(tally)
        if self.rate is P1_MISCLASSIFICATION and confirmed_misses(tally, sample).reaches(self.limit):
            return True
        estimate = self.rate.estimate(sample)
        return estimate is not None and estimate.lower() > self.limit

    def clean(self, calls: Sequence[CompletedCall]) -> bool:
        estimate = self.rate.estimate(weigh(_tally(calls)))
        return estimate is not None and estimate.upper() < self.limit


def _tally(calls: Sequence[CompletedCall]) -> AuditTally:
    tally = AuditTally()
    for call in calls:
        if call.stratum:
            tally.tickets[call.stratum] += 1
            if call.audit:
                tally.audits[call.stratum, *call.audit] += 1
            if call.ruling:
                tally.rulings[call.stratum.severity, call.ruling] += 1
    return tally
