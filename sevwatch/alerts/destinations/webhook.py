"""Any receiver of JSON, signed as the Standard Webhooks specification says."""

import base64
import hmac
from hashlib import blake2b
from typing import Any

import msgspec

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.model.time import rfc3339
from sevwatch.streams.http_client import accepted

_TYPES = {"trigger": "opened", "acknowledge": "acknowledged", "resolve": "resolved", "note": "noted"}


class Webhook(Destination):
    traits = Traits(50, 1.0, edits=True)

    def __init__(self, url: str, key: bytes, timeout: float) -> None:
        super().__init__(url, timeout)
        self._key = key

    def send(self, message: Notification) -> None:
        alert, at = message.alert, int(message.now)
        kind = f"incident.{_TYPES.get(message.action, 'updated')}"
        body = msgspec.json.encode({"type": kind, "timestamp": rfc3339(at), "data": alert_json(alert)})
        identity = f"{alert.key} {alert.opened_at} {alert.revision} {kind}".encode()
        message_id = "msg_" + blake2b(identity, digest_size=12).hexdigest()
        headers = {
            "webhook-id": message_id,
            "webhook-timestamp": str(at),
            "webhook-signature": signature(self._key, message_id, at, body),
        }
        accepted(self.ask("POST", self.url, body, headers))


def signature(key: bytes, message_id: str, at: int, body: bytes) -> str:
    return (
        "v1," + base64.b64encode(hmac.digest(key, f"{message_id}.{at}.".encode() + body, "sha256")).decode()
    )


def alert_json(alert: Alert) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(alert)
    return data | {name: rfc3339(data[name]) for name in ("opened_at", "due_at") if name in data}
