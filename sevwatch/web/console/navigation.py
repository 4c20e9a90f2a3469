"""The sidebar. A new page is one more line here."""

import math
from collections.abc import Callable
from typing import NamedTuple

from sevwatch.alerts.tables import FAILING, OPEN
from sevwatch.store.base import Store
from sevwatch.web.access import Role


class MenuLink(NamedTuple):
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
    MenuLink("Watch", "Overview", "/", "o"),
    MenuLink("Watch", "Incidents", "/incidents", "i", "viewer", size_of(OPEN)),
    MenuLink("Watch", "Findings", "/findings", "f"),
    MenuLink("Watch", "Tickets", "/tickets", "t"),
    MenuLink("Review", "Queue", "/queue", "q", "reviewer", size_of("queue")),
    MenuLink("Review", "Random audits", "/audits", "a", "reviewer", size_of("audits")),
    MenuLink("Review", "Calibration", "/calibration", "c"),
    MenuLink("Review", "Post-incident", "/post-incident", "p"),
    MenuLink("Improve", "Overrides", "/overrides", "v"),
    MenuLink("Improve", "Suggestions", "/suggestions", "n", "expert"),
    MenuLink("Improve", "Rubric", "/rubric", "b"),
    MenuLink("Improve", "Recovery", "/recovery", "r"),
    MenuLink("Improve", "Explain a text", "/explain", "e"),
    MenuLink("Operate", "Silences", "/silences", "s"),
    MenuLink("Operate", "Deliveries", "/deliveries", "d", "viewer", size_of(FAILING)),
    MenuLink("Operate", "Failures", "/failures", "x"),
    MenuLink("Operate", "Dead letters", "/dead-letters", "l", "owner", size_of("dead_letters")),
    MenuLink("Operate", "Audit log", "/audit-log", "u", "owner"),
    MenuLink("Operate", "Erasure", "/erasure", "z", "owner"),
)
