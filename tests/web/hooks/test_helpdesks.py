import base64
import hmac
import json
import re

import pytest

from sevwatch.history.search import Query
from sevwatch.model.facts import Reviewed
from sevwatch.model.time import rfc3339
from sevwatch.store.tables import TICKETS
from sevwatch.streams.dead_letters import newest_dead_letters
from tests.support.access import OWNER_TOKEN, client_of
from tests.support.helpdesks import HELPDESKS, SECRET_WORDS
from tests.support.standins.helpdesks import AGENT, CUSTOMER, STAFF, zendesk_event
from tests.support.timeline import ROUTINE, TAKEOVER

SECRET = b"test-secret"


@pytest.fixture
def http(alerting):
    alerting.restart(
        token=OWNER_TOKEN,
        zendesk_webhook_secret=SECRET.decode(),
        zendesk_agent_accounts="77",
        zendesk_escalation_groups="12",
        jira_webhook_secret=SECRET.decode(),
        jira_agent_accounts="bot",
        write_back_on="rule",
        **alerting.outside.zendesk.settings(),
    )
    return client_of(alerting)


def from_zendesk(alerting, http, kind, actor, minute, secret=SECRET, **event):
    alerting.at(f"09:{minute:02}:01")
    body, at = (
        json.dumps(zendesk_event(kind, actor, minute, TAKEOVER, **event)).encode(),
        rfc3339(alerting.wall),
    )
    headers = {
        "X-Zendesk-Webhook-Signature": base64.b64encode(hmac.digest(secret, at.encode() + body, "sha256")),
        "X-Zendesk-Webhook-Signature-Timestamp": at,
    }
    return http.post("/v1/hooks/zendesk", content=body, headers=headers)


def from_jira(http, body, secret=SECRET):
    signature = "sha256=" + hmac.digest(secret, body, "sha256").hex()
    return http.post("/v1/hooks/jira", content=body, headers={"X-Hub-Signature": signature})


def test_a_zendesk_ticket_pages_is_raised_without_a_loop_and_resolves_on_escalation(alerting, http):
    zendesk = alerting.outside.zendesk
    zendesk.change("481", priority="normal")
    from_zendesk(alerting, http, "created", "1000", 0)
    answers = [
        from_zendesk(alerting, http, "priority_changed", "77", 1, current="NORMAL").json() for _ in range(2)
    ]
    assert [(answer["accepted"], answer["duplicate"]) for answer in answers] == [(1, 0), (0, 1)]
    assert (alerting.deliver().pagerduty.actions(), len(zendesk.comments)) == (["trigger"], 1)

    echo = from_zendesk(alerting, http, "priority_changed", "900", 2, current="URGENT")
    assert (echo.status_code, echo.json()["accepted"]) == (202, 0)
    from_zendesk(alerting, http, "group_assignment_changed", "5", 3, current="12")

    assert (alerting.deliver().pagerduty.actions(), len(zendesk.comments)) == (["trigger", "resolve"], 1)


def test_the_recorded_jira_bodies_make_one_ticket_in_any_order(alerting, http, public_data):
    for path in sorted((public_data / "jira-webhooks").glob("*.json")):
        body = json.loads(path.read_bytes())
        body["issue"]["fields"]["reporter"] = {"accountId": "customer"}
        assert from_jira(http, json.dumps(body).encode()).json()["accepted"] == 1

    facts = TICKETS.get(alerting.store, "TES-41").facts
    assert [type(fact).__name__ for fact in facts] == ["Opened", "Message", "StatusChanged", "Reviewed"]
    assert [fact.relayed_by for fact in facts if isinstance(fact, Reviewed)] == ["jira"]


def test_a_wrong_signature_stores_nothing(alerting, http):
    assert from_zendesk(alerting, http, "created", "1000", 0, secret=b"wrong").status_code == 401
    assert from_jira(http, b"{}", secret=b"wrong").status_code == 401
    assert TICKETS.get(alerting.store, "481") is None


def test_an_unknown_priority_is_a_dead_letter_and_no_error_for_the_helpdesk(alerting, http):
    answer = from_zendesk(alerting, http, "priority_changed", "5", 0, current="SOONISH")

    [letter] = newest_dead_letters(alerting.store, 10)
    assert (answer.status_code, letter.ticket_id) == (202, "481")


@pytest.mark.parametrize("service", ["zendesk", "jira", "intercom", "slack"])
def test_a_hook_without_a_secret_is_off(timeline, service):
    assert client_of(timeline).post(f"/v1/hooks/{service}", content=b"{}").status_code == 404


def found_by(world, words):
    return [ticket_id for ticket_id, _ in world.deployment.history().find(Query(words))]


@pytest.mark.parametrize("name", HELPDESKS)
@pytest.mark.parametrize("order", [1, -1], ids=["in order", "the redaction first"])
def test_a_redaction_erases_that_comment_alone(connect, name, order):
    world = connect(name, polling=False)
    world.do(1, CUSTOMER, "open", ROUTINE)
    webhooks = world.at("09:01").do(1, CUSTOMER, "say", SECRET_WORDS, dropped=True)
    webhooks += world.at("09:02").do(1, STAFF, "redact", SECRET_WORDS, dropped=True)

    for helpdesk, body in webhooks[::order] * 2:
        world.post(helpdesk, body)

    assert (found_by(world, "quetzalcoatl"), found_by(world, "invoice")) == ([], [world.helpdesk.id(1)])
    assert [bool(text.body) for text in world.texts(1)] == [True, False]


@pytest.mark.parametrize("name", HELPDESKS)
def test_a_permanent_deletion_erases_the_ticket_and_ends_its_page(connect, name):
    world = connect(name, polling=False)
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.at("09:01").do(1, AGENT, "prioritise", "P4")

    world.at("09:02").do(1, STAFF, "delete")

    assert (world.texts(1), found_by(world, "password")) == ([], [])
    assert world.only("critical_underclassified").status == "resolved"


@pytest.mark.parametrize("name", HELPDESKS)
@pytest.mark.parametrize("payload", [b"<html>", b"\xff", b"[" * 500, None])
def test_an_unusable_payload_is_a_dead_letter_with_its_reason(connect, name, payload):
    world = connect(name, polling=False)
    [(helpdesk, body)] = world.do(1, CUSTOMER, "open", ROUTINE, dropped=True)
    undated = re.sub(rb'"(time|timestamp|created_at)": [^,}]+', rb'"\1": "soon"', body)

    answer = world.post(helpdesk, payload or undated)

    [letter] = newest_dead_letters(world.deployment.store, 10)
    assert (answer.status_code, answer.json()["rejected"][0]["reason"]) == (422, letter.reason)
    assert letter.ticket_id == (None if payload else helpdesk.id(1))
