"""The record of what sevwatch gave up on, which the console's failures page shows."""

import math
import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b

import structlog

from sevwatch.failures.repairs import FORESEEN, Escalation, Failure, describe_bug, unrepairable
from sevwatch.model.time import HOUR, Instant
from sevwatch.store.base import Store
from sevwatch.store.tables import FAILURES
from sevwatch.store.transaction import Transaction, transact

log = structlog.get_logger()

_MOST_UNSAVED = 100
_PUT_OFF = "put_off"
"""An index of the jobs that lead to a page, by when a bug last made each put something off."""


def put_escalation(tx: Transaction, escalation: Escalation) -> bool:
    """False if it repeats one that is on record."""
    if tx.get(FAILURES, key := _key(escalation)):
        return False
    tx.put_listed(FAILURES, key, escalation, escalation.at)
    tx.tally("failures", escalation.kind)
    return True


class Escalations:
    """Logs what the failure handler gave up on, and stores it as soon as the store will take it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: deque[Escalation] = deque(maxlen=_MOST_UNSAVED)

    def report(self, escalation: Escalation) -> None:
        _log(escalation)
        self._unsaved.append(escalation)

    def save(self) -> None:
        while self._unsaved:
            _save(self._store, self._unsaved[0])
            self._unsaved.popleft()


def report_bug(store: Store, bug: str, origin: str, state: str) -> None:
    """Log and store a bug, as `describe_bug` gives it, unless that was done within the hour."""
    escalation = unrepairable("bug", bug, origin, state, time.time())
    with suppress(Failure):
        if not _save(store, escalation):
            return
    _log(escalation)


def report_put_off(store: Store, error: Exception, job: str, what: str, now: Instant) -> None:
    """A page may be lost by this, so it also stops the heartbeat."""
    report_bug(store, describe_bug(error), job, f"{what}, and any that fails alike, is tried every minute")
    transact(store, job, lambda tx: tx.rank(_PUT_OFF, job, now))


def jobs_putting_off(store: Store, since: Instant) -> list[str]:
    return [job for job, _ in store.scan(_PUT_OFF, since, math.inf, 10)]


@contextmanager
def sparing(store: Store, origin: str, state: str) -> Iterator[None]:
    """Report a bug in the block, and go on after it."""
    try:
        yield
    except FORESEEN:
        raise
    except Exception as error:  # noqa: BLE001
        report_bug(store, describe_bug(error), origin, state)


def _key(escalation: Escalation) -> str:
    """A bug or a loss is met again at every turn of a job, so its repeats within an hour share a record."""
    if escalation.kind not in ("bug", "lost_state"):
        return f"{escalation.at:.6f}-{os.urandom(4).hex()}"
    same = (escalation.origin, escalation.cause, escalation.at // HOUR)
    return blake2b(repr(same).encode(), digest_size=10).hexdigest()


def _save(store: Store, escalation: Escalation) -> bool:
    tx = Transaction(store)
    is_new = put_escalation(tx, escalation)
    tx.commit()
    return is_new


def _log(escalation: Escalation) -> None:
    log.error(
        "gave up",
        failure=escalation.kind,
        origin=escalation.origin,
        cause=escalation.cause,
        state=escalation.state,
        owner=escalation.owner,
    )
