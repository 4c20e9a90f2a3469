"""What a change to a ticket means, in any helpdesk.

- A priority from the agent, a trigger or built-in triage is a classification, and a person's is a review.
- sevwatch's own changes mean nothing, so a write-back cannot come round again.
- A customer is never staff, so nothing that they do is a review or a reply.
"""

import re
from typing import Literal, NamedTuple

from sevwatch.model.events import Author, Outcome, Status
from sevwatch.model.time import HOUR, Instant, rfc3339
from sevwatch.streams.payloads import Raw

Actor = Literal["agent", "sevwatch", "automation", "customer", "staff"]

_AUTHORS: dict[Actor, Author] = {"customer": "customer", "staff": "staff"}
# One update can be several changes with one time. They are told in the order of a ticket's life.
_ORDER = ("opened", "fields", "classified", "message", "reviewed", "escalated", "status", "merged", "erased")
_SENT_WITHIN = 10.0
_MOST_AT_ONCE = 100_000
_LONGEST_TEXT = 200_000
_LONGEST_VALUE = 1000


def field_name(title: str) -> str:
    """`Order value (USD)` is `order_value_usd`."""
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def field_value(value: object) -> object:
    """A cleared field is "", which replaces what the rules had."""
    if isinstance(value, list):
        return [field_value(item) for item in value if not isinstance(item, list)]
    if isinstance(value, dict):
        return field_value(next((value[key] for key in ("value", "name", "displayName") if key in value), ""))
    return value[:_LONGEST_VALUE] if isinstance(value, str) else "" if value is None else value


def dated(sent: Instant, stated: Instant | None) -> tuple[Instant, int]:
    """A webhook's change gets the time that polling would give it, and keeps its order within that time."""
    if stated is not None and 0 <= sent - stated < _SENT_WITHIN:
        return stated, int((sent - stated) * 1000)
    return sent, 0


class Change(NamedTuple):
    """One update of one ticket."""

    id: str
    """The same each time the helpdesk sends it, and the same by webhook as by polling."""
    ticket_id: str
    at: Instant
    content: Raw
    """The ticket's subject, body, fields, customer and link, as the keys of an event."""
    opened_at: Instant | None = None
    order: int = 0
    """Among changes of one kind with one time."""
    actor: Actor = "automation"
    account: str | None = None
    person: str = ""
    """The name under which this account reviews."""

    @property
    def age(self) -> float:
        """The ticket's, at this change."""
        return self.at - (self.opened_at or self.at)

    def event(self, kind: str, /, **keys: object) -> Raw:
        seq = _ORDER.index(kind) * _MOST_AT_ONCE + self.order
        head = {"type": f"ticket.{kind}", "id": f"{self.id}:{kind}", "seq": seq}
        whole: Raw = head | {"ticket_id": self.ticket_id, "at": rfc3339(self.at)} | keys
        return {k: v[:_LONGEST_TEXT] if isinstance(v, str) else v for k, v in whole.items() if v is not None}

    def opened(self, default: str | None = None) -> list[Raw]:
        """`default` is a priority that nobody chose. It becomes the call if the agent leaves it in place."""
        return [self.event("opened", default_severity=default, **self.content)]

    def prioritised(self, priority: str | None) -> list[Raw]:
        if self.actor == "agent" or (self.actor == "automation" and priority):
            agent = self.account if self.actor == "agent" else "automation"
            content = self.content | {"opened_at": self.opened_at and rfc3339(self.opened_at)}
            if self.actor == "automation" and self.age > HOUR:
                # Automations sweep old tickets too. One from before sevwatch must not page for its past.
                content |= {"subject": None, "body": None, "opened_at": None}
            return [self.event("classified", severity=priority, agent_id=agent, **content)]
        if self.actor == "staff" and priority:
            return [self.event("reviewed", reviewer=self.person, severity=priority)]
        return []

    def commented(self, body: str | None, *, public: bool) -> list[Raw]:
        """An internal note is no reply, so it must not meet a clock."""
        if not (body and public) or self.actor == "sevwatch":
            return []
        return [self.event("message", body=body, author=_AUTHORS.get(self.actor, "bot"))]

    def edited(self, fields: Raw) -> list[Raw]:
        """A bot's message without words tells the rules, and neither meets a clock nor reopens a ticket."""
        keys = {"type": "ticket.message", "body": "", "author": "bot", "fields": fields}
        return [self.event("fields", **keys)] if fields else []

    def moved(self, status: Status, outcome: Outcome | None = None) -> list[Raw]:
        return [self.event("status", status=status, author=_AUTHORS.get(self.actor, "bot"), outcome=outcome)]

    def escalated(self, to: str | None, priority: str | None) -> list[Raw]:
        return [self.event("escalated", to=to and to[:256], by=self.person, severity=priority)]

    def redacted(self, *event_ids: str) -> list[Raw]:
        return [self.event("erased", redacts=each, by=self.person) for each in event_ids]

    def deleted(self) -> list[Raw]:
        """For good. Nobody can act on the ticket any more, so its page ends too."""
        ended = self._replace(actor="staff").moved("resolved", "no_action")
        return [*ended, self.event("erased", by=self.person)]
