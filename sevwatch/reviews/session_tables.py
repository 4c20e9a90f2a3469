"""Stored calibration sessions. Reasons may quote a customer, so they are kept with the tickets' texts."""

import math

from msgspec import Struct

from sevwatch.model.time import Instant
from sevwatch.reviews.calibration import Session
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table


class Calibration(Struct, frozen=True):
    session: Session
    rubric: str
    """The digest of the rubric that the session is held to, whatever is in force by now."""
    opened_by: str
    closed_at: Instant | None = None
    closed_by: str | None = None


CALIBRATIONS = Table("calibrations", Calibration)
"""By session id, and listed by the time it was opened."""
OPEN_SESSION = Table("open_calibration", str)
"""The id of the one open session, under `ONLY`."""


def open_calibration(store: Store) -> Calibration | None:
    session_id = OPEN_SESSION.get(store, ONLY)
    return CALIBRATIONS.get(store, session_id) if session_id else None


def newest_calibrations(store: Store, limit: int = 50) -> list[Calibration]:
    listed = store.scan(CALIBRATIONS.name, -math.inf, math.inf, limit, reverse=True)
    return list(CALIBRATIONS.get_many(store, [key for key, _ in listed]).values())
