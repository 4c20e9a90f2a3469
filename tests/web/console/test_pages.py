import re

import pytest

from sevwatch.failures.repairs import Failure
from sevwatch.model.time import DAY
from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.store.transaction import members
from sevwatch.web.console.charts import Point, daily, totals
from sevwatch.web.console.navigation import NAVIGATION
from sevwatch.web.console.rendering import percent
from tests.support.timeline import ROUTINE, TAKEOVER


@pytest.mark.parametrize("name", ["viewer-1", "reviewer-1", "owner-1"])
def test_each_link_that_a_role_is_shown_works_on_an_empty_store(console, name):
    client = console(name)
    sidebar = client.get("/").text.partition("</nav>")[0]

    links = re.findall(r'href="([^"]+)" data-key="g ', sidebar)

    assert ("/queue" in links) == (name != "viewer-1")
    assert {path: client.get(path).status_code for path in links} == dict.fromkeys(links, 200)


def test_no_two_pages_share_a_key():
    assert len({link.key for link in NAVIGATION}) == len(NAVIGATION)


def test_what_is_not_known_is_not_shown_as_zero(console):
    html = console("viewer-1").get("/").text

    assert html.count(">Not measured</span>") == 5
    assert re.findall(r'class="figure">(.*?)<', html) == ["–"] * 5


def test_the_overview_narrows_to_an_agent(unaudited, console):
    unaudited.classified("P3", confidence=0.9).ticket("T-2").classified(
        "P3", confidence=0.7, agent_id="other"
    )

    def confidence(query):
        metrics = console("viewer-1").get(f"/v1/overview?{query}").json()["metrics"]
        return metrics["severity_classification_confidence_avg"]["value"]

    assert (confidence(""), confidence("agent=other")) == (0.8, 0.7)


@pytest.mark.parametrize("path", ["/", "/queue", "/queue/review", "/audits", "/tickets", "/findings"])
def test_a_page_reads_no_more_tickets_when_there_are_more(audited, console, monkeypatch, path):
    store, read = audited.deployment.store, []
    real = store.read
    monkeypatch.setattr(store, "read", lambda table, keys: read.extend(keys) or real(table, keys))
    reads = []
    for start in (0, 120):
        call = {"severity": "P3", "body": ROUTINE, "confidence": 0.3}
        audited.send(
            *(audited.event("ticket.classified", ticket_id=f"T-{start + n}", **call) for n in range(120))
        )
        read.clear()
        console("owner-1").get(path).raise_for_status()
        reads.append(len(read))

    assert reads[1] <= reads[0]


def test_errors_on_pages_are_pages(unaudited, console, monkeypatch):
    def down(*_):
        raise Failure("timeout", "down")

    client = console("viewer-1")
    answers = [client.get(path) for path in ("/tickets/view?id=none", "/queue", "/?days=0")]
    monkeypatch.setattr(unaudited.deployment.store, "counters", down)
    answers.append(client.get("/"))

    assert [answer.status_code for answer in answers] == [404, 403, 422, 503]
    assert all('role="alert"' in answer.text for answer in answers)


def test_the_explain_box_says_why(console):
    client = console("viewer-1")

    def explained(**form):
        return client.post("/explain", data=form).text

    assert "Holds" in explained(body=TAKEOVER)
    assert "Set aside" in explained(body="We have not had a security breach")
    assert "Unreadable, so unknown" in explained(body="Hello", fields="order_value = n/a\r\n")
    assert "line 1" in explained(fields="order_value")
    assert client.post("/v1/explain", json={"body": TAKEOVER}).json()["answer"]["severity_level"] == "P1"


def test_a_dead_letter_is_mended_on_its_page(unaudited, console):
    unaudited.send(unaudited.event("ticket.opened", at="yesterday"))
    [letter] = members(unaudited.deployment.store, DEAD_LETTERS.name)
    client = console("owner-1")
    assert "yesterday" in client.get("/dead-letters").text

    mended = '{"type": "ticket.opened", "ticket_id": "T-1", "at": "2026-03-02T09:00:00Z"}'

    assert "No dead letter" in client.post(f"/dead-letters/{letter}/replay", data={"event": mended}).text
    assert client.get("/v1/tickets/T-1").status_code == 200


def test_a_day_without_a_value_is_a_gap_in_the_line():
    points = [Point(day * DAY, value) for day, value in ((0, 1), (1, 2), (2, None), (3, 2), (5, 0))]

    svg = daily("title", "hint", points, str).svg

    assert (svg.count('class="line"'), svg.count('class="dot"')) == (1, 4)


def test_a_share_of_all_is_the_top_of_its_scale():
    assert re.findall(r">(\d+%)</text>", daily("", "", [Point(0, 100)], percent).svg) == ["0%", "50%", "100%"]


def test_bars_over_a_long_time_add_up_to_the_same_total():
    chart = totals("title", {day * DAY: 3 for day in range(400)})

    assert chart.hint == "a week"
    assert sum(map(int, re.findall(r": (\d+)</text>", chart.svg))) == 1200


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(value) for value in (0, 0.01, 2, 99.99, 100)] == ["0%", "<0.1%", "2%", ">99.9%", "100%"]
