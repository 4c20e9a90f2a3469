from dataclasses import replace

import pytest

from tests.support.timeline import ROUTINE, TAKEOVER


def review(client, severity, ticket_id="T-1", reason="because", **more):
    answer = client.post(
        "/v1/reviews", json={"ticket_id": ticket_id, "severity": severity, "reason": reason} | more
    )
    assert answer.status_code == 202, answer.text


def offered(client, **query):
    return [row["ticket_id"] for row in client.get("/v1/queue", params=query).json()["tickets"]]


def everything_shown(client):
    paths = ["/v1/queue", "/v1/tickets", "/v1/tickets/T-1", "/v1/findings", "/v1/findings?ticket_id=T-1"]
    pages = ["/queue", "/tickets", "/tickets/view?id=T-1", "/findings?status=all", "/queue/review"]
    return [client.get(path).raise_for_status().text for path in paths + pages]


class Topic:
    """Takes events as Kafka does: they are applied later."""

    def __init__(self):
        self.waiting = []

    def submit(self, incoming):
        self.waiting += incoming
        return ["accepted"] * len(incoming)


def test_the_queue_is_ordered_by_risk_and_then_time_left(unaudited, console):
    unaudited.ticket("unsure").classified("P3", body=ROUTINE, confidence=0.3)
    unaudited.ticket("routine").classified("P3", body=ROUTINE)
    unaudited.at("09:05").ticket("z-early").classified("P3", body=TAKEOVER)
    unaudited.at("09:10").ticket("a-late").classified("P3", body=TAKEOVER)
    client = console("reviewer-1")

    first = client.get("/v1/queue?limit=2").json()

    assert [(row["ticket_id"], row["clock"]["seconds_left"]) for row in first["tickets"]] == [
        ("z-early", 25 * 60),
        ("a-late", 30 * 60),
    ]
    assert offered(client, start=first["next"]) == ["unsure"]


def test_name_and_role_come_from_the_caller(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER)

    review(console("reviewer-1"), "p1", reviewer="someone else", role="expert", pattern="takeover")

    ticket = console("viewer-1").get("/v1/tickets/T-1").json()
    given = ticket["events"][-1]
    assert (given["reviewer"], given["role"], ticket["ruling"]) == ("reviewer-1", "reviewer", None)
    assert given["annotation"] == {"pattern": "takeover"}


def test_a_ticket_that_needs_two_is_offered_only_to_someone_else(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER)
    review(console("reviewer-1"), "P1")

    assert (offered(console("reviewer-1")), offered(console("reviewer-2"))) == ([], ["T-1"])

    review(console("reviewer-2"), "P1")
    assert offered(console("reviewer-3")) == []
    assert unaudited.only("critical_underclassified").expert_review_status == "confirmed"


@pytest.mark.parametrize("name", ["reviewer-2", "expert-1"])
def test_nothing_a_second_reviewer_sees_depends_on_the_first_answer(unaudited, console, name):
    unaudited.classified("P3", body=ROUTINE, confidence=0.3)
    review(console("reviewer-1"), "P3", reason="first thought")
    before = everything_shown(console(name))

    review(console("reviewer-1"), "P1", reason="second thought")

    assert everything_shown(console(name)) == before
    assert "thought" not in "".join(before)
    assert "reviewer-1" not in "".join(before)


def test_a_deadline_that_a_hidden_answer_brought_forward_is_hidden_with_it(unaudited, console):
    unaudited.classified("P3", body=ROUTINE, confidence=0.3).reviewed("P1").advance_to("10:00")

    def kinds(name):
        return {finding["kind"] for finding in console(name).get("/v1/findings").json()["findings"]}

    assert kinds("reviewer-2") == {"low_confidence"}
    assert "sla_missed" in kinds("viewer-1") & kinds("owner-1") & kinds("reviewer-1")
    assert console("reviewer-2").get("/v1/tickets/T-1").json()["clock"]["severity"] == "P3"


def test_only_an_expert_sees_the_answers_in_a_dispute(unaudited, console):
    unaudited.classified("P3", body=ROUTINE, confidence=0.3)
    review(console("reviewer-1"), "P2", reason="one view")
    review(console("reviewer-2"), "P4", reason="another view")

    third, first, expert = (
        "".join(everything_shown(console(n))) for n in ("reviewer-3", "reviewer-1", "expert-1")
    )

    assert [word in third for word in ("one view", "another view", "P2 and P4")] == [False] * 3
    assert ("one view" in first, "another view" in first) == (True, False)
    assert [word in expert for word in ("one view", "another view", "P2 and P4")] == [True] * 3

    review(console("expert-1"), "P2")
    assert "another view" in console("reviewer-3").get("/v1/tickets/T-1").text


def test_a_pending_answer_is_hidden_on_both_sides_of_a_merge(unaudited, console):
    unaudited.classified("P3", body=ROUTINE, confidence=0.3).ticket("T-2").classified("P3", body=ROUTINE)
    unaudited.merged("T-1").reviewed("P1", reason="sent to the merged ticket")

    shown = [console("reviewer-2").get(f"/v1/tickets/{each}") for each in ("T-1", "T-2")]

    assert [answer.json()["reviews_hidden"] for answer in shown] == [True, True]
    assert not any("sent to the merged" in answer.text for answer in shown)


def test_a_review_still_on_its_way_keeps_the_ticket_out_of_the_queue(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER)
    topic = Topic()
    cluster = replace(unaudited.deployment, intake=topic)

    review(console("reviewer-1", cluster), "P1")
    assert offered(console("reviewer-1", cluster)) == offered(console("reviewer-2", cluster)) == []

    unaudited.deployment.intake.submit(topic.waiting)
    assert (offered(console("reviewer-1", cluster)), offered(console("reviewer-2", cluster))) == ([], ["T-1"])


def test_a_review_that_never_arrives_gives_the_ticket_back(unaudited, console):
    unaudited.classified("P3", body=TAKEOVER)
    review(console("reviewer-1", replace(unaudited.deployment, intake=Topic())), "P1")

    unaudited.advance_to("10:01")

    assert offered(console("reviewer-1")) == ["T-1"]


def test_a_review_follows_an_event_from_a_clock_that_runs_ahead(unaudited, console):
    unaudited.send(
        unaudited.event("ticket.classified", at="2026-03-02T11:00:00Z", severity="P3", body=TAKEOVER)
    )

    review(console("expert-1"), "P3")

    assert unaudited.only("critical_underclassified").expert_review_status == "dismissed"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"ticket_id": "T-1", "severity": "P7", "reason": "x"}', "severity"),
        ('{"ticket_id": "T-1", "severity": "P1", "reason": "  "}', "reason"),
        ('{"ticket_id": "T-9", "severity": "P1", "reason": "x"}', "no such ticket"),
        ('{"ticket_id": ', "not JSON"),
        ("[" * 1000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_review_is_refused_with_its_cause(unaudited, console, body, cause):
    unaudited.classified("P3", body=TAKEOVER)

    answer = console("reviewer-1").post("/v1/reviews", content=body)

    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)


@pytest.mark.parametrize(("answer", "waits"), [("P1", False), ("P3", True)])
def test_an_answer_after_the_ruling_waits_only_if_it_differs(unaudited, console, answer, waits):
    unaudited.classified("P3", body=TAKEOVER).reviewed("P1", "expert-1", role="expert")
    unaudited.at("09:01").reviewed(answer, "reviewer-1")

    shown = console("reviewer-2").get("/v1/tickets/T-1").json()

    assert ("second_review" in shown["review_reasons"], shown["reviews_hidden"]) == (waits, waits)
