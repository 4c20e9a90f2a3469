"""An alert in Block Kit. Every text is escaped and `verbatim`, so nothing in it mentions or links."""

from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Action
from sevwatch.model.escaping import one_line

Block = dict[str, Any]

_LISTED = 20
_SECTION = 2900
_MOST_SECTIONS = 10
_UNDER = ("critical_underclassified", "underclassified", "suspected_underclassified")
_NO_CALL_STANDS_AT = "P3"


def escaped(text: str, most: int = 600) -> str:
    """At most `most` UTF-16 units once escaped, and never cut inside an entity."""
    parts: list[str] = []
    left = most - 1
    for char in text:
        part = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}.get(char, char)
        left -= len(part) + (char > "\uffff")
        if left < 0:
            return "".join(parts) + "…"
        parts.append(part)
    return "".join(parts)


def headline(alert: Alert) -> str:
    """The line that notifications show. It holds none of the customer's words."""
    lead = {
        "open": ":rotating_light:" if alert.lane == "page" else ":warning:",
        "acknowledged": ":eyes: Acknowledged:",
        "resolved": ":white_check_mark: Resolved:",
        "noted": ":memo:",
    }[alert.status]
    return f"{lead} {escaped(alert.title)}" + (f" ({alert.deadline})" if alert.deadline else "")


def brief(alert: Alert, action: Action) -> str:
    """What has changed, for a thread or a follow-up."""
    if action == "remark":
        return f":speech_balloon: {escaped(alert.title)}. {escaped(alert.remark or '')}"
    if action == "acknowledge":
        return f":eyes: {escaped(alert.acknowledged_by or 'Someone')} is on it. {escaped(alert.title)}"
    return "\n".join((headline(alert), *map(escaped, alert.notes[: 1 if action == "resolve" else 4])))


def blocks(alert: Alert, *, buttons: bool) -> list[Block]:
    title = _section(f"*{headline(alert)}*")
    if alert.kind == "message":
        return [title, *map(_section, _paragraphs(alert.summary)), *_footer(alert)]
    found = [title, _section("\n".join(escaped(line, 400) for line in (alert.summary, *alert.notes[:6])))]
    if fields := _fields(alert):
        found.append({"type": "section", "fields": fields})
    for label, words in (("Subject", alert.subject), ("The customer wrote", alert.quote)):
        if words and (label != "Subject" or words != alert.quote):
            # In a code block nothing is formatted, as long as no backtick can close it.
            found.append(_section(f"*{label}*\n```{escaped(words.replace('`', chr(39)), 1500)}```"))
    if alert.tickets:
        names = ", ".join(escaped(one_line(name), 100) for name in alert.tickets[:_LISTED])
        more = (alert.open_tickets or 0) - len(alert.tickets[:_LISTED])
        heading = "Tickets" if alert.kind == "trend" else "Still open"
        found.append(_section(f"*{heading}*\n{names}" + (f" and {more:,} more" if more > 0 else "")))
    if alert.next_action:
        found.append(_section(f"*Next:* {escaped(alert.next_action)}"))
    if alert.runbook:
        line, url = escaped(alert.runbook, 1200), alert.runbook_url
        found.append(_section(f"*{_link(url, 'Runbook') if url else 'Runbook'}:* {line}"))
    if buttons and (elements := _buttons(alert)):
        found.append({"type": "actions", "elements": elements})
    return found + _footer(alert)


def _fields(alert: Alert) -> list[Block]:
    if alert.ticket_id is None:
        return []
    sure = f" ({alert.confidence:.0%} sure)" if alert.confidence is not None else ""
    name = escaped(one_line(alert.ticket_id), 300)
    values = {
        "Ticket": _link(alert.ticket_url, name) if alert.ticket_url else name,
        "The agent said": f"{alert.assigned}{sure}" if alert.assigned else "nothing usable",
        "Required": alert.expected,
        "Rule" if len(alert.rules) == 1 else "Rules": escaped(", ".join(alert.rules)),
        "Deadline": alert.deadline,
        "Review": alert.review,
    }
    return [_text(f"*{label}*\n{value}") for label, value in values.items() if value]


def _buttons(alert: Alert) -> list[Block]:
    """A button carries the severity or the tickets on show, so a click means what the reader saw."""
    seen = f"{alert.key} {alert.arrivals}"
    offered = [("acknowledge", "Acknowledge", seen)] if alert.status == "open" else []
    if alert.status != "resolved" and alert.review in ("pending", "disputed", None):
        stands = alert.assigned or _NO_CALL_STANDS_AT
        if alert.finding_kind in _UNDER:
            offered.append(("confirm", f"Confirm: it is {alert.expected}", f"{alert.key} {alert.expected}"))
            offered.append(("dismiss", f"Dismiss: it is {stands}", f"{alert.key} {stands}"))
    return [
        {"type": "button", "action_id": action, "text": {"type": "plain_text", "text": label}, "value": value}
        for action, label, value in offered
    ]


def _footer(alert: Alert) -> list[Block]:
    parts = (
        alert.tickets_url and _link(alert.tickets_url, "List the tickets"),
        alert.console_url and _link(alert.console_url, "Open in sevwatch"),
        alert.agent_id and f"Agent {escaped(alert.agent_id, 300)}",
        alert.acknowledged_by and f"Acknowledged by {escaped(alert.acknowledged_by, 300)}",
    )
    elements = [_text(part) for part in parts if part]
    return [{"type": "context", "elements": elements}] if elements else []


def _paragraphs(text: str) -> list[str]:
    found = [""]
    for line in text.splitlines():
        shown = escaped(one_line(line, _SECTION), _SECTION // 2)
        if len((found[-1] + shown).encode("utf-16-le")) // 2 >= _SECTION:
            found.append("")
        found[-1] += shown + "\n"
    return [paragraph for paragraph in found if paragraph.strip()][:_MOST_SECTIONS]


def _link(url: str, label: str) -> str:
    target = url.replace("&", "&amp;")
    return f"<{target}|{label}>" if len(target) <= 1600 else label


def _text(markup: str) -> Block:
    return {"type": "mrkdwn", "text": markup, "verbatim": True}


def _section(markup: str) -> Block:
    return {"type": "section", "text": _text(markup)}
