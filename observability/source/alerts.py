"""The Prometheus alerts, each with its runbook entry.

Levels and the tests against them are the rubric's, so the rules read verdicts and repeat no threshold.
A firing alert reads itself back from `ALERTS` while its series is missing: only data resolves it.
"""

from typing import Literal, NamedTuple

from observability.source.promql import Job
from sevwatch.runtime.metrics.quality import FIVE

_JOB = Job("sevwatch", ("job",))
_STORE_ANSWERS = f"{_JOB.gauge('sevwatch_store_up')} == 1"
_MISCLASSIFIED, _, _AGREEMENT, _, _CONFIDENCE = FIVE
_OTHER_TRENDS = "p4_escalation_rate|p1_no_action_rate|behaviour_shift|calibration_overdue"


class Alert(NamedTuple):
    name: str
    severity: Literal["critical", "warning"]
    means: str
    do: str
    value: str
    test: str = "> 0"
    lasting: str | None = None
    by: tuple[str, ...] = ()
    evidence: str | None = None
    """What must be there for the alert to resolve; `value` unless given. An increase outlives its series."""
    held: bool = True
    metric: str | None = None


def _verdict(metric: str, finding: str) -> str:
    """The level is passed, or sevwatch's own finding about it, for any agent or model, is still open."""
    state = _JOB.series("sevwatch_metric_state", metric=metric, state="alert")
    return _JOB.once(f"{state} or {_JOB.series('sevwatch_open_trends', kind=finding)}")


def _vanished(name: str) -> Alert:
    return Alert(
        "MetricVanished",
        "warning",
        "One of the five metrics was measured and no longer is.",
        "See why audits, second reviews or confidences stopped. If that is intended, silence it.",
        _JOB.once(f"present_over_time({_JOB.series(name)}[1d])"),
        f"unless on (job) {_JOB.series(name)} and on (job) {_STORE_ANSWERS}",
        lasting="10m",
        evidence=_JOB.series(name),
        metric=FIVE[name].key,
    )


_TRIAGE = [
    Alert(
        "CriticalMiss",
        "critical",
        "A critical ticket was filed as routine in the last 15 minutes.",
        "Open the console's findings, and escalate the ticket.",
        _JOB.growth("sevwatch_findings_total", "15m", kind="critical_underclassified"),
        evidence=_JOB.series("sevwatch_findings_total"),
    ),
    Alert(
        "SlaMissed",
        "warning",
        "An escalation deadline passed in the last 15 minutes. By default the `page` lane is P1.",
        "Escalate the ticket, and see on the escalation dashboard whether its severity is slipping.",
        _JOB.growth("sevwatch_findings_total", "15m", "lane", kind="sla_missed"),
        evidence=_JOB.series("sevwatch_findings_total"),
        by=("lane",),
    ),
    Alert(
        "MisclassificationHigh",
        "warning",
        "Audits put the error rate over its alert level (5% by default).",
        "Find the agent or model on the dashboard, work the fix queue, then run `sevwatch verify`.",
        _verdict("misclassification", "misclassification_rate"),
        evidence=_JOB.series(_MISCLASSIFIED),
    ),
    Alert(
        "P1MisclassificationHigh",
        "critical",
        "Too many true P1s are filed lower (1% by default).",
        "Read the confirmed misses, add a rule for them or roll the agent back, then run `sevwatch verify`.",
        _verdict("p1_misclassification", "p1_misclassification_rate"),
        evidence=_JOB.series("sevwatch_confirmed_p1_misses"),
    ),
    Alert(
        "ReviewerAgreementLow",
        "warning",
        "Blind reviews agree too seldom (under 90% by default).",
        "Go through the disagreements, clarify the rubric and hold a calibration session.",
        _verdict("agreement", "low_reviewer_agreement"),
        evidence=_JOB.series(_AGREEMENT),
    ),
    Alert(
        "ConfidenceLow",
        "warning",
        "Mean confidence is low (under 0.70 by default), over the window or in one agent's last hour.",
        "Look for a changed model or prompt, or a new kind of ticket.",
        _verdict("confidence", "low_mean_confidence"),
        evidence=_JOB.series(_CONFIDENCE),
    ),
    Alert(
        "TrendOpen",
        "warning",
        "Another finding about many tickets is open.",
        "Read it in the console; `kind` names it.",
        _JOB.gauge("sevwatch_open_trends", "kind", kind=_OTHER_TRENDS),
        by=("kind",),
    ),
    *map(_vanished, FIVE),
]

_HEALTH = [
    Alert(
        "Down",
        "critical",
        "No replica answers, or Prometheus has no target for it. No ticket is known to be watched.",
        "Check the processes and their logs, then the scrape job's name and token.",
        f"absent({_JOB.series('up')}) or {_JOB.gauge('up')}",
        "== 0",
        lasting="2m",
        held=False,
    ),
    Alert(
        "ReplicaDown",
        "warning",
        "A replica does not answer, or answers without sevwatch's metrics.",
        "Read its log, and check the scrape job's relabelling.",
        _JOB.series("up"),
        f"unless on (job, instance) {_JOB.series('sevwatch_store_up')}",
        lasting="5m",
        held=False,
    ),
    Alert(
        "StoreDown",
        "critical",
        "A replica cannot read or write Redis or SQLite.",
        "Check Redis and the disk. Input waits in Kafka or is refused with 503, and is not lost.",
        f"min by (job) ({_JOB.series('sevwatch_store_up')})",
        "== 0",
        lasting="2m",
    ),
    Alert(
        "FeedSilent",
        "critical",
        "No triage event has arrived for too long (30 minutes by default).",
        "Check the agent, its webhook or producer, and the dead letters.",
        _JOB.gauge("sevwatch_open_trends", kind="feed_silent"),
    ),
    Alert(
        "Lagging",
        "critical",
        "The cluster is over two minutes behind Kafka, or no worker is running.",
        "Run `sevwatch kafka lag`. Restart stalled workers, or add some, up to one a partition.",
        _JOB.gauge("sevwatch_kafka_lag_seconds"),
        "> 120",
        lasting="2m",
    ),
    Alert(
        "AlertsHeld",
        "critical",
        "For 15 minutes the workers have not caught up with a new or emptied Redis. Nothing is sent.",
        "Check that workers run and that lag is falling. If Redis lost its data, turn on `appendonly`.",
        _JOB.gauge("sevwatch_rebuilding"),
        lasting="15m",
    ),
    Alert(
        "ChecksStalled",
        "critical",
        "Deadlines or trends have gone unchecked for over five minutes.",
        "If there is no lag, look for a dead job in `/healthz` and restart that replica.",
        _JOB.once(_JOB.series("", __name__="sevwatch_timer_delay_seconds|sevwatch_trends_age_seconds")),
        "> 300",
        lasting="2m",
    ),
    Alert(
        "OutboxStuck",
        "critical",
        "A message has waited over five minutes to be sent.",
        "Check that destination's credentials and status, and the console's failures. The message is kept.",
        _JOB.gauge("sevwatch_outbox_age_seconds", "destination"),
        "> 300",
        by=("destination",),
    ),
    Alert(
        "DeadLetters",
        "warning",
        "Events were rejected in the last 15 minutes.",
        "Run `sevwatch dead-letters list`, mend the producer and replay them.",
        _JOB.growth("sevwatch_dead_letters_total", "15m"),
        evidence=_JOB.series("sevwatch_dead_letters_total"),
    ),
    Alert(
        "GaveUp",
        "warning",
        "The monitor gave up on some work in the last 15 minutes, such as a delivery or a broken rubric.",
        "The console's failures give the cause, the repairs tried and the owner.",
        _JOB.growth("sevwatch_failures_total", "15m", "kind"),
        evidence=_JOB.series("sevwatch_failures_total"),
        by=("kind",),
    ),
]

GROUPS = {"sevwatch-triage": _TRIAGE, "sevwatch-health": _HEALTH}


def rule_groups() -> list[dict[str, object]]:
    return [{"name": name, "rules": list(map(_rule, alerts))} for name, alerts in GROUPS.items()]


def _rule(alert: Alert) -> dict[str, object]:
    name, own = f"Sevwatch{alert.name}", {"metric": alert.metric} if alert.metric else {}
    expression = f"{alert.value} {alert.test}"
    if alert.held:
        firing = _JOB.gauge("ALERTS", *alert.by, alertname=name, alertstate="firing", **own)
        expression = f"({expression}) or ({firing} unless on (job) {alert.evidence or alert.value})"
    return {
        "alert": name,
        "expr": expression,
        **({"for": alert.lasting} if alert.lasting else {}),
        "labels": {"severity": alert.severity, **own},
        "annotations": {"summary": alert.means, "description": alert.do},
    }
