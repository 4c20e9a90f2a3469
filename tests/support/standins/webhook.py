"""A receiver that verifies Standard Webhooks signatures."""

import base64
import hmac

from tests.support.standins.server import Reply, Service

SECRET = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"


class Webhook(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.events = []

    def settings(self):
        return {"webhook_url": f"{self.url}/alerts", "webhook_secret": SECRET}

    def answer(self, request):
        sent, at = request.headers["webhook-id"], request.headers["webhook-timestamp"]
        key = base64.b64decode(SECRET.removeprefix("whsec_"))
        digest = hmac.digest(key, f"{sent}.{at}.".encode() + request.raw, "sha256")
        right = f"v1,{base64.b64encode(digest).decode()}" in request.headers["webhook-signature"].split()
        if not right or abs(self.clock() - int(at)) > 300:
            return self.refuse("a wrong signature", Reply(401, ""))
        self.events.append(request.json)
        return Reply(204, "")
