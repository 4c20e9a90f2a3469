"""Wrong clocks and full tickets hide no evidence."""

import pytest

from sevwatch.model.facts import Message, Reading, StatusChanged
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET
from sevwatch.monitor.admission import make_room
from tests.monitor.test_ordinary_day import checked
from tests.support.timeline import ROUTINE, TAKEOVER

ACTS = {
    "close": ("ticket.status", {"status": "resolved"}),
    "escalation": ("ticket.escalated", {}),
    "ruling": ("ticket.reviewed", {"severity": "P3", "reviewer": "lead", "role": "expert"}),
    "answer": ("ticket.message", {"body": "On it.", "author": "staff"}),
}


@pytest.mark.parametrize("ahead", ["09:13", "15:10"])
@pytest.mark.parametrize("act", ACTS)
def test_an_act_stamped_ahead_does_not_answer_what_is_reported_next(timeline, act, ahead):
    kind, keys = ACTS[act]
    timeline.at("09:00").classified("P3", body=ROUTINE).at("09:10")
    timeline.send(timeline.event(kind, at=f"2026-03-02T{ahead}:00Z", **keys))
    timeline.at("09:11").message(TAKEOVER).advance_to("16:00")
    assert timeline.only("critical_underclassified").status == "open"
    assert timeline.only("sla_missed").due_at == timeline.time("09:41")

    timeline.at("16:00").escalated()
    assert timeline.only("critical_underclassified").status == "resolved"


def test_a_merge_and_a_close_stamped_ahead_hide_nothing(timeline):
    timeline.at("09:00").classified("P3").ticket("kept").classified("P3").at("09:10")
    timeline.send(timeline.event("ticket.merged", ticket_id="T-1", into="kept", at="2026-03-02T09:12:00Z"))
    timeline.send(timeline.event("ticket.status", status="resolved", at="2026-03-02T09:13:00Z"))
    timeline.ticket("T-1").at("09:11").message(TAKEOVER)
    assert timeline.only("critical_underclassified").status == "open"


@pytest.mark.parametrize(
    ("act", "stamped", "status"),
    [("close", "09:28", "open"), ("close", "09:10", "resolved"), ("escalation", "09:28", "resolved")],
)
def test_a_message_stamped_just_before_a_close_is_new_but_a_late_one_is_not(timeline, act, stamped, status):
    kind, keys = ACTS[act]
    timeline.at("09:00").classified("P3").at("09:30").send(timeline.event(kind, **keys))
    assert timeline.at(stamped).message(TAKEOVER).only("critical_underclassified").status == status


def test_a_full_ticket_can_be_paged_for_reviewed_escalated_and_closed(timeline):
    timeline.at("09:00").classified("P3")
    loop = [
        timeline.event("ticket.message", author="bot", body="", id=f"m{n}")
        for n in range(MAX_EVENTS_PER_TICKET)
    ]
    assert timeline.send(*loop)[-2:] == ["accepted", "rejected"]

    assert timeline.at("10:00").message(TAKEOVER).only("critical_underclassified").status == "open"
    timeline.at("10:05").reviewed("P1", role="expert").escalated().status("resolved")
    assert [finding for finding in timeline.findings() if finding.status == "open"] == []
    figures, found = checked(timeline)
    assert (figures["input"]["rejected"], found) == (1, {f.id: f for f in timeline.findings()})


def test_a_flood_on_a_full_ticket_is_bounded_and_shuts_nothing_else_out():
    head, overflow = (0.0, 0, "id", "rubric", False), {}

    def taken(fact):
        return sum(make_room(MAX_EVENTS_PER_TICKET, overflow, fact) for _ in range(500))

    breach = Message(*head, "customer", Reading(("security_breach",)))
    assert (taken(breach), taken(StatusChanged(*head, "open", "bot"))) == (3, 100)
    assert (taken(StatusChanged(*head, "resolved")), taken(breach)) == (100, 3)
