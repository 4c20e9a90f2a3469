"""Zendesk's ticket events."""

import base64
import hmac
from datetime import datetime
from typing import Any

from sevwatch.check.files.helpdesks import STATUSES
from sevwatch.model.time import DAY, Instant
from sevwatch.streams.helpdesks.changes import Actor, Change, Part, Raw, parse
from sevwatch.streams.helpdesks.settings import HelpdeskSettings, is_among

_TICKET = "zen:event-type:ticket."
_SYSTEM = "-1"
_REPLAY_WINDOW = DAY
"""Wide, since a retry may keep its first timestamp and a replay is only a duplicate."""


class _Kind(Part):
    type: str


class _Author(Part):
    id: str | None = None
    is_staff: bool = False


class _Comment(Part):
    body: str | None = None
    is_public: bool = True
    author: _Author | None = None


class _Event(Part):
    current: Any = None
    comment: _Comment | None = None
    target_ticket_id: str | None = None


class _Detail(Part):
    id: str
    subject: str | None = None
    description: str | None = None
    priority: str | None = None
    type: str | None = None
    actor_id: str | None = None
    requester_id: str | None = None
    group_id: str | None = None
    created_at: str | None = None


class _Body(_Kind):
    id: str
    time: str
    detail: _Detail
    event: _Event | None = None


def is_signed(secret: str, body: bytes, timestamp: str, signature: str, now: Instant) -> bool:
    try:
        if abs(datetime.fromisoformat(timestamp).timestamp() - now) > _REPLAY_WINDOW:
            return False
    except (ValueError, OverflowError):
        return False
    right = base64.b64encode(hmac.digest(secret.encode(), timestamp.encode() + body, "sha256"))
    return hmac.compare_digest(right, signature.encode())


def read_zendesk(raw: bytes, settings: HelpdeskSettings) -> list[Raw]:
    """Empty for an event that says nothing about triage."""
    if not parse(raw, _Kind).type.startswith(_TICKET):
        return []
    body = parse(raw, _Body)
    detail, event = body.detail, body.event or _Event()
    change = _change(body, settings, detail.actor_id)
    current = str(event.current) if isinstance(event.current, str | int) else None
    match body.type.removeprefix(_TICKET):
        case "created":
            sent_up = is_among(settings.zendesk_escalation_groups, detail.group_id)
            escalated = change.escalated(detail.group_id, detail.priority) if sent_up else []
            return change.created(detail.priority) + escalated
        case "priority_changed":
            return change.prioritised(current)
        case "comment_added" if (comment := event.comment) and comment.body != detail.description:
            author = comment.author or _Author(id=detail.actor_id, is_staff=change.actor == "staff")
            change = _change(body, settings, author.id)
            if change.actor in ("customer", "staff"):
                change = change._replace(actor="staff" if author.is_staff else "customer")
            return change.commented(comment.body, public=comment.is_public)
        case "status_changed" if status := STATUSES.get((current or "").lower()):
            return change.moved(status)
        case "group_assignment_changed" if is_among(settings.zendesk_escalation_groups, current):
            return change.escalated(current, detail.priority)
        case "custom_status_changed" if is_among(settings.zendesk_escalation_statuses, current):
            return change.escalated(current, detail.priority)
        case "merged" if event.target_ticket_id:
            return [change.event("merged", into=event.target_ticket_id)]
        case "marked_as_spam" | "soft_deleted":
            return change.moved("resolved", "no_action")
    return []


def _change(body: _Body, settings: HelpdeskSettings, account: str | None) -> Change:
    detail, base = body.detail, settings.zendesk_url
    content = {
        "subject": detail.subject,
        "body": detail.description,
        "customer_id": detail.requester_id,
        "url": base and f"{base.rstrip('/')}/agent/tickets/{detail.id}",
        "fields": {"ticket_type": detail.type.lower()} if detail.type else None,
    }
    actor, person = _actor(account, detail, settings), settings.person("zendesk", account or _SYSTEM)
    return Change(
        f"zendesk:{body.id}", detail.id, body.time, actor, account, person, content, detail.created_at
    )


def _actor(account: str | None, detail: _Detail, settings: HelpdeskSettings) -> Actor:
    if is_among(settings.zendesk_own_account, account):
        return "sevwatch"
    if is_among(settings.zendesk_agent_accounts, account):
        return "agent"
    if account in (None, _SYSTEM):
        return "automation"
    return "customer" if account == detail.requester_id else "staff"
