import pytest

from tests.support.timeline import TAKEOVER


@pytest.fixture
def client(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER).reviewed("P1", "erin", role="expert")
    save(console("reviewer-1"), note="the write-up", seen=0)
    return console("reviewer-2")


def save(client, **item):
    return client.post("/v1/post-incident", json={"ticket_id": "T-1"} | item)


def notes(client, status="open"):
    items = client.get("/v1/post-incident", params={"status": status}).json()["items"]
    return [(item["note"], item["confirmed"]) for item in items]


def test_a_write_up_outlasts_the_ruling_that_it_was_written_under(unaudited, client):
    unaudited.reviewed("P3", "frank", role="expert")

    assert notes(client) == [("the write-up", False)]
    assert "No longer a confirmed miss" in client.get("/post-incident").text
    assert save(client, status="closed").status_code == 200
    assert notes(client, "closed") == [("the write-up", False)]


def test_a_stale_save_is_shown_what_it_would_replace(client):
    refused = save(client, note="mine", seen=0)

    assert (refused.status_code, "the write-up" in refused.json()["detail"]) == (409, True)
    assert notes(client) == [("the write-up", True)]
    save(client, note="both", seen=refused.json()["seen"])
    assert notes(client) == [("both", True)]


def test_a_note_that_an_erased_ticket_cannot_keep_is_refused(unaudited, client):
    unaudited.send({"type": "ticket.erased", "ticket_id": "T-1", "at": "2026-03-02T09:00:00Z"})

    assert save(client, note="lost").status_code == 422
    assert save(client, status="closed").status_code == 200
