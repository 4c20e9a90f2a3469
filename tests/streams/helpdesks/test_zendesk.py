import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.runtime.settings import Settings
from sevwatch.streams.helpdesks.zendesk import is_signed, read_zendesk
from tests.support.standins.helpdesks import zendesk_event

SETTINGS = Settings(
    zendesk_agent_accounts=[77, 78],
    zendesk_own_account=900,
    zendesk_escalation_groups="12",
    zendesk_escalation_statuses="34",
    zendesk_url="https://desk.example",
    reviewer_names={"zendesk:5": "dana"},
)
AGENT, STAFF, CUSTOMER, OWN, SYSTEM = "77", "5", "1000", "900", "-1"


def read(kind, actor, **event):
    body = json.dumps(zendesk_event(kind, actor, **event)).encode()
    return [parse_event(each, 2e9) for each in read_zendesk(body, SETTINGS)]


def test_a_created_ticket_is_opened_with_its_words_and_link():
    [opened] = read("created", CUSTOMER)

    assert (opened.ticket_id, opened.subject, opened.customer_id) == ("481", "Account question", CUSTOMER)
    assert opened.url == "https://desk.example/agent/tickets/481"
    assert opened.at.isoformat() == "2026-03-02T09:00:00.123456+00:00"


def test_whose_account_set_the_priority_decides_what_it_means():
    [call], [review] = (read("priority_changed", actor, current="URGENT") for actor in (AGENT, STAFF))

    assert (call.type, call.severity, call.agent_id) == ("ticket.classified", "URGENT", AGENT)
    assert (review.type, review.severity, review.reviewer) == ("ticket.reviewed", "URGENT", "dana")
    assert [read("priority_changed", actor, current="URGENT") for actor in (OWN, SYSTEM, CUSTOMER)] == [
        []
    ] * 3


def test_a_cleared_priority_is_an_unusable_call_and_no_review():
    assert read("priority_changed", AGENT, current=None)[0].severity is None
    assert read("priority_changed", STAFF, current=None) == []


@pytest.mark.parametrize(
    ("account", "is_staff", "public", "authors"),
    [
        (CUSTOMER, False, True, ["customer"]),
        ("copied-in", False, True, ["customer"]),
        (STAFF, True, True, ["staff"]),
        (STAFF, True, False, []),
        (AGENT, True, True, ["bot"]),
        (OWN, True, True, []),
    ],
)
def test_comments(account, is_staff, public, authors):
    comment = {"body": "Hello", "is_public": public, "author": {"id": account, "is_staff": is_staff}}

    assert [event.author for event in read("comment_added", SYSTEM, comment=comment)] == authors


@pytest.mark.parametrize(
    ("actor", "current", "told"),
    [
        (STAFF, "SOLVED", ("resolved", "staff")),
        (AGENT, "SOLVED", ("resolved", "bot")),
        (STAFF, "HOLD", ("pending", "staff")),
    ],
)
def test_statuses(actor, current, told):
    assert [(event.status, event.author) for event in read("status_changed", actor, current=current)] == [
        told
    ]


@pytest.mark.parametrize(
    ("kind", "event", "types"),
    [
        ("group_assignment_changed", {"current": 12}, ["ticket.escalated"]),
        ("group_assignment_changed", {"current": "13"}, []),
        ("group_assignment_changed", {"current": None}, []),
        ("custom_status_changed", {"current": "34"}, ["ticket.escalated"]),
        ("merged", {"target_ticket_id": 482}, ["ticket.merged"]),
        ("marked_as_spam", {}, ["ticket.status"]),
        ("tags_changed", {"current": ["a"], "meta": {"sequence": {"id": 10**40}}}, []),
    ],
)
def test_other_changes(kind, event, types):
    assert [each.type for each in read(kind, STAFF, **event)] == types


def test_an_event_about_something_else_gives_nothing():
    assert read_zendesk(b'{"type": "zen:event-type:user.created"}', SETTINGS) == []


def test_the_signature():
    def check(at="2026-01-01T00:00:00Z", now=1767225600, body=b'{"a":1}'):
        return is_signed("test-secret", body, at, "nCOoX3LuyXa1scrDg8s4aHuWpfNntIVGKBS2QHWOS4E=", now)

    assert [check(), check(now=1769000000), check(body=b"{}"), check(at="")] == [True, False, False, False]
