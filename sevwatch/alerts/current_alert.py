"""An incident's alert as of now: what `alert.compose` needs is read from the store here."""

import math

from sevwatch.alerts import tables
from sevwatch.alerts.alert import Alert, Context, compose
from sevwatch.alerts.incidents import DesiredState, Incident, leading
from sevwatch.alerts.lookup import members_of
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.ticket_lists import tickets_page
from sevwatch.history.surges import stored_label
from sevwatch.store.base import Store
from sevwatch.store.tables import read_texts
from sevwatch.streams.live import Live

_MEMBERS_NAMED = 500


def alert_for(
    deployment: Live[AlertSettings], incident: Incident, wanted: DesiredState | None = None
) -> Alert:
    """The alert as it would be sent now, with the customer's words joined in and masked."""
    store, context = deployment.store, Context()
    if incident.members:
        context = _members_named(store, incident)
    elif incident.findings and incident.findings[0].kind == "ticket_surge":
        context = Context(label=stored_label(store, incident.findings[0].id))
    elif incident.ticket_id and (found := deployment.history().named([incident.ticket_id])):
        state = found[0].state
        while state.merged_into and (survivor := deployment.history().named([state.merged_into])):
            state = survivor[0].state
        keys = leading(incident.findings).text_keys() if incident.findings else []
        context = Context(state, list(found[0].texts.values()), read_texts(store, keys))
    wanted = wanted or DesiredState(incident.status, incident.lane, incident.opened_at)
    rubric = deployment.loop.rubric()
    context = context._replace(rules=rubric.rules, tickets_page=tickets_page(incident, rubric.policy))
    return compose(incident, wanted, context, deployment.settings, deployment.loop.wall())


def _members_named(store: Store, group: Incident) -> Context:
    """The tickets for which it rang again come first, since a long list is cut."""
    index, after = tables.arrivals_index(group.key, group.lane), group.bell.new_after
    low = math.inf if after is None else after + 1
    new = tables.INCIDENTS.get_many(
        store, [key for key, _ in store.scan(index, low, math.inf, _MEMBERS_NAMED)]
    )
    listed = new | {each.key: each for each in members_of(store, group.key, _MEMBERS_NAMED)}
    names = tuple(each.ticket_id or "" for each in listed.values())[:_MEMBERS_NAMED]
    return Context(members=names, new_members=store.size(index, low, math.inf) if new else 0)
