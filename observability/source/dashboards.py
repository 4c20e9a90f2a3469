"""The three dashboards. Every rate is shown with its n."""

from typing import Any

from observability.source.panels import JOB, Panel, Query, board, chart, count, figure, listing, verdicts
from sevwatch.runtime.metrics.quality import FIVE

_MISCLASSIFIED, _P1_MISSED, _AGREEMENT, _SLA_MET, _CONFIDENCE = FIVE
_MISMATCH, _OVERRIDE = "sevwatch_rule_mismatch_percent", "sevwatch_override_percent"
_ESCALATION = "sevwatch_time_to_escalate_seconds"
_RECENT, _SHOWN = "$__rate_interval", "$__range"

_ABOUT_MISMATCH = "First calls below what an enforced rule required. It sees only what the rules see."
_ABOUT_OVERRIDE = "Ruled tickets whose call was changed. Reviews seek out errors, so this reads high."
_ABOUT_AUDITS = "Estimated from random blind audits over the rubric's window, with a 95% interval."
_ABOUT_P1 = f"The share of true P1s that were filed lower. {_ABOUT_AUDITS}"
_ABOUT_AGREEMENT = "Pairs of blind reviews of one ticket that agree, with a 95% interval."
_ABOUT_SLA = "Clocks met in time, of those met or due in the rubric's window."

gauge = JOB.gauge


def dashboards() -> dict[str, dict[str, Any]]:
    boards = {
        "misclassification": ("Misclassification", _misclassification()),
        "escalation": ("Escalation and reviews", _escalation()),
        "pipeline": ("Pipeline health", _pipeline()),
    }
    return {name: board(name, title, rows) for name, (title, rows) in boards.items()}


def _rate(metric: str, legend: str = "rate", /, *by: str, **labels: str) -> list[Query]:
    n = "n" if legend == "rate" else f"{legend} n"
    return [Query(legend, gauge(metric, *by, **labels)), count(n, gauge(f"{metric}_n", *by, **labels))]


def _estimate(metric: str) -> list[Query]:
    rate, n = _rate(metric)
    return [rate, *(Query(end, gauge(f"{metric}_{end}"), guide="blue") for end in ("low", "high")), n]


def _levels(metric: str, scale: int = 100) -> list[Query]:
    return [
        Query(legend, f"{gauge(name, metric=metric)} * {scale}", guide=colour)
        for legend, name, colour in (
            ("target", "sevwatch_target_ratio", "green"),
            ("alert level", "sevwatch_alert_level_ratio", "red"),
        )
    ]


def _per_minute(metric: str, /, *by: str, **labels: str) -> str:
    return JOB.once(f"rate({JOB.series(metric, **labels)}[{_RECENT}])", *by) + " * 60"


def _by_label(metric: str, label: str) -> Query:
    return Query(f"{{{{{label}}}}}", gauge(metric, label))


def _comparison(scope: str, *by: str) -> Panel:
    prefix = f"sevwatch_{scope}"
    audited = f"{prefix}_misclassification_percent"
    return listing(
        f"By {scope}",
        f"The busiest {scope}s, over the rubric's window.",
        "percent",
        *_rate(f"{prefix}_rule_mismatch_percent", "Rule mismatch", *by, span="window"),
        *_rate(f"{prefix}_override_percent", "Override", *by, span="window"),
        *_rate(audited, "Audited error", *by),
        *(Query(f"Audited error {end}", gauge(f"{audited}_{end}", *by)) for end in ("low", "high")),
        *_rate(f"{prefix}_p1_misclassification_percent", "P1 missed", *by),
        Query("Confidence", gauge(f"{prefix}_confidence_avg", *by), "none"),
        count("Confidence n", gauge(f"{prefix}_confidence_avg_n", *by)),
    )


def _misclassification() -> dict[str, list[Panel]]:
    states = f"{gauge('sevwatch_metric_state', 'metric', 'state')} == 1"
    critical = JOB.growth("sevwatch_findings_total", _SHOWN, kind="critical_underclassified")
    return {
        "Without audits: signs of error, not error rates": [
            figure(
                "Rule-mismatch rate", _ABOUT_MISMATCH, "percent", *_rate(_MISMATCH, span="window"), width=8
            ),
            figure("Override rate", _ABOUT_OVERRIDE, "percent", *_rate(_OVERRIDE, span="window"), width=8),
            figure(
                "Critical tickets filed as routine",
                "Found by a rule or a ruling in the time shown.",
                "locale",
                Query("tickets", f"round({critical})"),
                width=8,
            ),
            chart(
                "Rule-mismatch rate since midnight UTC",
                _ABOUT_MISMATCH,
                "percent",
                *_rate(_MISMATCH, span="today"),
            ),
            chart(
                "Override rate since midnight UTC",
                _ABOUT_OVERRIDE,
                "percent",
                *_rate(_OVERRIDE, span="today"),
            ),
        ],
        "From random audits": [
            verdicts(
                "Against the targets",
                "Insufficient means that the audits cannot yet tell.",
                Query("{{metric}}: {{state}}", states),
            ),
            figure("Misclassification rate", _ABOUT_AUDITS, "percent", *_estimate(_MISCLASSIFIED), width=9),
            figure("P1 misclassification rate", _ABOUT_P1, "percent", *_estimate(_P1_MISSED), width=9),
            figure(
                "Confirmed P1 misses",
                "Tickets filed lower and ruled P1. Their share of the P1s is a floor under the P1 rate.",
                "percent",
                Query("floor", gauge("sevwatch_p1_miss_floor_percent")),
                count("n missed", gauge("sevwatch_confirmed_p1_misses")),
            ),
            chart(
                "Misclassification against its target",
                _ABOUT_AUDITS,
                "percent",
                *_estimate(_MISCLASSIFIED),
                *_levels("misclassification"),
            ),
            chart(
                "P1 misclassification against its target",
                _ABOUT_P1,
                "percent",
                *_estimate(_P1_MISSED),
                *_levels("p1_misclassification"),
            ),
            chart(
                "Filed too low and too high",
                "With the unusable calls, these make up the misclassification rate.",
                "percent",
                Query("too low", gauge("sevwatch_underclassified_percent")),
                Query("too high", gauge("sevwatch_overclassified_percent")),
                count("n", gauge(f"{_MISCLASSIFIED}_n")),
            ),
            chart(
                "Mean confidence",
                "What the agent stated for its first calls, over the rubric's window.",
                "none",
                *_rate(_CONFIDENCE, "mean"),
                *_levels("confidence", 1),
            ),
        ],
        "By agent and model": [_comparison("agent", "agent"), _comparison("model", "agent", "model")],
    }


def _escalation() -> dict[str, list[Panel]]:
    buckets = JOB.growth(f"{_ESCALATION}_bucket", _SHOWN, "severity", "le")
    escalated = JOB.growth(f"{_ESCALATION}_count", _SHOWN, "severity")
    deadlines = _per_minute("sevwatch_findings_total", "kind", "lane", kind="sla_warning|sla_missed")
    return {
        "Escalation": [
            *(
                figure(
                    f"{severity} escalated in time",
                    _ABOUT_SLA,
                    "percent",
                    *_rate(_SLA_MET, severity=severity),
                )
                for severity in ("P1", "P2", "P3", "P4")
            ),
            chart("Escalated in time", _ABOUT_SLA, "percent", *_rate(_SLA_MET, "{{severity}}", "severity")),
            chart(
                "Deadline warnings and misses",
                "New findings a minute.",
                "short",
                Query("{{kind}}", f"sum by (kind) ({deadlines})"),
            ),
            listing(
                "Time to escalate",
                "Of the tickets escalated in the time shown. Interpolated within the histogram's buckets.",
                "s",
                Query("Median", f"histogram_quantile(0.5, {buckets}) >= 0"),
                Query("90th percentile", f"histogram_quantile(0.9, {buckets}) >= 0"),
                count("n", f"round({escalated}) > 0"),
            ),
        ],
        "Surges": [
            chart(
                "Surges going on",
                "Many customers writing about one thing. The digest lane has those that are expected.",
                "locale",
                _by_label("sevwatch_open_surges", "lane"),
            ),
            chart(
                "Tickets in surges",
                "All that have joined a surge that is going on. The slope is its rate.",
                "locale",
                _by_label("sevwatch_surge_tickets", "lane"),
            ),
        ],
        "Reviews": [
            figure("Reviewer agreement", _ABOUT_AGREEMENT, "percent", *_estimate(_AGREEMENT), width=12),
            figure(
                "Audits answered",
                "Unanswered audits widen the intervals. Effective n is what the weighted sample is worth.",
                "percent",
                Query("answered", gauge("sevwatch_audits_answered_percent")),
                count("n drawn", gauge("sevwatch_audits_drawn")),
                count("effective n", gauge("sevwatch_audits_effective_n")),
                width=12,
            ),
            chart(
                "Agreement against its target",
                _ABOUT_AGREEMENT,
                "percent",
                *_estimate(_AGREEMENT),
                _levels("agreement")[0],
                width=8,
            ),
            chart(
                "Waiting for a person",
                "Tickets in the review queue and the audit queue.",
                "locale",
                Query("{{queue}}", gauge("sevwatch_queue_depth", "queue", queue="reviews|audits")),
                width=8,
            ),
            chart(
                "Overrides",
                "Rulings a minute that raised or lowered the agent's call.",
                "short",
                Query("{{direction}}", _per_minute("sevwatch_overrides_total", "direction")),
                width=8,
            ),
        ],
    }


def _pipeline() -> dict[str, list[Panel]]:
    findings = _per_minute("sevwatch_findings_total", "kind", "lane")
    delay, pages = (
        JOB.growth(f"sevwatch_page_delay_seconds_{part}", _SHOWN, "destination") for part in ("sum", "count")
    )
    stated = JOB.growth("sevwatch_confidence_bucket", _SHOWN, "le")
    return {
        "Input": [
            figure(
                "Replicas",
                "Those that Prometheus knows, those that answer, and those that can read the store.",
                "none",
                Query("known", f"count({JOB.series('up')})"),
                Query("answering", f"sum({JOB.series('up')})"),
                Query("with the store", f"sum({JOB.series('sevwatch_store_up')})"),
                width=8,
            ),
            figure(
                "Time since",
                "The last triage event, the last run of the trend detectors, and the oldest unfired timer.",
                "s",
                Query("last event", gauge("sevwatch_last_event_age_seconds")),
                Query("trends ran", gauge("sevwatch_trends_age_seconds")),
                Query("timer due", gauge("sevwatch_timer_delay_seconds")),
                width=8,
            ),
            figure(
                "Stored",
                "Unresolved tickets, and rejected events that can be replayed.",
                "locale",
                Query("{{queue}}", gauge("sevwatch_queue_depth", "queue", queue="open_tickets|dead_letters")),
                width=8,
            ),
            chart(
                "Events",
                "A minute.",
                "short",
                Query("{{result}}", _per_minute("sevwatch_events_total", "result")),
            ),
            chart(
                "Kafka lag",
                "The seconds also grow when every worker is dead. Without Kafka there is no data.",
                "s",
                Query("behind", gauge("sevwatch_kafka_lag_seconds")),
                count("records", f"sum({gauge('sevwatch_kafka_lag_records', 'topic', 'partition')})"),
            ),
        ],
        "Decisions": [
            chart(
                "Calls",
                "A minute, by the severity that the agent gave.",
                "short",
                Query("{{severity}}", _per_minute("sevwatch_classifications_total", "severity")),
            ),
            chart(
                "Findings",
                "A minute, by lane.",
                "short",
                Query("{{lane}}", f"sum by (lane) ({findings})"),
            ),
            chart(
                "Failures",
                "Work a minute that the monitor gave up on, by class.",
                "short",
                Query("{{kind}}", _per_minute("sevwatch_failures_total", "kind")),
            ),
            figure(
                "Stated confidence",
                "Of the calls in the time shown. Interpolated within tenths.",
                "none",
                Query("10th percentile", f"histogram_quantile(0.1, {stated}) >= 0"),
                Query("median", f"histogram_quantile(0.5, {stated}) >= 0"),
                count("n", f"round({JOB.growth('sevwatch_confidence_count', _SHOWN)})"),
                width=12,
            ),
        ],
        "Alerts": [
            chart(
                "Oldest unsent message",
                "By destination. Under incidents is news that is not yet grouped.",
                "s",
                _by_label("sevwatch_outbox_age_seconds", "destination"),
                count("{{destination}} waiting", gauge("sevwatch_outbox_depth", "destination")),
            ),
            chart(
                "Delivery attempts",
                "A minute. With no destination set there is no data, and nobody is told anything.",
                "short",
                Query(
                    "{{destination}} {{result}}",
                    _per_minute("sevwatch_deliveries_total", "destination", "result"),
                ),
            ),
            figure(
                "From incident to page",
                "The mean over the pages delivered in the time shown.",
                "s",
                Query("{{destination}}", f"{delay} / ({pages} > 0)"),
                count("{{destination}} n", f"round({pages})"),
                width=12,
            ),
            figure(
                "Open incidents",
                "By lane, with the silences in force.",
                "locale",
                _by_label("sevwatch_open_incidents", "lane"),
                Query("silences", gauge("sevwatch_active_silences")),
                width=12,
            ),
        ],
    }
