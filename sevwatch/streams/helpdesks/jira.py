"""Jira Cloud and Data Center: issue and comment events, search and changelogs, and issues' priorities."""

import base64
import hmac
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import urlsplit

from msgspec import DecodeError, json
from pydantic import ConfigDict, Field

from sevwatch.check.files.helpdesks import OUTCOMES, STATUSES
from sevwatch.check.files.json_records import document_text
from sevwatch.check.files.rows import column_key
from sevwatch.failures.repairs import Failure
from sevwatch.model.setting_types import Names, Token, Url, is_among, revealed
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE, Instant
from sevwatch.streams.helpdesks.base import Connector, Listed, Login, NotFound, SharedSettings, Standing
from sevwatch.streams.helpdesks.changes import Actor, Change, dated, field_name, field_value
from sevwatch.streams.http_client import Reply
from sevwatch.streams.payloads import Moment, Part, Raw, dig, parse, sifted

_WEBHOOKS_READ = (
    "jira:issue_created",
    "jira:issue_updated",
    "jira:issue_deleted",
    "comment_created",
    "comment_deleted",
)
_GROUP_FIELDS = ("assignee", "component", "components", "team")
_INTERNAL = [{"key": "sd.public.comment", "value": {"internal": True}}]
_CUSTOM = "customfield_"
_PAGE = 100
_PRIORITIES: dict[str, Severity] = {
    "Highest": "P1",
    "High": "P2",
    "Medium": "P3",
    "Low": "P4",
    "Lowest": "P4",
    "Blocker": "P1",
    "Critical": "P2",
    "Major": "P3",
    "Minor": "P4",
    "Trivial": "P4",
}


class JiraSettings(SharedSettings):
    jira_webhook_secret: Token | None = Field(None, description="Switches `/v1/hooks/jira` on.")
    jira_agent_accounts: Names = Field("", description="The account ids that the AI agent acts as, if any.")
    jira_own_account: Names = Field("", description="The account id that sevwatch writes back as.")
    jira_staff_accounts: Names = Field("", description="If set, every other person counts as a customer.")
    jira_escalation_statuses: Names = Field("Escalated", description="Statuses that mean escalated.")
    jira_escalation_groups: Names = Field("", description="Teams, components or assignees that mean it.")
    jira_priorities: dict[str, Severity] = Field(
        _PRIORITIES,
        description="Priority names as severities. Setting it replaces them all, and other names go"
        " through the rubric's aliases. Write-back uses the first of each.",
    )
    jira_query: str | None = Field(
        None,
        description="The issues to poll, in JQL: `project = SUP`. Unset, all that the account can see; or"
        " beside a webhook, service projects and the projects of the latest 2,000 tickets.",
    )
    jira_url: Url | None = Field(None, description="`https://NAME.atlassian.net`, for links and the API.")
    jira_api_url: Url | None = Field(
        None, description="For a token with scopes: `https://api.atlassian.com/ex/jira/CLOUD_ID`."
    )
    jira_email: Token | None = Field(
        None, description="The address of the account that polls and writes back. Unset for Data Center."
    )
    jira_api_token: Token | None = Field(None, description="Its API token, or personal access token.")


class _WebhookName(Part):
    name: str = Field(alias="webhookEvent")


class _Account(Part):
    account_id: str | None = Field(None, alias="accountId")
    account_type: str | None = Field(None, alias="accountType")
    name: str | None = None
    shown: str = Field("", alias="displayName")

    @property
    def id(self) -> str | None:
        """Jira Data Center has user names, and no account ids."""
        return self.account_id or self.name


class _Named(Part):
    name: str | None = None
    category: Any = Field(None, alias="statusCategory")


class _Fields(Part):
    model_config = ConfigDict(extra="allow")

    summary: str | None = None
    description: Any = None
    created: Moment | None = None
    updated: Moment | None = None
    priority: _Named | None = None
    status: _Named | None = None
    resolution: _Named | None = None
    issuetype: _Named | None = None
    reporter: _Account | None = None
    creator: _Account | None = None
    labels: list[str] | None = None


class _Issue(Part):
    key: str
    address: str = Field("", alias="self")
    fields: _Fields = _Fields()
    names: dict[str, str | None] = Field(default_factory=dict)


class _FieldChange(Part):
    field: str = ""
    field_id: str | None = Field(None, alias="fieldId")
    field_type: str | None = Field(None, alias="fieldtype")
    to: str | None = None
    name: str | None = Field(None, alias="toString")
    was: str | None = Field(None, alias="fromString")

    def is_about(self, *fields: str) -> bool:
        return self.field_id in fields or self.field.lower() in fields

    def as_fields(self, value: str | None) -> Raw:
        """A webhook names a new issue's custom fields by id alone, so a change goes under both names."""
        if self.is_about("labels"):
            return {"tags": sorted((value or "").split())}
        if self.is_about("issuetype"):
            return {"ticket_type": (value or "").lower()}
        if self.is_about("rank") or not (self.field_type == "custom" or _CUSTOM in (self.field_id or "")):
            return {}
        return dict.fromkeys(filter(None, (_titled(self.field), self.field_id)), field_value(value))


class _Changelog(Part):
    id: str | None = None
    items: tuple[_FieldChange, ...] = ()


class _LogEntry(_Changelog):
    author: _Account | None = None
    created: Moment


class _IssueComment(Part):
    id: str
    body: Any = None
    author: _Account | None = None
    created: Moment | None = None
    public: bool = Field(True, alias="jsdPublic")
    visibility: Any = None
    properties: tuple[Any, ...] = ()


class _IssueWebhook(_WebhookName):
    timestamp: Moment
    issue: _Issue
    user: _Account | None = None
    changelog: _Changelog | None = None
    comment: _IssueComment | None = None


class _Search(Part):
    issues: list[Any]
    token: str | None = Field(None, alias="nextPageToken")
    total: int = 0


class Jira(Connector[JiraSettings]):
    name = "jira"
    ticket_ids = re.compile(r"[A-Z][A-Z0-9_]{0,99}-[0-9]{1,12}")
    event_prefix = "jira:"
    credentials: ClassVar = {
        "jira_url": "your Jira's address, such as https://acme.atlassian.net",
        "jira_email": "the address of an account that can browse the projects (not for Data Center)",
        "jira_api_token": "that account's API token, or in Data Center its personal access token",
    }
    subscription = "an admin webhook with a secret, for created, updated and deleted issues and comments"
    ticket_path = ("issue", "key")
    refusals: ClassVar = {
        401: "Jira refuses the token. It is wrong or has expired, is not that of SEVWATCH_JIRA_EMAIL, or has "
        "scopes and needs SEVWATCH_JIRA_API_URL",
        403: "the Jira account lacks a permission: Browse projects, and for write-back Edit issues",
    }
    requests_per_minute = 600

    def missing_credentials(self) -> list[str]:
        host = urlsplit(self.settings.jira_url or "").hostname or ".atlassian.net"
        in_cloud = host.endswith(".atlassian.net")
        return [name for name in super().missing_credentials() if in_cloud or name != "jira_email"]

    def is_signed(self, secret: str, body: bytes, headers: Mapping[str, str]) -> bool:
        right = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
        return hmac.compare_digest(right.encode(), headers.get("x-hub-signature", "").encode())

    def read(self, body: bytes) -> list[Raw]:
        if parse(body, _WebhookName).name not in _WEBHOOKS_READ:
            return []
        webhook = parse(body, _IssueWebhook)
        issue, fields, comment = webhook.issue, webhook.issue.fields, webhook.comment
        priority = self._severity(_name_of(fields.priority))
        if webhook.name == "jira:issue_created":
            # Its changelog lists the first value of each field, which is no change.
            at, _ = dated(webhook.timestamp, fields.created)
            return _created(self._change(issue, "created", at, webhook.user), priority)
        fields.reporter = fields.reporter or self._reporter(issue.key, comment.author if comment else None)
        changelog = webhook.changelog or _Changelog()
        at, _ = dated(webhook.timestamp, fields.updated)
        change = self._change(issue, changelog.id or str(round(webhook.timestamp * 1000)), at, webhook.user)
        if webhook.name == "jira:issue_deleted":
            return change.deleted()
        if comment and webhook.name == "comment_deleted":
            return change.redacted(f"jira:comment-{comment.id}:message")
        done = {fields.status.name: dig(fields.status.category, "key")} if fields.status else {}
        outcome = _name_of(fields.resolution)
        events = self._logged(change, changelog, priority, done, outcome)
        if comment:
            events += self._commented(issue, comment, dated(webhook.timestamp, comment.created)[0])
        return events

    def _reporter(self, key: str, author: _Account | None) -> _Account | None:
        """A comment's webhook does not name the reporter."""
        if known := self.stored.customer(key):
            return _Account(name=known)
        if author and author.account_type != "customer" and self.polled and self.ticket_ids.fullmatch(key):
            with suppress(Failure):
                return self._get(f"{self._rest}/issue/{key}?fields=reporter", _Issue).fields.reporter
        return None

    def identify(self) -> Login:
        """An expired token is served as a visitor, who finds no issues. Only here is that an error."""
        user = self._get(f"{self._rest}/myself", _Account)
        if user.id is None:
            raise Failure("authorization", self.refusals[401])
        return Login(user.id, user.shown)

    def changed(self, since: Instant, token: str | None) -> tuple[list[Listed], str | None]:
        # A time relative to now does not depend on the account's zone. A token is good for one wording only.
        minutes, _, token = (token or f"{math.ceil((self.wall() - since) / MINUTE)} ").partition(" ")
        chosen = f"({self.settings.jira_query}) AND " if self.settings.jira_query else ""
        # Newest first, an issue that changes between two pages moves no other to a page already read.
        jql = f"{chosen}updated >= -{minutes}m ORDER BY updated DESC"
        search: Raw = {"jql": jql, "fields": ["updated", "project"], "maxResults": _PAGE}
        if self._in_cloud:
            search |= {"nextPageToken": token} if token else {}
            page = self._get("/rest/api/3/search/jql", _Search, search)
        else:
            page = self._get("/rest/api/2/search", _Search, search | {"startAt": int(token or 0)})
            if (end := int(token or 0) + len(page.issues)) < page.total:
                page.token = str(end)
        tickets = [self._listed(item, "key", "fields", "updated") for item in page.issues]
        return self._watched(tickets), page.token and f"{minutes} {page.token}"

    def _watched(self, tickets: list[Listed]) -> list[Listed]:
        """A webhook has a filter that sevwatch cannot see. Polling must not bring in the rest of the site."""
        if self.settings.jira_query or not (tickets and self.settings.jira_webhook_secret):
            return tickets
        projects = {key.rpartition("-")[0] for key in self.stored.recent_ids()}
        return [
            each
            for each in tickets
            if each.id.rpartition("-")[0] in projects
            or dig(each.data, "fields", "project", "projectTypeKey") in (None, "service_desk")
        ]

    def history(self, ticket: Listed) -> list[Raw]:
        path = f"{self._rest}/issue/{ticket.id}"
        issue = self._get(f"{path}?expand=names", _Issue)
        entries, events = self._changelog(ticket.id)
        comments = self._pages(f"{path}/comment?orderBy=created&expand=properties&", "comments")
        # Back to how the issue was created, and then forward again.
        fields, summary = _fields(issue), issue.fields.summary
        priority = _name_of(issue.fields.priority)
        for item in reversed([item for entry in entries for item in entry.items]):
            fields |= item.as_fields(item.was)
            priority = item.was if item.is_about("priority") else priority
            summary = item.was if item.is_about("summary") else summary
        fields = {name: value for name, value in fields.items() if value != ""}
        creator = issue.fields.creator or issue.fields.reporter
        created = self._change(issue, "created", issue.fields.created or ticket.updated, creator)
        created.content.update(fields=fields, subject=summary)
        # The webhook's event may be the one that is kept, and that has no titles.
        titled = {name: value for name, value in fields.items() if name not in ("tags", "ticket_type")}
        events += _created(created, self._severity(priority)) + created.edited(titled)
        for entry in entries:
            for item in entry.items:
                fields = fields | item.as_fields(item.name)
                priority = item.name if item.is_about("priority") else priority
                summary = item.name if item.is_about("summary") else summary
            change = self._change(issue, entry.id or str(entry.created), entry.created, entry.author)
            change.content.update(fields=fields, subject=summary)
            outcome = next((item.name for item in entry.items if item.is_about("resolution")), None)
            events += self._logged(change, entry, self._severity(priority), self._categories, outcome)
        sound, letters = sifted(comments, _IssueComment, issue.key)
        for comment in sound:
            events += self._commented(issue, comment, comment.created or ticket.updated)
        left = {f"jira:comment-{dig(comment, 'id')}:message" for comment in comments}
        deleted = [
            fact.id
            for fact in self.stored.ticket(issue.key).facts
            if fact.id.startswith("jira:comment-") and fact.id not in left and fact.at < ticket.updated
        ]
        return events + letters + self._change(issue, "deleted", ticket.updated, None).redacted(*deleted)

    def _logged(
        self,
        change: Change,
        changelog: _Changelog,
        priority: str | None,
        categories: Mapping[Any, Any],
        resolution: str | None,
    ) -> list[Raw]:
        statuses, groups = self.settings.jira_escalation_statuses, self.settings.jira_escalation_groups
        events, fields = [], Raw()
        for item in changelog.items:
            fields |= item.as_fields(item.name)
            if item.is_about("priority"):
                events += change.prioritised(self._severity(item.name))
            elif item.is_about("summary", "description"):
                events += self._reworded(change, priority)
            elif item.is_about("status"):
                status = STATUSES.get(column_key(item.name or ""), "open")
                if category := categories.get(item.name):
                    status = "resolved" if category == "done" else "open" if status == "resolved" else status
                if is_among(statuses, item.to, item.name):
                    events += change.escalated(item.name, priority)
                outcome = OUTCOMES.get(column_key(resolution or ""))
                events += change.moved(status, outcome if status == "resolved" else None)
            elif item.is_about(*_GROUP_FIELDS) and is_among(groups, item.to, item.name):
                events += change.escalated(item.name or item.to, priority)
        return list({event["id"]: event for event in events + change.edited(fields)}.values())

    def _commented(self, issue: _Issue, comment: _IssueComment, at: Instant) -> list[Raw]:
        said = self._change(issue, f"comment-{comment.id}", at, comment.author)
        # Data Center marks an internal comment by a property alone.
        internal = any(dig(each, "value", "internal") in (True, "true") for each in comment.properties)
        public = comment.public and not (comment.visibility or internal)
        return said.commented(_words(comment.body), public=public)

    def _change(self, issue: _Issue, name: str, at: Instant, user: _Account | None) -> Change:
        fields, base = issue.fields, self.settings.jira_url or issue.address.partition("/rest/")[0]
        reporter = fields.reporter.id if fields.reporter else None
        content = {
            "subject": fields.summary,
            "body": _words(fields.description),
            "customer_id": reporter,
            "url": f"{base.rstrip('/')}/browse/{issue.key}" if base else None,
            "fields": _fields(issue),
        }
        change = Change(f"jira:{name}", issue.key, at, content, fields.created)
        return self._by(change, user.id if user else None, self._role(user, reporter))

    def _role(self, user: _Account | None, reporter: str | None) -> Actor:
        """Customers can hold ordinary accounts, and in Data Center all do."""
        if user is None or user.id is None or user.account_type == "app":
            return "automation"
        staff = self.settings.jira_staff_accounts
        outsider = user.account_type == "customer" or (staff and not is_among(staff, user.id))
        return "customer" if outsider or user.id == reporter else "staff"

    def _severity(self, name: str | None) -> str | None:
        """A name that the setting lacks is left for the rubric's aliases."""
        return self._levels.get(name.casefold(), name) if name and name != "Undefined" else None

    @cached_property
    def _levels(self) -> dict[str, Severity]:
        return {name.casefold(): level for name, level in self.settings.jira_priorities.items()}

    @cached_property
    def _categories(self) -> dict[Any, Any]:
        """A changelog names a status, and not whether it means finished."""
        try:
            statuses = json.decode(self._call("GET", f"{self._rest}/status").body, type=list[Any])
        except NotFound:
            statuses = []
        except DecodeError:
            raise Failure("malformed_output", "the answer holds no statuses") from None
        return {dig(each, "name"): dig(each, "statusCategory", "key") for each in statuses}

    def _changelog(self, key: str) -> tuple[list[_LogEntry], list[Raw]]:
        path = f"{self._rest}/issue/{key}"
        if self._in_cloud:
            items = self._pages(f"{path}/changelog?", "values")
        else:
            items = self._get_part(f"{path}?fields=updated&expand=changelog", list, "changelog", "histories")
        entries, letters = sifted(items, _LogEntry, key)
        return sorted(entries, key=lambda entry: entry.created), letters

    def _pages(self, path: str, key: str) -> list[object]:
        items: list[object] = []
        while True:
            page = self._call("GET", f"{path}startAt={len(items)}&maxResults={_PAGE}").json()
            found, total = page.get(key), page.get("total")
            if not (isinstance(found, list) and isinstance(total, int) and (found or total <= len(items))):
                raise Failure("malformed_output", f"a page of an issue's {key} is missing or empty")
            items += found
            if len(items) >= total:
                return items

    def standing(self, ticket_id: str) -> Standing:
        fields = self._get_part(f"{self._rest}/issue/{ticket_id}?fields=priority,status", dict, "fields")
        finished = dig(fields, "status", "statusCategory", "key") == "done"
        name = dig(fields, "priority", "name")
        severity = self._levels.get(str(name).casefold())
        if not (severity or finished or name in (None, "Undefined")):
            # A name that is not known might be the higher one.
            raise Failure("policy", "the issue's priority is not in jira_priorities, so it was left alone")
        return Standing(severity, finished)

    def set_priority(self, ticket_id: str, wanted: Severity, note: str, standing: Standing) -> None:
        name = next((name for name, level in self.settings.jira_priorities.items() if level == wanted), None)
        if name is None:
            raise Failure("policy", f"jira_priorities has no name for {wanted}")
        self._call("PUT", f"{self._rest}/issue/{ticket_id}", {"fields": {"priority": {"name": name}}})

    def leave_note(self, ticket_id: str, note: str, standing: Standing) -> None:
        paragraph = {"type": "paragraph", "content": [{"type": "text", "text": note}]}
        body = {"type": "doc", "version": 1, "content": [paragraph]} if self._in_cloud else note
        self._call("POST", f"{self._rest}/issue/{ticket_id}/comment", {"body": body, "properties": _INTERNAL})

    def last_setter(self, ticket_id: str) -> str | None:
        setting = [e for e in self._changelog(ticket_id)[0] if any(i.is_about("priority") for i in e.items)]
        return setting[-1].author.id if setting and setting[-1].author else None

    @property
    def _in_cloud(self) -> bool:
        return self.settings.jira_email is not None

    @property
    def _rest(self) -> str:
        return "/rest/api/3" if self._in_cloud else "/rest/api/2"

    @property
    def _api(self) -> str:
        return str(self.settings.jira_api_url or self.settings.jira_url).rstrip("/")

    def _headers(self) -> Mapping[str, str]:
        token = revealed(self.settings.jira_api_token)
        login = base64.b64encode(f"{revealed(self.settings.jira_email)}:{token}".encode()).decode()
        return {"Authorization": f"Basic {login}" if self._in_cloud else f"Bearer {token}"}

    def _call(self, method: str, path: str, body: object = None) -> Reply:
        answer = self._ask(method, path, body, self._headers())
        if answer.headers.get("x-seraph-loginreason", "").endswith(("FAILED", "DENIED")):
            raise Failure("authorization", self.refusals[401])
        if answer.status == 404 and "/issue/" in path:
            self.identify()
        if answer.status == 400 and "/search" in path:
            raise Failure("malformed_output", "HTTP 400; Jira refused the search. Check SEVWATCH_JIRA_QUERY")
        return self._checked(answer)


def _created(change: Change, priority: str | None) -> list[Raw]:
    """Every issue starts with a priority, which is the project's default or the customer's choice."""
    if change.actor == "agent" and priority:
        return change.opened() + change.prioritised(priority)
    return change.opened(priority)


def _fields(issue: _Issue) -> Raw:
    kind, fields = issue.fields.issuetype, {"tags": sorted(issue.fields.labels or ())}
    found: Raw = fields | ({"ticket_type": kind.name.lower()} if kind and kind.name else {})
    for key, value in (issue.fields.model_extra or {}).items():
        plain: object = _words(value) if dig(value, "type") == "doc" else value
        if key.startswith(_CUSTOM) and (plain := field_value(plain)) not in ("", []):
            first = value[0] if isinstance(value, list) else None
            is_organization = "/organization/" in str(dig(first, "_links", "self"))
            name = "organization" if is_organization else _titled(issue.names.get(key) or key)
            if name == "organization" and isinstance(plain, list):
                plain = ", ".join(map(str, plain))
            found.setdefault(name, plain)
    return found


def _name_of(named: _Named | None) -> str | None:
    return named.name if named else None


def _titled(title: str) -> str:
    return re.sub("^organi[sz]ations?$", "organization", field_name(title))


def _words(text: object) -> str | None:
    return text if isinstance(text, str) else document_text(text).strip() or None
