"""What an alert says. It is put together when it is sent or shown, and never stored."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote as url_quote

from msgspec import Struct

from sevwatch.alerts.incidents import DesiredState, Incident, IncidentKind, Status, leading
from sevwatch.alerts.settings import AlertSettings
from sevwatch.detectors.surges.label import Label
from sevwatch.model.assessment import Rule
from sevwatch.model.escaping import one_line
from sevwatch.model.facts import Text
from sevwatch.model.findings import Finding, Kind, Lane, TextKey, quote
from sevwatch.model.masking import masked
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE, NEVER, Instant, spell_duration
from sevwatch.model.wording import plural
from sevwatch.monitor.machine import TicketState

_LINK = re.compile(r"https?://[A-Za-z0-9][!#-;=?-\[\]_a-z~]{0,1500}")
_LONGEST_RUNBOOKS = 1500
_TITLES: Mapping[Kind, str] = {
    "low_confidence": "the agent is unsure",
    "invalid_classification": "the agent's answer is unusable",
    "unclassified": "not classified",
    "review_disagreement": "reviewers differ",
}
_NEXT: Mapping[Kind, str] = {
    "critical_underclassified": "Escalate it as {expected} now, or dismiss the finding if it is wrong.",
    "underclassified": "Raise the ticket to {expected}, or dismiss the finding if it is wrong.",
    "suspected_underclassified": "Read the ticket. Escalate it if it is {expected}, or dismiss the finding.",
    "severity_changed": "Raise the ticket to {expected}, and answer or escalate it before the deadline.",
    "low_confidence": "Review the ticket. It needs two reviewers.",
    "invalid_classification": "Give the ticket a severity by hand, and check the agent's output.",
    "unclassified": "Give the ticket a severity by hand, and check that the agent is running.",
    "sla_warning": "Escalate the ticket before the deadline.",
    "sla_missed": "Escalate the ticket now.",
    "review_disagreement": "Ask an expert or a third reviewer to decide.",
    "feed_silent": "Check the agent and whatever sends its events.",
    "calibration_overdue": "Start a calibration session.",
    "low_reviewer_agreement": "Go through the disagreements with the reviewers.",
    "ticket_surge": "Read a few of the tickets. Open an incident, or mark the surge as expected.",
    "behaviour_shift": "Compare the versions, and roll back if the change was not meant.",
}
_NEXT_FOR_GROUP = "Work through the list, and look for a common cause. This resolves with its last ticket."


class Alert(Struct, omit_defaults=True):
    """Only `subject` and `quote` are the customer's words. Any text may hold markup, and must be escaped."""

    key: str
    kind: IncidentKind
    status: Status
    lane: Lane
    revision: int
    opened_at: Instant
    title: str
    summary: str
    next_action: str | None = None
    finding_kind: str | None = None
    finding_ids: tuple[str, ...] = ()
    ticket_id: str | None = None
    cycle: int | None = None
    ticket_url: str | None = None
    console_url: str | None = None
    agent_id: str | None = None
    assigned: Severity | None = None
    expected: Severity | None = None
    confidence: float | None = None
    rules: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    subject: str | None = None
    quote: str | None = None
    due_at: Instant | None = None
    minutes_left: int | None = None
    review: str | None = None
    acknowledged_by: str | None = None
    notes: tuple[str, ...] = ()
    """What else a reader must know, such as that a page did not get through."""
    remark: str | None = None
    open_tickets: int | None = None
    tickets: tuple[str, ...] = ()
    """The first of a group's open tickets."""
    synthetic: bool = False
    overdue: bool = False
    runbook: str | None = None
    arrivals: int = 0
    """An acknowledgement made on this alert covers the incident's arrivals up to this number."""
    ring: int = 1
    """Rises each time that a page which is open at a destination must wake someone again."""
    tickets_url: str | None = None
    """Of an alert about many tickets: their list in the console."""

    @property
    def runbook_url(self) -> str | None:
        """The first link in the runbook line."""
        found = re.search(r"https?://\S*[^\s.,;)]", self.runbook or "")
        return _link(found[0]) if found else None

    @property
    def deadline(self) -> str | None:
        if self.minutes_left is None:
            return None
        if self.minutes_left == 0:
            return "just overdue" if self.overdue else "under a minute left"
        span = spell_duration(abs(self.minutes_left) * MINUTE)
        return f"overdue by {span}" if self.overdue else f"{span} left"


class Context(NamedTuple):
    """What is joined in."""

    state: TicketState | None = None
    """The ticket's, or after a merge the survivor's."""
    opening: Iterable[Text] = ()
    texts: Mapping[TextKey, Text] = {}
    members: tuple[str, ...] = ()
    new_members: int = 0
    """How many of a group's open tickets came after the ring or acknowledgement before this one."""
    rules: Mapping[str, Rule] = {}
    tickets_page: str | None = None
    label: Label | None = None
    """Of a surge."""


def compose(
    incident: Incident, wanted: DesiredState, context: Context, settings: AlertSettings, now: Instant
) -> Alert:
    title = incident.summary.partition("\n")[0]
    alert = Alert(
        incident.key,
        incident.kind,
        wanted.status,
        wanted.lane,
        incident.revision,
        incident.opened_at,
        title,
        incident.summary.partition("\n")[2] if incident.kind == "message" else incident.summary,
        acknowledged_by=incident.acknowledged_by,
        notes=tuple(
            f"This has not reached {name}. Nobody there has been told." for name in incident.undelivered
        ),
        remark=incident.remarks[-1][1] if incident.remarks else None,
        arrivals=incident.bell.arrivals,
    )
    page = "/incidents"
    if incident.members:
        page = context.tickets_page or page
        _about_group(alert, incident, context)
    elif incident.findings:
        _about_findings(alert, incident, leading(incident.findings))
    if context.label:
        page = context.tickets_page or page
        alert.tickets = tuple(incident.findings[0].details["ticket_ids"])
        alert.open_tickets = incident.findings[0].details["tickets"]
        if settings.alert_text:
            alert.subject, alert.quote = (
                context.label.phrase,
                "\n".join(context.label.examples.values()) or None,
            )
    if incident.ticket_id is not None:
        page = f"/tickets/view?id={url_quote(incident.ticket_id, safe='')}"
        _about_ticket(alert, incident, incident.ticket_id, context, settings, now)
    if settings.public_url:
        console = settings.public_url.rstrip("/")
        alert.console_url = _link(console + page)
        alert.tickets_url = context.tickets_page and _link(console + context.tickets_page)
    # The rule behind a missed deadline or a warning is named by the finding that set the clock.
    named = (*alert.rules, *(rule for finding in incident.open_findings for rule in finding.rules))
    runbooks = (context.rules[rule].runbook for rule in named if rule in context.rules)
    alert.runbook = one_line(" | ".join(dict.fromkeys(filter(None, runbooks))), _LONGEST_RUNBOOKS) or None
    if not wanted.live:
        alert.next_action = alert.runbook = alert.due_at = alert.minutes_left = None
        alert.overdue = False
    alert.title = one_line(f"[test] {alert.title}" if alert.synthetic else alert.title)
    return alert


def _about_group(alert: Alert, incident: Incident, context: Context) -> None:
    if (members := incident.members) is None:
        return
    if incident.kind == "storm":
        alert.title = f"Storm: {members.cause} on {plural(members.before + members.tickets, 'ticket')}"
        alert.rules = (members.cause,)
    else:
        alert.title = f"Backlog: {plural(sum(members.findings.values()), 'finding')} came in late"
    counts = ", ".join(f"{n:,} {kind}" for kind, n in sorted(members.findings.items()))
    alert.notes += (f"Findings: {counts}.",)
    if context.new_members:
        alert.notes += (
            f"New since it last rang, and listed first: {plural(context.new_members, 'ticket')}.",
        )
    alert.open_tickets, alert.tickets, alert.next_action = members.open, context.members, _NEXT_FOR_GROUP


def _about_findings(alert: Alert, incident: Incident, first: Finding) -> None:
    alert.finding_kind, alert.finding_ids = first.kind, tuple(finding.id for finding in incident.findings)
    alert.agent_id, alert.confidence, alert.synthetic = first.agent_id, first.confidence, first.synthetic
    alert.assigned, alert.expected = first.assigned, first.expected
    alert.rules, alert.categories = first.rules, first.categories
    if first.expert_review_status != "none":
        alert.review = first.expert_review_status
    next_action = _NEXT.get(first.kind, "Open the console, and find out what changed.")
    if first.expert_review_status == "confirmed":
        next_action = next_action.replace(", or dismiss the finding if it is wrong", "")
    alert.next_action = next_action.format(expected=first.expected)
    kinds = {finding.kind for finding in incident.open_findings}
    superseded = "sla_warning" if "sla_missed" in kinds else None
    alert.notes += tuple(
        f.summary for f in incident.open_findings if f is not first and f.kind != superseded
    )[:5]
    if first.ticket_id is None:
        alert.title = first.kind.replace("_", " ").capitalize()
        alert.title += f": {first.agent_id}" if first.agent_id else ""
        return
    if first.kind.startswith("sla_"):
        what = f"{first.expected} not escalated {'in time' if first.kind == 'sla_missed' else 'yet'}"
    else:
        filed = f"filed {first.assigned}" if first.assigned else "has no severity"
        needs = "may need" if first.kind == "suspected_underclassified" else "needs"
        what = _TITLES.get(first.kind) or f"{filed}, {needs} {first.expected}"
        if kinds & {"sla_warning", "sla_missed"}:
            what += ", deadline missed" if "sla_missed" in kinds else ", still not escalated"
    alert.title = f"Ticket {one_line(first.ticket_id, 80)}: {what}"


def _about_ticket(
    alert: Alert, incident: Incident, ticket_id: str, context: Context, settings: AlertSettings, now: Instant
) -> None:
    alert.ticket_id, alert.cycle = ticket_id, incident.cycle
    given = next((text.url for text in context.opening if text.url), None)
    pattern = settings.ticket_url and settings.ticket_url.replace("{id}", url_quote(ticket_id, safe=""))
    alert.ticket_url = _link(given) or _link(pattern)
    if settings.alert_text and incident.findings:
        subject = next((text.subject for text in context.opening if text.subject), None)
        said = (quote(seen, context.texts) for seen in leading(incident.findings).evidence)
        sentence = next(filter(None, said), None)
        alert.subject = subject and masked(subject, 120)
        alert.quote = sentence and masked(sentence, 240)
    state = context.state
    if state and state.ticket_id != ticket_id:
        alert.notes += (
            (f"Merged into {state.ticket_id}. Escalate that one.",) if incident.open_findings else ()
        )
    if state and (due := running_deadline(state)):
        alert.due_at, alert.overdue = due, is_overdue(incident, due, now)
        left = min(due - now, 0.0) if alert.overdue else due - now
        alert.minutes_left = math.floor(left / MINUTE + 0.5)
    if merged := sorted(incident.bell.heard.keys() - {ticket_id, ""}):
        alert.notes += (f"Merged into this ticket: {one_line(', '.join(merged))}.",)
    if alert.status == "resolved":
        alert.notes = (_why_resolved(incident, state), *alert.notes)


def running_deadline(state: TicketState) -> Instant | None:
    clock = state.clock
    return clock.due if state.measures(clock) and clock.met_at == NEVER and clock.due != NEVER else None


def is_overdue(incident: Incident, due: Instant, now: Instant) -> bool:
    """This process's clock may be behind that of the worker which found the deadline missed."""
    return due < now or any(f.kind == "sla_missed" and f.due_at == due for f in incident.open_findings)


def _why_resolved(incident: Incident, state: TicketState | None) -> str:
    if state is None:
        return "The ticket is no longer kept."
    if all(finding.status == "withdrawn" for finding in incident.findings):
        return "Withdrawn: a correction, or an event that arrived late, shows that there was no fault."
    if state.done:
        return "The ticket was resolved."
    if state.clock.handovers:
        return "The ticket was escalated."
    if state.ruling:
        return f"Reviewed as {state.ruling}."
    call = state.call.severity if state.call else None
    return f"The ticket now stands at {call}." if call else "It needs nothing more."


def _link(url: str | None) -> str | None:
    """A link from an event could otherwise be a script, or close the markup around it."""
    encoded = url_quote(url.strip(), safe="%/:?#[]@!$&'()*+,;=~") if url else ""
    return encoded if _LINK.fullmatch(encoded) else None
