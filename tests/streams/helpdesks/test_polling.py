import pytest

from sevwatch.alerts.heartbeat import hindrances
from sevwatch.model.time import DAY
from sevwatch.runtime.service import shared_jobs
from sevwatch.store.transaction import transact
from sevwatch.streams.dead_letters import newest_dead_letters
from sevwatch.streams.helpdesks.polling import CURSORS
from sevwatch.streams.intake import Overloaded
from tests.support.helpdesks import HELPDESKS
from tests.support.standins import Reply
from tests.support.standins.helpdesks import AGENT, CUSTOMER, STAFF
from tests.support.timeline import ROUTINE, TAKEOVER

each_helpdesk = pytest.mark.parametrize("name", HELPDESKS)


def read_until(world):
    return CURSORS.get(world.deployment.store, world.helpdesk.name).read_until


def open_tickets(world, count=4):
    for number in range(count):
        world.do(number, CUSTOMER, "open", ROUTINE)
    return lambda: [bool(world.stored(number)) for number in range(count)]


@each_helpdesk
def test_what_happened_before_polling_began_pages_nobody(connect, name):
    world = connect(name, webhooks=False)
    world.wall -= 120
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.do(1, AGENT, "prioritise", "P4")

    world.at("09:01").do(1, STAFF, "say", "Hello")

    assert (world.poll(600, step=300).facts(1), world.findings()) == (["Message"], [])


@each_helpdesk
@pytest.mark.parametrize("webhooks", [False, True])
def test_a_new_message_on_an_older_ticket_is_judged_by_how_that_ticket_stood(connect, name, webhooks):
    world = connect(name, webhooks=webhooks)
    world.rubric("rules: [{id: vip, rule: IF tags IN (vip) AND possible_outage THEN P1}]")
    solved = [(AGENT, "prioritise", "P4"), (STAFF, "say", "Done."), (STAFF, "solve")]
    pasts = {
        1: (TAKEOVER, [(AGENT, "prioritise", "P1"), (STAFF, "say", "We are on it.")], "Thank you."),
        2: (
            TAKEOVER,
            [(AGENT, "prioritise", "P3"), (STAFF, "prioritise", "P1"), (STAFF, "escalate")],
            TAKEOVER,
        ),
        3: (TAKEOVER, solved, "Thank you."),
        4: (ROUTINE, solved, TAKEOVER),
        5: (ROUTINE, [(AGENT, "prioritise", "P3"), (STAFF, "tag", "vip")], "Our site is down."),
    }
    for number, (words, acts, _) in pasts.items():
        world.wall = world.time("09:00") - 3 * DAY
        for act in [(CUSTOMER, "open", words), *acts]:
            world.wall += 600
            world.do(number, *act, dropped=True)
    for number, (_, _, words) in pasts.items():
        world.at("09:01").do(number, CUSTOMER, "say", words)

    def pages():
        paging = [f for f in world.findings() if (f.lane, f.status) == ("page", "open")]
        return {(f.ticket_id, f.assigned) for f in paging}

    expected = {(world.helpdesk.id(4), "P4"), (world.helpdesk.id(5), "P3")}
    world.poll(90)
    assert pages() == expected
    world.poll(3600, step=1200)
    assert {ticket for ticket, _ in pages()} == dict(expected).keys()
    assert [text.fields["tags"] for text in world.texts(5) if text.fields] == [["vip"]]
    assert ["Thank you." in text.body for text in world.texts(3) if text.body] == [True]
    assert newest_dead_letters(world.deployment.store, 10) == []


@pytest.mark.parametrize(("name", "within"), [("zendesk", 90), ("jira", 30), ("intercom", 30)])
def test_polling_alone_finds_a_miss_within_its_stated_delay(connect, name, within):
    world = connect(name, webhooks=False).at("09:00:01")
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.do(1, AGENT, "prioritise", "P4")

    assert world.poll(within).kinds() == ["critical_underclassified"]


@each_helpdesk
@pytest.mark.parametrize(
    "trouble",
    [Reply(429, {}, 40), Reply(503, ""), Reply(200, {}), Reply(200, "<html>"), Reply(400, {})],
    ids=["429", "503", "empty", "no JSON", "400"],
)
def test_trouble_at_any_step_of_a_round_loses_no_ticket(connect, name, trouble):
    world = connect(name, webhooks=False)
    stored = open_tickets(world)
    for step in range(8):
        world.helpdesk.script(*[None] * step, trouble)

    world.advance_to("09:30")
    for _ in range(20):
        if all(stored()):
            break
        world.poll(60, step=60)

    assert stored() == [True] * 4
    assert newest_dead_letters(world.deployment.store, 10) == []


def test_intercoms_reset_time_is_waited_for(connect):
    world = connect("intercom", webhooks=False)
    world.helpdesk.script(Reply(429, {}, headers={"X-RateLimit-Reset": str(int(world.wall) + 100)}))
    world.helpdesk.requests.clear()

    assert len(world.poll(90).helpdesk.requests) == 1
    assert len(world.poll(30).helpdesk.requests) > 1


def test_a_backlog_is_read_within_the_rate_limits(connect):
    world = connect("zendesk", webhooks=False, poll_per_minute=20)
    stored = open_tickets(world, 40)

    world.advance_to("09:05").poll(300)

    times = [request.at for request in world.helpdesk.requests]
    assert all(stored())
    assert max(sum(at - 60 < other <= at for other in times) for at in times) <= 23


@pytest.mark.parametrize(("name", "retry_after"), [("zendesk", None), ("jira", 1), ("intercom", None)])
def test_one_ticket_that_cannot_be_read_holds_the_cursor_and_not_the_others(connect, name, retry_after):
    world = connect(name, webhooks=False)
    stored = open_tickets(world)
    trouble = Reply(500, "", retry_after)
    world.helpdesk.broken[f"s/{world.helpdesk.id(2)}" if name != "jira" else "SUP-2"] = trouble

    world.advance_to("09:30").poll(300)
    assert (stored(), read_until(world)) == ([True, True, False, True], world.time("09:00"))
    assert world.failures() == [("timeout", "HTTP 500")]

    world.helpdesk.broken.clear()
    assert all(world.restart().poll(30) and stored())


@each_helpdesk
def test_a_store_that_was_rebuilt_without_its_cursor_reads_what_came_meanwhile(connect, name):
    world = connect(name, webhooks=False)
    world.do(1, CUSTOMER, "open", ROUTINE)
    transact(world.poll(120).deployment.store, "test", lambda tx: tx.put(CURSORS, name, None))
    world.at("09:10").do(2, CUSTOMER, "open", TAKEOVER)
    world.do(2, AGENT, "prioritise", "P4")

    world.restart().at("09:30").poll()

    assert [f.ticket_id for f in world.findings() if f.lane == "page"] == [world.helpdesk.id(2)]


def test_the_cursor_waits_until_the_events_are_taken(connect, monkeypatch):
    world = connect("jira", webhooks=False)
    open_tickets(world)

    def refuse(incoming):
        raise Overloaded

    monkeypatch.setattr(world.deployment.intake, "submit", refuse)

    assert read_until(world.poll(60)) == world.time("09:00")


def test_an_unusable_audit_is_a_dead_letter_and_the_rest_of_its_ticket_is_read(connect):
    world = connect("zendesk", webhooks=False)
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.helpdesk.audits["1"].append({"created_at": "soon", "events": []})
    world.at("09:01").do(1, AGENT, "prioritise", "P4")

    [letter] = newest_dead_letters(world.poll(120).deployment.store, 10)

    assert (letter.ticket_id, letter.reason) == ("1", "created_at: Value error, not a time")
    assert world.kinds() == ["critical_underclassified"]


def test_an_expired_jira_token_is_loud_and_nothing_is_skipped(connect):
    world = connect("jira", webhooks=False)
    world.helpdesk.token = "another"
    stored = open_tickets(world)

    world.poll(1260, step=180)
    assert [(kind, "expired" in message) for kind, message in world.failures()] == [
        ("authorization", True)
    ] * 2
    assert "jira has no webhook and is not being read" in hindrances(world.deployment)

    world.helpdesk.token = "api-token"
    assert all(world.poll(30) and stored())
    assert "jira has no webhook and is not being read" not in hindrances(world.deployment)


def test_an_expired_zendesk_token_is_renewed_quietly(connect):
    world = connect("zendesk", webhooks=False)
    stored = open_tickets(world)
    world.helpdesk.tokens.clear()

    assert (all(world.poll(120) and stored()), world.failures()) == (True, [])


def test_a_scrubbed_zendesk_ticket_is_erased_by_polling(connect):
    world = connect("zendesk")
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.at("09:01").do(1, STAFF, "delete", dropped=True)

    assert world.poll(120).stored(1).erased


def test_after_a_stop_no_deadline_is_missed_before_polling_has_caught_up(connect):
    world = connect("jira", webhooks=False)
    world.do(1, CUSTOMER, "open", TAKEOVER)
    world.do(1, AGENT, "prioritise", "P1")
    world.poll(30).at("09:10").do(1, STAFF, "escalate")
    world.restart().wall = world.time("10:00")
    jobs = {job.name: job for job in shared_jobs(world.deployment)}
    world.wall += 5

    jobs["timers"].run()
    while jobs["polling jira"].run():
        jobs["timers"].run()

    jobs["polling jira"].close()
    assert world.findings(withdrawn=True) == []


def test_polling_can_be_switched_off(connect):
    assert connect("jira", poll=False).helpdesk.requests == []
