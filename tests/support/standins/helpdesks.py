"""As much of Zendesk's and Jira's APIs as raising a priority needs."""

import base64

from tests.support.standins.server import Reply, Service


class Zendesk(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.tickets, self.comments, self.tokens = {}, [], []
        self.after_read = lambda: None

    def settings(self):
        return {
            "write_back": "zendesk",
            "zendesk_url": self.url,
            "zendesk_client_id": "sevwatch",
            "zendesk_client_secret": "client-secret",
            "zendesk_own_account": "900",
        }

    def change(self, ticket_id, **fields):
        ticket = self.tickets.setdefault(ticket_id, {"status": "open", "priority": None})
        ticket.update(fields, updated_at=f"2026-03-02T00:00:{len(self.requests):02}Z")

    def answer(self, request):
        if request.path == "/oauth/tokens":
            if (request.json["grant_type"], request.json["client_secret"]) != (
                "client_credentials",
                "client-secret",
            ):
                return Reply(401, {"error": "invalid_client"})
            self.tokens.append(f"token-{len(self.requests)}")
            return Reply(200, {"access_token": self.tokens[-1]})
        if request.headers["authorization"].removeprefix("Bearer ") not in self.tokens:
            return Reply(401, {"error": "invalid_token"})
        ticket_id = request.path.removeprefix("/api/v2/tickets/")
        if (ticket := self.tickets.get(ticket_id)) is None:
            return Reply(404, {"error": "RecordNotFound"})
        if request.method == "GET":
            reply = Reply(200, {"ticket": dict(ticket)})
            self.after_read()
            return reply
        change = request.json.get("ticket", {})
        if ticket["status"] == "closed" or change.get("priority") not in ("urgent", "high", "normal", "low"):
            return self.refuse("an invalid update", Reply(422, {"error": "RecordInvalid"}))
        if change.get("safe_update") and change["updated_stamp"] != ticket["updated_at"]:
            return Reply(409, {"error": "UpdateConflict"})
        self.change(ticket_id, priority=change["priority"])
        self.comments.append({"public": True} | change["comment"])
        return Reply(200, {"ticket": ticket})


class Jira(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.priorities, self.comments = {}, []

    def settings(self):
        return {
            "write_back": "jira",
            "jira_url": self.url,
            "jira_email": "sevwatch@example.com",
            "jira_api_token": "api-token",
            "jira_own_account": "own",
        }

    def answer(self, request):
        login = base64.b64encode(b"sevwatch@example.com:api-token").decode()
        if request.headers["authorization"] != f"Basic {login}":
            return Reply(401, "")
        key, _, rest = request.path.removeprefix("/rest/api/3/issue/").partition("?")[0].partition("/")
        if key not in self.priorities:
            return Reply(404, {"errorMessages": ["Issue does not exist"]})
        if request.method == "GET":
            status = {"statusCategory": {"key": "new"}}
            return Reply(200, {"fields": {"priority": {"name": self.priorities[key]}, "status": status}})
        if rest == "comment":
            if not isinstance(request.json["body"], dict):
                return self.refuse("a comment that is no document", Reply(400, {}))
            self.comments.append(request.json)
            return Reply(201, {})
        name = request.json["fields"]["priority"]["name"]
        if name not in ("Highest", "High", "Medium", "Low", "Lowest"):
            return self.refuse("an unknown priority", Reply(400, {}))
        self.priorities[key] = name
        return Reply(204, "")


def zendesk_event(kind, actor, minute=0, description="Where is my invoice?", **event):
    """The body of one of Zendesk's ticket events."""
    return {
        "type": f"zen:event-type:ticket.{kind}",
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
        },
        "event": event,
    }
