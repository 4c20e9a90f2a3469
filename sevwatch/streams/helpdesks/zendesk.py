"""Zendesk: its ticket and messaging events, its export and audits, and its tickets' priorities.

A webhook and an audit share no id, so an event's id is made of what changed and when.
"""

import base64
import hmac
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import Annotated, Any, ClassVar
from urllib.parse import urlencode

from pydantic import BeforeValidator, Field

from sevwatch.check.files.helpdesks import STATUSES
from sevwatch.failures.repairs import Failure
from sevwatch.model.facts import Fact
from sevwatch.model.setting_types import Names, Token, Url, is_among, revealed
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, HOUR, Instant
from sevwatch.streams.helpdesks.base import Connector, Listed, Login, NotFound, SharedSettings, Standing
from sevwatch.streams.helpdesks.changes import Actor, Change, dated, field_name, field_value
from sevwatch.streams.helpdesks.transcripts import chat_lines
from sevwatch.streams.http_client import Reply
from sevwatch.streams.payloads import Moment, Part, Raw, dig, instant, parse, shaped, sifted

_TICKET = "zen:event-type:ticket."
_CHAT = "zen:event-type:messaging_ticket.message_added"
_CHAT_CHANNELS = ("chat", "chat_transcript", "native_messaging", "messaging", "whatsapp")
_CHAT_ACTORS: dict[str | None, Actor] = {"end_user": "customer", "agent": "staff"}
_PRIORITIES: Mapping[Severity, str] = {"P1": "urgent", "P2": "high", "P3": "normal", "P4": "low"}
_SYSTEM = "-1"
_BLACKED_OUT = "▇"
_BY_DELIVERY = "zendesk:"
"""The start of stored ids that were made of a webhook's own id."""
_REPLAY_WINDOW = DAY
"""Wide, since a retry may keep its first timestamp and a replay is only a duplicate."""


class ZendeskSettings(SharedSettings):
    zendesk_webhook_secret: Token | None = Field(None, description="Switches `/v1/hooks/zendesk` on.")
    zendesk_agent_accounts: Names = Field("", description="The user ids that the AI agent acts as, if any.")
    zendesk_own_account: Names = Field("", description="The user id that sevwatch writes back as.")
    zendesk_escalation_groups: Names = Field("", description="Ids of the groups that mean escalated.")
    zendesk_escalation_statuses: Names = Field("", description="Ids of custom statuses that mean escalated.")
    zendesk_url: Url | None = Field(None, description="`https://NAME.zendesk.com`, for links and the API.")
    zendesk_client_id: Token | None = Field(None, description="The OAuth client that polls and writes back.")
    zendesk_client_secret: Token | None = Field(None, description="Its secret.")


def _tags(value: object) -> list[str]:
    words = value if isinstance(value, list) else str(value or "").replace(",", " ").split()
    return sorted(map(str, words))


class _Typed(Part):
    type: str


class _Ticket(Part):
    id: str
    subject: str | None = None
    description: str | None = None
    priority: str | None = None
    status: str | None = None
    type: str | None = None
    tags: Annotated[list[str], BeforeValidator(_tags), Field(default_factory=list)]
    actor_id: str | None = None
    requester_id: str | None = None
    assignee_id: str | None = None
    organization_id: str | None = None
    group_id: str | None = None
    created_at: Moment | None = None
    updated_at: Moment | None = None
    via: Any = None


class _User(Part):
    id: str | None = None
    name: str = ""
    role: str | None = None
    type: str | None = None
    is_staff: bool = False


class _Me(Part):
    user: _User


class _Comment(Part):
    id: str | None = None
    body: str | None = None
    is_public: bool = True
    author: _User | None = None


class _WhatChanged(Part):
    current: Any = None
    previous: Any = None
    comment: _Comment | None = None
    message: _Comment | None = None
    actor: _User | None = None
    custom_field: Any = None
    target_ticket_id: str | None = None


class _TicketWebhook(_Typed):
    id: str
    time: Moment
    detail: _Ticket
    event: _WhatChanged | None = None


class _AuditEvent(_Typed):
    id: str | None = None
    field_name: str | None = None
    value: Any = None
    previous_value: Any = None
    author_id: str | None = None
    body: str | None = None
    public: bool = True
    comment_id: str | None = None
    via: Any = None


class _Audit(Part):
    author_id: str | None = None
    created_at: Moment
    via: Any = None
    events: list[_AuditEvent]


class _Export(Part):
    tickets: list[Any]
    after_cursor: str | None = None
    end_of_stream: bool


class Zendesk(Connector[ZendeskSettings]):
    name = "zendesk"
    ticket_ids = re.compile(r"[0-9]{1,20}")
    event_prefix = "zd:"
    credentials: ClassVar = {
        "zendesk_url": "your Zendesk's address, such as https://acme.zendesk.com",
        "zendesk_client_id": "the identifier of a confidential OAuth client, which an admin kept for "
        "sevwatch creates in Admin Center",
        "zendesk_client_secret": "that client's secret",
    }
    subscription = "a webhook that subscribes to ticket and messaging events"
    ticket_path = ("detail", "id")
    refusals: ClassVar = {403: "Zendesk forbids this to the OAuth client's creator, who must be an admin"}
    requests_per_minute = 150
    listings_per_minute = 9
    _token: str | None = None
    _looked_up_at = 0.0

    def is_signed(self, secret: str, body: bytes, headers: Mapping[str, str]) -> bool:
        timestamp = headers.get("x-zendesk-webhook-signature-timestamp", "")
        try:
            if abs(datetime.fromisoformat(timestamp).timestamp() - self.wall()) > _REPLAY_WINDOW:
                return False
        except (ValueError, OverflowError):
            return False
        right = base64.b64encode(hmac.digest(secret.encode(), timestamp.encode() + body, "sha256"))
        return hmac.compare_digest(right, headers.get("x-zendesk-webhook-signature", "").encode())

    def read(self, body: bytes) -> list[Raw]:
        if not parse(body, _Typed).type.startswith((_TICKET, _CHAT)):
            return []
        webhook = parse(body, _TicketWebhook)
        return self._as_stored(webhook.detail.id, self._webhook_events(webhook, webhook.detail))

    def _webhook_events(self, webhook: _TicketWebhook, ticket: _Ticket) -> list[Raw]:
        kind, event = webhook.type.removeprefix(_TICKET), webhook.event or _WhatChanged()
        at, order = dated(webhook.time, ticket.created_at if kind == "created" else ticket.updated_at)
        fields = {"tags": ticket.tags} | self._field("type", ticket.type)
        if not self.polled:
            # A webhook has only the organisation's id. Polling brings its name, which this must not replace.
            fields |= {"organization": ticket.organization_id} if ticket.organization_id else {}
        change = self._change(ticket, at, order, ticket.actor_id, fields)
        match kind:
            case "created":
                return self._created(change, ticket.priority, ticket.group_id)
            case "priority_changed":
                events = _prioritised(change, event.previous, event.current)
                return self._as_audited(ticket, change, event) or events
            case "status_changed" | "subject_changed" | "description_changed":
                return self._set(change, kind.removesuffix("_changed"), event.current, ticket.priority)
            case "group_assignment_changed":
                return self._set(change, "group_id", event.current, ticket.priority)
            case "custom_status_changed":
                return self._set(change, "custom_status_id", event.current, ticket.priority)
            case "tags_changed" | "type_changed" | "organization_changed":
                changed = kind.removesuffix("_changed")
                return _edited(change, {name: v for name, v in fields.items() if name.endswith(changed)})
            case "custom_field_changed":
                title = dig(event.custom_field, "title") or f"field {dig(event.custom_field, 'id')}"
                return _edited(change, {field_name(str(title)): field_value(event.current)})
            case "comment_added" if (comment := event.comment) and comment.body != ticket.description:
                author = comment.author or _User(id=ticket.actor_id, is_staff=change.actor == "staff")
                said = self._by(change, author.id, _role(ticket, author.id, staff=author.is_staff))
                said = said._replace(id=f"zd:comment-{comment.id or webhook.id}")
                return self._commented(said, ticket, comment.body, comment.is_public, {})
            case "comment_redacted" | "comment_made_private":
                return self._redacted(change, ticket, event.comment.id if event.comment else None)
            case "merged" if event.target_ticket_id:
                return [change._replace(id="zd:merged").event("merged", into=event.target_ticket_id)]
            case "marked_as_spam" | "soft_deleted":
                return self._set(change, "status", "deleted")
            case "undeleted":
                status = None if (ticket.status or "").lower() == "deleted" else ticket.status
                return self._set(change, "status", status or "open")
            case "permanently_deleted":
                return change._replace(id="zd:scrubbed").deleted()
        if kind == _CHAT and event.message and event.actor:
            said = self._by(change, event.actor.id, _CHAT_ACTORS.get(event.actor.type, "automation"))
            at, order = dated(webhook.time, webhook.time // 1)
            return _chatted(said._replace(at=at, order=order), event.message.body or "")
        return []

    def _as_audited(self, ticket: _Ticket, change: Change, event: _WhatChanged) -> list[Raw]:
        """A trigger acts in the name of whoever set it off, and only the audit tells the two apart."""
        if change.actor in ("staff", "sevwatch") and self.polled and self.ticket_ids.fullmatch(ticket.id):
            with suppress(Failure):
                for audit in self._audits(ticket.id)[0]:
                    for each in audit.events if abs(audit.created_at - change.at) <= 2 else ():
                        if each.field_name == "priority" and _lowered(each.value) == _lowered(event.current):
                            setter = self._setter(change, audit, each)
                            return _prioritised(setter, event.previous, event.current)
        return []

    def identify(self) -> Login:
        user = self._get("/api/v2/users/me", _Me).user
        if user.id is None:
            raise Failure("authorization", "Zendesk treats the OAuth client as a visitor who is signed out")
        return Login(user.id, user.name)

    def changed(self, since: Instant, token: str | None) -> tuple[list[Listed], str | None]:
        if self.wall() - self._looked_up_at > HOUR:
            self._looked_up_at = self.wall()
            self._records.clear()
        query = urlencode({"cursor": token} if token else {"start_time": int(since)})
        page = self._get(f"/api/v2/incremental/tickets/cursor?{query}", _Export)
        if not (page.end_of_stream or page.after_cursor):
            raise Failure("malformed_output", "the export neither ends nor says how to go on")
        tickets = [self._listed(item, "id", _time_key(item)) for item in page.tickets]
        return tickets, None if page.end_of_stream else page.after_cursor

    def history(self, ticket: Listed) -> list[Raw]:
        now = shaped(ticket.data, _Ticket)
        if now.status != "deleted":
            return self._as_stored(now.id, self._audit_events(now))
        if not self.stored.ticket(now.id).facts:
            return []
        change = self._change(now, now.updated_at or ticket.updated, 0, None, {})._replace(actor="staff")
        if now.subject == "SCRUBBED":
            return change._replace(id="zd:scrubbed").deleted()
        return self._as_stored(now.id, self._set(change, "status", "deleted"))

    def _audit_events(self, ticket: _Ticket) -> list[Raw]:
        audits, events = self._audits(ticket.id)
        fields: Raw = {"tags": []}
        values: dict[str | None, Any] = {}
        hidden = {e.comment_id for audit in audits for e in audit.events if e.type == "CommentPrivacyChange"}
        for order, audit in enumerate(audits):
            made = [each for each in audit.events if each.type in ("Create", "Change")]
            values |= {each.field_name: each.value for each in made}
            edits = {k: v for each in made for k, v in self._field(each.field_name, each.value).items()}
            fields = fields | edits
            change = self._change(ticket, audit.created_at, order, audit.author_id, fields, looking_up=True)
            change.content["subject"] = values.get("subject") or ticket.subject
            priority = _lowered(values.get("priority"))
            first = order == 0 and audit.created_at - (ticket.created_at or audit.created_at) <= 2
            if first:
                events += self._created(change, priority, _lowered(values.get("group_id")))
                # What the webhook of a new ticket lacks, since its event may be the one that is kept.
                more = {k: v for k, v in edits.items() if k not in ("tags", "ticket_type") and v != ""}
                events += change.edited(more)
            else:
                events += _edited(change, edits)
            for each in () if first else made:
                if each.field_name == "priority":
                    events += _prioritised(self._setter(change, audit, each), each.previous_value, each.value)
                else:
                    events += self._set(change, each.field_name, each.value, priority)
            for each in [each for each in audit.events if each.type in ("Comment", "VoiceComment")][first:]:
                author = each.author_id or audit.author_id
                said = self._by(change, author, _role(ticket, author, staff=self._is_staff(author)))
                said = said._replace(id=f"zd:comment-{each.id}")
                speakers = self._speakers(ticket, audits) if (each.body or "").startswith("(") else {}
                events += self._commented(said, ticket, each.body, each.public or each.id in hidden, speakers)
                if dig(audit.via, "source", "rel") == "merge" and values.get("status") == "closed":
                    into = re.findall(r"#([0-9]+)", each.body or "")[:1]
                    events += (change._replace(id="zd:merged").event("merged", into=other) for other in into)
            for each in audit.events:
                if each.type in ("CommentRedactionEvent", "CommentPrivacyChange"):
                    events += self._redacted(change, ticket, each.comment_id)
        return events

    def _setter(self, change: Change, audit: _Audit, event: _AuditEvent) -> Change:
        via = event.via or audit.via
        if dig(via, "channel") == "rule" and dig(via, "source", "rel") != "macro":
            return change._replace(actor="automation")
        # The OAuth client acts as the admin who created it, who may also work on tickets.
        in_person = change.actor == "sevwatch" and dig(via, "channel") == "web"
        return change._replace(actor="staff") if in_person else change

    def _change(
        self, ticket: _Ticket, at: Instant, order: int, by: str | None, fields: Raw, looking_up: bool = False
    ) -> Change:
        content = {
            "subject": ticket.subject,
            "body": ticket.description,
            "customer_id": ticket.requester_id,
            "url": self.settings.zendesk_url and f"{self._api}/agent/tickets/{ticket.id}",
            "fields": fields,
        }
        change = Change("zd:created", ticket.id, at, content, ticket.created_at, order)
        staff = not looking_up or by == ticket.requester_id or self._is_staff(by)
        return self._by(change, by, _role(ticket, by, staff=staff))

    def _created(self, change: Change, priority: str | None, group: str | None) -> list[Raw]:
        """Zendesk has no default, but many accounts have a trigger that starts every ticket at Normal."""
        events = self._set(change, "group_id", group, priority)
        awaits_agent = self.settings.zendesk_agent_accounts and change.actor != "agent"
        if not priority or (awaits_agent and _lowered(priority) == "normal"):
            return change.opened(priority) + events
        setter = change if change.actor == "agent" else change._replace(actor="automation")
        return change.opened() + _prioritised(setter, None, priority) + events

    def _set(
        self, change: Change, field: str | None, value: object, priority: str | None = None
    ) -> list[Raw]:
        """A field other than the priority was changed. `priority` is the one at which it then stood."""
        word, second = _lowered(value), int(change.at)
        change = change._replace(id=f"zd:{field}-{word}@{second}")
        match field:
            case "status" if word in ("deleted", "scrubbed"):
                return change.moved("resolved", "no_action")
            case "status" if status := STATUSES.get(word or ""):
                return change.moved(status)
            case "group_id" if is_among(self.settings.zendesk_escalation_groups, word):
                return change.escalated(word, priority)
            case "custom_status_id" if is_among(self.settings.zendesk_escalation_statuses, word):
                return change.escalated(word, priority)
            case "subject" | "description" if _BLACKED_OUT not in (word or ""):
                return self._reworded(change._replace(id=f"zd:{field}@{second}"), priority)
        return []

    def _commented(
        self, said: Change, ticket: _Ticket, body: str | None, public: bool, speakers: Mapping[str, Actor]
    ) -> list[Raw]:
        """A chat ends as one comment that holds everyone's words."""
        may_be_chat = said.actor == "automation" or _lowered(dig(ticket.via, "channel")) in _CHAT_CHANNELS
        if not (may_be_chat and (lines := chat_lines(body or "", ticket.created_at or 0.0, said.at))):
            return said.commented(body, public=public)
        named = re.findall(r"(?:Conversation|Chat) with (.+)", f"{ticket.subject}\n{ticket.description}")
        speakers = {**speakers, **dict.fromkeys(map(str.strip, named), "customer")}
        # Unless the customer is recognised, anyone may be the customer, and their words must not go unread.
        other: Actor = "automation" if "customer" in (speakers.get(x.speaker) for x in lines) else "customer"
        events = []
        for order, (at, speaker, words) in enumerate(lines):
            events += _chatted(said._replace(at=at, order=order, actor=speakers.get(speaker, other)), words)
        return events

    def _redacted(self, change: Change, ticket: _Ticket, comment_id: str | None) -> list[Raw]:
        """Where the comment cannot be told from others, they lose their words too."""
        stored = [fact.id for fact in self.stored.ticket(ticket.id).facts if fact.at <= change.at]
        ids = [f"zd:comment-{comment_id}:message"]
        if _BLACKED_OUT in (ticket.description or ""):
            ids += ["zd:created:opened", *self.stored.describing(ticket.id)]
        if ids[0] not in stored:
            # Polling finds an older comment by its time.
            unsure = ("zd:chat-",) if self.polled else ("zd:chat-", _BY_DELIVERY)
            ids += (each for each in stored if each.startswith(unsure) and each.endswith(":message"))
        return change.redacted(*dict.fromkeys(ids))

    def _as_stored(self, ticket_id: str, events: list[Raw]) -> list[Raw]:
        """A change that is stored under another id gets that id, and so counts once."""
        own = {event.get("id") for event in events}
        others = [fact for fact in self.stored.ticket(ticket_id).facts if fact.id not in own] if own else []
        twins = {}
        for event in events:
            if twin := next((fact for fact in others if _is_twin(fact, event)), None):
                others.remove(twin)
                twins[event["id"]] = twin.id
        return [e | {key: twins[e[key]] for key in ("id", "redacts") if e.get(key) in twins} for e in events]

    def _field(self, name: str | None, value: object) -> Raw:
        match name:
            case "tags":
                return {"tags": _tags(value)}
            case "type" if value:
                return {"ticket_type": _lowered(value)}
            case "organization_id":
                known = value and self._record("organization", value).get("name")
                return {"organization": str(known or value or "")}
            case str() if name.isdigit():
                title = self._record("ticket_field", name).get("title") or f"field {name}"
                return {field_name(str(title)): field_value(value)}
        return {}

    def _is_staff(self, account: str | None) -> bool:
        return self._record("user", account).get("role") != "end-user"

    def _speakers(self, ticket: _Ticket, audits: list[_Audit]) -> dict[str, Actor]:
        speakers: dict[str, Actor] = {}
        for account in (ticket.assignee_id, *(audit.author_id for audit in audits), ticket.requester_id):
            role = self._actor(account, _role(ticket, account, staff=self._is_staff(account)))
            speakers[str(self._record("user", account).get("name"))] = role
        return speakers

    @cached_property
    def _records(self) -> dict[str, Raw]:
        return {}

    def _record(self, kind: str, key: object) -> Raw:
        """Empty for a user, organisation or field that is gone."""
        path = f"/api/v2/{kind}s/{key}"
        if path not in self._records and self.ticket_ids.fullmatch(str(key)):
            try:
                record = self._get_part(path, dict, kind)
            except NotFound:
                record = {}
            self._records[path] = {name: record.get(name) for name in ("name", "title", "role")}
        return self._records.get(path, {})

    def _audits(self, ticket_id: str) -> tuple[list[_Audit], list[Raw]]:
        """Oldest first, with the dead letters of those that cannot be read."""
        items: list[object] = []
        query: dict[str, object] = {"page[size]": 100}
        while True:
            page = self._call("GET", f"/api/v2/tickets/{ticket_id}/audits?{urlencode(query)}").json()
            after = dig(page, "meta", "after_cursor")
            more = dig(page, "meta", "has_more")
            stuck = more and after in (None, query.get("page[after]"))
            if stuck or not isinstance(page.get("audits"), list):
                raise Failure("malformed_output", "the answer holds no audits, or no way to the rest")
            items += page["audits"]
            if not more:
                break
            query["page[after]"] = after
        if not items:
            raise Failure("malformed_output", "a ticket came without the audit of its creation")
        audits, letters = sifted(items, _Audit, ticket_id)
        return sorted(audits, key=lambda audit: audit.created_at), letters

    def standing(self, ticket_id: str) -> Standing:
        ticket = self._get_part(f"/api/v2/tickets/{ticket_id}", dict, "ticket")
        levels = (level for level, name in _PRIORITIES.items() if name == ticket.get("priority"))
        finished = ticket.get("status") in ("solved", "closed")
        return Standing(next(levels, None), finished, ticket.get("updated_at"))

    def set_priority(self, ticket_id: str, wanted: Severity, note: str, standing: Standing) -> None:
        change = {
            "priority": _PRIORITIES[wanted],
            "comment": {"body": note, "public": False},
            # With these, a change made since the read is a conflict, and the decision is made again.
            "safe_update": True,
            "updated_stamp": standing.stamp,
        }
        self._call("PUT", f"/api/v2/tickets/{ticket_id}", {"ticket": change})

    def leave_note(self, ticket_id: str, note: str, standing: Standing) -> None:
        pass

    def last_setter(self, ticket_id: str) -> str | None:
        audits = reversed(self._audits(ticket_id)[0])
        return next((a.author_id for a in audits if any(e.field_name == "priority" for e in a.events)), None)

    def _headers(self) -> Mapping[str, str]:
        if self._token is None:
            login = {
                "grant_type": "client_credentials",
                "client_id": revealed(self.settings.zendesk_client_id),
                "client_secret": revealed(self.settings.zendesk_client_secret),
                "scope": "read write" if getattr(self.settings, "write_back", None) == self.name else "read",
            }
            answer = self._ask("POST", "/oauth/tokens", login, {})
            if answer.status in (400, 401):
                cause = "Zendesk does not know this OAuth client's identifier and secret"
                raise Failure("authorization", f"HTTP {answer.status}; {cause}")
            if answer.status == 404:
                raise Failure("authorization", "HTTP 404; no Zendesk is at SEVWATCH_ZENDESK_URL")
            if not isinstance(token := self._checked(answer).json().get("access_token"), str):
                raise Failure("malformed_output", "the answer holds no access token")
            self._token = token
        return {"Authorization": f"Bearer {self._token}"}

    def _checked(self, answer: Reply) -> Reply:
        if answer.status == 401:
            self._token = None
            raise Failure("authorization", "HTTP 401; the access token was refused", expired=True)
        return super()._checked(answer)


def _lowered(value: object) -> str | None:
    """Webhooks write in upper case, and audits in lower."""
    return str(value).lower()[:100] or None if isinstance(value, str | int) else None


def _time_key(ticket: object) -> str:
    """What Zendesk does to a ticket itself, such as scrubbing it, moves only the first of these."""
    return "generated_timestamp" if dig(ticket, "generated_timestamp") else "updated_at"


def _role(ticket: _Ticket, account: str | None, *, staff: bool) -> Actor:
    if account in (None, _SYSTEM):
        return "automation"
    return "staff" if staff and account != ticket.requester_id else "customer"


def _digest(content: object) -> str:
    """Short, so that it tells a ticket's events apart and says next to nothing of their words."""
    return blake2b(repr(content).encode(), digest_size=4).hexdigest()


def _prioritised(change: Change, previous: object, current: object) -> list[Raw]:
    # A customer cannot set a priority, so a trigger did it in their name.
    by = change._replace(actor="automation") if change.actor == "customer" else change
    # A call and a review share the id, since a webhook and an audit may disagree on who made the change.
    one_id = {"id": f"zd:priority-{_lowered(previous)}-{_lowered(current)}@{int(change.at)}:priority"}
    return [event | one_id for event in by.prioritised(_lowered(current))]


def _edited(change: Change, fields: Raw) -> list[Raw]:
    """An event for each field, as webhooks have it."""
    events = []
    for name, value in fields.items():
        events += change._replace(id=f"zd:{_digest((name, value))}@{int(change.at)}").edited({name: value})
    return events


def _chatted(said: Change, words: str) -> list[Raw]:
    """The words are all that a live message and its line in the transcript have in common."""
    return said._replace(id=f"zd:chat-{_digest(words.split())}").commented(words, public=True)


def _is_twin(fact: Fact, event: Raw) -> bool:
    """Whether a stored fact is the same change as this event, under another id."""
    if "id" not in event or event["type"] == "ticket.erased":
        return False
    apart = abs(fact.at - instant(event["at"]))
    if fact.id.startswith(_BY_DELIVERY):
        kind = re.sub("classified|reviewed", "priority", fact.id.rpartition(":")[2])
        return apart < 10 and event["id"].endswith(f":{kind}")
    return apart <= 2 and re.sub(r"@\d+", "", fact.id) == re.sub(r"@\d+", "", event["id"])
