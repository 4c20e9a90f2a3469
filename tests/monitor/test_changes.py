"""The agent is judged on what it could see."""

import pytest

from sevwatch.detectors.estimates.figures import overrides, rule_mismatch_rate, severity_changes
from sevwatch.detectors.estimates.metrics import five_metrics
from sevwatch.model.events import TicketReviewed
from sevwatch.monitor.arrival import event_id
from sevwatch.store.transaction import read_counts, stored_buckets
from tests.support.timeline import ROUTINE, TAKEOVER

NEWS = "The table I mentioned is the one behind the dispatch board."
P1_RATE = "p1_misclassification_rate_percent"


def counts_of(timeline):
    store = timeline.deployment.store
    return read_counts(store, stored_buckets(store))


def blame(timeline):
    """Overrides, confirmed misses and rule mismatches; then the changes up and down."""
    counts = counts_of(timeline)
    missed = five_metrics(counts, timeline.deployment.loop.rubric().policy)[P1_RATE].confirmed_misses
    changes = severity_changes(counts)
    return (overrides(counts).tickets, missed, rule_mismatch_rate(counts).count), (
        changes.raised,
        changes.lowered,
    )


def after(timeline, message, first=ROUTINE):
    return timeline.at("09:00").classified("P3", body=first).at("13:00").message(message).at("13:05")


def test_a_raise_after_new_facts_is_a_change_and_is_clocked_from_them(timeline):
    after(timeline, NEWS).message("Any update?").reviewed("P1", role="expert")
    assert timeline.kinds() == ["severity_changed"]
    assert blame(timeline) == ((0, 0, 0), (1, 0))
    miss = timeline.advance_to("13:31").only("sla_missed")
    assert (miss.due_at, miss.lane) == (timeline.time("13:30"), "page")


def test_so_is_one_that_bears_out_a_suspicion(timeline):
    timeline.rubric(
        "signals: {board: {phrases: [dispatch board]}}\n"
        "rules: [{id: board, rule: IF board THEN P1, mode: review}]"
    )
    after(timeline, NEWS).reviewed("P1", role="expert")
    assert timeline.kinds() == ["severity_changed", "suspected_underclassified"]
    timeline.reviewed("P1", role="expert", cause="agent_error")
    assert timeline.only("sla_missed").due_at == timeline.time("09:30")


def test_where_no_clock_would_page_the_raise_does(timeline):
    timeline.shows_handling = False
    after(timeline, NEWS).reviewed("P1", role="expert")
    assert timeline.only("critical_underclassified").lane == "page"
    assert blame(timeline) == ((0, 0, 0), (1, 0))


def test_a_rule_that_fires_on_a_later_message_pages_without_blame(timeline):
    after(timeline, TAKEOVER).reviewed("P1", role="expert").reviewed("P1", "lead-2", role="expert")
    page = timeline.only("critical_underclassified")
    assert (page.lane, page.status, page.after_new_facts) == ("page", "open", True)
    assert blame(timeline) == ((0, 0, 0), (1, 0))
    assert timeline.deployment.store.size("confirmed_misses", 0, 1e12) == 0


def test_the_agents_own_raise_is_a_change_that_a_review_can_agree_with(timeline):
    after(timeline, NEWS).classified("P1").reviewed("P1", role="expert").at("13:20").escalated()
    assert timeline.kinds() == ["severity_changed"]
    assert blame(timeline) == ((0, 0, 0), (1, 0))


@pytest.mark.parametrize(
    ("first", "message", "mismatches"), [(ROUTINE, "Any update on this?", 0), (TAKEOVER, NEWS, 1)]
)
def test_a_chaser_or_evidence_that_the_agent_had_keeps_the_miss(timeline, first, message, mismatches):
    after(timeline, message, first).reviewed("P1", role="expert")
    assert blame(timeline) == ((1, 1, mismatches), (0, 0))
    assert timeline.only("sla_missed").due_at == timeline.time("09:30")


def test_a_reviewer_can_say_otherwise_even_afterwards(timeline):
    after(timeline, NEWS).reviewed("P1", role="expert").reviewed("P1", role="expert", cause="agent_error")
    assert blame(timeline) == ((1, 1, 0), (0, 0))
    assert timeline.only("sla_missed").due_at == timeline.time("09:30")

    timeline.reviewed("P1", role="expert", cause="severity_changed")
    assert timeline.kinds() == ["severity_changed"]


def test_the_cause_stays_out_of_an_events_id():
    review = {"ticket_id": "T-1", "at": "2026-03-02T09:00:00Z", "reviewer": "lead", "severity": "P1"}
    assert event_id(TicketReviewed(**review, cause="agent_error")) == event_id(TicketReviewed(**review))


@pytest.mark.parametrize(("message", "truth"), [(NEWS, "P3"), ("Any update?", "P1")])
def test_an_audit_judges_the_call_on_what_the_agent_had(timeline, message, truth):
    after(timeline, message).reviewed("P1", purpose="audit")
    [past] = timeline.deployment.history().named(["T-1"])
    assert past.state.audited == truth


@pytest.mark.parametrize(
    ("body", "handling", "kind"),
    [
        (TAKEOVER, lambda t: t.escalated(), "severity_changed"),
        (ROUTINE, lambda t: t.message("The service is restored.", "staff"), "severity_changed"),
        (ROUTINE, lambda t: t.escalated(), "override"),
        (TAKEOVER, lambda t: t.status("resolved", outcome="no_action"), "override"),
        (TAKEOVER, lambda t: t, "override"),
    ],
)
def test_a_lowering_is_a_change_once_the_emergency_was_handled(timeline, body, handling, kind):
    handling(timeline.at("09:00").classified("P1", body=body).at("09:05")).reviewed("P3", role="expert")
    assert timeline.kinds() == [kind]
    assert overrides(counts_of(timeline)).lowered == (kind == "override")


def test_lowering_a_handled_miss_does_not_wipe_it_out(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER).reviewed("P1", role="expert").escalated()
    timeline.at("10:00").message("It is contained.", "staff").reviewed("P3", role="expert")
    assert timeline.only("critical_underclassified").expert_review_status == "confirmed"
    assert blame(timeline) == ((1, 1, 1), (0, 1))
