import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.model.errors import UserError
from sevwatch.runtime.settings import Settings
from sevwatch.streams.helpdesks.jira import Jira
from tests.support.access import client_of
from tests.support.standins.helpdesks import AGENT, COLLEAGUE, CUSTOMER, STAFF
from tests.support.timeline import ROUTINE, TAKEOVER

RECORDED_USER = "5c5f880629be9642ba529340"
SETTINGS = Settings(jira_agent_accounts="bot", jira_own_account="own", jira_escalation_groups="Security")


def read_jira(body, settings):
    return Jira(settings).read(body)


@pytest.fixture
def recorded(public_data):
    def read(name, settings=SETTINGS, reporter=None):
        body = json.loads((public_data / "jira-webhooks" / f"webhook-{name}.json").read_bytes())
        body["issue"]["fields"] |= {"reporter": {"accountId": reporter}} if reporter else {}
        return [parse_event(event, 2e9) for event in read_jira(json.dumps(body).encode(), settings)]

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
    assert opened.at.isoformat() == "2019-02-16T03:01:52.971000+00:00"
    assert opened.url == "https://some-instance-test.atlassian.net/browse/TES-41"


def test_the_recorded_raise_is_a_review_unless_the_reporter_made_it(recorded):
    [review] = recorded("issue-updated-raised-priority", reporter="someone-else")

    assert recorded("issue-updated-raised-priority") == []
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
    assert second.opened_at.isoformat() == "2019-02-16T03:01:52.971000+00:00"


def test_the_recorded_resolution_resolves(recorded):
    [done], [by_reporter] = (recorded("issue-updated-resolved", reporter=who) for who in ("other", None))

    assert by_reporter.author == "customer"
    assert (done.type, done.status, done.author, done.outcome) == (
        "ticket.status",
        "resolved",
        "staff",
        "action_taken",
    )


def test_the_recorded_comment_is_the_customers_only_if_the_reporter_wrote_it(recorded):
    [unknown] = recorded("cloud-comment-created")
    [known] = recorded("cloud-comment-created", reporter=RECORDED_USER)

    assert (unknown.type, unknown.body) == ("ticket.message", "Added a comment")
    assert (unknown.author, known.author) == ("staff", "customer")


@pytest.mark.parametrize(
    "user",
    [
        {"accountId": "own"},
        {"accountId": "x", "accountType": "customer"},
    ],
)
def test_our_own_and_a_customers_priority_mean_nothing(user):
    assert updated("priority", "Highest", user) == []


def test_an_automations_priority_is_the_call():
    [call] = updated("priority", "Highest", {"accountId": "x", "accountType": "app"})

    assert (call["type"], call["severity"]) == ("ticket.classified", "P1")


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
        ("labels", "Security", ["ticket.message"]),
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

    headers = ({"x-hub-signature": given} for given in (right, right[:-1], "é"))

    assert [Jira(SETTINGS).is_signed("test-secret", b'{"a":1}', each) for each in headers] == [
        True,
        False,
        False,
    ]


def test_a_default_that_the_agent_leaves_in_place_becomes_its_call(connect):
    world = connect("jira", polling=False)
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.do(2, CUSTOMER, "open", ROUTINE)
    assert world.advance_to("09:04").kinds() == []

    [finding] = world.advance_to("09:06").findings()

    assert (finding.kind, finding.ticket_id, finding.assigned) == ("critical_underclassified", "SUP-1", "P3")


def test_a_review_before_any_call_overrides_the_default(connect):
    world = connect("jira", polling=False)
    world.do(1, CUSTOMER, "open", ROUTINE)

    world.at("09:01").do(1, STAFF, "prioritise", "P2")

    assert world.only("override").assigned == "P3"
    assert client_of(world).get("/tickets/view", params={"id": "SUP-1"}).status_code == 200


def test_data_center_is_polled_and_only_named_staff_are_staff(connect):
    world = connect("jira", webhooks=False, data_center=True, jira_staff_accounts=STAFF)
    for number in range(1, 6):
        world.do(number, CUSTOMER, "open", ROUTINE)
    for minute, (who, *act) in enumerate(
        [(AGENT, "prioritise", "P4"), (COLLEAGUE, "say", "Hi"), (STAFF, "solve")], 1
    ):
        world.at(f"09:0{minute}").do(5, who, *act)

    *_, call, message, status = world.poll(30).stored(5).facts

    assert (call.severity, message.author, status.author, status.status) == (
        "P4",
        "customer",
        "staff",
        "resolved",
    )
    assert all(world.stored(number) for number in range(1, 6))


def test_polling_brings_titles_for_the_fields(connect):
    world = connect("jira")
    world.do(1, CUSTOMER, "open", ROUTINE)

    assert [text.fields for text in world.poll(30).texts(1)] == [
        {"tags": [], "customfield_2": ["Acme"]},
        {"organization": "Acme"},
    ]


def test_beside_a_webhook_polling_leaves_out_the_projects_that_it_never_sent(connect):
    world = connect("jira")
    world.do(1, CUSTOMER, "open", ROUTINE, kind="software")
    world.do(2, CUSTOMER, "open", ROUTINE, kind="software", dropped=True)
    world.helpdesk.do("DEV-1", STAFF, "open", TAKEOVER, kind="software")

    assert world.poll(600, step=300).stored(2)
    assert world.findings() == []
