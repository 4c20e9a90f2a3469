"""Several people at the two queues."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest

from sevwatch.reviews import turns
from sevwatch.reviews.queues import next_review
from sevwatch.reviews.reviewer import Person, ReviewerView
from tests.support.timeline import ROUTINE, TAKEOVER
from tests.web.console.test_audits import answer, audit
from tests.web.console.test_queue import offered, review


def handed(client):
    """The ticket that "Start reviewing" leads to."""
    place = client.get("/queue/review", follow_redirects=False).headers["location"]
    return parse_qs(place.partition("?")[2]).get("id", [None])[0]


def takeovers(timeline, count):
    call = {"severity": "P3", "body": TAKEOVER}
    timeline.send(*(timeline.event("ticket.classified", ticket_id=f"T-{n:02}", **call) for n in range(count)))


def view(timeline, name):
    deployment = timeline.deployment
    return ReviewerView(deployment.loop, deployment.intake, deployment.now(), Person(name))


def test_people_who_start_together_get_different_tickets(unaudited):
    takeovers(unaudited, 4)

    with ThreadPoolExecutor(4) as pool:
        given = list(pool.map(next_review, [view(unaudited, name) for name in "abcd"]))

    assert sorted(given) == ["T-00", "T-01", "T-02", "T-03"]


def test_a_reservation_shows_outlasts_a_restart_and_expires(unaudited, console):
    takeovers(unaudited, 1)
    assert [handed(console("reviewer-1")), handed(console("reviewer-1"))] == ["T-00", "T-00"]

    unaudited.restart().advance_to("09:04")
    assert handed(console("reviewer-2")) is None
    assert "With reviewer-1" in console("reviewer-2").get("/queue").text
    assert "reviewer-1 has this ticket open" in console("reviewer-2").get("/queue/review?id=T-00").text

    unaudited.advance_to("09:06")
    assert handed(console("reviewer-2")) == "T-00"


def test_an_answer_hands_the_ticket_on_and_leaves_its_authors_count(unaudited, console):
    takeovers(unaudited, 2)
    first, second = console("reviewer-1"), console("reviewer-2")

    review(first, "P1", handed(first))

    assert handed(second) == "T-00"
    assert [each.get("/v1/queue").json()["total"] for each in (first, second)] == [1, 2]
    assert 'Queue <span class="count">1<' in first.get("/findings").text


def test_skipping_goes_through_the_whole_queue_once(unaudited, console):
    takeovers(unaudited, 33)
    mine, seen = view(unaudited, "reviewer-1"), []

    while ticket_id := next_review(mine):
        seen.append(ticket_id)
        turns.skip(mine, "queue", ticket_id)

    assert (len(seen), len(set(seen)), handed(console("reviewer-2"))) == (33, 33, "T-00")
    assert "Offer the skipped ones again" in console("reviewer-1").get("/queue/review").text
    assert "id=T-01" in str(console("reviewer-1").post("/queue/unskip").url)


def test_the_order_is_the_same_whatever_the_hidden_answers_are(unaudited, console):
    names = ["T-1", "T-2", "T-3", "T-4"]
    for minute, name in enumerate(names):
        unaudited.at(f"09:0{minute}").ticket(name).classified("P3", body=ROUTINE, confidence=0.3)

    for name, severity in zip(names, ("P4", "P3", "P2", "P1"), strict=True):
        review(console("reviewer-1"), severity, name)

    assert offered(console("reviewer-2")) == names


def test_a_split_and_a_lower_audit_are_for_experts(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER).reviewed("P1", "a").reviewed("P2", "b").reviewed("P4", "c")
    unaudited.ticket("T-2").classified("P3", body=ROUTINE).reviewed("P1", "expert-1", role="expert")
    unaudited.reviewed("P3", "d", purpose="audit")

    assert (offered(console("reviewer-1")), offered(console("expert-1"))) == ([], ["T-1", "T-2"])
    assert [console(name).get("/v1/queue").json()["total"] for name in ("reviewer-1", "expert-1")] == [0, 2]


def test_a_review_is_refused_once_if_a_ruling_came_while_it_was_open(unaudited, console):
    unaudited.classified("P3", body=ROUTINE)
    late = console("reviewer-1")
    form = {"ticket_id": "T-1", "severity": "P4", "reason": "x"}
    form["seen"] = late.get("/v1/tickets/T-1").json()["last_ruling"]
    review(console("expert-1"), "P1")

    refused = late.post("/v1/reviews", json=form)

    assert (refused.status_code, "expert-1 ruled P1" in refused.json()["detail"]) == (409, True)
    assert late.post("/v1/reviews", json=form | {"seen": refused.json()["seen"]}).status_code == 202


@pytest.mark.parametrize(
    ("meanwhile", "likely"),
    [
        (lambda timeline: timeline.escalated(), True),
        (lambda timeline: timeline.advance_to("09:16"), False),
        (lambda timeline: timeline.message("It is worse now."), False),
        (lambda timeline: timeline.reviewed("P4", "other", purpose="audit"), False),
    ],
    ids=["a handover", "time", "a message", "an audit"],
)
def test_the_form_takes_a_second_answer_for_a_slip_only_if_nothing_asks_for_one(
    unaudited, console, meanwhile, likely
):
    unaudited.classified("P3", body=ROUTINE).reviewed("P1", "expert-1", role="expert")

    meanwhile(unaudited)

    assert console("expert-1").get("/v1/tickets/T-1").json()["own_answer"]["likely_slip"] == likely


def test_an_audit_is_corrected_from_the_tickets_page(audited, console):
    audited.classified("P3", body=ROUTINE)
    client = console("reviewer-1")
    answer(client, audit(client)["handle"], "P1")
    audited.advance_to("12:00")
    own = client.get("/v1/tickets/T-1").json()["own_answer"]
    others = {"ticket_id": "T-1", "severity": "P3", "reason": "x", "corrects": own["id"]}
    assert console("reviewer-2").post("/v1/reviews", json=others).status_code == 422

    review(client, "P3", corrects=own["id"])

    metric = client.get("/v1/overview").json()["metrics"]["severity_misclassification_rate_percent"]
    assert (metric["value"], metric["n"], audited.kinds()) == (0, 1, [])


def test_auditors_get_different_tickets_and_a_loser_is_told_so(audited, console):
    takeovers(audited, 2)
    first, second = console("reviewer-1"), console("reviewer-2")
    handle = audit(first)["handle"]
    assert audit(second)["handle"] != handle
    assert audit(console("reviewer-3")) is None

    audited.advance_to("09:16")
    assert audit(console("reviewer-3"))["handle"] == handle
    answer(console("reviewer-3"), handle, "P1")
    lost = first.post("/audits", data={"handle": handle, "severity": "P1", "reason": "late"})

    assert (lost.status_code, "note good" in lost.text) == (409, False)


def test_the_count_of_audits_leaves_out_what_one_cannot_answer(audited, console):
    takeovers(audited, 2)
    client = console("reviewer-1")

    client.get("/v1/tickets/T-00")

    assert client.get("/v1/audits/next").json()["waiting"] == 1
    assert "Offer the skipped" in client.post("/audits/skip", data=audit(client)).text
