from pydantic import SecretStr

from sevwatch.alerts import actions
from sevwatch.alerts.destinations.webhook import signature
from sevwatch.alerts.settings import signing_key
from tests.support.standins import Reply
from tests.support.standins.webhook import SECRET


def test_the_signature_is_that_of_the_reference_library():
    signed = signature(signing_key(SecretStr(SECRET)), "msg_1", 1700000000, b'{"a":1}')

    assert signed == "v1,WUgAXU8H0NQ1/7M+TtMwKma2b74a3/TCgekiM3YUdN8="


def test_a_receiver_gets_each_change_signed_and_a_retry_keeps_its_id(alerting):
    webhook = alerting.outside.webhook
    webhook.script(Reply(500, ""))
    alerting.restart(**webhook.settings()).takeover("T-1").wait(2).at("09:31").deliver()
    alerting.do(actions.acknowledge, "sevwatch:ticket:T-1:1", "dana")
    alerting.deliver().escalated().deliver()

    kinds = [event["type"].removeprefix("incident.") for event in webhook.events]
    ids = [request.headers["webhook-id"] for request in webhook.requests]
    assert kinds == ["opened", "updated", "acknowledged", "resolved"]
    assert (ids[0], len(set(ids))) == (ids[1], 4)
    assert webhook.events[0]["data"]["due_at"] == "2026-03-02T09:30:00Z"


def test_a_redirect_is_a_failure_and_is_not_followed(alerting):
    webhook = alerting.outside.webhook
    webhook.script(Reply(302, ""))

    alerting.restart(**webhook.settings()).takeover("T-1").wait(5)

    assert (len(webhook.requests), webhook.events) == (1, [])
