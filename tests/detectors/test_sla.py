import pytest

from tests.support.timeline import ROUTINE, TAKEOVER

BERLIN = 'sla: {calendar: {timezone: Europe/Berlin, hours: {mon-fri: ["09:00-17:00"]}}}'


def due(timeline, then="2027-01-01T00:00"):
    return timeline.advance_to(then).only("sla_missed").due_at


def test_a_takeover_filed_as_p3_pages_at_once_and_gets_the_p1_clock(timeline):
    timeline.at("03:07").classified("P3", body=TAKEOVER, confidence=0.96)
    assert [(f.kind, f.lane) for f in timeline.findings()] == [("critical_underclassified", "page")]

    timeline.advance_to("03:38")
    assert timeline.only("sla_warning").at == timeline.time("03:27")
    miss = timeline.only("sla_missed")
    assert (miss.at, miss.due_at, miss.lane) == (timeline.time("03:37"), timeline.time("03:37"), "page")


@pytest.mark.parametrize(("escalated", "misses"), [("00:15:00", 0), ("00:15:00.001", 1)])
def test_exactly_on_the_limit_is_met(timeline, escalated, misses):
    timeline.at("23:45").classified("P1").at(f"2026-03-03T{escalated}").escalated().advance_to("09:00")
    assert len(timeline.findings("sla_missed", withdrawn=True)) == misses


@pytest.mark.parametrize(
    ("severity", "deadline"), [("P2", "02T13:00"), ("P3", "03T09:00"), ("P4", "04T09:00")]
)
def test_each_severity_has_its_limit(timeline, severity, deadline):
    timeline.at("09:00").classified(severity)
    assert due(timeline) == timeline.time(f"2026-03-{deadline}")
    assert timeline.only("sla_missed").lane == "notify"


def test_business_hours_follow_daylight_saving(timeline):
    timeline.rubric(BERLIN).at("2026-03-27T16:00+01:00").classified("P2")
    assert due(timeline) == timeline.time("2026-03-30T10:00Z")


def test_a_holiday_is_skipped_and_named(timeline):
    timeline.rubric('sla: {calendar: {hours: {mon-fri: ["09:00-17:00"]}, holidays: [2026-03-06]}}')
    timeline.at("2026-03-05T16:00").classified("P2")
    assert due(timeline) == timeline.time("2026-03-09T12:00")
    assert "2026-03-06" in timeline.only("sla_missed").summary


@pytest.mark.parametrize(
    ("hours", "received", "deadline"),
    [
        ('["08:00-12:00", "13:30-18:00"]', "11:00", "2026-03-02T16:30"),
        ('["08:00-12:00", "13:30-18:00"]', "12:30", "2026-03-02T17:30"),
        ('["09:00-17:00"]', "13:00", "2026-03-02T17:00"),
        ('["22:00-06:00"]', "2026-03-03T04:00", "2026-03-04T00:00"),
    ],
)
def test_only_open_hours_count(timeline, hours, received, deadline):
    timeline.rubric(f"sla: {{calendar: {{hours: {{mon-fri: {hours}}}}}}}").at(received).classified("P2")
    assert due(timeline) == timeline.time(deadline)


def test_calendars_and_pauses_never_apply_to_p1(timeline):
    timeline.rubric(BERLIN[:-1] + ", pause_while_pending: [P2, P3, P4]}")
    timeline.at("2026-03-07T03:00").classified("P1").at("03:05").status("pending")
    assert due(timeline) == timeline.time("2026-03-07T03:30")


def test_a_correction_keeps_the_paused_time(timeline):
    timeline.rubric("sla: {pause_while_pending: [P2, P3, P4]}")
    timeline.at("09:00").classified("P3").at("10:00").status("pending")
    timeline.at("14:00").status("open").reviewed("P2")
    assert due(timeline) == timeline.time("2026-03-02T17:00")


def test_pending_does_not_pause_unless_asked_to(timeline):
    timeline.at("09:00").classified("P2").at("10:00").status("pending")
    assert due(timeline) == timeline.time("2026-03-02T13:00")


def test_a_correction_does_not_restart_the_clock(timeline):
    timeline.at("09:00").classified("P3").at("11:00").reviewed("P1").at("11:05").escalated()
    miss = timeline.only("sla_missed")
    assert miss.due_at == timeline.time("09:30")
    assert (miss.details["late_minutes"], miss.details["minutes_since_correction"]) == (95, 5)


@pytest.mark.parametrize(
    ("severity", "act", "met"),
    [
        ("P1", lambda t: t.message("We got your mail.", "bot"), False),
        ("P3", lambda t: t.message("We got your mail.", "bot"), False),
        ("P1", lambda t: t.message("Looking.", "staff"), True),
        ("P2", lambda t: t.message("Looking.", "staff"), True),
        ("P3", lambda t: t.message("Looking.", "staff"), True),
        ("P1", lambda t: t.status("resolved", author="bot"), False),
        ("P2", lambda t: t.status("resolved", author="bot"), False),
        ("P4", lambda t: t.status("resolved", author="bot"), True),
        ("P1", lambda t: t.status("resolved"), True),
        ("P1", lambda t: t.reviewed("P1"), False),
    ],
)
def test_what_meets_a_clock(timeline, severity, act, met):
    act(timeline.at("09:00").classified(severity).at("09:00:05"))
    assert bool(timeline.advance_to("2026-03-09T00:00").findings("sla_missed")) != met


def test_a_miss_stays_through_escalation_downgrade_and_close(timeline):
    timeline.at("09:00").classified("P1").at("09:45").escalated()
    timeline.at("10:00").reviewed("P4").at("10:05").status("resolved").advance_to("2026-04-01T00:00")
    miss = timeline.only("sla_missed")
    assert (miss.due_at, miss.status) == (timeline.time("2026-03-02T09:30"), "resolved")


def test_a_late_event_that_proves_the_limit_was_met_withdraws_the_miss(timeline):
    timeline.at("09:00").classified("P1").advance_to("09:40").at("09:20").escalated()
    assert [f.status for f in timeline.findings("sla_missed", withdrawn=True)] == ["withdrawn"]


def test_reopening_starts_a_new_cycle(timeline):
    timeline.at("09:00").classified("P3").at("10:00").status("resolved")
    timeline.at("2026-03-06T10:00").status("open").classified("P2")
    assert due(timeline) == timeline.time("2026-03-06T14:00")
    assert timeline.only("sla_missed").cycle == 2


def test_a_merge_leaves_one_clock_with_the_earlier_deadline(timeline):
    timeline.ticket("routine").at("08:00").classified("P3")
    timeline.ticket("urgent").at("09:00").classified("P1").at("09:10").merged("routine")
    assert due(timeline) == timeline.time("2026-03-02T09:30")
    assert (timeline.only("sla_missed").ticket_id, timeline.only("sla_missed").expected) == ("routine", "P1")


def test_later_events_of_a_merged_ticket_go_to_the_survivor(timeline):
    timeline.ticket("routine").at("08:00").classified("P3")
    timeline.ticket("urgent").at("09:00").classified("P1").at("09:10").merged("routine").at(
        "09:15"
    ).escalated()
    assert timeline.advance_to("2026-04-01T00:00").kinds() == []


def test_tickets_merged_into_each_other_keep_one_clock(timeline):
    timeline.ticket("a").at("09:00").classified("P1").ticket("b").classified("P3")
    timeline.ticket("a").at("09:05").merged("b").ticket("b").at("09:06").merged("a")
    assert due(timeline) == timeline.time("2026-03-02T09:30")


@pytest.mark.parametrize("escalated_in_the_backlog", [False, True])
def test_a_restart_neither_loses_nor_invents_a_miss(timeline, escalated_in_the_backlog):
    timeline.at("09:00").classified("P1").advance_to("09:10").restart()
    timeline.wall = timeline.time("09:40")
    if escalated_in_the_backlog:
        timeline.send(timeline.event("ticket.escalated", at="2026-03-02T09:20:00Z"))
    misses = timeline.advance_to("09:40").findings("sla_missed", withdrawn=True)
    assert [miss.at for miss in misses] == ([] if escalated_in_the_backlog else [timeline.time("09:30")])


def test_the_clock_starts_at_the_message_that_carries_the_takeover(timeline):
    timeline.at("09:00").classified("P3", body=ROUTINE).at("09:10").escalated()
    timeline.at("10:00").message("Any news?").at("11:00").message(TAKEOVER)
    assert timeline.only("critical_underclassified").status == "open"
    assert due(timeline) == timeline.time("2026-03-02T11:30")


def test_a_later_severe_fact_keeps_an_earlier_deadline(timeline):
    timeline.at("09:00").classified("P2", body=ROUTINE).at("12:50").message(TAKEOVER)
    assert due(timeline) == timeline.time("2026-03-02T13:00")


def test_the_clock_starts_at_receipt_not_at_the_call(timeline):
    timeline.at("09:10").classified("P1", opened_at="2026-03-02T09:00:00Z")
    assert due(timeline) == timeline.time("2026-03-02T09:30")


def test_a_review_of_a_resolved_ticket_neither_pages_nor_moves_the_clock(timeline):
    timeline.at("09:00").classified("P3").at("12:00").status("resolved").at("15:00").reviewed("P1")
    assert [f.kind for f in timeline.advance_to("2026-04-01T00:00").findings() if f.status == "open"] == []
    assert timeline.findings("sla_missed") == []


@pytest.mark.parametrize(
    ("track", "tickets"), [("all", ["hidden", "routine"]), ("flagged", ["hidden"]), ("off", [])]
)
def test_track_chooses_the_tickets_that_get_a_clock(timeline, track, tickets):
    timeline.rubric(f"sla: {{track: {track}}}").at("09:00")
    timeline.ticket("hidden").classified("P3", body=TAKEOVER).ticket("routine").classified("P3", body=ROUTINE)
    assert (
        sorted(f.ticket_id for f in timeline.advance_to("2026-04-01T00:00").findings("sla_missed")) == tickets
    )
