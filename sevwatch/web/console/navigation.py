"""The sidebar. A new page is one more line here."""

import math
from collections.abc import Callable
from typing import NamedTuple

from sevwatch.alerts.tables import FAILING, OPEN
from sevwatch.store.base import Store
from sevwatch.web.access import Role


class Link(NamedTuple):
    group: str
    title: str
    path: str
    key: str
    """Typed after `g`, it goes to the page."""
    role: Role = "viewer"
    waiting: Callable[[Store], int] | None = None
    """How much waits there. It is asked for on every page, so it must be cheap."""


def size_of(index: str) -> Callable[[Store], int]:
    return lambda store: store.size(index, -math.inf, math.inf)


GROUPS = ("Watch", "Review", "Improve", "Operate")
NAVIGATION = (
    Link("Watch", "Overview", "/", "o"),
    Link("Watch", "Incidents", "/incidents", "i", "viewer", size_of(OPEN)),
    Link("Watch", "Findings", "/findings", "f"),
    Link("Watch", "Tickets", "/tickets", "t"),
    Link("Review", "Queue", "/queue", "q", "reviewer", size_of("queue")),
    Link("Review", "Random audits", "/audits", "a", "reviewer", size_of("audits")),
    Link("Review", "Calibration", "/calibration", "c"),
    Link("Review", "Post-incident", "/post-incident", "p"),
    Link("Improve", "Overrides", "/overrides", "v"),
    Link("Improve", "Suggestions", "/suggestions", "n", "expert"),
    Link("Improve", "Rubric", "/rubric", "b"),
    Link("Improve", "Recovery", "/recovery", "r"),
    Link("Improve", "Explain a text", "/explain", "e"),
    Link("Operate", "Silences", "/silences", "s"),
    Link("Operate", "Deliveries", "/deliveries", "d", "viewer", size_of(FAILING)),
    Link("Operate", "Failures", "/failures", "x"),
    Link("Operate", "Dead letters", "/dead-letters", "l", "owner", size_of("dead_letters")),
    Link("Operate", "Audit log", "/audit-log", "u", "owner"),
    Link("Operate", "Erasure", "/erasure", "z", "owner"),
)
