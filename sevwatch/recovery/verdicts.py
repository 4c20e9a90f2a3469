"""A verdict on a live deployment, counted from the start of the alert that it answers."""

import math

from sevwatch.detectors.feed import feed_condition
from sevwatch.detectors.shift import shift_window
from sevwatch.detectors.trends import ABOUT_THE_AGENT
from sevwatch.history.tickets import StoredHistory
from sevwatch.model.counts import SLOT
from sevwatch.model.findings import Finding
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, HOUR, Instant
from sevwatch.recovery.record import Counted, Verification
from sevwatch.recovery.tables import CLOSED
from sevwatch.recovery.verification import verify_with_tickets
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY, TRENDS, last_event_at
from sevwatch.streams.loop import Loop


def verify_deployment(
    loop: Loop, now: Instant, agent: str, kind: str, since: Instant = -math.inf
) -> Verification:
    return _verify(loop, now, agent, kind, since)[0]


def verdict_now(loop: Loop, now: Instant, agent: str, kind: str) -> Verification:
    return verify_deployment(loop, now, agent, kind, _window_start(loop, agent, kind))


def tickets_of_verdict(loop: Loop, now: Instant, agent: str, kind: str, counted: Counted) -> list[str]:
    return _verify(loop, now, agent, kind, _window_start(loop, agent, kind))[1][counted]


def _verify(
    loop: Loop, now: Instant, agent: str, kind: str, since: Instant
) -> tuple[Verification, dict[Counted, list[str]]]:
    last = last_event_at(loop.store)
    silent = last is not None and feed_condition(last, loop.rubric().policy.thresholds, now).state == "raised"
    # Tickets are listed by the day on which their last event arrived.
    history = StoredHistory(loop.store, loop.rubrics, loop.rubric(), now, low=since - 2 * DAY)
    return verify_with_tickets(history, agent, kind, since, silent)


def _window_start(loop: Loop, agent: str, kind: str) -> Instant:
    """That of an alert that is open or was just closed. Without one, a verdict is over all history."""
    closed = (each.alert for each in (CLOSED.get(loop.store, ONLY) or {}).values())
    alerts = (each for each in (*open_alerts(loop.store), *closed) if each.kind == kind)
    onsets = (onset_of(each, loop.rubric().policy) for each in alerts if each.agent_id in (agent, None))
    return min(onsets, default=-math.inf)


def open_alerts(store: Store) -> list[Finding]:
    """Those about the agent, oldest first."""
    trends = TRENDS.get(store, ONLY)
    found = (
        (finding for finding in trends.standing.values() if finding.kind in ABOUT_THE_AGENT) if trends else ()
    )
    return sorted(found, key=lambda finding: (finding.at, finding.id))


def onset_of(alert: Finding, policy: Policy) -> Instant:
    """The start of the window that raised an alert."""
    match alert.kind:
        case "low_mean_confidence":
            return alert.at - HOUR - SLOT
        case "behaviour_shift":
            return shift_window(alert.at)[0].start
        case "p4_escalation_rate" | "p1_no_action_rate":
            return alert.at - (policy.thresholds.outcome_days + 1) * DAY
        case _:
            return alert.at - policy.targets.window_days * DAY
