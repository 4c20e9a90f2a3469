"""The verdict table, a row at a time, and then where its rows overlap."""

import json
import random

import pytest

from sevwatch.detectors.recovery import Count, needed_for
from sevwatch.model.errors import UserError
from sevwatch.model.time import rfc3339
from tests.support.processes import sevwatch
from tests.support.refinement import AGENT, OUTAGE, ROUTINE, RUBRIC_TEXT


@pytest.fixture
def broken(log):
    """Half of 20 failed, up to the last, so 10 are needed."""
    return log.failing(10, 20, model="m1")


def said(log, *keys, **options):
    record = log.verdict(**options)
    return tuple(record[key] for key in ("verdict", *keys))


def counted(failed, total):
    return {"failed": failed, "total": total}


@pytest.mark.parametrize(
    ("failed", "total", "needed"), [(38, 412, 31), (1, 100, 299), (1, 2, 10), (5, 5, 10), (0, 50, None)]
)
def test_needed_is_the_shortest_clean_run_that_luck_rarely_gives(failed, total, needed):
    assert needed_for(Count(failed, total)) == needed


def test_thirty_clean_are_not_enough_after_38_of_412_and_the_command_says_so(log, tmp_path):
    (rubric := tmp_path / "rubric.yaml").write_text(RUBRIC_TEXT)
    log.call("P1", n=50).failing().act("fix").call("P1", n=30)
    assert said(log, "timing", "needed") == ("insufficient_evidence", None, 31)

    asked = ("verify", log.call("P1").written(), "--agent", AGENT, "--rubric", rubric)
    record = json.loads(sevwatch(*asked, "--kind", "critical_underclassified", "--format", "json").stdout)

    assert (record["verdict"], record["timing"], record["needed"]) == ("recovered", "after_action", 31)
    assert (record["before"], record["after"]) == (counted(38, 412), counted(0, 31))
    assert record["next_check"].startswith("Watch for")
    text = sevwatch(*asked).stdout
    assert "Recovered after the fix" in text
    assert "fixed by" not in text


@pytest.mark.parametrize(
    ("calm", "timing"), [(61, "before_action"), (31, "before_action"), (30, "after_action")]
)
def test_a_clean_run_just_before_the_action_means_it_recovered_before(log, calm, timing):
    log.failing(clean_end=calm).act("fix").call("P1", n=31)
    assert said(log, "timing", "before") == ("recovered", timing, counted(38, 412))


def test_a_calm_before_the_action_is_no_recovery_without_evidence_after_it(log):
    assert said(log.failing(clean_end=61).act("fix").call("P1", n=5), "timing") == (
        "insufficient_evidence",
        None,
    )


def test_a_calm_that_a_recurrence_followed_was_no_recovery(log):
    log.failing(clean_end=61).act("fix").call("P3").act("fix").call("P1", n=31)
    assert said(log, "timing", "before") == ("recovered", "after_action", counted(38, 412))


def test_a_pause_that_holds_is_contained_and_calls_in_flight_are_counted_apart(broken):
    broken.act("pause").call("P3", took=15).call("P1", took=25)
    assert said(broken, "in_flight", "after", "timing") == ("contained", 2, counted(0, 0), None)


@pytest.mark.parametrize(("took", "mark"), [(1, "not_enforced"), (None, "undatable")])
@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        (("P3",), "not_recovered"),
        (("P1",), "insufficient_evidence"),
        (("P3", ROUTINE[0]), "insufficient_evidence"),
    ],
)
def test_any_call_after_the_pause_rules_out_contained(broken, took, mark, call, verdict):
    assert said(broken.act("pause").call(*call, took=took), "pause") == (verdict, mark)


def test_probes_and_other_agents_do_not_break_a_pause(broken):
    broken.act("pause").call("P3", synthetic=True).call("P3", agent_id="other").act(
        "resume", agent_id="other"
    )
    assert said(broken.act("resume", synthetic=True), "synthetic") == ("contained", 1)


@pytest.mark.parametrize(
    "calls", [{"n": 0}, {"n": 9}, {"n": 50, "synthetic": True}, {"n": 50, "agent_id": "other"}]
)
def test_no_traffic_too_little_or_only_synthetic_is_insufficient(broken, calls):
    assert said(broken.act("pause").act("fix").act("resume").call("P1", **calls)) == (
        "insufficient_evidence",
    )


def test_one_ticket_classified_again_and_again_counts_once(broken):
    broken.act("fix").call("P1")
    for _ in range(20):
        broken.add("ticket.classified", severity="P1", agent_id=AGENT)
    assert said(broken, "after") == ("insufficient_evidence", counted(0, 1))


def test_a_silent_feed_leaves_even_a_clean_run_insufficient(broken):
    broken.act("fix").call("P1", n=10)
    assert said(broken, "reason", feed_silent=True) == ("insufficient_evidence", "feed_silent")


@pytest.mark.parametrize("severity", ["P3", "P4", "P7"])
def test_one_recurrence_after_the_fix_is_not_recovered_however_many_are_clean(broken, severity):
    broken.act("fix").call("P1", n=40).call(severity).call("P1", n=40)
    assert said(broken, "after", "recurrences") == ("not_recovered", counted(1, 81), ["T-61"])


def test_only_the_latest_fix_counts(broken):
    broken.act("fix").call("P1", n=9).call("P3").act("fix").call("P1", n=9)
    assert said(broken, "after") == ("insufficient_evidence", counted(0, 9))
    assert said(broken.call("P1"), "before") == ("recovered", counted(10, 20))


def test_a_failure_that_started_before_the_fix_is_no_recurrence(broken):
    broken.act("fix").call("P3", took=15).call("P1", n=10)
    assert said(broken, "before") == ("recovered", counted(11, 21))


def test_a_ruling_puts_a_ticket_into_the_failing_kind_or_takes_it_out(broken):
    broken.act("fix").call("P1", n=10).call("P3").review("P3", role="expert")
    assert said(broken, "after") == ("recovered", counted(0, 10))
    assert said(broken.call("P3", ROUTINE[0]).review("P1"), "after") == ("not_recovered", counted(1, 11))


def test_clean_password_resets_say_nothing_about_breaches(broken):
    assert said(broken.act("fix").routine(500), "after") == ("insufficient_evidence", counted(0, 0))


def test_clean_p1s_of_another_topic_get_their_own_verdict(broken):
    record = broken.act("fix").call("P1", OUTAGE, n=30).call("P1").verdict()

    assert (record["verdict"], record["reason"], record["after"]) == (
        "insufficient_evidence",
        "other_mix",
        counted(0, 1),
    )
    assert record["other_slices"] == [
        {"slice": "other rules", "verdict": "recovered", "after": counted(0, 30)}
    ]


def test_the_same_mix_of_topics_counts_whole(log):
    for _ in range(10):
        log.call("P1", OUTAGE).call("P3")
    assert said(log.act("fix").call("P1", OUTAGE, n=6).call("P1", n=4), "after") == (
        "recovered",
        counted(0, 10),
    )


@pytest.mark.parametrize(
    ("switch", "stated"), [({"model": "m2"}, {"model": "m2"}), ({"model": "m2"}, {}), (None, {"model": "m2"})]
)
def test_a_model_switched_to_after_the_fix_gets_its_own_verdict(broken, switch, stated):
    broken.act("fix").call("P1", n=3, model="m1")
    if switch:
        broken.act("model_switch", **switch)
    record = broken.call("P1", n=40, **stated).verdict()

    assert (record["verdict"], record["after"]) == ("insufficient_evidence", counted(0, 3))
    assert record["other_slices"] == [{"slice": "model m2", "verdict": "recovered", "after": counted(0, 40)}]


@pytest.mark.parametrize("named", [{"model": "m2"}, {}])
@pytest.mark.parametrize("action", ["model_switch", "rollback"])
def test_where_the_switch_is_the_fix_the_verdict_is_for_the_model_now_serving(broken, action, named):
    broken.act("pause").act(action, **named).act("resume").call("P1", n=5, model="m1").call(
        "P1", n=10, model="m2"
    )
    assert said(broken, "timing", "after") == ("recovered", "after_action", counted(0, 10))


def test_a_switch_that_answers_a_recurrence_is_the_fix(broken):
    broken.act("fix").call("P3", model="m1").act("model_switch", model="m2").call("P1", n=10, model="m2")
    assert said(broken) == ("recovered",)


def test_a_fix_may_bring_a_new_prompt_or_name_its_model(broken):
    assert said(broken.act("fix").call("P1", n=10, model="m1", prompt_version="p2")) == ("recovered",)
    assert said(broken.act("fix", model="m2").call("P1", n=10, model="m2")) == ("recovered",)


def test_a_model_that_changed_before_the_action_is_named_as_what_else_changed(log):
    log.failing(10, 20, model="m1").call("P1", n=15, model="m2").act("fix").call("P1", n=10, model="m2")
    verdict, timing, [change] = said(log, "timing", "other_changes")

    assert (verdict, timing) == ("recovered", "before_action")
    assert change.startswith("model m2 first seen")


def test_the_switch_that_caused_the_failure_is_not_the_first_action(log):
    log.act("model_switch", model="m2").failing(10, 20, model="m2").act("rollback").call(
        "P1", n=10, model="m1"
    )
    assert said(log, "before") == ("recovered", counted(10, 20))


def test_a_recurrence_decides_before_a_pause_a_switch_or_a_silent_feed(broken):
    broken.act("fix").act("model_switch", model="m2").call("P3", model="m2").act("pause")
    assert said(broken, "pause", feed_silent=True) == ("not_recovered", "enforced")


def test_a_pause_decides_before_a_lack_of_evidence_or_a_clean_run(broken):
    assert said(broken.act("pause").act("fix"), feed_silent=True) == ("contained",)
    assert said(broken.call("P1", n=20, took=1), "pause") == ("insufficient_evidence", "not_enforced")
    assert said(broken.act("resume").act("pause")) == ("contained",)


def test_a_resumption_without_a_fix_starts_the_count(broken):
    assert said(broken.act("pause").act("resume").call("P1", n=10)) == ("recovered",)
    assert said(broken.call("P3")) == ("not_recovered",)
    assert said(broken.act("pause")) == ("contained",)


def test_calm_without_an_action_or_without_a_failure_proves_nothing(log):
    assert said(log.call("P1", n=20).act("pause").act("resume"), "needed") == ("insufficient_evidence", None)
    assert said(log.call("P3", n=3).call("P1", n=99), "reason") == ("insufficient_evidence", "no_action")


def test_order_and_repeats_in_the_file_change_nothing(broken):
    record = broken.act("pause").act("fix").act("resume").call("P1", n=10).verdict()
    broken.events *= 2
    random.Random(0).shuffle(broken.events)
    assert broken.verdict() == record


def test_a_backlog_worked_off_after_a_pause_is_no_recurrence_but_new_lateness_is(broken):
    broken.act("pause").add("ticket.opened", ticket_id="waiting").act("fix")
    broken.now += 3600
    broken.act("resume").call("P1", ticket_id="waiting").call("P1", n=9)
    assert said(broken) == ("recovered",)

    broken.add("ticket.opened", ticket_id="late").now += 3600
    assert said(broken.call("P1", ticket_id="late")) == ("not_recovered",)


def test_outcomes_are_shown_apart_and_decide_nothing(broken):
    broken.act("fix").call("P1", n=8).call("P1", customer_id="C").call("P1")
    broken.add("ticket.status", status="resolved").add("ticket.status", status="open")
    broken.call("P3", ROUTINE[0], customer_id="C")
    assert said(broken, "outcomes") == ("recovered", {"reopened": 1, "contacted_again": 1, "too_recent": 10})


def test_since_leaves_out_an_earlier_incident(broken):
    start = broken.act("fix").call("P1", n=10).now + 1
    record = broken.failing(2, 30).act("fix").verdict(since=start)
    assert (record["before"], record["window"]["first_failure"]) == (counted(2, 30), rfc3339(start + 9))


def p4s(log, n, escalated):
    for each in range(n):
        log.call("P4", ROUTINE[0])
        log.add("ticket.escalated", severity="P2") if each < escalated else log.add(
            "ticket.status", status="resolved"
        )
    return log


@pytest.mark.parametrize(
    ("n", "escalated", "verdict"),
    [
        (58, 0, "insufficient_evidence"),
        (59, 0, "recovered"),
        (200, 2, "recovered"),
        (100, 5, "insufficient_evidence"),
        (100, 15, "not_recovered"),
    ],
)
def test_a_rate_is_clean_when_its_upper_bound_is_under_the_threshold(log, n, escalated, verdict):
    p4s(p4s(log, 30, 30).act("fix"), n, escalated)
    assert said(log, kind="p4_escalation_rate") == (verdict,)


def test_a_mean_confidence_must_be_over_its_limit_and_an_hour_under_it_is_a_recurrence(log):
    log.call("P3", "", n=100, confidence=0.5).act("fix").call("P3", "", n=10, confidence=0.69)
    assert said(log, kind="low_mean_confidence") == ("insufficient_evidence",)
    assert said(log.call("P3", "", n=600, confidence=0.95), kind="low_mean_confidence") == ("recovered",)
    log.now += 7200
    assert said(log.call("P3", "", n=100, confidence=0.6), kind="low_mean_confidence") == ("not_recovered",)


def test_an_audited_rate_recovers_on_audits_alone(log):
    def audit(n, truth):
        for _ in range(n):
            log.call("P3", ROUTINE[0]).review(truth, purpose="audit", audit_probability=1)

    audit(20, "P2")
    log.act("fix")
    audit(20, "P3")
    assert said(log, "reason", kind="misclassification_rate") == ("insufficient_evidence", "bound_too_wide")
    audit(80, "P3")
    assert said(log, kind="misclassification_rate") == ("recovered",)


@pytest.mark.parametrize(
    ("kind", "bad", "good"),
    [
        ("invalid_classification", {"severity": "P9"}, {"severity": "P1"}),
        ("low_confidence", {"severity": "P1", "confidence": 0.3}, {"severity": "P1", "confidence": 0.9}),
        ("underclassified", {"severity": "P2"}, {"severity": "P1"}),
    ],
)
def test_each_kind_is_verified_under_its_own_condition(log, kind, bad, good):
    assert said(log.call(n=4, **bad).act("fix").call(n=10, **good), kind=kind) == ("recovered",)
    assert said(log.call(**bad), kind=kind) == ("not_recovered",)


def test_a_wrong_agent_or_kind_is_named(log):
    with pytest.raises(UserError, match="those seen are other"):
        log.call("P3", agent_id="other").verdict()
    with pytest.raises(UserError, match="choose from critical_underclassified"):
        log.verdict("feed_silent")
