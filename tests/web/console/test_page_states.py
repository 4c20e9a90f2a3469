"""A page's state is the same wherever its ticket is shown, and the most urgent comes first."""

import re
from html import unescape

import pytest

from sevwatch.alerts import actions
from sevwatch.alerts.silences import SilenceRequest
from tests.support.standins import Reply
from tests.support.timeline import ROUTINE, TAKEOVER
from tests.web.console.conftest import AUDIT_ALL, NO_AUDITS

LISTS = ("/", "/incidents", "/findings", "/tickets", "/queue")


@pytest.fixture
def timeline(alerting):
    return alerting.rubric(NO_AUDITS)


def key(ticket_id):
    return f"sevwatch:ticket:{ticket_id}:1"


def said(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def row(client, path, ticket_id):
    """The words of the first row that is about the ticket."""
    rows = re.findall("<tr.*?</tr>", client.get(path).text, re.DOTALL)
    return said(next(each for each in rows if re.search(rf"\b{ticket_id}\b", each)))


def everywhere(client, ticket_id, paths=LISTS):
    return {path: row(client, path, ticket_id) for path in (*paths, f"/tickets/view?id={ticket_id}")}


def lacking(rows, *words):
    return {path: text for path, text in rows.items() if not all(each in text for each in words)}


def order(client, path):
    return re.findall(r'data-row="sevwatch:\w+:([\w-]+):', client.get(path).text)


def test_each_state_of_a_page_shows_on_every_list_and_on_the_ticket(timeline, console):
    client = console("expert-1")
    for destination in (timeline.slack, timeline.pagerduty):
        destination.script(Reply(403, ""))
    timeline.takeover("T-1").deliver()
    assert lacking(everywhere(client, "T-1"), "Paging", "30m left", "Reached nobody") == {}

    timeline.at("09:35").wait(2).do(actions.acknowledge, key("T-1"), "dana")
    rows = everywhere(client, "T-1")
    assert lacking(rows, "Acknowledged by dana", "Deadline missed 5m ago") == {}
    assert not re.search("Reached nobody|m left|Paging|Acknowledge ", " ".join(rows.values()))

    timeline.do(actions.create_silence, SilenceRequest(duration="1h", reason="x", tickets="T-1"), "lee")
    assert lacking(everywhere(client, "T-1"), "Silenced until 2 Mar 2026 10:35") == {}


def test_one_failing_destination_of_two_is_named(timeline, console):
    timeline.pagerduty.script(Reply(403, ""))

    timeline.takeover("T-1").deliver()

    shown = row(console("viewer-1"), "/incidents", "T-1")

    assert ("Has not reached pagerduty" in shown, "Reached nobody" in shown) == (True, False)


def test_a_page_that_is_on_its_way_is_not_said_to_have_reached_nobody(timeline, console):
    client = console("viewer-1")
    timeline.takeover("T-1", body=ROUTINE, confidence=0.2).deliver().at("09:10").message(TAKEOVER).track()
    assert "Reached nobody" not in row(client, "/", "T-1")

    timeline.deliver().at("09:20").do(actions.acknowledge, key("T-1"), "dana")
    timeline.deliver().do(actions.undo_acknowledgement, key("T-1"), "dana")
    assert "Reached nobody" not in row(client, "/", "T-1")

    timeline.at("09:20:01").track().at("09:22")
    assert "Reached nobody" in row(client, "/", "T-1")


def test_pages_that_nobody_has_taken_come_first_by_their_deadline(timeline, console):
    timeline.restart(storm_after=0).takeover("UNSURE", body=ROUTINE, confidence=0.2).takeover("TAKEN")
    timeline.at("09:02").takeover("OVERDUE").deliver().at("09:40")
    timeline.takeovers([f"FRESH-{n}" for n in range(4)]).deliver()
    timeline.at("09:14").takeover("SOON").deliver().do(actions.acknowledge, key("TAKEN"), "dana")
    client, fresh = console("viewer-1"), [f"FRESH-{n}" for n in range(4)]

    assert order(client, "/") == ["OVERDUE", "SOON", *fresh, "TAKEN"]
    assert order(client, "/incidents") == ["OVERDUE", "SOON", *fresh, "TAKEN", "UNSURE"]
    assert "6 pages that nobody has taken" in client.get("/").text


def test_a_long_list_of_incidents_has_each_once(timeline, console):
    names = [f"T-{n:02}" for n in range(53)]
    timeline.restart(storm_after=0).takeovers(names).takeover("UNSURE", body=ROUTINE, confidence=0.2).track()
    client = console("viewer-1")

    more = unescape(re.search(r'href="([^"]*)" data-key="n"', client.get("/incidents").text)[1])

    assert order(client, "/incidents") + order(client, more) == [*names, "UNSURE"]


@pytest.mark.parametrize(("body", "answer"), [(TAKEOVER, "P1"), (TAKEOVER, "P4"), (ROUTINE, "P1")])
def test_a_colleagues_hidden_answer_hides_no_page(timeline, console, body, answer):
    timeline.takeover("T-1", body=body, confidence=0.3).reviewed(answer, reason="my own view").deliver()
    client = console("reviewer-2")

    rows = everywhere(client, "T-1")

    assert lacking(rows, "Paging", "30m left") == {}
    assert all("Acknowledge" in rows[path] for path in ("/", "/incidents", "/tickets/view?id=T-1"))
    assert ("account-takeover" in rows["/incidents"]) == (body == TAKEOVER)
    ticket = said(client.get("/tickets/view?id=T-1").text)
    assert not re.search("my own view|a reviewer says", ticket + rows["/incidents"])
    assert set(re.findall(r"\w+ left", ticket)) == {"30m left"}
    assert "T-1" in client.get("/deliveries").text


def test_a_page_that_waits_for_a_blind_audit_is_listed_without_its_words(timeline, console):
    timeline.rubric(AUDIT_ALL).takeover("T-1").deliver()

    shown = row(console("reviewer-1"), "/tickets", "T-1")

    assert ("Paging" in shown, "login" in shown) == (True, False)


def test_a_storms_acknowledgement_shows_on_the_tickets_that_it_covered(timeline, console):
    timeline.restart(storm_after=1).takeovers(["S-1", "S-2"]).deliver()
    storm, client = timeline.pagerduty.pages[-1].key, console("reviewer-1")
    timeline.do(actions.acknowledge, storm, "dana")
    timeline.takeover("S-3").deliver()
    assert "Acknowledged by dana 1 new since" in row(client, "/", "Storm")

    timeline.wait(20, step=10)

    paths = ("/findings", "/tickets", "/queue", f"/incidents?group={storm}")
    assert lacking(everywhere(client, "S-2", paths), "Acknowledged by dana", "In a storm") == {}
    assert "Acknowledged by dana, for the whole storm" in said(client.get("/tickets/view?id=S-2").text)
    assert "dana" not in client.get("/tickets/view?id=S-3").text
    assert order(client, paths[-1]) == ["account-takeover", "S-3", "S-2"]


def test_a_survivor_shows_the_page_and_the_rules_of_what_was_merged_into_it(timeline, console):
    timeline.takeover("KEPT", body=ROUTINE).takeover("T-1").at("09:05").merged("KEPT").deliver()
    client = console("reviewer-1")

    ticket = said(client.get("/tickets/view?id=KEPT").text)

    assert "account-takeover on T-1 , merged into this one" in ticket
    assert TAKEOVER in ticket
    assert lacking({name: row(client, "/tickets", name) for name in ("KEPT", "T-1")}, "Paging 25m left") == {}


def test_a_ticket_links_to_its_customers_tickets_and_for_an_owner_to_their_erasure(timeline, console):
    timeline.takeover("T-1", customer_id="a&b 7").takeover("T-2", customer_id="a&b 7").takeover("OTHER")
    owner, expert = (console(name).get("/tickets/view?id=T-1").text for name in ("owner-1", "expert-1"))

    listed = console("viewer-1").get(re.search(r'href="(/tickets\?customer=[^"]*)"', expert)[1]).text

    assert [name in listed for name in ("T-1", "T-2", "OTHER")] == [True, True, False]
    assert ['"/erasure?customer_id=a%26b+7"' in html for html in (owner, expert)] == [True, False]


def test_an_alert_about_many_tickets_links_to_their_list(timeline, console):
    timeline.rubric("thresholds: {mean_confidence_min_tickets: 30}")
    timeline.restart(storm_after=1, public_url="http://127.0.0.1").takeovers(["S-1", "S-2", "S-3"])
    timeline.takeovers([f"U-{n}" for n in range(30)], body=ROUTINE, confidence=0.65, agent_id="shaky")
    timeline.look_at_trends().wait(12, step=4)
    client = console("viewer-1")

    [paged] = [each for each in timeline.pagerduty.pages[-1].last["links"] if "List" in each["text"]]
    [trend] = [text for text in timeline.slack.texts() if "Low mean confidence" in text]
    address = unescape(re.search(r"<([^|<]*)\|List the tickets>", trend)[1])

    assert order(client, paged["href"])[1:] == ["S-2", "S-3"]
    assert set(re.findall(r">([SU]-\d+)<", client.get(address).text)) == {f"U-{n}" for n in range(30)}
    for path in ("/incidents", "/findings?kind=low_mean_confidence"):
        assert address.removeprefix("http://127.0.0.1") in unescape(client.get(path).text)
