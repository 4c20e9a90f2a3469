"""What reviewing needs done in the background: the watch on calibration, and retention."""

from collections.abc import Iterable

from sevwatch.detectors.trends import Condition
from sevwatch.governance.retention import KEEP_COUNTS
from sevwatch.model.policy import Policy
from sevwatch.model.time import Instant, rfc3339, spell_duration
from sevwatch.reviews.attention import ATTENTION
from sevwatch.reviews.calibration import report_session
from sevwatch.reviews.post_incident import forget_expired
from sevwatch.reviews.session_tables import CALIBRATIONS, newest_calibrations
from sevwatch.reviews.turns import expire_sittings
from sevwatch.store.base import Store
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import Transaction, transact

_AT_ONCE = 500


def last_calibrated(store: Store, policy: Policy) -> Instant | None:
    """When the last session that reached a verdict was closed. Closing an empty one does not count."""
    for calibration in newest_calibrations(store):
        if (
            calibration.closed_at
            and report_session(calibration.session, policy.targets).verdict != "incomplete"
        ):
            return calibration.closed_at
    return None


def calibration_conditions(store: Store, policy: Policy, since: Instant, now: Instant) -> Iterable[Condition]:
    last, every = last_calibrated(store, policy), policy.reviews.calibration_every
    due = (last or since) + every
    held = f"The last was on {rfc3339(last)[:10]}." if last else "None has been completed yet."
    summary = f"A calibration session is due every {spell_duration(every)}. {held}"
    details = {"due_at": rfc3339(int(due))}
    return [Condition("calibration_overdue", "raised" if now > due else "clear", summary, details=details)]


def expire_reviewing(store: Store, wall: Instant, keep_tickets: float) -> bool:
    """True if more is waiting to expire."""

    def work(tx: Transaction) -> bool:
        forget_expired(tx)
        expire_sittings(tx, wall)
        for key, _ in store.scan(CALIBRATIONS.name, 0, wall - KEEP_COUNTS, _AT_ONCE):
            calibration = tx.get(CALIBRATIONS, key)
            if calibration and calibration.closed_at:
                tx.delete_listed(CALIBRATIONS, key)
        old = [key for key, _ in store.scan(ATTENTION.name, 0, wall - keep_tickets, _AT_ONCE)]
        alive = {key for key, ticket in TICKETS.get_many(store, old).items() if ticket.facts}
        for key in alive:
            tx.rank(ATTENTION.name, key, wall)
        tx.delete_listed(ATTENTION, *(set(old) - alive))
        return len(old) == _AT_ONCE

    return transact(store, "retention", work)
