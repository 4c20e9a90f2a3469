from urllib.parse import quote

import pytest

from sevwatch.governance.retention import expire
from sevwatch.model.time import DAY
from sevwatch.reviews.post_incident import WORK
from sevwatch.reviews.upkeep import expire_reviewing
from sevwatch.store.tables import TEXTS, note_key
from sevwatch.web.console import tickets
from sevwatch.web.console.ticket_view import passages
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


def test_a_search_reads_a_bounded_number_of_tickets_and_says_where_to_go_on(unaudited, console, monkeypatch):
    monkeypatch.setattr("sevwatch.reviews.queues.MOST_SCANNED", 100)
    monkeypatch.setattr(tickets, "MOST_SCANNED", 100)
    event = unaudited.event
    unaudited.send(
        *(event("ticket.opened", ticket_id=f"T-{n:03}", body=f"Order n{n}x is Late") for n in range(150))
    )
    client = console("viewer-1")

    first = client.get("/v1/tickets?q=late+N7X").json()
    second = client.get(f"/v1/tickets?q=late+N7X&start={first['next']}").json()

    assert (first["tickets"], [row["ticket_id"] for row in second["tickets"]], second["next"]) == (
        [],
        ["T-007"],
        None,
    )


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
