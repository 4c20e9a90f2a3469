"""The sidebar. A new page is one more line here."""

from typing import NamedTuple

from sevwatch.alerts.tables import FAILING, OPEN
from sevwatch.web.access import Role


class MenuLink(NamedTuple):
    group: str
    title: str
    path: str
    key: str
    """Typed after `g`, it goes to the page."""
    role: Role = "viewer"
    waiting: str | None = None
    """The index whose size says how much waits there."""


GROUPS = ("Watch", "Review", "Improve", "Operate")
NAVIGATION = (
    MenuLink("Watch", "Overview", "/", "o"),
    MenuLink("Watch", "Incidents", "/incidents", "i", "viewer", OPEN),
    MenuLink("Watch", "Surges", "/surges", "w"),
    MenuLink("Watch", "Findings", "/findings", "f"),
    MenuLink("Watch", "Tickets", "/tickets", "t"),
    MenuLink("Watch", "Weekly report", "/weekly", "y"),
    MenuLink("Review", "Queue", "/queue", "q", "reviewer", "queue"),
    MenuLink("Review", "Random audits", "/audits", "a", "reviewer", "audits"),
    MenuLink("Review", "Calibration", "/calibration", "c"),
    MenuLink("Review", "Post-incident", "/post-incident", "p"),
    MenuLink("Improve", "Overrides", "/overrides", "v"),
    MenuLink("Improve", "Suggestions", "/suggestions", "n", "expert"),
    MenuLink("Improve", "Rubric", "/rubric", "b"),
    MenuLink("Improve", "Recovery", "/recovery", "r"),
    MenuLink("Improve", "Explain a text", "/explain", "e"),
    MenuLink("Operate", "Silences", "/silences", "s"),
    MenuLink("Operate", "Deliveries", "/deliveries", "d", "viewer", FAILING),
    MenuLink("Operate", "Failures", "/failures", "x"),
    MenuLink("Operate", "Dead letters", "/dead-letters", "l", "owner", "dead_letters"),
    MenuLink("Operate", "Audit log", "/audit-log", "u", "owner"),
    MenuLink("Operate", "Erasure", "/erasure", "z", "owner"),
)
