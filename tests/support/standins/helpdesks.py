"""Zendesk, Jira and Intercom, with their paging and rate limits. Pages are short, so that paging is met.

`do` is what a person or the agent does there. It returns the webhooks that the helpdesk would send.
"""

import base64
import copy
import hmac
import itertools
import json
import math
import re
from datetime import datetime, timedelta, timezone
from urllib.parse import parse_qsl, urlsplit

from sevwatch.model.time import rfc3339
from tests.support.standins.server import Reply, Service

SECRET = "test-secret"
PAGE = 3
AGENT, STAFF, COLLEAGUE, CUSTOMER, OWN, TRIGGER = "77", "5", "6", "1000", "900", "-1"
_SENT_AFTER = 0.4
_IN_ZENDESK = {"P1": "urgent", "P2": "high", "P3": "normal", "P4": "low"}
_IN_JIRA = {"P1": "Highest", "P2": "High", "P3": "Medium", "P4": "Low"}


class Helpdesk(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.tickets, self.comments = {}, []
        self.broken = {}
        """A reply for each request whose path holds the key."""
        self.hangs, self.hung = {}, False
        """Likewise, an event that the request waits for."""
        self._ids = itertools.count(10_000)

    def settings(self):
        """Those of write-back."""
        return self.credentials() | {"write_back": self.name, f"{self.name}_own_account": OWN}

    def webhooks(self):
        return {f"{self.name}_webhook_secret": SECRET}

    def receive(self, request):
        for event in (event for part, event in self.hangs.items() if part in request.path):
            self.hung = True
            event.wait(120)
        return super().receive(request)

    def answer(self, request):
        address = urlsplit(request.path)
        broken = next((reply for part, reply in self.broken.items() if part in request.path), None)
        return broken or self.route(request, address.path, dict(parse_qsl(address.query)))

    def too_many(self, **reply):
        return self.refuse("over the rate limit", Reply(429, {}, **reply))


class Zendesk(Helpdesk):
    name = "zendesk"

    def __init__(self, clock):
        super().__init__(clock)
        self.tokens, self.audits, self.cursors = [], {}, {}
        self.after_read = lambda: None
        self.acts_as, self.is_admin = OWN, True

    def credentials(self):
        return {
            "zendesk_url": self.url,
            "zendesk_client_id": "sevwatch",
            "zendesk_client_secret": "client-secret",
        }

    def meanings(self):
        return {"zendesk_agent_accounts": AGENT, "zendesk_escalation_groups": "12"}

    def id(self, number):
        return str(number)

    def signed(self, body, at):
        signature = hmac.digest(SECRET.encode(), rfc3339(at).encode() + body, "sha256")
        return {
            "X-Zendesk-Webhook-Signature": base64.b64encode(signature).decode(),
            "X-Zendesk-Webhook-Signature-Timestamp": rfc3339(at),
        }

    def change(self, ticket_id, **fields):
        ticket = self.tickets.setdefault(ticket_id, {"status": "open", "priority": None})
        ticket.update(fields, updated_at=rfc3339(int(self.clock()) + len(self.requests)))

    def do(self, ticket_id, who, act, value=None, *, by_trigger=False, **created):
        now = rfc3339(int(self.clock()))
        if act == "open":
            self.tickets[ticket_id] = {
                "id": int(ticket_id),
                "subject": "A question",
                "description": value,
                "status": "new",
                "priority": None,
                "tags": [],
                "requester_id": int(who),
                "organization_id": 30,
                "created_at": now,
                "via": {"channel": "email"},
                **created,
            }
        ticket, event, told = self.tickets[ticket_id], {}, []
        ticket["updated_at"] = now

        def put(field, value):
            event.update(previous=str(ticket.get(field) or "").upper() or None, current=str(value).upper())
            told.append(
                {"type": "Change", "field_name": field, "value": value, "previous_value": ticket.get(field)}
            )
            ticket[field] = value

        def say(body, public=True):
            told.append(
                {
                    "type": "Comment",
                    "id": next(self._ids),
                    "author_id": int(who),
                    "body": body,
                    "public": public,
                }
            )
            author = {"id": who, "is_staff": who != CUSTOMER}
            event["comment"] = {"id": told[-1]["id"], "body": body, "is_public": public, "author": author}

        match act:
            case "open":
                kind = "created"
                say(value)
                for field in ("subject", "status", "priority", "tags", "organization_id"):
                    told.append({"type": "Create", "field_name": field, "value": ticket[field]})
            case "prioritise":
                kind = "priority_changed"
                put("priority", _IN_ZENDESK[value])
                if by_trigger:
                    told[-1]["via"] = {"channel": "rule", "source": {"rel": "trigger"}}
            case "say" | "note":
                kind = "comment_added"
                say(value, act == "say")
            case "tag":
                kind = "tags_changed"
                put("tags", [*ticket["tags"], value])
            case "plan":
                kind = "custom_field_changed"
                put("360", value)
                event.update(current={"value": value}, custom_field={"id": "360", "title": "Support plan"})
            case "escalate":
                kind = "group_assignment_changed"
                put("group_id", "12")
            case "solve" | "wait":
                kind = "status_changed"
                put("status", "solved" if act == "solve" else "pending")
            case "redact":
                kind = "comment_redacted"
                [comment] = (e for a in self.audits[ticket_id] for e in a["events"] if e.get("body") == value)
                comment["body"] = "▇▇▇"
                ticket["description"] = ticket["description"].replace(value, "▇▇▇")
                told.append({"type": "CommentRedactionEvent", "comment_id": comment["id"]})
                event["comment"] = {"id": comment["id"]}
            case "delete":
                kind = "permanently_deleted"
                ticket.update(status="deleted", subject="SCRUBBED", description="SCRUBBED")
        via = {"channel": "api" if who in (OWN, AGENT) else "web"}
        self.audits.setdefault(ticket_id, []).append(
            {"author_id": int(who), "created_at": now, "via": via, "events": told}
        )
        detail = ticket | {"actor_id": who, "priority": ticket["priority"] and ticket["priority"].upper()}
        head = {"type": f"zen:event-type:ticket.{kind}", "id": f"7c1e0d52-{next(self._ids)}"}
        return json.dumps(
            head | {"time": rfc3339(self.clock() + _SENT_AFTER), "detail": detail, "event": event}
        ).encode()

    def route(self, request, path, query):
        if path == "/oauth/tokens":
            if (request.json["grant_type"], request.json["client_secret"]) != (
                "client_credentials",
                "client-secret",
            ):
                return Reply(401, {"error": "invalid_client"})
            self.tokens.append(f"token-{len(self.requests)}")
            return Reply(200, {"access_token": self.tokens[-1]})
        if request.headers["authorization"].removeprefix("Bearer ") not in self.tokens:
            return Reply(401, {"error": "invalid_token"})
        if self.over_rate("all", 200, 60):
            return self.too_many(retry_after=60)
        match path.removeprefix("/api/v2/").split("/"):
            case ["users", account]:
                account = self.acts_as if account == "me" else account
                role = "end-user" if account == CUSTOMER else "agent"
                return Reply(200, {"user": {"id": int(account), "name": f"User {account}", "role": role}})
            case ["organizations", "30"]:
                return Reply(200, {"organization": {"name": "Acme"}})
            case ["ticket_fields", "360"]:
                return Reply(200, {"ticket_field": {"title": "Support plan"}})
            case ["incremental", "tickets", "cursor"]:
                return self._export(query)
            case ["tickets", ticket_id, "audits"] if self.tickets[ticket_id]["status"] != "deleted":
                audits, end = self.audits[ticket_id], int(query.get("page[after]", 0)) + PAGE
                meta = {"has_more": end < len(audits), "after_cursor": str(end)}
                return Reply(200, {"audits": audits[end - PAGE : end], "meta": meta})
            case ["tickets", ticket_id] if ticket_id in self.tickets:
                return self._ticket(request, ticket_id)
        return Reply(404, {"error": "RecordNotFound"})

    def _export(self, query):
        if not self.is_admin:
            return Reply(403, {"error": "Forbidden"})
        if self.over_rate("exports", 10, 60):
            return self.too_many(retry_after=60)
        if "cursor" in query and query["cursor"] not in self.cursors:
            return Reply(400, {"error": "InvalidPaginationParameter"})
        after = self.cursors[query["cursor"]] if "cursor" in query else (int(query["start_time"]), "")
        if after[0] > self.clock() - 60:
            return self.refuse("a start in the latest minute", Reply(422, {"error": "StartTimeTooRecent"}))
        places = (
            (datetime.fromisoformat(t["updated_at"]).timestamp(), key) for key, t in self.tickets.items()
        )
        left = sorted(place for place in places if after < place and place[0] < self.clock() - 60)
        cursor = f"cursor+{next(self._ids)}=" if left else None
        self.cursors[cursor] = left and left[:PAGE][-1]
        tickets = [self.tickets[key] for _, key in left[:PAGE]]
        return Reply(200, {"tickets": tickets, "after_cursor": cursor, "end_of_stream": len(left) <= PAGE})

    def _ticket(self, request, ticket_id):
        ticket = self.tickets[ticket_id]
        if request.method == "GET":
            reply = Reply(200, {"ticket": dict(ticket)})
            self.after_read()
            return reply
        change = request.json.get("ticket", {})
        if ticket["status"] == "closed" or change.get("priority") not in _IN_ZENDESK.values():
            return self.refuse("an invalid update", Reply(422, {"error": "RecordInvalid"}))
        if change.get("safe_update") and change["updated_stamp"] != ticket["updated_at"]:
            return Reply(409, {"error": "UpdateConflict"})
        [level] = (level for level, name in _IN_ZENDESK.items() if name == change["priority"])
        self.do(ticket_id, self.acts_as, "prioritise", level)
        self.comments.append({"public": True} | change["comment"])
        return Reply(200, {"ticket": ticket})


class Jira(Helpdesk):
    """Jira Cloud, or with `data_center` the older API. A bad token is served as a visitor."""

    name = "jira"
    data_center = False
    token = "api-token"

    def __init__(self, clock):
        super().__init__(clock)
        self.histories, self.said, self.searches = {}, {}, {}

    def credentials(self):
        email = {} if self.data_center else {"jira_email": "sevwatch@example.com"}
        return {"jira_url": self.url, "jira_api_token": "api-token"} | email

    def meanings(self):
        return {"jira_agent_accounts": AGENT}

    def id(self, number):
        return f"SUP-{number}"

    def signed(self, body, at):
        return {"X-Hub-Signature": "sha256=" + hmac.digest(SECRET.encode(), body, "sha256").hex()}

    def change(self, key, priority):
        if key not in self.tickets:
            self.do(key, CUSTOMER, "open", "Hello")
        self.tickets[key]["priority"] = {"name": priority}

    def priority(self, key):
        return self.tickets[key]["priority"]["name"]

    def user(self, who):
        """The customer has an ordinary account."""
        kind = "app" if who == TRIGGER else "atlassian"
        return {"name": who} if self.data_center else {"accountId": who, "accountType": kind}

    def do(self, key, who, act, value=None, kind="service_desk"):
        now = datetime.fromtimestamp(self.clock(), timezone(timedelta(hours=-8)))
        now, user = now.strftime("%Y-%m-%dT%H:%M:%S.000%z"), self.user(who)
        if act == "open":
            self.histories[key], self.said[key] = [], []
            self.tickets[key] = {
                "summary": "A question",
                "description": value,
                "labels": [],
                "created": now,
                "priority": {"name": "Medium"},
                "reporter": user,
                "creator": user,
                "status": {"name": "Open", "statusCategory": {"key": "new"}},
                "project": {"projectTypeKey": kind},
                "customfield_1": None,
                "customfield_2": [{"id": "30", "name": "Acme"}],
            }
        fields, body = self.tickets[key], {"webhookEvent": "jira:issue_updated", "user": user}
        fields["updated"] = now

        def put(field, field_id, was, shown, value):
            item = {"field": field, "fieldId": field_id, "fromString": was, "toString": shown}
            body["changelog"] = {"id": str(next(self._ids)), "items": [item]}
            self.histories[key].append(body["changelog"] | {"author": user, "created": now})
            fields[field_id] = value

        match act:
            case "open" | "delete":
                body["webhookEvent"] = f"jira:issue_{'created' if act == 'open' else 'deleted'}"
            case "prioritise":
                name = _IN_JIRA[value]
                put("priority", "priority", self.priority(key), name, {"name": name})
            case "tag":
                labels = [*fields["labels"], value]
                put("labels", "labels", " ".join(fields["labels"]), " ".join(labels), labels)
            case "plan":
                put("Support plan", "customfield_1", None, value, {"value": value})
            case "escalate" | "solve" | "wait":
                name = {"escalate": "Escalated", "solve": "Shipped", "wait": "Waiting for customer"}[act]
                category = {"key": "done" if act == "solve" else "indeterminate"}
                put(
                    "status",
                    "status",
                    fields["status"]["name"],
                    name,
                    {"name": name, "statusCategory": category},
                )
            case "say" | "note":
                comment = {"id": str(next(self._ids)), "author": user, "created": now, "body": value}
                self.said[key].append(comment | {"jsdPublic": act == "say"})
                body = {"webhookEvent": "comment_created", "comment": self.said[key][-1]}
            case "redact":
                [comment] = (each for each in self.said[key] if each["body"] == value)
                self.said[key].remove(comment)
                body = {"webhookEvent": "comment_deleted", "comment": comment}
        if act == "delete":
            del self.tickets[key]
        issue = {"key": key, "fields": {"summary": fields["summary"]} if "comment" in body else fields}
        return json.dumps(
            body | {"timestamp": int((self.clock() + _SENT_AFTER) * 1000), "issue": issue}
        ).encode()

    def route(self, request, path, query):
        login = base64.b64encode(f"sevwatch@example.com:{self.token}".encode()).decode()
        version, signed_in = (2, f"Bearer {self.token}") if self.data_center else (3, f"Basic {login}")
        parts = path.removeprefix(f"/rest/api/{version}/").split("/")
        if request.headers["authorization"] != signed_in:
            answers = {"myself": Reply(401, ""), "search": Reply(200, {"issues": [], "isLast": True})}
            return answers.get(parts[0], Reply(404, {"errorMessages": ["Issue does not exist"]}))
        if self.over_rate("all", 1000, 60):
            return self.too_many(retry_after=60)
        start = int(query.get("startAt", 0))
        match parts:
            case ["myself"]:
                return Reply(200, self.user(OWN) | {"displayName": "sevwatch"})
            case ["status"]:
                return Reply(200, [{"name": "Shipped", "statusCategory": {"key": "done"}}])
            case ["search", *rest] if rest == ([] if self.data_center else ["jql"]):
                return self._search(request.json)
            case ["issue", key] if key in self.tickets:
                return self._issue(request, key, query)
            case ["issue", key, "changelog"] if not self.data_center:
                return Reply(
                    200,
                    {"values": self.histories[key][start : start + PAGE], "total": len(self.histories[key])},
                )
            case ["issue", key, "comment"] if request.method == "GET":
                page = [
                    each | {"body": self._document(each["body"])}
                    for each in self.said[key][start : start + PAGE]
                ]
                return Reply(200, {"comments": page, "total": len(self.said[key])})
            case ["issue", key, "comment"]:
                if isinstance(request.json["body"], str) != self.data_center:
                    return self.refuse("a comment in the wrong form", Reply(400, {}))
                self.comments.append(request.json)
                return Reply(201, {})
        return Reply(404, {"errorMessages": ["Issue does not exist"]})

    def _document(self, text):
        paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
        return text if self.data_center else {"type": "doc", "content": [paragraph]}

    def _search(self, asked):
        if not (window := re.search(r"updated >= -(\d+)m ORDER BY updated DESC$", asked["jql"])):
            return self.refuse("an unbounded search", Reply(400, {}))
        jql, start = self.searches.get(asked.get("nextPageToken"), (None, asked.get("startAt", 0)))
        if "nextPageToken" in asked and jql != asked["jql"]:
            return Reply(400, {"errorMessages": ["The token is invalid or has expired"]})
        dated = (
            (datetime.fromisoformat(fields["updated"]).timestamp(), key)
            for key, fields in self.tickets.items()
        )
        keys = [key for at, key in sorted(dated, reverse=True) if at >= self.clock() - 60 * int(window[1])]
        issues = [
            {"key": key, "fields": {name: self.tickets[key][name] for name in asked["fields"]}}
            for key in keys[start : start + PAGE]
        ]
        token = f"page-{next(self._ids)}" if start + PAGE < len(keys) else None
        if token:
            self.searches[token] = asked["jql"], start + PAGE
        return Reply(
            200, {"issues": issues} | ({"total": len(keys)} if self.data_center else {"nextPageToken": token})
        )

    def _issue(self, request, key, query):
        if request.method == "GET":
            fields = self.tickets[key] | {"description": self._document(self.tickets[key]["description"])}
            more = {
                "names": {"customfield_1": "Support plan", "customfield_2": "Organizations"},
                "changelog": {"histories": self.histories[key]},
            }
            return Reply(
                200,
                {"key": key, "fields": fields} | {k: v for k, v in more.items() if k == query.get("expand")},
            )
        levels = {name: level for level, name in _IN_JIRA.items()}
        if (name := request.json["fields"]["priority"]["name"]) not in levels:
            return self.refuse("an unknown priority", Reply(400, {}))
        self.do(key, OWN, "prioritise", levels[name])
        return Reply(204, "")


class Intercom(Helpdesk):
    name = "intercom"

    def credentials(self):
        return {"intercom_url": self.url, "intercom_access_token": "access-token"}

    def meanings(self):
        return {"intercom_escalation_teams": "12"}

    def id(self, number):
        return str(215_000 + number)

    def signed(self, body, at):
        return {"X-Hub-Signature": "sha1=" + hmac.digest(SECRET.encode(), body, "sha1").hex()}

    def do(self, ticket_id, who, act, value=None):
        now = int(self.clock())
        author = {"id": who, "type": {CUSTOMER: "user", AGENT: "bot", TRIGGER: "bot"}.get(who, "admin")}
        if act == "open":
            self.tickets[ticket_id] = {
                "type": "conversation",
                "id": ticket_id,
                "created_at": now,
                "state": "open",
                "priority": "none",
                "source": {"subject": "A question", "body": f"<p>{value}</p>", "author": author},
                "contacts": {"contacts": [{"id": who}]},
                "company": {"name": "Acme"},
                "tags": {"tags": []},
                "custom_attributes": {},
                "conversation_parts": {"conversation_parts": []},
            }
        whole, latest = self.tickets[ticket_id], []
        parts, whole["updated_at"] = whole["conversation_parts"]["conversation_parts"], now

        def add(kind, **more):
            latest.append(
                {"id": str(next(self._ids)), "part_type": kind, "created_at": now, "author": author} | more
            )
            parts.extend(latest)

        match act:
            case "prioritise" | "plan":
                name = "Severity" if act == "prioritise" else "Support plan"
                whole["custom_attributes"][name] = value
                details = {"attribute": {"name": name}, "value": {"name": value}}
                add("conversation_attribute_updated_by_admin", event_details=details)
            case "say" | "note":
                add("comment" if act == "say" else "note", body=f"<p>{value}</p>")
            case "tag":
                whole["tags"]["tags"].append({"name": value, "applied_at": now})
            case "escalate":
                add("assignment", assigned_to={"type": "team", "id": "12"})
            case "solve" | "wait":
                whole["state"] = "closed" if act == "solve" else "snoozed"
                add("close" if act == "solve" else "snoozed")
            case "redact":
                latest += (part for part in parts if part.get("body") == f"<p>{value}</p>")
                latest[0].update(redacted=True, body="<p>This message was deleted</p>")
        item = copy.deepcopy(whole) | {"conversation_parts": {"conversation_parts": latest}}
        if act == "delete":
            item = {"type": "conversation", "conversation_id": self.tickets.pop(ticket_id)["id"]}
        topics = {"open": ".user.created", "redact": "_part.redacted", "delete": ".deleted"}
        topic = "conversation" + topics.get(act, ".admin.replied")
        return json.dumps(
            {"topic": topic, "app_id": "app", "created_at": now + 1, "data": {"item": item}}
        ).encode()

    def route(self, request, path, query):
        if request.headers["authorization"] != "Bearer access-token":
            return Reply(401, {"type": "error.list", "errors": [{"code": "unauthorized"}]})
        if request.headers["intercom-version"] != "2.16":
            return self.refuse("no version", Reply(400, {}))
        if self.over_rate("all", 1666, 10):
            return self.too_many(headers={"X-RateLimit-Reset": str(math.ceil(self.clock()) + 10)})
        match path.split("/")[1:]:
            case ["me"]:
                return Reply(200, {"id": OWN, "name": "sevwatch", "app": {"id_code": "app"}})
            case ["tickets", "search"]:
                return Reply(200, {"tickets": [], "pages": {}})
            case ["conversations", "search"]:
                return self._search(request.json["query"]["value"], request.json["pagination"])
            case ["conversations", ticket_id] if ticket_id in self.tickets:
                if request.method == "PUT":
                    if request.json.keys() != {"custom_attributes"}:
                        return self.refuse("only attributes can be set", Reply(400, {}))
                    self.do(ticket_id, OWN, "prioritise", request.json["custom_attributes"]["Severity"])
                return Reply(200, self.tickets[ticket_id])
            case ["conversations", _, "reply"]:
                self.comments.append(request.json)
                return Reply(200, {})
        return Reply(404, {"type": "error.list", "errors": [{"code": "not_found"}]})

    def _search(self, since, paging):
        if paging["per_page"] > 150:
            return self.refuse("too long a page", Reply(400, {}))
        found = [each for each in self.tickets.values() if each["updated_at"] > since]
        left = sorted((e for e in found if e["id"] > paging.get("starting_after", "")), key=lambda e: e["id"])
        page = [{k: v for k, v in each.items() if k != "conversation_parts"} for each in left[:PAGE]]
        pages = {"next": {"starting_after": page[-1]["id"]}} if len(left) > PAGE else {}
        return Reply(200, {"conversations": page, "pages": pages})


def zendesk_event(kind, actor, /, minute=0, description="Where is my invoice?", detail=None, **event):
    """The body of one of Zendesk's ticket events."""
    return {
        "type": f"zen:event-type:{kind if '.' in kind else f'ticket.{kind}'}",
        "id": f"7c1e0d52-{kind}-{minute}",
        "time": f"2026-03-02T09:{minute:02}:00.123456789Z",
        "subject": "zen:ticket:481",
        "detail": {
            "id": "481",
            "subject": "Account question",
            "description": description,
            "priority": None,
            "tags": None,
            "type": "INCIDENT",
            "actor_id": actor,
            "requester_id": "1000",
            "created_at": "2026-03-02T09:00:00Z",
        }
        | (detail or {}),
        "event": event,
    }
