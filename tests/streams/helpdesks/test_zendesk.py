import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.runtime.settings import Settings
from sevwatch.streams.helpdesks.zendesk import Zendesk
from tests.support.helpdesks import RUBRIC, SECRET_WORDS
from tests.support.standins.helpdesks import zendesk_event
from tests.support.timeline import ROUTINE, TAKEOVER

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
    return [parse_event(each, 2e9) for each in Zendesk(SETTINGS).read(body)]


def test_a_created_ticket_is_opened_with_its_words_and_link():
    [opened] = read("created", CUSTOMER)

    assert (opened.ticket_id, opened.subject, opened.customer_id) == ("481", "Account question", CUSTOMER)
    assert opened.url == "https://desk.example/agent/tickets/481"
    assert opened.at.isoformat() == "2026-03-02T09:00:00+00:00"


def test_whose_account_set_the_priority_decides_what_it_means():
    [call], [review] = (read("priority_changed", actor, current="URGENT") for actor in (AGENT, STAFF))

    assert (call.type, call.severity, call.agent_id) == ("ticket.classified", "urgent", AGENT)
    assert (review.type, review.severity, review.reviewer) == ("ticket.reviewed", "urgent", "dana")
    assert read("priority_changed", OWN, current="URGENT") == []


@pytest.mark.parametrize("actor", [SYSTEM, CUSTOMER])
@pytest.mark.parametrize("kind", ["created", "priority_changed"])
def test_a_triggers_priority_is_the_call(kind, actor):
    call = read(kind, actor, detail={"priority": "URGENT"}, current="URGENT")[-1]

    assert (call.type, call.severity, call.agent_id) == ("ticket.classified", "urgent", "automation")


def test_tags_the_organisation_and_custom_fields_reach_the_rules():
    [opened] = read("created", CUSTOMER, detail={"tags": ["vip", "emea"], "organization_id": 30})
    field = {"id": 360, "title": "Order value (USD)"}
    [edit] = read("custom_field_changed", SYSTEM, custom_field=field, current={"value": "1200"})

    assert opened.fields == {"tags": ["emea", "vip"], "ticket_type": "incident", "organization": "30"}
    assert (edit.author, edit.fields) == ("bot", {"order_value_usd": "1200"})


def test_a_cleared_priority_is_an_unusable_call_and_no_review():
    assert read("priority_changed", AGENT, current=None)[0].severity is None
    assert read("priority_changed", STAFF, current=None) == []


@pytest.mark.parametrize(
    ("account", "is_staff", "public", "authors"),
    [
        (CUSTOMER, False, True, ["customer"]),
        ("copied-in", False, True, ["customer"]),
        (CUSTOMER, True, True, ["customer"]),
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
        ("tags_changed", {"current": ["a"], "meta": {"sequence": {"id": 10**40}}}, ["ticket.message"]),
        ("subject_changed", {"current": "Hacked"}, ["ticket.opened"]),
        ("undeleted", {}, ["ticket.status"]),
        ("comment_made_private", {"comment": {"id": 3}}, ["ticket.erased"]),
        ("brand_changed", {"current": "2"}, []),
    ],
)
def test_other_changes(kind, event, types):
    assert [each.type for each in read(kind, STAFF, **event)] == types


def test_an_event_about_something_else_gives_nothing():
    assert Zendesk(SETTINGS).read(b'{"type": "zen:event-type:user.created"}') == []


def test_the_signature():
    def check(at="2026-01-01T00:00:00Z", now=1767225600, body=b'{"a":1}'):
        headers = {
            "x-zendesk-webhook-signature": "nCOoX3LuyXa1scrDg8s4aHuWpfNntIVGKBS2QHWOS4E=",
            "x-zendesk-webhook-signature-timestamp": at,
        }
        return Zendesk(SETTINGS, wall=lambda: now).is_signed("test-secret", body, headers)

    assert [check(), check(now=1769000000), check(body=b"{}"), check(at="")] == [True, False, False, False]


def test_a_trigger_that_staff_set_off_is_told_from_their_own_review_by_the_audit(connect):
    world = connect("zendesk")
    world.do(1, CUSTOMER, "open", ROUTINE)
    world.at("09:01").do(1, STAFF, "prioritise", "P2", by_trigger=True)
    world.at("09:02").do(1, STAFF, "prioritise", "P4")
    assert world.facts(1) == ["Opened", "Classified", "Reviewed"]

    assert [name for name in world.poll(120).facts(1) if name != "Message"] == [
        "Opened",
        "Classified",
        "Reviewed",
    ]


def test_the_admin_whom_the_oauth_client_acts_as_still_reviews_in_person(connect):
    world = connect("zendesk", zendesk_own_account=STAFF)
    world.do(1, CUSTOMER, "open", ROUTINE)

    world.at("09:01").do(1, STAFF, "prioritise", "P2")

    assert world.facts(1) == ["Opened", "Reviewed"]


def test_a_trigger_that_starts_every_ticket_at_normal_does_not_page_before_the_agent_calls(connect):
    world = connect("zendesk", polling=False)
    world.do(1, CUSTOMER, "open", TAKEOVER, priority="normal")
    world.at("09:01").do(1, AGENT, "prioritise", "P1")

    assert world.advance_to("09:10").kinds() == []


def test_the_organisations_name_reaches_the_rules_though_webhooks_have_only_its_id(connect):
    world = connect("zendesk").rubric(
        'rules: [{id: key, rule: "IF organization IN (acme) THEN P2", mode: enforce}]'
    )
    world.do(1, CUSTOMER, "open", ROUTINE)
    world.at("09:01").do(1, AGENT, "prioritise", "P4")

    assert world.poll(120).only("underclassified").rules == ("key",)


@pytest.mark.parametrize(("live", "polling"), [(True, False), (False, True), (True, True)])
def test_a_chat_is_read_once_from_its_messages_or_its_transcript(connect, live, polling):
    world = connect("zendesk", polling=polling)
    world.do(481, CUSTOMER, "open", "Conversation with Web User 7", priority="low")
    said = {"message": {"id": "a", "body": TAKEOVER}, "actor": {"id": CUSTOMER, "type": "end_user"}}
    message = zendesk_event("messaging_ticket.message_added", None, 2, **said) | {"detail": {"id": "481"}}
    if live:
        world.at("09:02").post(world.helpdesk, json.dumps(message).encode())
    transcript = (
        f"(10:01:00) Bot: Was your account hacked?\n(10:02:00) Web User 7: {TAKEOVER}\n(10:03:00) *** left"
    )

    world.at("09:13").do(481, SYSTEM, "say", transcript, dropped=polling)

    messages = [
        fact for fact in world.poll(120).stored(481).facts if getattr(fact, "author", "") == "customer"
    ]
    assert (
        [fact.at for fact in messages] == [world.time("09:02")] == [world.only("critical_underclassified").at]
    )


def test_a_redacted_description_leaves_every_event_that_carried_it(connect):
    world = connect("zendesk", polling=False)
    world.do(1, CUSTOMER, "open", SECRET_WORDS)
    world.at("09:01").do(1, AGENT, "prioritise", "P4")
    world.at("09:02").do(1, CUSTOMER, "say", ROUTINE)

    world.at("09:03").do(1, STAFF, "redact", SECRET_WORDS)

    assert [(text.subject, text.body) for text in world.texts(1)] == [("A question", None)] * 2 + [
        (None, ROUTINE)
    ]


def test_what_is_stored_under_a_webhooks_own_id_counts_once_and_can_be_redacted(connect):
    world = connect("zendesk", webhooks=False).ticket("1")
    world.do(1, CUSTOMER, "open", ROUTINE)
    world.opened(id="zendesk:a:opened")
    world.at("09:01").do(1, AGENT, "prioritise", "P4")
    world.at("09:01:01").classified("P4", id="zendesk:b:classified")
    world.at("09:02").do(1, CUSTOMER, "say", SECRET_WORDS)
    world.at("09:02:01").message(SECRET_WORDS, id="zendesk:c:message")
    world.at("09:03").do(1, STAFF, "redact", SECRET_WORDS)

    facts = world.poll(120).stored(1).facts

    assert [fact.id[:9] for fact in facts if getattr(fact, "author", "") != "bot"] == [
        f"zendesk:{x}" for x in "abc"
    ]
    assert SECRET_WORDS not in repr(world.texts(1))


def test_a_ticket_that_was_merged_in_an_outage_is_caught_up(connect):
    world = connect("zendesk", webhooks=False)
    world.do(1, CUSTOMER, "open", ROUTINE)
    world.at("09:01").do(1, STAFF, "note", "This request was closed and merged into request #2.")
    audit = world.helpdesk.audits["1"][-1]
    audit["via"]["source"] = {"rel": "merge"}
    audit["events"].append({"type": "Change", "field_name": "status", "value": "closed"})

    assert world.poll(120).stored(1).links == ["2"]


def test_a_later_field_counts_once_and_starts_the_clock_from_then(connect):
    world = connect("zendesk").rubric(RUBRIC)
    world.do(1, CUSTOMER, "open", ROUTINE, priority="low", organization_id=None)
    world.at("12:00").do(1, STAFF, "plan", "platinum")
    world.do(1, STAFF, "tag", "vip")

    assert world.poll(120).facts(1) == ["Opened", "Classified", "Message", "Message"]
    assert world.only("critical_underclassified").after_new_facts
    assert world.advance_to("12:31").findings("sla_missed")[-1].due_at == world.time("12:30")


def test_an_automation_or_an_edit_on_a_ticket_from_before_sevwatch_does_not_bring_up_its_past():
    old = {"description": TAKEOVER, "detail": {"created_at": "2026-01-01T00:00:00Z"}}

    [call] = read("priority_changed", SYSTEM, current="NORMAL", **old)

    assert (call.severity, call.body, call.opened_at) == ("normal", None, None)
    assert read("subject_changed", STAFF, current="Renamed", **old) == []
