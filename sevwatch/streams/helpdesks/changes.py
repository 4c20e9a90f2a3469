"""What a change to a ticket means, in any helpdesk.

- A priority from the agent, a trigger or built-in triage is a classification, and a person's is a review.
- sevwatch's own changes mean nothing, so a write-back cannot come round again.
- A customer is never staff, so nothing that they do is a review or a reply.
"""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from sevwatch.model.decoding import InvalidEvent, check_nesting, load_json
from sevwatch.model.errors import UserError
from sevwatch.model.events import Author, Outcome, Status
from sevwatch.model.time import HOUR, Instant, rfc3339

Actor = Literal["agent", "sevwatch", "automation", "customer", "staff"]
Raw = dict[str, Any]
"""An event as JSON data. It is checked on the way in like any other."""

UNUSABLE = "unusable"
"""The type of what stands in for a payload that could not be read. It becomes a dead letter."""

_AUTHORS: dict[Actor, Author] = {"customer": "customer", "staff": "staff"}
# One update can be several changes with one time. They are told in the order of a ticket's life.
_ORDER = ("opened", "fields", "classified", "message", "reviewed", "escalated", "status", "merged", "erased")
_SENT_WITHIN = 10.0
_MOST_AT_ONCE = 100_000
_DEEPEST = 100
_LONGEST_TEXT = 200_000
_LONGEST_VALUE = 1000
_YEAR_9000 = 221_845_392_000
_TIME: TypeAdapter[AwareDatetime] = TypeAdapter(AwareDatetime)


def instant(written: object) -> Instant:
    """From RFC 3339, or from seconds or milliseconds since 1970."""
    try:
        if 0 <= (at := _TIME.validate_python(written).timestamp()) < _YEAR_9000:
            return at
    except ValidationError:
        pass
    raise ValueError("not a time")


Moment = Annotated[Instant, BeforeValidator(instant)]


class Part(BaseModel):
    """A part of what a helpdesk sends. Helpdesks add fields freely, and write ids as numbers or strings."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


PartT = TypeVar("PartT", bound=Part)


def parse(body: bytes, shape: type[PartT]) -> PartT:
    try:
        check_nesting(body, _DEEPEST)
        return shaped(load_json(body), shape)
    except InvalidEvent as error:
        raise UserError(str(error)) from None


def shaped(data: object, shape: type[PartT]) -> PartT:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        raise UserError(f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}") from None


def sifted(items: Iterable[object], shape: type[PartT], ticket_id: str) -> tuple[list[PartT], list[Raw]]:
    """The items that can be read, and a dead letter to be for each of the others."""
    sound, letters = [], []
    for item in items:
        try:
            sound.append(shaped(item, shape))
        except UserError as error:
            letters.append(unusable(ticket_id, str(error), item))
    return sound, letters


def unusable(ticket_id: str | None, reason: str, payload: object) -> Raw:
    return {"type": UNUSABLE, "ticket_id": ticket_id, "reason": reason, "payload": payload}


def dig(data: object, *path: str) -> Any:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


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
    actor: Actor
    account: str | None
    person: str
    """The name under which this account reviews."""
    content: Raw
    opened_at: Instant | None = None
    order: int = 0
    """Among changes of one kind with one time."""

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
