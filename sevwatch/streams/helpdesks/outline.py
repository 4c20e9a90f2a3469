"""A ticket from before polling began, on which the customer writes again.

The new message is judged against the ticket's priority, fields and handling, so those are handed in. Its
earlier words, calls and reviews are not: they would page for the past, and count against the agent.
"""

from sevwatch.model.time import Instant
from sevwatch.streams.payloads import UNUSABLE, Raw, instant

_OPENING = ("ticket.opened", "ticket.classified")
_HANDLING = ("ticket.escalated", "ticket.status")


def outline(history: list[Raw], since: Instant) -> list[Raw]:
    """What stands in for the events before `since`. Nothing, if later ones describe the ticket."""
    events = sorted((e for e in history if e["type"] != UNUSABLE), key=lambda e: (instant(e["at"]), e["seq"]))
    past = [event for event in events if instant(event["at"]) < since]
    later = events[len(past) :]
    message = next((event for event in later if _is_message_by(event, "customer")), None)
    if not (past and message) or any(event["type"] in _OPENING for event in later):
        return []
    before = events[: events.index(message)]
    fields = {name: value for event in before for name, value in event.get("fields", {}).items()}
    noted = message | {"id": "outline:fields", "seq": 0, "author": "bot", "body": "", "fields": fields}
    levels = (e.get("severity") or e.get("default_severity") for e in past if e["type"] not in _HANDLING)
    if not (priorities := list(filter(None, levels))):
        return [noted]
    opened = {key: past[0][key] for key in ("ticket_id", "at", "url", "customer_id") if key in past[0]}
    return [
        opened | {"type": "ticket.opened", "id": "outline:opened", "default_severity": priorities[-1]},
        *(event for event in past if event["type"] in _HANDLING),
        *(event | {"body": ""} for event in past if _is_message_by(event, "staff")),
        noted,
    ]


def _is_message_by(event: Raw, author: str) -> bool:
    return bool(event["type"] == "ticket.message" and event["author"] == author)
