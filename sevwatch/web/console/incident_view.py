"""Incidents and page states as one person may see them.

Blindness hides a colleague's answer and never a page: its lane, deadline and acknowledgement always show.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import structs

from sevwatch.alerts import lookup
from sevwatch.alerts.alert import running_deadline
from sevwatch.alerts.incidents import Acknowledgement, Incident, incident_key, leading
from sevwatch.alerts.page_states import PageState, PageStates
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.alerts.ticket_lists import tickets_page
from sevwatch.model.time import rfc3339
from sevwatch.reviews.reviewer import Shown
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller
from sevwatch.web.inputs import view_of

_HIDDEN = "Another person's review waits for a ruling, so what it says is not shown to reviewers."
_MOST_MERGED = 20
_WORDS = ("subject", "opening", "sentence")


def incident_rows(
    deployment: Deployment, caller: Caller, incidents: Sequence[Incident], states: PageStates | None = None
) -> list[dict[str, Any]]:
    """Without the customer's words, which beside the call would unblind an audit."""
    hiding = view_of(deployment, caller).hiding(each.ticket_id for each in incidents if each.ticket_id)
    found = (states or PageStates(deployment)).of_incidents(incidents)
    policy, rows = deployment.loop.rubric().policy, []
    for incident in incidents:
        shown = hiding.get(incident.ticket_id or "")
        row = _blind_row(deployment, incident, shown) if shown else lookup.incident_row(deployment, incident)
        state = _as_seen(found.get(incident.key), shown)
        rows.append(row | {"page": state and state._asdict(), "tickets_page": tickets_page(incident, policy)})
    return rows


def with_page_states(
    deployment: Deployment, caller: Caller, rows: Sequence[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """Rows of tickets or findings, each with its open incident's state under `page`, or None.

    A `blind` row shows only a page, and then not its words, which together would give the call away.
    """
    states = PageStates(deployment)
    found = states.of_tickets(row["ticket_id"] for row in rows if "ticket_id" in row)
    hiding = view_of(deployment, caller).hiding(found)
    keys = [incident_key("trend", row["id"]) for row in rows if "ticket_id" not in row]
    trends = states.of_incidents(INCIDENTS.get_many(deployment.store, keys).values())
    joined = []
    for row in map(dict, rows):
        if "ticket_id" not in row:
            state = trends.get(incident_key("trend", row["id"]))
        else:
            state = _as_seen(found.get(row["ticket_id"]), hiding.get(row["ticket_id"]))
        if state and row.get("blind"):
            state = state if state.lane == "page" else None
            row |= dict.fromkeys(_WORDS if state else ())
        joined.append(row | {"page": state and state._asdict()})
    return joined


def alerts_of_ticket(deployment: Deployment, caller: Caller, shown: Shown) -> dict[str, Any]:
    """Its incidents and what was sent. Under `open_alerts` are those of its storm and merged tickets too."""
    store, states = deployment.store, PageStates(deployment)
    incidents = lookup.incidents_of_ticket(store, shown.ticket.id)
    alerted = (
        t for t in lookup.family(store, shown.ticket)[1:] if any(f.status == "open" for f in t.findings)
    )
    merged = (each for t in islice(alerted, _MOST_MERGED) for each in lookup.incidents_of_ticket(store, t.id))
    live = {each.key: each for each in (*incidents, *merged) if each.kind != "write_back"}
    own = [each for each in incidents if each.kind == "ticket"]
    groups_last = sorted(states.ranked(list(live.values())), key=lambda each: each.kind != "ticket")
    # Short of a page, where an alert went would give a hidden answer away.
    sent = lookup.deliveries_of(store, (each for each in incidents if is_paging(each) or not shown.hidden))
    return {
        "incidents": incident_rows(deployment, caller, own, states),
        "open_alerts": incident_rows(deployment, caller, groups_last, states),
        "acknowledgements": _acknowledgements(incidents),
        "deliveries": list(map(lookup.delivery_json, sent)),
    }


def is_paging(incident: Incident) -> bool:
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


def _blind_row(deployment: Deployment, incident: Incident, shown: Shown) -> dict[str, Any]:
    """Told from the findings that stand without the hidden answers, if those are as urgent."""
    visible = [f for f in shown.findings if f.cycle == incident.cycle and f.lane != "digest"]
    if incident.status != "resolved" and any(f.status == "open" and f.lane == incident.lane for f in visible):
        retold = structs.replace(incident, findings=visible, summary=leading(visible).summary)
        row = lookup.incident_row(deployment, retold)
    else:
        row = lookup.incident_row(deployment, incident)
        row |= dict.fromkeys(("next_action", "runbook", "runbook_url"))
        row |= {"title": f"Ticket {incident.ticket_id}", "summary": _HIDDEN, "findings": [], "rules": []}
    return row if incident.lane == "page" else row | {"deadline": None}


def _as_seen(state: PageState | None, shown: Shown | None) -> PageState | None:
    """Short of a page, the deadline is the one that stands without the hidden answers."""
    if state is None or shown is None or state.lane == "page":
        return state
    due = running_deadline(shown.state)
    return state._replace(seconds_left=due and due - shown.state.now)
