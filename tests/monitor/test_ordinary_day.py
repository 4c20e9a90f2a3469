"""Work that is done right pages nobody."""

import json

import pytest

from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.check.outcome import conclude
from sevwatch.check.summary import summary
from sevwatch.model.time import NEVER
from sevwatch.monitor.arrival import Reader
from sevwatch.store.feed import timed_from
from tests.support.timeline import ROUTINE, TAKEOVER

SLA = "escalation_speed_by_severity_sla_met_percent"
LATER = "2026-03-09T00:00"


def pages(timeline):
    return [(f.kind, f.cycle) for f in timeline.findings() if f.lane == "page"]


def checked(timeline):
    """The summary and the findings that `check` gives for the timeline's events."""
    path = timeline.folder / "events.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in timeline.events))
    found = []
    history = FileHistory(Reader(timeline.deployment.loop.rubric()), until=timeline.wall)
    with gathered(history, [path]):
        outcome = conclude(history, sink=lambda finding, _: found.append(finding))
    return summary(outcome), {finding.id: finding for finding in found if finding.ticket_id}


@pytest.mark.parametrize(
    ("story", "met"),
    [
        (lambda t: t.classified("P1", body=TAKEOVER).at("09:03").message("On it.", "staff"), True),
        (lambda t: t.opened().message("On it.", "staff").at("09:01").classified("P1"), True),
        (lambda t: t.classified("P3", body=TAKEOVER).reviewed("P1").message("On it.", "staff"), True),
        (lambda t: t.classified("P1").at("09:31").message("On it.", "staff"), False),
        (lambda t: t.classified("P3", body=TAKEOVER).message("On it.", "staff"), False),
        (lambda t: t.classified("P2", body=TAKEOVER).message("On it.", "staff"), False),
        (lambda t: t.classified("P3", body=TAKEOVER).message("On it.", "staff").classified("P1"), False),
    ],
)
def test_an_answer_in_time_meets_the_clock_of_a_ticket_filed_at_its_level(timeline, story, met):
    story(timeline.at("09:00"))
    assert bool(timeline.advance_to(LATER).findings("sla_missed")) != met


def test_a_team_can_insist_on_a_handover(timeline):
    timeline.rubric("sla: {met_by: escalation}").at("09:00").classified("P1").message("On it.", "staff")
    assert pages(timeline.advance_to("09:31")) == [("sla_missed", 1)]


def test_a_feed_of_classifications_alone_is_not_measured(timeline):
    timeline.shows_handling = False
    timeline.at("09:00").classified("P1").ticket("test").escalated(synthetic=True).advance_to(LATER)
    assert (timeline.kinds(), timed_from(timeline.deployment.store)) == ([], NEVER)
    figures, found = checked(timeline)
    assert (figures["metrics"][SLA]["state"], found) == ("not_measured", {})
    assert any("SLA is not measured" in note for note in figures["notes"])


def test_once_the_feed_shows_handling_only_clocks_not_yet_due_run(timeline):
    timeline.shows_handling = False
    timeline.ticket("past").at("08:00").classified("P1").ticket("running").at("09:00").classified("P1")
    timeline.ticket("other").at("09:25").message("On it.", "staff").restart()
    timeline.ticket("past").at("10:00").message("Any news?").at("11:00").status("resolved").advance_to(LATER)
    assert [finding.ticket_id for finding in timeline.findings("sla_missed")] == ["running"]
    assert checked(timeline)[1] == {finding.id: finding for finding in timeline.findings()}


def test_handling_that_arrives_late_raises_nothing_for_deadlines_that_passed_unmeasured(timeline):
    timeline.shows_handling = False
    timeline.at("09:00").classified("P1").advance_to("12:00").ticket("other").at("08:00").escalated()
    assert timeline.ticket("T-1").at("12:05").message("Any news?").kinds() == []


def test_a_ticket_that_is_escalated_late_has_a_miss_even_as_the_first_of_its_feed(timeline):
    timeline.shows_handling = False
    timeline.at("09:00").classified("P1").at("09:45").escalated()
    assert timeline.only("sla_missed").status == "resolved"
    assert checked(timeline)[0]["findings"]["sla_missed"] == 1


def test_track_all_forces_clocks(timeline):
    timeline.shows_handling = False
    timeline.rubric("sla: {track: all}").at("09:00").classified("P1").advance_to("09:31")
    assert pages(timeline) == [("sla_missed", 1)]
    assert checked(timeline)[0]["findings"]["sla_missed"] == 1


@pytest.mark.parametrize("message_first", [True, False])
@pytest.mark.parametrize(
    ("body", "author", "clock"),
    [
        ("Thanks, it works again.", "customer", None),
        ("Auto-reply: I am away this week.", "bot", None),
        (f"Thank you!\n\n> {TAKEOVER}", "customer", None),
        (ROUTINE, "customer", "P3"),
        ("Thanks, but it is still not working.", "customer", "P1"),
        (TAKEOVER, "customer", "P1"),
    ],
)
def test_what_the_customer_wrote_sets_the_clock_of_a_reopened_p1(
    timeline, body, author, clock, message_first
):
    timeline.at("09:00").classified("P1", body=TAKEOVER).at("09:20").status("resolved").at("11:00")
    acts = [lambda: timeline.message(body), lambda: timeline.status("open", author=author)]
    for act in acts if message_first else reversed(acts):
        act()
    missed = timeline.advance_to(LATER).findings("sla_missed")
    assert [finding.expected for finding in missed] == ([clock] if clock else [])


def test_staff_reopening_starts_the_p1_clock_even_after_a_thank_you(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER).at("09:20").status("resolved")
    timeline.at("10:00").message("Thanks!").at("11:00").status("open").advance_to(LATER)
    assert timeline.only("sla_missed").due_at == timeline.time("2026-03-02T11:30")


def test_neither_a_new_call_nor_a_review_pages_after_a_thank_you(timeline):
    timeline.at("09:00").classified("P1", body=TAKEOVER).at("09:20").status("resolved")
    timeline.at("11:00").status("open", author="customer").message("Thanks!").classified("P4", body=TAKEOVER)
    assert pages(timeline.reviewed("P1", role="expert").advance_to("12:00")) == [
        (finding.kind, 2) for finding in timeline.findings("critical_underclassified") if finding.resolved_at
    ]
    assert timeline.findings("sla_missed") == []


def test_a_day_that_ends_at_2359_is_whole(timeline):
    timeline.rubric('sla: {calendar: {hours: {mon-sun: ["00:00-23:59"]}}}').at("09:00").classified("P4")
    assert timeline.advance_to(LATER).only("sla_missed").due_at == timeline.time("2026-03-04T09:00")
