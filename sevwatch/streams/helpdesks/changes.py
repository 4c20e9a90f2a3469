"""What a change to a ticket means, in any helpdesk.

- The agent's priority is a classification, and a person's is a review.
- sevwatch's own changes mean nothing, so a write-back cannot come round again.
- An automation or a customer setting a priority is neither the agent's call nor a review.
"""

from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from sevwatch.model.decoding import InvalidEvent, check_nesting, load_json
from sevwatch.model.errors import UserError
from sevwatch.model.events import Author, Outcome, Status

Actor = Literal["agent", "sevwatch", "automation", "customer", "staff"]
Raw = dict[str, Any]
"""An event as JSON data. It is checked on the way in like any other."""

_AUTHORS: dict[Actor, Author] = {"customer": "customer", "staff": "staff"}
# One update can be several changes with one time. They are told in the order of a ticket's life.
_ORDER = ("opened", "classified", "message", "reviewed", "escalated", "status", "merged")
_DEEPEST = 100
_LONGEST_TEXT = 200_000


class Part(BaseModel):
    """A part of a webhook's body. Helpdesks add fields freely, and write ids as numbers or as strings."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


PartT = TypeVar("PartT", bound=Part)


def parse(body: bytes, shape: type[PartT]) -> PartT:
    try:
        check_nesting(body, _DEEPEST)
        return shape.model_validate(load_json(body))
    except InvalidEvent as error:
        raise UserError(str(error)) from None
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        raise UserError(f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}") from None


class Change(NamedTuple):
    """One update of one ticket."""

    id: str
    """The same each time the helpdesk sends it."""
    ticket_id: str
    at: str
    actor: Actor
    account: str | None
    person: str
    """The name under which this account reviews."""
    content: Raw
    opened_at: str | None

    def event(self, kind: str, **keys: object) -> Raw:
        head = {"type": f"ticket.{kind}", "id": f"{self.id}:{kind}", "seq": _ORDER.index(kind)}
        whole: Raw = head | {"ticket_id": self.ticket_id, "at": self.at} | keys
        return {k: v[:_LONGEST_TEXT] if isinstance(v, str) else v for k, v in whole.items() if v is not None}

    def created(self, priority: str | None) -> list[Raw]:
        called = self.prioritised(priority) if priority and self.actor == "agent" else []
        return [self.event("opened", **self.content), *called]

    def prioritised(self, priority: str | None) -> list[Raw]:
        if self.actor == "agent":
            call = {"severity": priority, "agent_id": self.account, "opened_at": self.opened_at}
            return [self.event("classified", **call, **self.content)]
        if self.actor == "staff" and priority:
            return [self.event("reviewed", reviewer=self.person, severity=priority)]
        return []

    def commented(self, body: str | None, *, public: bool) -> list[Raw]:
        """An internal note is no reply, so it must not meet a clock."""
        if not (body and public) or self.actor == "sevwatch":
            return []
        return [self.event("message", body=body, author=_AUTHORS.get(self.actor, "bot"))]

    def moved(self, status: Status, outcome: Outcome | None = None) -> list[Raw]:
        return [self.event("status", status=status, author=_AUTHORS.get(self.actor, "bot"), outcome=outcome)]

    def escalated(self, to: str | None, priority: str | None) -> list[Raw]:
        return [self.event("escalated", to=to and to[:256], by=self.person, severity=priority)]
