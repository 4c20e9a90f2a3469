"""Intercom: conversations and tickets, which webhooks and the API give in the same shape.

A severity is Intercom's own priority, or an attribute. Only the attribute can be written.
"""

import hmac
import re
from collections.abc import Mapping
from html import escape
from typing import Any, ClassVar, get_args
from urllib.parse import urlsplit

from pydantic import AliasChoices, Field

from sevwatch.failures.repairs import Failure
from sevwatch.model.events import Status
from sevwatch.model.facts import Classified, Reviewed
from sevwatch.model.setting_types import Names, Token, Url, is_among, revealed
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant
from sevwatch.rules.severities import SeverityNames
from sevwatch.streams.helpdesks.base import Connector, Listed, Login, NotFound, SharedSettings, Standing
from sevwatch.streams.helpdesks.changes import Actor, Change, dated, field_name, field_value
from sevwatch.streams.http_client import Reply
from sevwatch.streams.payloads import Moment, Part, Raw, dig, parse, shaped, sifted

_VERSION = "2.16"
_CUSTOMERS = ("user", "lead", "contact")
_UNSET = (None, "", "none", "not_priority")
_NAMES = SeverityNames({"priority": "P1"})
_STATUSES: dict[str | None, Status] = {
    **dict.fromkeys(("close", "resolved"), "resolved"),
    **dict.fromkeys(("snoozed", "waiting_on_customer"), "pending"),
    **dict.fromkeys(("open", "unsnoozed", "timer_unsnooze", "submitted", "in_progress"), "open"),
    **dict.fromkeys(("assign_and_reopen", "assign_and_unsnooze", "note_and_reopen"), "open"),
}


class IntercomSettings(SharedSettings):
    intercom_webhook_secret: Token | None = Field(
        None, description="The app's client secret. Switches `/v1/hooks/intercom` on."
    )
    intercom_agent_accounts: Names = Field("", description="The admin ids that an agent other than Fin has.")
    intercom_own_account: Names = Field("", description="The admin id that sevwatch writes back as.")
    intercom_escalation_teams: Names = Field("", description="Ids of teams or admins that mean escalated.")
    intercom_severity_attribute: str = Field(
        "Severity", description="An attribute that is read as a priority, and that write-back sets."
    )
    intercom_url: Url = Field("https://api.intercom.io", description="Or `api.eu.…` or `api.au.…`.")
    intercom_access_token: Token | None = Field(None, description="The app's token, to poll and write back.")


class _Author(Part):
    type: str | None = None
    id: str | None = None
    name: str | None = None
    from_ai_agent: bool | None = None


class _Source(Part):
    subject: str | None = None
    body: str | None = None
    author: _Author | None = None
    redacted: bool | None = None


class _Step(_Source):
    """What Intercom calls a part."""

    id: str
    part_type: str = "comment"
    created_at: Moment
    assigned_to: _Author | None = None
    ticket_state: str | None = None
    event_details: Any = None


class _Tag(Part):
    name: str
    applied_at: Moment | None = None


class _Conversation(Part):
    id: str
    type: str = "conversation"
    created_at: Moment
    updated_at: Moment | None = None
    title: str | None = None
    source: _Source | None = None
    priority: str | None = None
    state: str | None = None
    ticket_state: Any = None
    first_contact_reply: Any = None
    contacts: Any = None
    company: Any = None
    tags: Any = None
    attributes: Raw | None = Field(
        None, validation_alias=AliasChoices("custom_attributes", "ticket_attributes")
    )
    steps: Any = Field(None, validation_alias=AliasChoices("conversation_parts", "ticket_parts"))


class _Notification(Part):
    topic: str
    app_id: str | None = None
    created_at: Moment | None = None
    data: Any = None


class Intercom(Connector[IntercomSettings]):
    name = "intercom"
    ticket_ids = re.compile(r"[0-9]{1,20}")
    event_prefix = "intercom:"
    credentials: ClassVar = {
        "intercom_access_token": "the access token of an app in your Developer Hub that may read "
        "conversations, tickets and admins"
    }
    subscription = (
        "webhooks for the app, with the conversation and ticket topics; the secret is its client secret"
    )
    ticket_path = ("data", "item", "id")
    refusals: ClassVar = {
        401: "Intercom refuses the access token. It is wrong or revoked, or SEVWATCH_INTERCOM_URL names "
        "another region",
        403: "the Intercom app lacks a permission: to read conversations and admins, or to write them",
    }
    requests_per_minute = 1500
    """Under what Intercom allows in ten seconds, even if all come at once."""
    _workspace: str | None = None

    def is_signed(self, secret: str, body: bytes, headers: Mapping[str, str]) -> bool:
        right = "sha1=" + hmac.digest(secret.encode(), body, "sha1").hex()
        return hmac.compare_digest(right.encode(), headers.get("x-hub-signature", "").encode())

    def read(self, body: bytes) -> list[Raw]:
        webhook = parse(body, _Notification)
        topic, item, sent = webhook.topic, dig(webhook.data, "item"), webhook.created_at or self.wall()
        self._workspace = webhook.app_id
        if topic in ("conversation.deleted", "conversation_part.redacted"):
            ticket_id = dig(item, "conversation_id") or dig(item, "id")
            change = Change("intercom:deleted", ticket_id, sent, {}, actor="staff", person=self.name)
            if topic == "conversation.deleted":
                return change.deleted()
            # The item is the conversation with that part alone, or the part itself.
            parts = _steps_in(dig(item, "conversation_parts")) or [dig(item, "conversation_part") or item]
            ids = [f"intercom:{dig(part, 'id')}:message" for part in parts[-1:]]
            first = dig(item, "source", "redacted")
            return change.redacted(*ids, *(self.stored.describing(str(ticket_id)) if first else ()))
        item = dig(item, "ticket") if topic == "ticket.closed" else item
        if not topic.startswith(("conversation.", "ticket.")):
            return []
        if dig(item, "type") not in (None, "conversation", "ticket"):
            return []
        conversation = shaped(item, _Conversation)
        conversation.updated_at = dated(sent, conversation.updated_at)[0]
        return self._events(conversation, topic)

    def identify(self) -> Login:
        answer = self._call("GET", "/me").json()
        self._workspace = dig(answer, "app", "id_code")
        return Login(str(answer.get("id")), str(answer.get("name", "")))

    def changed(self, since: Instant, token: str | None) -> tuple[list[Listed], str | None]:
        kind, _, after = (token or "conversations ").partition(" ")
        search = {
            "query": {"field": "updated_at", "operator": ">", "value": int(since)},
            "pagination": {"per_page": 150} | ({"starting_after": after} if after else {}),
        }
        answer = self._ask("POST", f"/{kind}/search", search, self._headers())
        if kind == "tickets" and answer.status in (403, 404):
            return [], None  # A workspace need not have tickets.
        page = self._checked(answer).json()
        if not isinstance(items := page.get(kind), list):
            raise Failure("malformed_output", f"the answer holds no {kind}")
        more = dig(page, "pages", "next", "starting_after")
        last = "tickets " if kind == "conversations" else None
        tickets = [self._listed(item, "id", "updated_at")._replace(data=None) for item in items]
        return tickets, f"{kind} {more}" if more else last

    def history(self, ticket: Listed) -> list[Raw]:
        return self._events(self._fetch(ticket.id), None)

    def _events(self, whole: _Conversation, topic: str | None) -> list[Raw]:
        """Without a `topic` it has all its steps. A webhook has the latest."""
        steps, events = sifted(_steps_in(whole.steps), _Step, whole.id)
        steps.sort(key=lambda step: step.created_at)
        now, began = whole.updated_at or whole.created_at, _began(whole)
        tags, _ = sifted(dig(whole.tags, "tags") or (), _Tag, whole.id)
        edited = {field_name(str(dig(step.event_details, "attribute", "name"))) for step in steps}
        current = self._fields(whole, tags)
        first = {name: value for name, value in current.items() if name not in edited}
        first["tags"] = _tags_at(tags, began or whole.created_at)
        change = self._change(whole, first)
        told_by_step = any(self._severity_set(step) is not None for step in steps)
        opens = topic is None or topic.endswith(".created") or began in [step.created_at for step in steps]
        if began is not None and opens:
            # Most conversations never get a priority, which is to file them as ordinary.
            events += change._replace(at=began).opened("P3")
        for step in steps:
            events += self._step_events(self._change_by(change, step), step, now)
        for at in sorted({tag.applied_at for tag in tags if tag.applied_at}):
            if at > (began or 0) and (topic is None or now - at < 10):
                tagged = change._replace(id=f"intercom:tags@{int(at)}", at=at)
                events += tagged.edited({"tags": _tags_at(tags, at)})
        if whole.source and whole.source.redacted:
            describing = self.stored.describing(whole.id)
            events += change._replace(at=now).redacted("intercom:created:opened", *describing)
        if not told_by_step and (opens or topic == "conversation.priority.updated"):
            events += self._unexplained(change, whole, now, (began or now) if opens else now)
        latest = change._replace(id=f"intercom:{int(now)}", at=now)
        return events + self._silent_edits(latest, current, events)

    def _step_events(self, change: Change, step: _Step, now: Instant) -> list[Raw]:
        events = []
        if (severity := self._severity_set(step)) is not None:
            events += change.prioritised(_severity(severity))
        elif name := dig(step.event_details, "attribute", "name"):
            events += change.edited({field_name(str(name)): field_value(dig(step.event_details, "value"))})
        events += change.commented(step.body, public="note" not in step.part_type)
        if step.redacted:
            events += change._replace(at=now).redacted(f"{change.id}:message")
        if step.assigned_to and is_among(self.settings.intercom_escalation_teams, step.assigned_to.id):
            events += change.escalated(step.assigned_to.id, None)
        state = step.ticket_state if step.part_type.startswith("ticket_state") else step.part_type
        return events + (change.moved(_STATUSES[state]) if state in _STATUSES else [])

    def _unexplained(self, change: Change, whole: _Conversation, now: Instant, began: Instant) -> list[Raw]:
        """A priority that no step explains. Intercom does not say who set it, so it is taken as the call."""
        facts = self.stored.ticket(change.ticket_id).facts
        levels = [f.severity for f in facts if isinstance(f, Classified | Reviewed) and "intercom:" in f.id]
        # A later change of the attribute leaves a step, and may be a write-back.
        severity = _severity(whole.priority) if facts else self._severity_in(whole)
        if severity is None or levels[-1:] == [_NAMES.read(severity)]:
            return []
        at = now if facts else began
        return change._replace(id=f"intercom:priority@{int(at)}", at=at).prioritised(severity)

    def _silent_edits(self, change: Change, current: Raw, events: list[Raw]) -> list[Raw]:
        """A removed tag, and an attribute changed in a webhook that was lost, show only as a difference."""
        if not (known := self.stored.fields(change.ticket_id)):
            return []
        stored = {fact.id for fact in self.stored.ticket(change.ticket_id).facts}
        for event in events:
            known |= event.get("fields", {}) if event.get("id") not in stored else {}
        return change.edited({name: value for name, value in current.items() if known.get(name) != value})

    def _change(self, whole: _Conversation, fields: Raw) -> Change:
        source, attributes = whole.source or _Source(), whole.attributes or {}
        by_customer = source.author is None or source.author.type in _CUSTOMERS
        contacts = dig(whole.contacts, "contacts")
        host = (urlsplit(self._api).hostname or "").replace("api.", "app.").replace(".io", ".com")
        content = {
            "subject": whole.title or source.subject or attributes.get("_default_title_"),
            "body": (source.body if by_customer else None) or attributes.get("_default_description_"),
            "customer_id": dig(contacts[0], "id") if contacts and isinstance(contacts, list) else None,
            "url": self._workspace and f"https://{host}/a/apps/{self._workspace}/conversations/{whole.id}",
            "fields": fields,
        }
        at = _began(whole) or whole.created_at
        return Change("intercom:created", whole.id, at, content, at, person=self.name)

    def _change_by(self, change: Change, step: _Step) -> Change:
        """Fin's changes can be marked as an admin's, so the author decides."""
        author = step.author or _Author()
        role: Actor = "customer" if author.type in _CUSTOMERS else "automation"
        if author.type == "admin" and not (author.from_ai_agent or step.part_type.endswith("_workflow")):
            role = "staff"
        # The fields of a call would be those of now, and not those of its time.
        content = change.content | {"fields": None}
        change = change._replace(id=f"intercom:{step.id}", at=step.created_at, content=content)
        return change._replace(actor=role) if role == "customer" else self._by(change, author.id, role)

    def _fields(self, whole: _Conversation, tags: list[_Tag]) -> Raw:
        fields: Raw = {
            field_name(name): field_value(value)
            for name, value in (whole.attributes or {}).items()
            if value is not None and not name.startswith("_default_") and not self._is_severity(name)
        }
        company = dig(whole.company, "name")
        fields |= {"organization": str(company)} if company else {}
        return fields | ({"tags": sorted(tag.name for tag in tags)} if whole.tags else {})

    def _is_severity(self, attribute: object) -> bool:
        return field_name(str(attribute)) == field_name(self.settings.intercom_severity_attribute)

    def _severity_set(self, step: _Step) -> str | None:
        """What the step set the severity to, "" if it cleared it, and None if it is about something else."""
        if self._is_severity(dig(step.event_details, "attribute", "name")):
            return str(field_value(dig(step.event_details, "value")))
        priority = dig(step.event_details, "current_priority")
        return None if priority is None else str(priority)

    def _severity_in(self, whole: _Conversation) -> str | None:
        held = [str(v) for name, v in (whole.attributes or {}).items() if v and self._is_severity(name)]
        return _severity(held[0] if held else whole.priority)

    def _fetch(self, ticket_id: str) -> _Conversation:
        try:
            answer = self._call("GET", f"/conversations/{ticket_id}")
        except NotFound:
            answer = self._call("GET", f"/tickets/{ticket_id}")
        if "id" not in (whole := answer.json()):
            raise Failure("malformed_output", "the answer holds no conversation")
        return shaped(whole, _Conversation)

    def standing(self, ticket_id: str) -> Standing:
        whole = self._fetch(ticket_id)
        finished = whole.state == "closed" or dig(whole.ticket_state, "category") == "resolved"
        name = self._severity_in(whole)
        if name and not finished and name not in get_args(Severity):
            raise Failure("policy", "the conversation's severity is not a known one, so it was left alone")
        return Standing(_NAMES.read(name), finished, "ticket" if whole.type == "ticket" else "conversation")

    def set_priority(self, ticket_id: str, wanted: Severity, note: str, standing: Standing) -> None:
        key = "ticket_attributes" if standing.stamp == "ticket" else "custom_attributes"
        attributes = {self.settings.intercom_severity_attribute: wanted}
        self._call("PUT", f"/{standing.stamp}s/{ticket_id}", {key: attributes})

    def leave_note(self, ticket_id: str, note: str, standing: Standing) -> None:
        admin = self.settings.intercom_own_account.split(",")[0].strip()
        body = {"message_type": "note", "type": "admin", "admin_id": admin, "body": escape(note)}
        self._call("POST", f"/{standing.stamp}s/{ticket_id}/reply", body)

    def last_setter(self, ticket_id: str) -> str | None:
        steps, _ = sifted(_steps_in(self._fetch(ticket_id).steps), _Step, ticket_id)
        setting = [step.author for step in steps if self._severity_set(step) is not None]
        return setting[-1].id if setting and setting[-1] else None

    def _headers(self) -> Mapping[str, str]:
        return {
            "Authorization": f"Bearer {revealed(self.settings.intercom_access_token)}",
            "Intercom-Version": _VERSION,
        }

    def _checked(self, answer: Reply) -> Reply:
        if answer.status == 429 and (reset := answer.headers.get("x-ratelimit-reset", "")).isdecimal():
            answer = answer._replace(retry_after=max(int(reset) - self.wall(), 1.0))
        return super()._checked(answer)


def _steps_in(steps: object) -> list[Any]:
    found = dig(steps, "conversation_parts") or dig(steps, "ticket_parts")
    return found if isinstance(found, list) else []


def _began(whole: _Conversation) -> Instant | None:
    """A conversation that the company began is a ticket from when the customer answers."""
    if not (whole.source and whole.source.author) or whole.source.author.type in _CUSTOMERS:
        return whole.created_at
    answered = dig(whole.first_contact_reply, "created_at")
    return float(answered) if isinstance(answered, int) and 0 < answered < 2**33 else None


def _tags_at(tags: list[_Tag], at: Instant) -> list[str]:
    return sorted(tag.name for tag in tags if (tag.applied_at or 0) <= at)


def _severity(name: str | None) -> str | None:
    """A name that is not known here is left for the rubric's aliases."""
    return None if name in _UNSET else _NAMES.read(name) or name
