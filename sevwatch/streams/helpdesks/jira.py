"""Jira's issue and comment events."""

import hmac
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from sevwatch.check.files.helpdesks import OUTCOMES, STATUSES
from sevwatch.check.files.json_records import document_text
from sevwatch.check.files.rows import column_key
from sevwatch.model.time import rfc3339
from sevwatch.streams.helpdesks.changes import Actor, Change, Part, Raw, parse
from sevwatch.streams.helpdesks.settings import HelpdeskSettings, is_among

_READ = ("jira:issue_created", "jira:issue_updated", "comment_created")
_GROUP_FIELDS = ("assignee", "component", "components", "team")
_YEAR_9000 = 221_845_392_000_000


class _Kind(Part):
    name: str = Field(alias="webhookEvent")


class _User(Part):
    account_id: str | None = Field(None, alias="accountId")
    account_type: str | None = Field(None, alias="accountType")
    name: str | None = None

    @property
    def id(self) -> str | None:
        """Jira Data Center has user names, and no account ids."""
        return self.account_id or self.name


class _Named(Part):
    name: str | None = None


class _Category(Part):
    key: str | None = None


class _Status(_Named):
    category: _Category | None = Field(None, alias="statusCategory")


class _Fields(Part):
    summary: str | None = None
    description: Any = None
    created: str | None = None
    priority: _Named | None = None
    status: _Status | None = None
    resolution: _Named | None = None
    issuetype: _Named | None = None
    reporter: _User | None = None


class _Issue(Part):
    key: str
    address: str = Field("", alias="self")
    fields: _Fields = _Fields()


class _Item(Part):
    field: str = ""
    field_id: str | None = Field(None, alias="fieldId")
    to: str | None = None
    name: str | None = Field(None, alias="toString")

    def is_about(self, *fields: str) -> bool:
        return self.field_id in fields or self.field.lower() in fields


class _Changelog(Part):
    id: str | None = None
    items: tuple[_Item, ...] = ()


class _Comment(Part):
    id: str
    body: Any = None
    author: _User | None = None
    public: bool = Field(True, alias="jsdPublic")
    visibility: Any = None


class _Body(_Kind):
    timestamp: Annotated[int, Field(ge=0, lt=_YEAR_9000)]
    issue: _Issue
    user: _User | None = None
    changelog: _Changelog | None = None
    comment: _Comment | None = None


def is_signed(secret: str, body: bytes, signature: str) -> bool:
    right = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    return hmac.compare_digest(right.encode(), signature.encode())


def read_jira(
    raw: bytes, settings: HelpdeskSettings, reporter_of: Callable[[str], str | None] = lambda key: None
) -> list[Raw]:
    """Empty for an event that says nothing about triage. A comment's event does not name the reporter."""
    if parse(raw, _Kind).name not in _READ:
        return []
    body = parse(raw, _Body)
    key, fields, changelog = body.issue.key, body.issue.fields, body.changelog or _Changelog()
    priority = _severity(fields.priority.name if fields.priority else None, settings)
    if body.name == "jira:issue_created":
        # Its changelog lists the first value of each field, which is no change.
        return _change(body, settings, "created", body.user).created(priority)
    change = _change(body, settings, changelog.id or str(body.timestamp), body.user)
    events: dict[str, Raw] = {}
    for item in changelog.items:
        events |= {event["id"]: event for event in _changed(change, item, fields, priority, settings)}
    if comment := body.comment:
        said = _change(body, settings, f"comment-{comment.id}", comment.author)
        reporter = fields.reporter.id if fields.reporter else reporter_of(key)
        if said.actor == "staff" and said.account == reporter:
            said = said._replace(actor="customer")
        public = comment.public and not comment.visibility
        return [*events.values(), *said.commented(_words(comment.body), public=public)]
    return list(events.values())


def _changed(
    change: Change, item: _Item, fields: _Fields, priority: str | None, settings: HelpdeskSettings
) -> list[Raw]:
    if item.is_about("priority"):
        return change.prioritised(_severity(item.name, settings))
    if item.is_about("status"):
        status = STATUSES.get(column_key(item.name or ""), "open")
        if category := fields.status and fields.status.name == item.name and fields.status.category:
            status = "resolved" if category.key == "done" else "open" if status == "resolved" else status
        outcome = OUTCOMES.get(column_key((fields.resolution and fields.resolution.name) or ""))
        sent_up = is_among(settings.jira_escalation_statuses, item.to, item.name)
        moved = change.moved(status, outcome if status == "resolved" else None)
        return (change.escalated(item.name, priority) if sent_up else []) + moved
    if item.is_about(*_GROUP_FIELDS) and is_among(settings.jira_escalation_groups, item.to, item.name):
        return change.escalated(item.name or item.to, priority)
    return []


def _change(body: _Body, settings: HelpdeskSettings, name: str, user: _User | None) -> Change:
    issue, fields, account = body.issue, body.issue.fields, user.id if user else None
    base = settings.jira_url or issue.address.partition("/rest/")[0]
    kind = fields.issuetype and fields.issuetype.name
    content = {
        "subject": fields.summary,
        "body": _words(fields.description),
        "customer_id": fields.reporter and fields.reporter.id,
        "url": f"{base.rstrip('/')}/browse/{issue.key}" if base else None,
        "fields": {"ticket_type": kind.lower()} if kind else None,
    }
    at, person = rfc3339(body.timestamp / 1000), settings.person("jira", account or "unknown")
    return Change(
        f"jira:{name}", issue.key, at, _actor(user, settings), account, person, content, fields.created
    )


def _actor(user: _User | None, settings: HelpdeskSettings) -> Actor:
    if user is None or user.id is None:
        return "automation"
    if is_among(settings.jira_own_account, user.id):
        return "sevwatch"
    if is_among(settings.jira_agent_accounts, user.id):
        return "agent"
    return (
        "automation"
        if user.account_type == "app"
        else "customer"
        if user.account_type == "customer"
        else "staff"
    )


def _severity(name: str | None, settings: HelpdeskSettings) -> str | None:
    """A name that the setting lacks is left for the rubric's aliases."""
    known = {each.casefold(): level for each, level in settings.jira_priorities.items()}
    return known.get(name.casefold(), name) if name and name != "Undefined" else None


def _words(text: object) -> str | None:
    return text if isinstance(text, str) else document_text(text).strip() or None
