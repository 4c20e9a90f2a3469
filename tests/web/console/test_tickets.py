from urllib.parse import quote

import pytest

from sevwatch.governance.retention import expire
from sevwatch.model.time import DAY
from sevwatch.reviews.post_incident import WORK
from sevwatch.reviews.upkeep import expire_reviewing
from sevwatch.store.tables import TEXTS, note_key
from sevwatch.views.tickets import passages
from tests.support.timeline import ROUTINE, TAKEOVER


def test_a_timeline_has_the_call_the_evidence_and_the_arithmetic(unaudited, console):
    body = f"<p>Hello.</p><p>{TAKEOVER}</p>"
    unaudited.classified(
        "P3", body=body, confidence=0.96, reasoning="A login question.", fields={"x": float("nan")}
    )
    unaudited.at("09:45").escalated(to="security")

    ticket = console("viewer-1").get("/v1/tickets/T-1").json()

    call = ticket["events"][0]
    assert (call["severity"], call["confidence"], call["reasoning"]) == ("P3", 0.96, "A login question.")
    assert [piece["text"] for piece in call["body"] if piece["evidence"]] == [TAKEOVER]
    assert (ticket["clock"]["state"], ticket["clock"]["due_at"]) == ("missed", "2026-03-02T09:30:00Z")
    assert "P1 allows 30m" in ticket["clock"]["arithmetic"]
    assert len(ticket["risk"]["parts"]) == 5


def test_scores_and_rechecks_are_not_told_as_answers_or_messages(unaudited, console):
    unaudited.classified("P3", body=ROUTINE).message("", "bot", id="recheck:1")
    unaudited.reviewed("P2", "scorer", purpose="calibration", session="scores:1")

    html = console("viewer-1").get("/tickets/view?id=T-1").text

    assert ["Checked again" in html, "Bot wrote" in html, "scorer" in html] == [True, False, False]


def test_history_shows_the_rubric_it_was_judged_under(timeline, console):
    timeline.rubric("version: v3").at("09:00").classified("P3", body=TAKEOVER)
    timeline.rubric("version: v5").message("Any news?")

    ticket = console("viewer-1").get("/v1/tickets/T-1").json()

    assert [event["rubric_version"] for event in ticket["events"]] == ["v3", "v5"]
    assert [finding["rubric_version"] for finding in ticket["findings"]] == ["v3"]


def test_every_kind_of_event_has_its_place_on_the_page(unaudited, console):
    unaudited.opened(subject="Invoice", body=ROUTINE).classified("P9").message("Soon.", "staff").status(
        "pending"
    )
    unaudited.reviewed("P2", relayed_by="helpdesk").escalated().status(
        "resolved", outcome="no_action"
    ).status("open")
    unaudited.merged("T-2")

    merged, survivor = (console("viewer-1").get(f"/tickets/view?id={each}").text for each in ("T-1", "T-2"))

    told = (
        "Opened",
        "nothing usable",
        "Staff wrote",
        "Set to pending",
        "relayed by helpdesk",
        "no action",
        "Merged",
    )
    assert [words for words in told if words not in merged] == []
    assert "Merged into this one" in survivor


@pytest.mark.parametrize("ticket_id", ["a/b?c#d", "100%", "view", "Ünï 😀"])
def test_any_id_can_be_found(unaudited, console, ticket_id):
    unaudited.ticket(ticket_id).classified("P3", body=ROUTINE)
    client = console("viewer-1")

    assert client.get(f"/v1/tickets/{quote(ticket_id, safe='')}").json()["ticket_id"] == ticket_id
    assert "Timeline" in client.get("/tickets", params={"q": f" {ticket_id} "}).text


def ids(client, **query):
    return [row["ticket_id"] for row in client.get("/v1/tickets", params=query).json()["tickets"]]


def test_the_list_is_paged_by_next_whatever_arrives_meanwhile(unaudited, console):
    for minute, ticket_id in enumerate(["b", "c/é", "a"]):
        unaudited.at(f"09:0{minute}").ticket(ticket_id).opened(body="Late")
    client = console("viewer-1")

    first = client.get("/v1/tickets?q=late&limit=2&start=0").json()
    unaudited.at("09:30").ticket("d").opened(body="Late")
    second = client.get(f"/v1/tickets?q=late&limit=2&start={first['next']}").json()

    assert [row["ticket_id"] for row in first["tickets"] + second["tickets"]] == ["a", "c/é", "b"]
    assert (second["next"], second["total"]) == (None, 4)


def test_an_id_opens_its_ticket_and_a_customers_id_lists_theirs(unaudited, console):
    for ticket_id, customer in {"4711": "cust-421", "T-1": "4711", "T-2": "cust-42"}.items():
        unaudited.ticket(ticket_id).opened(customer_id=customer)
    client = console("viewer-1")

    led_to = [client.get("/tickets", params={"q": q}).url.query for q in ("4711", "#4711", "#T-1", "cust-42")]

    assert led_to == [b"customer=4711", b"id=4711", b"id=T-1", b"customer=cust-42"]
    assert (ids(client, customer="4711"), ids(client, q="cust-42")) == (["T-1"], ["T-2"])


def test_the_page_shows_the_filters_in_force_and_its_links_keep_them(unaudited, console):
    unaudited.classified("P3", model="<m1>", prompt_version="v1").ticket("T-2").classified("P2", model="<m1>")
    asked = {"model": "<m1>", "severity": "P3", "agent": "", "prompt_version": "v1", "since": "2026-03-02"}

    html = console("viewer-1").get("/tickets", params=asked).text

    assert ["id=T-1" in html, "id=T-2" in html, "Model: &lt;m1&gt;" in html] == [True, False, True]
    assert "model=%3Cm1%3E&amp;prompt_version=v1&amp;severity=P3&amp;since=2026-03-02&amp;among=open" in html


@pytest.mark.parametrize(
    "query",
    [
        "since=soon",
        "until=2026-01-01&since=2026-02-01",
        "severity=P5",
        "start=7",
        "start=1_ff",
        "customer_id=c",
    ],
)
def test_a_filter_that_makes_no_sense_is_named(unaudited, console, query):
    answer = console("viewer-1").get(f"/v1/tickets?{query}")

    assert (answer.status_code, answer.json()["detail"].startswith(query.partition("=")[0])) == (422, True)


def test_a_filter_does_not_give_away_the_call_on_a_ticket_that_waits_for_an_audit(audited, console):
    audited.classified("P3", body=ROUTINE)

    assert (ids(console("reviewer-1"), q="invoice"), ids(console("reviewer-1"), severity="P3")) == (
        ["T-1"],
        [],
    )
    assert ids(console("viewer-1"), severity="P3") == ["T-1"]


@pytest.mark.parametrize(
    ("quotes", "pieces"),
    [
        (["B c"], ["a ", "[b\n c]", " (d)"]),
        (["a b", "b c"], ["[a b]", "[\n c]", " (d)"]),
        (["a b c", "b"], ["[a b\n c]", " (d)"]),
        (["…(d)", "absent", ""], ["a b\n c ", "[(d)]"]),
    ],
)
def test_marking_evidence_keeps_the_text_whole(quotes, pieces):
    marked = passages("a b\n c (d)", quotes)

    assert [f"[{each['text']}]" if each["evidence"] else each["text"] for each in marked] == pieces


def test_a_confirmed_miss_opens_an_item_that_closes_with_a_note(unaudited, console):
    unaudited.ticket("dismissed").classified("P3", body=TAKEOVER).reviewed("P3", role="expert")
    unaudited.ticket("T-1").classified("P3", body=TAKEOVER).reviewed("P1", role="expert")
    client = console("reviewer-1")

    def items(status):
        found = client.get(f"/v1/post-incident?status={status}").json()["items"]
        return [(item["ticket_id"], item["note"]) for item in found]

    def close(ticket_id, note):
        return client.post(
            "/v1/post-incident", json={"ticket_id": ticket_id, "status": "closed", "note": note}
        )

    assert items("open") == [("T-1", None)]
    assert close("T-1", " ").status_code == close("dismissed", "x").status_code == 422
    assert close("T-1", "The prompt was mended.").status_code == 200
    assert (items("open"), items("closed")) == ([], [("T-1", "The prompt was mended.")])

    unaudited.ticket("T-1").escalated()
    store, later = unaudited.deployment.store, unaudited.wall + 10 * DAY
    expire(store, later, DAY, DAY)
    expire_reviewing(store, later, DAY)
    assert (WORK.get(store, "T-1"), TEXTS.get(store, note_key("T-1"))) == (None, None)
