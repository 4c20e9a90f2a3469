import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.runtime.settings import Settings
from sevwatch.streams.helpdesks.intercom import Intercom
from tests.support.standins.helpdesks import CUSTOMER, STAFF
from tests.support.timeline import ROUTINE, TAKEOVER

AT = 1772442000


def read(topic, item):
    body = json.dumps({"topic": topic, "created_at": AT, "app_id": "app", "data": {"item": item}})
    return [parse_event(event, 2e9) for event in Intercom(Settings()).read(body.encode())]


def with_part(**part):
    parts = {"conversation_parts": [{"id": 2, "created_at": AT} | part]}
    return {"id": 1, "created_at": AT - 60, "conversation_parts": parts}


def test_the_published_conversation_was_begun_by_an_admin_and_so_opens_no_ticket(public_data):
    conversation = json.loads((public_data / "payloads/intercom/conversation.json").read_bytes())

    reply, edit = read("conversation.admin.replied", conversation)

    assert (reply.ticket_id, reply.author, reply.body) == ("503", "staff", "<p>Okay!</p>")
    assert edit.fields == {"jira_issue_key": "PROJ-007"}


@pytest.mark.parametrize(
    ("author", "types"),
    [
        ({"type": "bot"}, ["ticket.classified"]),
        ({"type": "admin", "from_ai_agent": True}, ["ticket.classified"]),
        ({"type": "admin", "id": 5}, ["ticket.reviewed"]),
        ({"type": "lead"}, []),
    ],
)
def test_the_author_decides_what_a_severity_means(author, types):
    details = {"attribute": {"name": "severity"}, "value": {"name": "High"}}
    item = with_part(
        part_type="conversation_attribute_updated_by_admin", author=author, event_details=details
    )

    assert [(each.type, each.severity) for each in read("conversation.admin.noted", item)] == [
        (t, "P2") for t in types
    ]


def test_a_ticket_is_read_like_a_conversation():
    attributes = {"_default_title_": "Help", "_default_description_": TAKEOVER, "Plan": "gold"}
    state = {
        "id": 3,
        "created_at": AT,
        "part_type": "ticket_state_updated_by_admin",
        "ticket_state": "resolved",
    }
    ticket = {
        "type": "ticket",
        "id": 9,
        "ticket_id": 1,
        "created_at": AT - 60,
        "ticket_attributes": attributes,
    }

    [opened] = read("ticket.created", ticket)
    [closed] = read("ticket.closed", {"ticket": ticket | {"ticket_parts": {"ticket_parts": [state]}}})

    assert (opened.ticket_id, opened.subject, opened.body, opened.fields["plan"]) == (
        "9",
        "Help",
        TAKEOVER,
        "gold",
    )
    assert (closed.status, opened.url) == ("resolved", "https://app.intercom.com/a/apps/app/conversations/9")


def test_a_ping_and_other_topics_give_nothing():
    assert read("ping", {"type": "ping"}) == read("contact.deleted", {"id": 1}) == []


def test_the_signature():
    headers = {"x-hub-signature": "sha1=d9a014d66df1a07cce236dab2de28e4880a5edca"}

    assert [Intercom(Settings()).is_signed("test-secret", body, headers) for body in (b'{"a":1}', b"{}")] == [
        True,
        False,
    ]


def test_a_priority_that_no_part_explains_is_the_call_each_time_it_changes(connect):
    world = connect("intercom", webhooks=False)
    world.do(1, CUSTOMER, "open", TAKEOVER)
    conversation = world.helpdesk.tickets[world.helpdesk.id(1)]
    conversation["priority"] = "urgent"
    world.poll(360, step=120).do(1, STAFF, "note", "Looking.")
    assert world.poll(30).kinds() == []

    conversation.update(priority="low", updated_at=int(world.wall))

    assert world.poll(30).only("critical_underclassified").assigned == "P4"
    assert world.facts(1).count("Classified") == 2


def test_a_tag_that_is_taken_off_reaches_the_rules(connect):
    world = connect("intercom")
    world.do(1, CUSTOMER, "open", ROUTINE)
    world.at("09:01").do(1, STAFF, "tag", "vip")
    world.helpdesk.tickets[world.helpdesk.id(1)]["tags"]["tags"].clear()

    world.at("09:02").do(1, STAFF, "note", "Not a VIP.")

    assert [text.fields["tags"] for text in world.poll(30).texts(1)] == [[], ["vip"], []]
