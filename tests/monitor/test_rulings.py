"""Who may lower what, and what is left of a slip."""

import pytest
from msgspec.structs import replace

from sevwatch.model.facts import Reviewed
from sevwatch.reviews.reviewer import Person, ReviewerView
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import read_counts, stored_buckets, transact
from tests.support.timeline import ROUTINE, TAKEOVER


def stored(timeline, ticket_id="T-1"):
    return TICKETS.get(timeline.deployment.store, ticket_id)


def open_pages(timeline):
    return sorted(f.kind for f in timeline.findings() if (f.status, f.lane) == ("open", "page"))


def conclusions(ticket):
    found = sorted((f.kind, f.status, f.at, f.expert_review_status) for f in ticket.findings)
    found = [each for each in found if each[1] != "withdrawn"]
    return found, sorted(map(repr, ticket.increments)), ticket.listed


@pytest.mark.parametrize("purpose", ["override", "audit"])
@pytest.mark.parametrize(("slip", "meant"), [("P1", "P3"), ("P4", "P1")])
@pytest.mark.parametrize(
    ("body", "confidence", "role"),
    [(ROUTINE, 0.9, "reviewer"), (ROUTINE, 0.3, "reviewer"), (TAKEOVER, 0.9, "expert")],
    ids=["one review", "two reviews", "enforced"],
)
def test_a_corrected_slip_leaves_what_the_right_answer_would_have(
    timeline, body, confidence, role, slip, meant, purpose
):
    timeline.rubric("reviews: {first_day_tickets: 1}\n").at("09:00")
    for ticket_id in ("T-1", "T-2"):
        timeline.ticket(ticket_id).classified("P3", body=body, confidence=confidence)
    timeline.at("09:40").reviewed(meant, role=role, purpose=purpose)
    timeline.ticket("T-1").reviewed(slip, role=role, purpose=purpose)

    timeline.at("09:45").reviewed(meant, role=role, purpose=purpose).advance_to("09:50")

    assert conclusions(stored(timeline)) == conclusions(stored(timeline, "T-2"))


def test_a_slip_that_was_sent_twice_goes_as_a_whole(timeline):
    timeline.at("09:00").classified("P3", body=ROUTINE).at("09:40").reviewed("P1").at("09:41").reviewed("P1")

    timeline.at("09:42").reviewed("P3")

    assert timeline.kinds() == []


def test_a_later_answer_is_a_new_opinion_unless_it_names_the_slip(timeline):
    timeline.at("09:00").classified("P3", body=ROUTINE).at("09:40").reviewed("P1", id="slip")
    timeline.at("09:45").escalated()
    timeline.ticket("T-2").at("09:00").classified("P3", body=ROUTINE).at("09:40").reviewed("P1")

    timeline.at("11:00").reviewed("P3").ticket("T-1").reviewed("P3", corrects="slip")

    assert [f.ticket_id for f in timeline.findings("sla_missed")] == ["T-2"]
    store = timeline.deployment.store
    counts = read_counts(store, stored_buckets(store))
    cells = [(cell, amount.n) for cells in counts.buckets.values() for cell, amount in cells.items()]
    assert sum(n for cell, n in cells if type(cell).__name__ == "Clocked" and cell.severity == "P1") == 1


@pytest.mark.parametrize("other", [{"reviewer": "reviewer-2"}, {"relayed_by": "helpdesk"}])
def test_nobody_else_can_take_a_review_back(timeline, other):
    timeline.at("09:00").classified("P3", body=ROUTINE, confidence=0.3).reviewed("P1", id="mine")

    timeline.reviewed("P3", corrects="mine", **other)

    assert open_pages(timeline) == ["critical_underclassified"]


def test_a_correction_does_not_answer_an_emergency_that_came_after_the_slip(timeline):
    timeline.at("09:00").classified("P3", body=ROUTINE).reviewed("P2", role="expert", id="slip")
    timeline.at("09:05").message(TAKEOVER)

    timeline.at("09:06").reviewed("P4", role="expert", corrects="slip")

    assert open_pages(timeline) == ["critical_underclassified"]


def test_the_pager_follows_each_correction(alerting):
    def paging():
        return [each["event_action"] for each in alerting.wait(60, 20).pagerduty.events][-1]

    alerting.classified("P3", body=ROUTINE, confidence=0.3).at("09:01")

    assert (alerting.reviewed("P1"), paging())[1] == "trigger"
    assert (alerting.reviewed("P3"), paging())[1] == "resolve"
    assert (alerting.reviewed("P1"), paging())[1] == "trigger"


def test_a_correction_to_p1_pages_though_the_slip_is_hours_old(alerting):
    alerting.takeover("T-1").reviewed("P4", role="expert", id="slip").at("13:00").deliver()
    assert alerting.pagerduty.pages == []

    alerting.reviewed("P1", role="expert", corrects="slip").wait(60, 20)

    assert len(alerting.pagerduty.pages) == 1


@pytest.mark.parametrize(("ruled", "role"), [(True, "expert"), (False, "reviewer")])
@pytest.mark.parametrize("body", [ROUTINE, TAKEOVER], ids=["by a person", "by a rule"])
def test_an_audit_closes_no_page_and_asks_an_expert(timeline, body, ruled, role):
    timeline.at("09:00").classified("P3", body=body, confidence=0.3)
    timeline.reviewed("P1", "first", role="expert" if ruled else "reviewer")

    for auditor in ("a", "b", "c"):
        timeline.reviewed("P4", auditor, purpose="audit", role=role)

    assert open_pages(timeline) == ["critical_underclassified"]
    assert ("confirmed_misses" in stored(timeline).listed, "queue" in stored(timeline).listed) == (
        ruled,
        True,
    )
    assert "until an expert looks again" in timeline.only("review_disagreement").summary

    timeline.reviewed("P4", "second", role="expert")
    assert (open_pages(timeline), timeline.only("review_disagreement").status) == ([], "resolved")
    assert "queue" not in stored(timeline).listed


def test_an_experts_audit_that_upholds_the_ruling_settles_a_lower_one(timeline):
    timeline.at("09:00").classified("P3", body=ROUTINE).reviewed("P2", "a").reviewed(
        "P4", "b", purpose="audit"
    )

    timeline.reviewed("P2", "erin", role="expert", purpose="audit")

    assert (timeline.only("review_disagreement").status, "queue" in stored(timeline).listed) == (
        "resolved",
        False,
    )


def test_an_audit_does_not_stop_the_clock_of_a_ticket_filed_as_p1(timeline):
    timeline.at("09:00").classified("P1", body=ROUTINE).reviewed("P4", purpose="audit").advance_to("09:31")

    assert open_pages(timeline) == ["sla_missed"]


def test_an_agreeing_audit_leaves_a_ruling_settled(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER).reviewed("P1", "erin", role="expert")
    before = timeline.findings()

    timeline.reviewed("P1", purpose="audit")

    assert (timeline.findings(), "queue" in stored(timeline).listed) == (before, False)


@pytest.mark.parametrize("confidence", [0.9, 0.3])
def test_an_audit_that_finds_an_open_p1_pages_though_an_expert_ruled_lower(timeline, confidence):
    timeline.at("09:00").classified("P3", body=ROUTINE, confidence=confidence)

    timeline.reviewed("P3", "erin", role="expert").reviewed("P1", purpose="audit")

    assert open_pages(timeline) == ["critical_underclassified"]


def test_three_answers_wait_for_an_expert_and_a_fourth_settles_nothing(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER)

    timeline.reviewed("P1", "a").reviewed("P2", "b").reviewed("P4", "c").reviewed("P4", "d")

    assert open_pages(timeline) == ["critical_underclassified"]
    assert timeline.only("review_disagreement").summary.endswith("An expert decides.")
    assert "ruled" not in stored(timeline).listed


@pytest.mark.parametrize(
    "reviews",
    [
        [("P1", "a", "expert", "override"), ("P4", "b", "expert", "audit")],
        [
            ("P1", "a", "reviewer", "override"),
            ("P2", "b", "reviewer", "override"),
            ("P4", "c", "reviewer", "override"),
        ],
    ],
    ids=["an audit", "a third answer"],
)
def test_a_page_that_an_earlier_release_closed_stays_closed(timeline, reviews):
    timeline.at("09:00").classified("P3", body=TAKEOVER)
    for severity, name, role, purpose in reviews:
        timeline.reviewed(severity, name, role=role, purpose=purpose)
    ticket = stored(timeline)
    ticket.facts = [replace(f, edition=1) if type(f) is Reviewed else f for f in ticket.facts]
    transact(timeline.deployment.store, "test", lambda tx: tx.put(TICKETS, "T-1", ticket))

    timeline.at("11:00").message("Any news?")

    assert (open_pages(timeline), timeline.findings("sla_missed")) == ([], [])


def test_an_answer_to_what_a_merged_ticket_brought_is_no_slip(timeline):
    for ticket_id, written_on in (("T-1", "T-1"), ("T-2", "T-3")):
        timeline.ticket("T-3").at("08:00").classified("P3", body=ROUTINE)
        timeline.ticket(ticket_id).classified("P3", body=ROUTINE)
        if written_on != ticket_id:
            timeline.ticket(written_on).merged(ticket_id)
        timeline.ticket(ticket_id).at("09:40").reviewed("P3", role="expert")
        timeline.ticket(written_on).at("09:42").message("Now none of our 400 staff can get any work done.")
        timeline.ticket(ticket_id).at("09:44").reviewed("P1", role="expert")

    alone, merged = (sorted((f.kind, f.at) for f in stored(timeline, t).findings) for t in ("T-1", "T-2"))
    assert merged == alone


def test_a_later_merge_does_not_bring_a_slip_back(timeline):
    timeline.at("08:00").classified("P3", body=ROUTINE).at("09:40").reviewed("P1")
    timeline.ticket("T-2").at("09:41").classified("P3", body=ROUTINE)
    timeline.ticket("T-1").at("09:42").reviewed("P3")

    timeline.ticket("T-2").at("10:00").merged("T-1")

    assert timeline.findings("sla_missed") == []


def test_a_reviewer_is_shown_what_the_monitor_concluded(timeline):
    """Without the slip of 09:41 between them, reviewer-2's two answers look like a slip too."""
    timeline.at("09:00").classified("P3", body=ROUTINE).at("09:39").reviewed("P4", id="slip")
    timeline.at("09:40").reviewed("P1", "reviewer-2").at("09:41").reviewed("P3", corrects="slip")
    timeline.at("09:42").reviewed("P2", "reviewer-2")
    deployment = timeline.deployment

    shown = ReviewerView(deployment.loop, deployment.intake, timeline.wall, Person("e1")).open("T-1")

    assert {f.id for f in shown.findings} == {f.id for f in timeline.findings()}


@pytest.mark.parametrize(
    ("then", "pages"),
    [
        ([("reviewer-2", "reviewer")], True),
        ([("reviewer-2", "reviewer"), ("reviewer-3", "reviewer")], False),
        ([("expert-1", "expert")], False),
        ([("reviewer-1", "reviewer")], False),
    ],
)
def test_one_reviewer_does_not_end_the_page_of_a_colleague_s_p1(timeline, then, pages):
    timeline.at("09:00").classified("P3", body=ROUTINE, confidence=0.9).reviewed("P1", "reviewer-1")

    for name, role in then:
        timeline.at("09:20").reviewed("P3", name, role=role)

    assert (timeline.only("critical_underclassified").status == "open") == pages
