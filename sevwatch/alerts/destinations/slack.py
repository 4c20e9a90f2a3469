"""Slack: an incoming webhook, or a bot that keeps one message for each incident."""

import re
from typing import Any

from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.alerts.destinations.slack_blocks import blocks, brief, headline
from sevwatch.failures.repairs import Failure
from sevwatch.streams.http_client import Reply, Unanswered, accepted

_NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}
_ERROR = re.compile(r"[a-z_]{1,50}")
_LIMITED = ("ratelimited", "rate_limited")
_TRANSIENT = ("service_unavailable", "request_timeout", "fatal_error", "internal_error", "rollup_error")
_BAD_PAYLOAD = re.compile(r"invalid_(blocks|payload|arg|json|attach).*|.*too_(long|many).*|no_text")
_GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
_NO_THREAD = (
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
)


class SlackWebhook(Destination):
    traits = Traits(3, 3.0, chat=True)

    def __init__(self, url: str, timeout: float, *, buttons: bool) -> None:
        super().__init__(url, timeout)
        self._buttons = buttons

    def send(self, message: Notification) -> None:
        if message.action in ("trigger", "update", "note"):
            body = _whole(message, self._buttons)
        else:
            body = {"text": brief(message.alert, message.action)}
        answer = self.ask("POST", self.url, body | _NO_PREVIEWS)
        said = answer.body.decode(errors="replace").strip()
        accepted(answer, said if _ERROR.fullmatch(said) else "")
        if said.startswith("{"):
            _checked(answer)
        elif said not in ("ok", ""):
            raise _failure(said, answer)


class SlackBot(Destination):
    traits = Traits(3, 3.6, edits=True, chat=True)
    requests = 3

    def __init__(self, url: str, token: str, channel: str, timeout: float, *, buttons: bool) -> None:
        super().__init__(url.rstrip("/"), timeout)
        self._headers = {"Authorization": f"Bearer {token}"}
        self._channel, self._buttons = channel, buttons

    def send(self, message: Notification) -> None:
        handle, whole = message.handle, _whole(message, self._buttons)
        if "ts" in handle and self._edited(handle, whole):
            if message.action not in ("edit", "repeat", "note"):
                self._reply(message)
            return
        posted = _checked(self._post(whole | {"channel": self._channel}))
        if isinstance(posted.get("ts"), str):
            handle.update(ts=posted["ts"], channel=str(posted.get("channel") or self._channel))

    def _reply(self, message: Notification) -> None:
        """An edit notifies nobody. News of a page is also shown in the channel, where people look."""
        reply = {"channel": message.handle["channel"], "text": brief(message.alert, message.action)}
        loud = message.action in ("trigger", "update") and message.alert.lane == "page"
        if "no_thread" not in message.handle:
            answer = self._post(reply | {"thread_ts": message.handle["ts"], "reply_broadcast": loud})
            if answer.json().get("error") not in _NO_THREAD:
                _checked(answer)
                return
            message.handle["no_thread"] = "yes"
        _checked(self._post(reply))

    def _edited(self, handle: dict[str, str], whole: dict[str, Any]) -> bool:
        body = {"blocks": [], **whole, "channel": handle["channel"], "ts": handle["ts"]}
        answer = accepted(self.ask("POST", f"{self.url}/chat.update", body, self._headers))
        if answer.json().get("error") in _GONE:
            handle.clear()
            return False
        _checked(answer)
        return True

    def _post(self, body: dict[str, Any]) -> Reply:
        url = f"{self.url}/chat.postMessage"
        return accepted(self.ask("POST", url, body | _NO_PREVIEWS, self._headers))


def _whole(message: Notification, buttons: bool) -> dict[str, Any]:
    if message.plain:
        return {"text": brief(message.alert, "update")}
    return {"text": headline(message.alert), "blocks": blocks(message.alert, buttons=buttons)}


def _checked(answer: Reply) -> dict[str, Any]:
    """Slack reports most failures with HTTP 200."""
    body = answer.json()
    if body.get("ok") is not True:
        raise _failure(str(body.get("error")), answer)
    return body


def _failure(error: str, answer: Reply) -> Failure:
    said = f"Slack answered {error if _ERROR.fullmatch(error) else 'something other than ok'}"
    if error in _LIMITED:
        return Failure("timeout", said, retry_after=answer.retry_after or 1.0, symptom="rate_limit")
    if error in _TRANSIENT:
        return Unanswered(said, symptom="server_error")
    if _BAD_PAYLOAD.fullmatch(error):
        return Failure("malformed_output", said)
    return Failure("authorization", f"{said}; check the credentials and the channel")
