"""Incidents and page states as one person may see them.

Blindness hides a colleague's answer and never a page: its lane, deadline and acknowledgement always show.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import structs

from sevwatch.alerts import lookup
from sevwatch.alerts.alert import running_deadline
from sevwatch.alerts.current_alert import alert_for
from sevwatch.alerts.delivery import Delivery
from sevwatch.alerts.incidents import Acknowledgement, Incident, incident_key, leading
from sevwatch.alerts.page_states import PageState, PageStates
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.alerts.ticket_lists import tickets_page
from sevwatch.history.tickets import stored_family
from sevwatch.model.time import rfc3339
from sevwatch.reviews.reviewer import ReviewerView, Shown
from sevwatch.streams.live import Live
from sevwatch.views.rows import WORDS

_HIDDEN = "Another person's review waits for a ruling, so what it says is not shown to reviewers."
_MOST_MERGED = 20
_TOLD = ("title", "finding_kind", "rules", "next_action", "runbook", "runbook_url", "deadline")


class AlertView:
    """As of one instant, so make it after any change."""

    def __init__(self, deployment: Live[AlertSettings], view: ReviewerView) -> None:
        self._deployment, self._view, self.states = deployment, view, PageStates(deployment)

    def rows(self, incidents: Sequence[Incident]) -> list[dict[str, Any]]:
        """Without the customer's words, which beside the call would unblind an audit."""
        hiding = self._view.hiding(each.ticket_id for each in incidents if each.ticket_id)
        found = self.states.of_incidents(incidents)
        policy, rows = self._view.loop.rubric().policy, []
        for incident in incidents:
            shown = hiding.get(incident.ticket_id or "")
            row = self._blind_row(incident, shown) if shown else self._row(incident)
            state = _as_seen(found.get(incident.key), shown)
            row |= {"page": state and state._asdict(), "tickets_page": tickets_page(incident, policy)}
            rows.append(row)
        return rows

    def with_page_states(self, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Rows of tickets or findings, each with its open incident's state under `page`, or None.

        A `blind` row shows only a page, and then not its words, which together would give the call away.
        """
        found = self.states.of_tickets(row["ticket_id"] for row in rows if "ticket_id" in row)
        hiding = self._view.hiding(found)
        keys = [incident_key("trend", row["id"]) for row in rows if "ticket_id" not in row]
        trends = self.states.of_incidents(INCIDENTS.get_many(self._view.store, keys).values())
        joined = []
        for row in map(dict, rows):
            if "ticket_id" not in row:
                state = trends.get(incident_key("trend", row["id"]))
            else:
                state = _as_seen(found.get(row["ticket_id"]), hiding.get(row["ticket_id"]))
            if state and row.get("blind"):
                state = state if state.lane == "page" else None
                row |= dict.fromkeys(WORDS if state else ())
            joined.append(row | {"page": state and state._asdict()})
        return joined

    def of_ticket(self, shown: Shown) -> dict[str, Any]:
        """Its incidents and what was sent. `open_alerts` also has those of its storm and merged tickets."""
        store = self._view.store
        incidents = lookup.incidents_of_ticket(store, shown.ticket.id)
        linked = stored_family(store, shown.ticket)[1:]
        alerted = (t for t in linked if any(f.status == "open" for f in t.findings))
        merged = (
            each for t in islice(alerted, _MOST_MERGED) for each in lookup.incidents_of_ticket(store, t.id)
        )
        live = {each.key: each for each in (*incidents, *merged) if each.kind != "write_back"}
        own = [each for each in incidents if each.kind == "ticket"]
        groups_last = sorted(self.states.ranked(list(live.values())), key=lambda each: each.kind != "ticket")
        told = [each for each in incidents if _is_paging(each) or not shown.hidden]
        return {
            "incidents": self.rows(own),
            "open_alerts": self.rows(groups_last),
            "acknowledgements": _acknowledgements(incidents),
            "deliveries": list(map(lookup.delivery_json, lookup.deliveries_of(store, told))),
        }

    def deliveries(self, found: Sequence[Delivery]) -> list[dict[str, Any]]:
        """Short of a page, where an alert went would give a hidden answer away."""
        hiding = self._view.hiding(each.ticket_id for each in found if each.ticket_id)
        behind = INCIDENTS.get_many(self._view.store, {d.incident for d in found if d.ticket_id in hiding})
        hidden = {key for key, incident in behind.items() if not _is_paging(incident)}
        return [lookup.delivery_json(each) for each in found if each.incident not in hidden]

    def _blind_row(self, incident: Incident, shown: Shown) -> dict[str, Any]:
        """Told from the findings that stand without the hidden answers, if those are as urgent."""
        visible = [f for f in shown.findings if f.cycle == incident.cycle and f.lane != "digest"]
        as_urgent = any(f.status == "open" and f.lane == incident.lane for f in visible)
        if incident.status != "resolved" and as_urgent:
            row = self._row(structs.replace(incident, findings=visible, summary=leading(visible).summary))
        else:
            row = self._row(incident)
            row |= dict.fromkeys(("finding_kind", "next_action", "runbook", "runbook_url"))
            row |= {"title": f"Ticket {incident.ticket_id}", "summary": _HIDDEN, "findings": [], "rules": []}
        return row if incident.lane == "page" else row | {"deadline": None}

    def _row(self, incident: Incident) -> dict[str, Any]:
        """With what its alert tells a person to do."""
        alert = alert_for(self._deployment, incident)
        return lookup.incident_json(incident) | {name: getattr(alert, name) for name in _TOLD}


def _is_paging(incident: Incident) -> bool:
    return incident.lane == "page" and incident.status != "resolved"


def _acknowledgements(incidents: Iterable[Incident]) -> list[dict[str, Any]]:
    """Those given and undone on one ticket's incidents, and on a group while it spoke for the ticket."""
    by_key = {incident.key: incident for incident in incidents}
    given: list[tuple[Acknowledgement, str | None]] = []
    for own in (incident for incident in by_key.values() if incident.kind == "ticket"):
        given += [(each, None) for each in own.acknowledgements]
        if group := by_key.get(own.group or ""):
            given += [
                (each, group.kind)
                for each in group.acknowledgements
                if own.bell.in_group <= each.up_to
                and own.opened_at <= each.at <= (own.resolved_at or each.at)
            ]
    return [
        {"at": rfc3339(at), "by": by, "undone": undone, "group": group_kind}
        for each, group_kind in given
        for at, by, undone in ((each.at, each.by, False), (each.undone_at, each.undone_by, True))
        if at is not None
    ]


def _as_seen(state: PageState | None, shown: Shown | None) -> PageState | None:
    """Short of a page, the deadline is the one that stands without the hidden answers."""
    if state is None or shown is None or state.lane == "page":
        return state
    due = running_deadline(shown.state)
    return state._replace(seconds_left=due and due - shown.state.now)
