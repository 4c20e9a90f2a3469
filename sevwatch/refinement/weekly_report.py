"""The week's overrides, as a message to the place where the digest goes."""

from datetime import UTC, datetime
from typing import get_args

from sevwatch.alerts.actions import queue_message
from sevwatch.model.time import DAY, HOUR, Instant, day_of, rfc3339
from sevwatch.model.wording import plural
from sevwatch.refinement.first_fix import without_quotes
from sevwatch.refinement.fix_queue import Pattern
from sevwatch.refinement.override_index import gather_overrides
from sevwatch.refinement.report import OverrideReport, override_report
from sevwatch.refinement.settings import RefinementSettings, Weekday
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.live import Live

WEEK = 7 * DAY
_LISTED = 5
_REPORTED = Table("override_reported", float)
"""One record, under `ONLY`: the latest due time that has been dealt with."""


def send_weekly_report(deployment: Live[RefinementSettings]) -> None:
    """Once for each week that had overrides, also if the service was down when it fell due."""
    settings, store, wall = deployment.settings, deployment.store, deployment.loop.wall()
    if settings.override_report_day == "never":
        return
    due = _last_due(wall, settings.override_report_day, settings.override_report_hour)
    reported = _REPORTED.get(store, ONLY)
    if reported is not None and reported >= due:
        return
    # A new deployment has no week behind it.
    report = None if reported is None else override_report(gather_overrides(deployment, due - WEEK, due))

    def work(tx: Transaction) -> None:
        if tx.get(_REPORTED, ONLY) == reported:
            tx.put(_REPORTED, ONLY, due)
            if report and report.overrides.tickets:
                name = f"overrides-{datetime.fromtimestamp(due, UTC):%Y-%m-%d}"
                queue_message(
                    tx, settings, name, "The week's overrides", _text(report, settings.public_url, due), wall
                )

    transact(store, "weekly report", work)


def _last_due(wall: Instant, day: Weekday, hour: int) -> Instant:
    days_since = (datetime.fromtimestamp(wall, UTC).weekday() - get_args(Weekday).index(day)) % 7
    due = day_of(wall) - days_since * DAY + hour * HOUR
    return float(due if due <= wall else due - WEEK)


def _text(report: OverrideReport, url: str | None, due: Instant) -> str:
    totals = report.overrides
    lines = [
        f"{plural(totals.tickets, 'ticket')} overridden: {totals.raised:,} raised"
        f" ({plural(totals.missed_p1, 'missed P1')}), {totals.lowered:,} lowered. Fix first:",
        *(f"{rank}. {_spell(pattern)}" for rank, pattern in enumerate(report.fix_queue[:_LISTED], 1)),
    ]
    for rule in report.rules[:3]:
        if rule.dismissed:
            lines.append(f"Rule {rule.rule}: {rule.dismissed:,} dismissed, {rule.confirmed:,} confirmed.")
    if report.to_adjudicate:
        lines.append(f"Scores to adjudicate: {len(report.to_adjudicate):,}.")
    lines.append(
        f"{url.rstrip('/')}/overrides?days=7" if url else "In full: sevwatch report overrides --since 7d"
    )
    last_day = rfc3339(due - DAY)[:10]
    where = f"{url.rstrip('/')}/weekly?last_day=" if url else "sevwatch report weekly --last-day "
    lines.append(f"One page to forward: {where}{last_day}")
    return "\n".join(lines)


def _spell(pattern: Pattern) -> str:
    marks = ", VETO" * pattern.veto + ", proposed scores" * pattern.proposed
    such_as = f"{plural(pattern.occurrences, 'ticket')} such as {pattern.examples[0].ticket_id}"
    return f"{without_quotes(pattern)}: {such_as}, score {pattern.combined:,.0f}{marks}"
