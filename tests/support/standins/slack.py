"""Slack's incoming webhooks and the two chat methods."""

import hmac
import json
import re
from urllib.parse import urlencode

from tests.support.standins.server import Reply, Service

TOKEN = "xoxb-stand-in"
SIGNING_SECRET = "test-secret"
_ACTIVE_MARKUP = re.compile(r"<(?!https?://)")


class Slack(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.messages = []
        """What was posted, oldest first, as edits have left it."""
        self.threads_refused = None
        """The error to give for a reply in a thread."""

    def settings(self):
        return {"slack_webhook_url": f"{self.url}/services/T0/B0/credential"}

    def bot_settings(self):
        return {"slack_api_url": f"{self.url}/api", "slack_bot_token": TOKEN, "slack_channel": "C01"}

    def texts(self):
        """Each message as all the words a reader would see."""
        return ["\n".join(_texts(message)) for message in self.messages]

    def answer(self, request):
        body, method = request.json, request.path.removeprefix("/api/")
        by_bot = method != request.path

        def error(token, status):
            return Reply(200, {"ok": False, "error": token}) if by_bot else Reply(status, token)

        if by_bot and request.headers["authorization"] != f"Bearer {TOKEN}":
            return error("invalid_auth", 403)
        if self.threads_refused and "thread_ts" in body:
            return error(self.threads_refused, 403)
        if problem := _problem(body):
            return self.refuse(problem, error("invalid_blocks" if by_bot else "invalid_payload", 400))
        # A message a second in each channel, with brief bursts; some fifty edits a minute.
        rate = (method, 55, 60) if method == "chat.update" else (body.get("channel", request.path), 5, 3)
        if self.over_rate(*rate):
            return self.refuse("over the rate", Reply(429, "rate_limited", retry_after=1))
        if method == "chat.update":
            found = [message for message in self.messages if message["ts"] == body["ts"]]
            if not found:
                return error("message_not_found", 404)
            found[0].update(body)
        else:
            body["ts"] = f"1700000000.{len(self.requests):06}"
            self.messages.append({"channel": request.path} | body)
        return Reply(200, {"ok": True, "channel": body["channel"], "ts": body["ts"]}) if by_bot else Reply()


def click(message, action_id, now, user="U01", secret=SIGNING_SECRET):
    """The body and headers with which Slack reports that a button of this message was pressed."""
    buttons = [
        button for block in message["blocks"] if block["type"] == "actions" for button in block["elements"]
    ]
    [button] = [button for button in buttons if button["action_id"] == action_id]
    action = button | {"block_id": "b1", "action_ts": f"{now:.6f}"}
    payload = {
        "type": "block_actions",
        "team": None,
        "user": {"id": user, "username": "dana"},
        "actions": [action],
    }
    return signed(urlencode({"payload": json.dumps(payload)}).encode(), now, secret)


def signed(body, now, secret=SIGNING_SECRET):
    digest = hmac.new(secret.encode(), f"v0:{int(now)}:".encode() + body, "sha256").hexdigest()
    headers = {"X-Slack-Request-Timestamp": str(int(now)), "X-Slack-Signature": f"v0={digest}"}
    return {"content": body, "headers": headers | {"Content-Type": "application/x-www-form-urlencoded"}}


def _objects(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _objects(child)


def _texts(message):
    return [each["text"] for each in _objects(message) if isinstance(each.get("text"), str)]


def _fits(text, most):
    return 1 <= len(text.encode("utf-16-le")) // 2 <= most


def _problem(body):
    blocks = body.get("blocks", [])
    if not _fits(body.get("text", ""), 4000) or len(blocks) > 50:
        return "no text, too much text or too many blocks"
    if any(_ACTIVE_MARKUP.search(text) for text in _texts(body)):
        return "a mention or a disguised link"
    if any(each.get("type") == "mrkdwn" and not each.get("verbatim") for each in _objects(blocks)):
        return "mrkdwn that Slack would parse for mentions"
    if "ts" not in body and (body.get("unfurl_links"), body.get("unfurl_media")) != (False, False):
        return "links would be fetched for previews"
    return next((f"an invalid {block['type']} block" for block in blocks if not _valid(block)), None)


def _valid(block):
    fields, elements = block.get("fields", []), block.get("elements", [])
    match block["type"]:
        case "section":
            text = _fits(block["text"]["text"], 3000) if "text" in block else bool(fields)
            return text and len(fields) <= 10 and all(_fits(field["text"], 2000) for field in fields)
        case "context":
            return 1 <= len(elements) <= 10 and all(_fits(each["text"], 3000) for each in elements)
        case "actions":
            fit = all(_fits(each["text"]["text"], 75) and _fits(each["value"], 2000) for each in elements)
            return fit and 1 <= len({each["action_id"] for each in elements}) == len(elements) <= 25
    return False
