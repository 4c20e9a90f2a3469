"""Closing alerts about the agent: by a verdict that the settings allow, or by a person. Never by calm."""

from collections.abc import Collection

from msgspec import structs

from sevwatch.detectors.trends import ABOUT_THE_AGENT, Closed
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.facts import Acted
from sevwatch.model.findings import Finding
from sevwatch.model.time import DAY, Instant
from sevwatch.recovery.record import Verification
from sevwatch.recovery.tables import CLOSED, DECISIONS, VERDICTS, Decision
from sevwatch.recovery.verdicts import onset_of, open_alerts, verify_deployment
from sevwatch.store.audit_log import record
from sevwatch.store.escalations import sparing
from sevwatch.store.tables import ACTIONS, FINDINGS, ONLY, TRENDS
from sevwatch.streams.batch import Batch
from sevwatch.streams.loop import Clock, Loop

MONITOR = "sevwatch"
_ACTED_EARLY = DAY
"""People may act on a fault this long before its alert is raised."""


def watch_recovery(loop: Loop, clock: Clock, now: Instant, closing: Collection[str]) -> None:
    """Give a verdict on each open alert that an action has answered, and look for relapses of closed ones."""
    store, policy = loop.store, loop.rubric().policy
    alerts, closed = open_alerts(store), CLOSED.get(store, ONLY) or {}
    if not (alerts or closed or VERDICTS.get(store, ONLY)):
        return
    actions = list(ACTIONS.listed(store, ACTIONS.name))

    def verdicts(alert: Finding, since: Instant) -> list[Verification]:
        with sparing(store, "verdicts", f"the {alert.kind} alert gets no verdict"):
            agents = _answering(alert, actions)
            return [verify_deployment(loop, now, agent, alert.kind, since) for agent in agents]
        return []

    latest = {alert.id: verdicts(alert, onset_of(alert, policy)) for alert in alerts}
    relapsed = [
        key
        for key, each in closed.items()
        if any(found.verdict == "not_recovered" for found in verdicts(each.alert, each.at))
    ]
    unfounded = {
        key: each.alert
        for key, each in closed.items()
        if _may_rest_on_removed(each, actions)
        and {found.verdict for found in verdicts(each.alert, onset_of(each.alert, policy))} != {each.verdict}
    }

    def work(batch: Batch) -> None:
        decisions = list(DECISIONS.listed(store, DECISIONS.name))
        for alert_id, found in latest.items():
            if found and all(_may_close(each, closing, decisions) for each in found):
                _close(batch, alert_id, MONITOR, found[0])
        batch.tx.put(VERDICTS, ONLY, latest)
        for key, alert in unfounded.items():
            _reopen(batch, key, alert, MONITOR)
        for key in relapsed:
            _forget(batch, key)

    loop.change(work, clock, "recovery")


def close_alert(batch: Batch, alert_id: str, by: str, note: str) -> None:
    if not _close(batch, alert_id, by, None, note):
        if (known := batch.tx.get(FINDINGS, alert_id)) and (closer := known.details.get("closed_by")):
            raise StaleForm(f"this alert was closed already, by {closer}")
        raise UserError(f"{alert_id!r} is not an open alert about an agent")


def reopen_alert(batch: Batch, alert_id: str, by: str) -> None:
    """For one that a person closed without a verdict. Rejecting a verdict opens those that it closed."""
    for key, closed in (batch.tx.get(CLOSED, ONLY) or {}).items():
        if closed.alert.id == alert_id and closed.verdict is None:
            return _reopen(batch, key, closed.alert, by)
    raise UserError(f"{alert_id!r} is not an alert that a person has lately closed")


def decide(batch: Batch, verdict: Verification, by: str, note: str, *, confirmed: bool) -> None:
    """Confirming a recovery closes its alerts. Rejecting a verdict opens those that it closed."""
    tx, agent, kind = batch.tx, verdict.agent_id, verdict.kind
    decision = Decision(
        batch.wall, by, confirmed, note, agent, kind, verdict.verdict, verdict.window["counted_from"]
    )
    key = f"{batch.wall:.6f}:{tx.store.size(DECISIONS.name, batch.wall, batch.wall)}"
    tx.put_listed(DECISIONS, key, decision, batch.wall)
    what = "verdict.confirmed" if confirmed else "verdict.rejected"
    record(tx, batch.wall, by, what, agent, kind=kind, verdict=verdict.verdict, timing=verdict.timing)
    if confirmed and verdict.verdict == "recovered":
        for alert in open_alerts(tx.store):
            if alert.kind == kind and alert.agent_id in (agent, None):
                _close(batch, alert.id, by, verdict, note)
    for condition, closed in list((tx.get(CLOSED, ONLY) or {}).items()):
        same = closed.alert.kind == kind and closed.alert.agent_id in (agent, None)
        if same and not confirmed and closed.verdict == verdict.verdict:
            _reopen(batch, condition, closed.alert, by)


def _answering(alert: Finding, actions: list[Acted]) -> list[str]:
    """The agents acted on since an alert. One about every agent names none."""
    recent = {a.agent for a in actions if a.at >= alert.at - _ACTED_EARLY and a.counts}
    return sorted(agent for agent in recent if alert.agent_id in (agent, None))


def _may_rest_on_removed(closed: Closed, actions: list[Acted]) -> bool:
    own = (action for action in actions if closed.alert.agent_id in (action.agent, None))
    return closed.verdict is not None and any((action.removed_at or 0) >= closed.at for action in own)


def _may_close(verdict: Verification, closing: Collection[str], decisions: list[Decision]) -> bool:
    last = next((decision for decision in reversed(decisions) if decision.concerns(verdict)), None)
    allowed = verdict.verdict in closing or f"{verdict.verdict}_{verdict.timing}" in closing
    return allowed and (last is None or last.confirmed)


def _close(batch: Batch, alert_id: str, by: str, verdict: Verification | None, note: str = "") -> bool:
    tx = batch.tx
    trends = tx.get(TRENDS, ONLY)
    standing = trends.standing if trends else {}
    key = next((key for key, f in standing.items() if f.id == alert_id and f.kind in ABOUT_THE_AGENT), None)
    if key is None:
        return False
    alert, said = standing.pop(key), verdict.verdict if verdict else None
    how = {"closed_by": by, "verdict": said, "timing": verdict.timing if verdict else None, "note": note}
    details = alert.details | {name: value for name, value in how.items() if value}
    batch.tell(alert, structs.replace(alert, status="resolved", resolved_at=batch.now, details=details))
    tx.put(TRENDS, ONLY, trends)
    tx.put(CLOSED, ONLY, (tx.get(CLOSED, ONLY) or {}) | {key: Closed(alert, batch.now, batch.now, said)})
    record(tx, batch.wall, by, "alert.closed", alert.id, kind=alert.kind, verdict=said)
    return True


def _reopen(batch: Batch, key: str, alert: Finding, by: str) -> None:
    trends = batch.tx.get(TRENDS, ONLY)
    if trends and trends.standing.setdefault(key, alert) is alert:
        batch.tx.put(TRENDS, ONLY, trends)
        batch.tell(structs.replace(alert, status="resolved"), alert)
        record(batch.tx, batch.wall, by, "alert.reopened", alert.id, kind=alert.kind)
    _forget(batch, key)


def _forget(batch: Batch, key: str) -> None:
    closed = batch.tx.get(CLOSED, ONLY) or {}
    batch.tx.put(CLOSED, ONLY, {other: each for other, each in closed.items() if other != key})
