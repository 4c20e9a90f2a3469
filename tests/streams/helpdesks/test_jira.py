import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.model.errors import UserError
from sevwatch.runtime.settings import Settings
from sevwatch.streams.helpdesks.jira import is_signed, read_jira

RECORDED_USER = "5c5f880629be9642ba529340"
SETTINGS = Settings(jira_agent_accounts="bot", jira_own_account="own", jira_escalation_groups="Security")


@pytest.fixture
def recorded(public_data):
    def read(name, settings=SETTINGS, **more):
        events = read_jira(
            (public_data / "jira-webhooks" / f"webhook-{name}.json").read_bytes(), settings, **more
        )
        return [parse_event(event, 2e9) for event in events]

    return read


def updated(field, name, user=None, **fields):
    body = {
        "timestamp": 1772892309000,
        "webhookEvent": "jira:issue_updated",
        "user": user or {"accountId": "a1"},
        "issue": {"key": "OPS-7", "fields": fields},
        "changelog": {"id": 555, "items": [{"field": field, "toString": name}]},
    }
    return read_jira(json.dumps(body).encode(), SETTINGS)


def test_the_recorded_creation_opens_a_ticket_and_its_changelog_is_no_review(recorded):
    [opened] = recorded("issue-created")

    assert (opened.type, opened.ticket_id, opened.subject) == ("ticket.opened", "TES-41", "Unit test summary")
    assert opened.body == "Unit test description, not that long"
    assert opened.at.isoformat() == "2019-02-16T03:01:53.023000+00:00"
    assert opened.url == "https://some-instance-test.atlassian.net/browse/TES-41"


def test_the_recorded_raise_is_a_persons_review(recorded):
    [review] = recorded("issue-updated-raised-priority")

    assert (review.type, review.severity, review.reviewer) == (
        "ticket.reviewed",
        "P2",
        f"jira:{RECORDED_USER}",
    )


def test_the_same_bodies_from_the_agents_account_are_classifications(recorded):
    settings = Settings(jira_agent_accounts=RECORDED_USER)
    _, first = recorded("issue-created", settings)
    [second] = recorded("issue-updated-raised-priority", settings)

    assert [(each.type, each.severity) for each in (first, second)] == [("ticket.classified", "P2")] * 2
    assert second.opened_at.isoformat() == "2019-02-15T19:01:52.971000-08:00"


def test_the_recorded_resolution_resolves(recorded):
    [done] = recorded("issue-updated-resolved")

    assert (done.type, done.status, done.author, done.outcome) == (
        "ticket.status",
        "resolved",
        "staff",
        "action_taken",
    )


def test_the_recorded_comment_is_the_customers_only_if_the_reporter_wrote_it(recorded):
    [unknown] = recorded("cloud-comment-created")
    [known] = recorded("cloud-comment-created", reporter_of={"TES-41": RECORDED_USER}.get)

    assert (unknown.type, unknown.body) == ("ticket.message", "Added a comment")
    assert (unknown.author, known.author) == ("staff", "customer")


@pytest.mark.parametrize(
    "user",
    [
        {"accountId": "own"},
        {"accountId": "x", "accountType": "app"},
        {"accountId": "x", "accountType": "customer"},
    ],
)
def test_our_own_an_automations_and_a_customers_priority_mean_nothing(user):
    assert updated("priority", "Highest", user) == []


@pytest.mark.parametrize(("name", "severity"), [("Critical", "P2"), ("blocker", "P1"), ("Sev 1", "Sev 1")])
def test_priorities_are_read_on_jiras_scale(name, severity):
    assert updated("Priority", name)[0]["severity"] == severity


@pytest.mark.parametrize(
    ("field", "name", "told"),
    [
        ("Status", "Escalated", ["ticket.escalated", "open"]),
        ("status", "Waiting for customer", ["pending"]),
        ("status", "Our own step", ["open"]),
        ("Team", "security", ["ticket.escalated"]),
        ("Team", "Billing", []),
        ("labels", "Security", []),
    ],
)
def test_statuses_and_groups(field, name, told):
    assert [event.get("status", event["type"]) for event in updated(field, name)] == told


def test_the_status_category_says_what_is_finished():
    [event] = updated("status", "Erledigt", status={"name": "Erledigt", "statusCategory": {"key": "done"}})

    assert event["status"] == "resolved"


def test_a_description_may_be_a_document():
    words = {
        "type": "doc",
        "content": [{"type": "paragraph", "content": [{"type": "text", "text": "We were hacked"}]}],
    }

    assert updated("priority", "Low", {"accountId": "bot"}, description=words)[0]["body"] == "We were hacked"


def test_an_internal_comment_and_an_unknown_event_give_nothing():
    comment = {"id": 1, "body": "Looking", "author": {"accountId": "a1"}, "jsdPublic": False}
    body = {"timestamp": 1, "webhookEvent": "comment_created", "issue": {"key": "OPS-7"}, "comment": comment}

    assert read_jira(json.dumps(body).encode(), SETTINGS) == []
    assert read_jira(b'{"webhookEvent": "sprint_started"}', SETTINGS) == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<", "not JSON"),
        (b"[]", "body"),
        (b"[" * 5000, "nested"),
        (b'{"webhookEvent":"comment_created"}', "timestamp"),
    ],
)
def test_an_unreadable_body_is_refused_with_its_cause(body, cause):
    with pytest.raises(UserError, match=cause):
        read_jira(body, SETTINGS)


def test_the_signature():
    right = "sha256=179bf20a8b9040a32368814a68b0dc270823b5968498e0a73796c4202708ed8d"

    assert [is_signed("test-secret", b'{"a":1}', given) for given in (right, right[:-1], "é")] == [
        True,
        False,
        False,
    ]
