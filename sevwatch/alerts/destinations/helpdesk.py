"""What raising a priority has in common in every helpdesk."""

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.destinations.base import Reply, accepted
from sevwatch.failures.repairs import Failure
from sevwatch.model.severity import Severity

RAISED = "raised"
"""In a handle: the priority was changed, and did not just turn out to be right already."""


def ticket_of(answer: Reply) -> dict[str, object]:
    if answer.status == 404:
        raise Failure("validation", "the helpdesk has no such ticket, or hides it from this account")
    return accepted(answer).json()


def needs_raising(current: Severity | None, wanted: Severity) -> bool:
    """`current` is None for a ticket without a priority."""
    if current is not None and current < wanted:
        raise Failure("policy", f"the ticket stands at {current}, so setting {wanted} would lower it")
    return current != wanted


def private_note(alert: Alert) -> str:
    """It quotes nothing of the customer's."""
    details = f" Details: {alert.console_url}" if alert.console_url else ""
    return f"sevwatch raised this ticket to {alert.expected}. {alert.summary}{details}"


def dig(data: object, *path: str) -> object:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data
