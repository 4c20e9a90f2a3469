"""An event arrives: its text is read once, under the rubric in force, and set apart from the fact."""

import math
from collections.abc import Mapping
from hashlib import blake2b
from operator import itemgetter
from typing import Any, get_args

import msgspec

from sevwatch.detectors.gist import gist_of
from sevwatch.model import events, facts
from sevwatch.model.decoding import InvalidEvent
from sevwatch.model.facts import SECOND_OPINION, UNKNOWN_AGENT, Fact, Reading, Text, Version
from sevwatch.model.masking import without_secrets
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, Instant
from sevwatch.monitor.consensus import EDITION
from sevwatch.rules import Rubric
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.rules.values import canonical_name, parse_flag

_Head = tuple[Instant, int, str, str, bool]
_canonical = msgspec.json.Encoder(order="sorted", enc_hook=vars).encode
_PLAIN = (str, float, bool)
_LONGEST_WAIT = 3660 * DAY

# A derived id starts with its event's natural place in a ticket's life. Events with the same `at` and
# `seq` sort by id, so a ticket classified and resolved in one second is told in that order.
_PLACE = {
    "ticket.opened": "0",
    "open": "1",
    "ticket.classified": "2",
    "ticket.message": "3",
    "ticket.reviewed": "4",
    "ticket.escalated": "5",
    "pending": "6",
    "resolved": "7",
    "ticket.merged": "8",
}


# Stored ids rest on these, so a key that a later release adds to an event must stay out.
_LATER_KEYS = {"relayed_by", "default_severity", "redacts", "cause", "removes", "corrects"}
_CONTENT = {
    kind: itemgetter(*sorted(kind.model_fields.keys() - {"at", "id", *_LATER_KEYS}))
    for kind in get_args(events.Event)
}


def event_id(event: events.Event) -> str:
    """The event's own id, or one made from its content: key order and time zone make no difference."""
    return _id_at(event, event.at.timestamp())


def _id_at(event: events.Event, at: Instant) -> str:
    keys = event.__dict__
    own: str | None = keys["id"]
    if own is not None:
        return own
    place = _PLACE.get(keys.get("status") or keys["type"], "9")
    return place + blake2b(_canonical((at, _CONTENT[type(event)](keys))), digest_size=8).hexdigest()


def read_action(event: events.AgentAction) -> facts.Acted:
    if event.removes:
        at = event.at.timestamp()
        return facts.Acted(
            at, event.removes, event.agent_id, event.action, removed_at=at, removed_by=event.by
        )
    return facts.Acted(
        event.at.timestamp(),
        event_id(event),
        event.agent_id,
        event.action,
        event.by,
        event.reason,
        event.model,
        event.prompt_version,
        event.synthetic,
        relayed_by=event.relayed_by,
    )


class Reader:
    """Turns events into facts under one rubric and, optionally, a second opinion."""

    def __init__(self, rubric: Rubric, opinion: SecondOpinion | None = None) -> None:
        self.rubric = rubric
        self.opinion = opinion

    def check(self, event: events.Event) -> None:
        """Raise `InvalidEvent` for what only the rubric can refuse. `read` does so too."""
        if isinstance(event, events.TicketReviewed):
            self._reviewed_severity(event)

    def glance(self, event: events.TicketEvent) -> float:
        """How grave it looks, which decides only what is read first."""
        if event.type == "ticket.opened" or event.type == "ticket.classified":
            return self.rubric.glance(event.subject, event.body, event.fields)
        if event.type == "ticket.message" and event.author == "customer":
            return self.rubric.glance(None, event.body, event.fields)
        return -math.inf

    def read(self, event: events.TicketEvent) -> tuple[Fact, Text | None]:
        at = event.at.timestamp()
        head = (at, event.seq, _id_at(event, at), self.rubric.digest, event.synthetic)
        # Dispatching on the tag is several times quicker than `isinstance` on pydantic classes.
        if event.type == "ticket.classified":
            return self._classified(event, head)
        if event.type == "ticket.status":
            return facts.StatusChanged(*head, event.status, event.author, event.outcome), None
        if event.type == "ticket.message":
            words = event.body if event.author == "customer" else None
            reading, quotes = self._words(None, words, event.fields)
            text = Text(body=event.body, fields=event.fields and _storable(event.fields), quotes=quotes)
            gist = None if event.author == "bot" else gist_of(event.body)
            return facts.Message(*head, event.author, reading, gist), text
        if event.type == "ticket.opened":
            reading, opening = self._content(event)
            return facts.Opened(*head, reading, self.rubric.severity(event.default_severity)), opening
        if event.type == "ticket.escalated":
            return facts.Escalated(*head, self.rubric.severity(event.severity), event.to, event.by), None
        if event.type == "ticket.merged":
            return facts.Merged(*head, event.into), None
        if event.type == "ticket.judged":
            return facts.Judged(*head, event.about, event.verdict, event.holds_page, event.model), None
        return self._reviewed(event, head)

    def _classified(self, event: events.TicketClassified, head: _Head) -> tuple[Fact, Text | None]:
        severity = self.rubric.severity(event.severity)
        confidence = _confidence(event.confidence)
        invalid: tuple[str, ...] = () if severity else ("severity",)
        if confidence is None and event.confidence not in (None, ""):
            invalid += ("confidence",)
        reading, text = self._content(event)
        if event.reasoning:
            text = text or Text()
            text.reasoning = without_secrets(event.reasoning)
        opened_at = event.opened_at.timestamp() if event.opened_at else None
        fact = facts.Classified(
            *head,
            severity,
            confidence,
            Version(event.agent_id or UNKNOWN_AGENT, event.model or "", event.prompt_version or ""),
            reading,
            invalid,
            event.started_at.timestamp() if event.started_at else None,
            # A zero time (year 1, or 1970) means "unset", and must not become a miss of decades.
            opened_at if opened_at and head[0] - _LONGEST_WAIT < opened_at <= head[0] else None,
        )
        return fact, text

    def _reviewed(self, event: events.TicketReviewed, head: _Head) -> tuple[Fact, Text | None]:
        fact = facts.Reviewed(
            *head,
            event.reviewer,
            self._reviewed_severity(event),
            event.purpose,
            event.role,
            event.audit_probability,
            event.session,
            event.relayed_by,
            event.cause,
            event.corrects,
            EDITION,
        )
        noted = event.annotation
        annotation = noted.model_dump(mode="json", exclude_defaults=True) if noted else None
        return fact, Text(reason=event.reason, annotation=annotation) if event.reason or annotation else None

    def _reviewed_severity(self, event: events.TicketReviewed) -> Severity:
        severity = self.rubric.severity(event.severity)
        if severity is None:
            raise InvalidEvent("severity: a review must give P1 to P4, or one of the rubric's aliases")
        return severity

    def _content(
        self, event: events.TicketOpened | events.TicketClassified
    ) -> tuple[Reading | None, Text | None]:
        subject, body, fields = event.subject, event.body, event.fields
        if not (subject or body or fields or event.url or event.customer_id):
            return None, None
        reading, quotes = self._words(subject, body, fields)
        return reading, Text(
            subject,
            body,
            fields and _storable(fields),
            quotes=quotes,
            url=event.url,
            customer_id=event.customer_id,
        )

    def _words(
        self, subject: str | None, body: str | None, fields: Mapping[str, Any] | None
    ) -> tuple[Reading | None, dict[str, str] | None]:
        if not (subject or body or fields):
            return None, None
        reading, quotes = self.rubric.read(subject, body, fields)
        if fields and reading and reading.signals:
            on = {canonical_name(str(key)) for key, value in fields.items() if parse_flag(value)}
            reading = msgspec.structs.replace(reading, flagged=tuple(s for s in reading.signals if s in on))
        if self.opinion and (flag := self.opinion.flag(subject, body, self.rubric.encoder)):
            reading = msgspec.structs.replace(reading or Reading(), suspicion=flag.probability)
            quotes = (quotes or {}) | {SECOND_OPINION: flag.sentence}
        return reading, quotes


def _storable(data: Any) -> Any:
    """JSON has whole numbers of any size, and the store has 64 bits: a longer one is kept as text."""
    kind = type(data)
    if kind is dict:
        return {key: value if type(value) in _PLAIN else _storable(value) for key, value in data.items()}
    if kind is list:
        return list(map(_storable, data))
    return str(data) if kind is int and not -(2**63) <= data < 2**63 else data


def _confidence(raw: object) -> float | None:
    if isinstance(raw, str):
        try:
            raw = float(raw)
        except ValueError:
            return None
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        return None
    return float(raw) if 0 <= raw <= 1 else None
