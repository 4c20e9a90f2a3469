import pytest

from sevwatch.governance.retention import expire
from sevwatch.model.time import DAY
from sevwatch.reviews.attention import ATTENTION
from sevwatch.reviews.upkeep import expire_reviewing
from tests.support.timeline import ROUTINE, TAKEOVER


def audit(client, **query):
    return client.get("/v1/audits/next", params=query).json()["audit"]


def answer(client, handle, severity):
    return client.post("/v1/audits", json={"handle": handle, "severity": severity, "reason": "read it"})


def test_an_audit_shows_the_customers_words_and_nothing_that_came_of_them(audited, console):
    fields = {"order_value": 1500, "priority": "low", "customer_impact": "low"}
    audited.ticket("T-SECRET").classified(
        "P4",
        subject="[P4] Help",
        body=TAKEOVER,
        fields=fields,
        reasoning="harmless",
        url="https://desk.example/1",
    )
    audited.message("Filed as low.", "bot").message("Routine.", "staff").message("Any news?")
    client = console("reviewer-1")

    shown = audit(client)

    assert "SECRET" not in shown.pop("handle")
    assert shown == {
        "subject": "[P•] Help",
        "messages": [TAKEOVER, "Any news?"],
        "fields": {"order_value": 1500},
    }
    html = client.get("/audits").text
    assert TAKEOVER[:30] in html
    assert [
        word for word in ("T-SECRET", "harmless", "desk.example", "Filed as", "<mark") if word in html
    ] == []


def test_an_answered_audit_counts_in_the_estimate_and_leaves_the_queue(audited, console):
    audited.classified("P4", body=ROUTINE)
    client = console("reviewer-1")
    handle = audit(client)["handle"]

    assert answer(client, handle, "P2").status_code == 202

    metric = client.get("/v1/overview").json()["metrics"]["severity_misclassification_rate_percent"]
    assert (metric["value"], metric["n"]) == (100, 1)
    assert audit(console("reviewer-2")) is None
    assert answer(console("reviewer-2"), handle, "P4").status_code == 409


@pytest.mark.parametrize("path", ["/v1/tickets/T-1", "/tickets/view?id=T-1", "/queue/review"])
def test_whoever_has_seen_the_call_is_not_asked_and_cannot_answer(audited, console, path):
    audited.classified("P3", body=TAKEOVER)
    client = console("reviewer-1")
    handle = audit(client)["handle"]

    client.get(path).raise_for_status()

    assert audit(client) is None
    assert answer(client, handle, "P3").status_code == 422
    assert answer(console("reviewer-2"), handle, "P1").status_code == 202


def test_no_list_puts_the_words_beside_the_call(audited, console):
    audited.classified("P3", subject="Odd sign-in", body=TAKEOVER)
    client = console("reviewer-1")

    [found] = client.get("/v1/tickets?q=country").json()["tickets"]
    with_the_call = [client.get(path).text for path in ("/v1/queue", "/queue", "/v1/findings", "/findings")]

    assert (found["subject"], found["assigned"], found["clock"]) == ("Odd sign-in", None, None)
    assert all(
        "T-1" in text and "Odd sign-in" not in text and "country" not in text for text in with_the_call
    )
    assert audit(client) is not None
    assert "country" in console("viewer-1").get("/v1/findings").text


def test_skipped_and_wordless_tickets_are_passed_over(audited, console):
    audited.ticket("T-1").classified("P3", body="the older").at("09:01").ticket("T-2").classified(
        "P3", body="the newer"
    )
    audited.at("09:02").ticket("T-3").classified("P3")
    client = console("reviewer-1")

    first = audit(client)

    assert (first["messages"], audit(client, skip=first["handle"])["messages"]) == (
        ["the newer"],
        ["the older"],
    )


@pytest.mark.parametrize(
    ("handle", "status"), [("T-1", 422), ("", 422), ("9" * 60, 409), ("1772442000-00", 409)]
)
def test_a_handle_cannot_be_made_up(audited, console, handle, status):
    audited.classified("P3", body=ROUTINE)

    assert answer(console("reviewer-1"), handle, "P3").status_code == status


def test_who_saw_a_ticket_is_kept_only_as_long_as_the_ticket(audited, console):
    audited.classified("P3", body=ROUTINE)
    console("reviewer-1").get("/v1/tickets/T-1")
    store = audited.deployment.store

    expire_reviewing(store, audited.wall + 10 * DAY, DAY)
    assert ATTENTION.get(store, "T-1").seen_by == ["reviewer-1"]

    expire(store, audited.wall + 20 * DAY, DAY, DAY)
    expire_reviewing(store, audited.wall + 20 * DAY, DAY)
    assert ATTENTION.get(store, "T-1") is None
