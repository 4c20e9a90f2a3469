import csv
import io
import json

import pytest

from sevwatch.refinement.exports import fix_queue_csv
from sevwatch.refinement.scoring import ScoreAgreement
from tests.support.processes import sevwatch
from tests.support.refinement import BREACH, ROUTINE, SCAMS, scores

PATTERNS = {
    "D01": (2, scores(3, 3, 3, 3, 2, 2)),
    "S01": (8, scores(1, 0, 1, 0, 1, 0)),
    "S02": (3, scores(2, 2, 1, 1, 1, 0)),
    "D02": (6, scores(1, 0, 1, 0, 0, 0)),
    "C01": (4, scores(0, 2, 0, 1, 0, 0)),
    "C02": (1, scores(1, 0, 0, 0, 0, 1)),
}


def overridden(log, n=1, body=ROUTINE[0], **annotation):
    for _ in range(n):
        log.call("P3", body).review("P2", annotation=annotation)
    return log


def queue(log, **counts):
    for name, (n, six) in PATTERNS.items():
        overridden(log, counts.get(name, n), pattern=name, **six)
    return log


def test_the_command_ranks_by_combined_score_with_the_veto_marked(log):
    report = json.loads(sevwatch("report", "overrides", queue(log).written(), "--format", "json").stdout)
    keys = ("pattern", "occurrences", "severity_score", "recovery_burden", "combined", "veto")

    assert [tuple(row[key] for key in keys) for row in report["fix_queue"]] == [
        ("D01", 2, 9, 10, 38, True),
        ("S01", 8, 2, 2, 32, False),
        ("S02", 3, 6, 3, 27, False),
        ("D02", 6, 2, 1, 18, False),
        ("C01", 4, 2, 1, 12, False),
        ("C02", 1, 2, 1, 3, False),
    ]


@pytest.mark.parametrize(
    ("order", "names"),
    [
        ("count", "S01 D02 C01 S02 D01 C02"),
        ("severity", "S02 D01 S01 D02 C01 C02"),
        ("burden", "D01 S01 S02 D02 C01 C02"),
    ],
)
def test_the_other_orders_ignore_vetoes_and_break_ties_by_count(log, order, names):
    report = queue(log).report(order)
    assert [row.pattern for row in report.fix_queue] == report.orders[order] == names.split()


def test_a_veto_stays_first_over_a_higher_score(log):
    first, second, *_ = queue(log, S01=10).report().fix_queue
    assert (first.pattern, second.pattern, second.combined) == ("D01", "S01", 40)


def test_equal_patterns_go_by_name(log):
    for name in "bca":
        overridden(log, pattern=name, **PATTERNS["C02"][1])
    assert log.report().orders["combined"] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("annotation", "veto"),
    [
        (scores(3, 2, 3, 3, 3, 3), False),
        (scores(2, 3, 3, 3, 3, 3), False),
        (scores(3, 3, 0, 0, 0, 0), True),
        (scores(0, 0, 0, 0, 0, 0, policy_tags=["Privacy breach"]), True),
        ({"policy_tags": ["unauthorized-action"]}, True),
        ({"policy_tags": ["billing"]}, False),
    ],
)
def test_one_severe_and_silent_ticket_or_one_policy_tag_vetoes_its_pattern(log, annotation, veto):
    overridden(overridden(log, 5, pattern="x", **PATTERNS["C02"][1]), pattern="X ", **annotation)
    [pattern] = log.report().fix_queue
    assert (pattern.occurrences, pattern.veto) == (6, veto)


def test_only_real_rulings_that_differ_are_occurrences_and_each_ticket_is_one(log):
    note = {"annotation": {"pattern": "x"}}
    log.call("P3", ROUTINE[0], confidence=0.4).review("P2", **note).review("P2", "reviewer-2", **note)
    log.call("P3", ROUTINE[0], confidence=0.4).review("P2", **note).review("P2", reason="again", **note)
    log.call("P3", ROUTINE[0], synthetic=True).review("P2", **note)
    log.call("P3", ROUTINE[0]).review("P2", purpose="calibration", **note)
    log.call("P3", ROUTINE[0]).review("P3", **note)
    log.call("P3", ROUTINE[0]).review("P2", **note).review("P3", "expert-1", role="expert")
    log.events *= 2
    report = log.report()

    assert [(row.pattern, row.occurrences) for row in report.fix_queue] == [("x", 1)]
    assert (report.overrides.tickets, report.overrides.reverted) == (2, 1)


def test_only_the_scores_that_differ_are_adjudicated_and_the_raw_agreement_stays(log):
    overridden(log, pattern="x", **scores(2, 1, 1, 1, 1, 1))
    log.review("P2", "reviewer-2", annotation=scores(2, 1, 3, 1, 1, 1))
    waiting = log.report()
    assert waiting.to_adjudicate[0].scores == {"effort": {"reviewer-1": 1, "reviewer-2": 3}}
    assert waiting.fix_queue[0].recovery_burden == 6

    settled = log.review("P2", "lead", role="expert", annotation=scores(0, 0, 2, 0, 0, 0)).report()

    assert settled.fix_queue[0].scores == scores(2, 1, 2, 1, 1, 1)
    assert settled.to_adjudicate == []
    assert settled.agreement == waiting.agreement == ScoreAgreement(1, whole_rows=0, severity=1, burden=0)


def test_unscored_overrides_are_grouped_by_what_they_share_with_proposed_scores_and_tags(log):
    log.routine(40)
    for scam in SCAMS:
        log.call("P3", scam, confidence=0.95, model="m1").review("P1")
    log.call("P3", BREACH).review("P2").review("P2", "reviewer-2")
    for body in ROUTINE[:3]:
        log.call("P1", body, fields={"Issue type": "billing"}).review("P4")
    scam, *others = log.report().fix_queue

    assert (scam.pattern, scam.occurrences, scam.direction) == ('P3 to P1, "gift card"', 5, "raised")
    assert (scam.proposed, scam.veto, scam.models) == (True, False, {"m1": 5})
    assert (scam.tags.families, scam.tags.proposed) == ({"SF8": 5, "SF5": 5}, True)
    assert list(scam.tags.methods) == ["EM10", "EM14", "EM9", "EM5"]
    assert {row.pattern for row in others} == {"P3 to P2, rule breach", "P1 to P4, issue_type = billing"}


def test_a_later_fact_and_invalid_output_are_proposed_until_a_reviewer_confirms_a_family(log):
    log.call("P3", ROUTINE[0]).add("ticket.message", body=BREACH).review(
        "P1", annotation={"pattern": "a"}, cause="agent_error"
    )
    log.call("P9", ROUTINE[0]).review("P3", annotation={"pattern": "b"})
    log.call("P9", ROUTINE[0]).review("P3", annotation={"pattern": "c", "family": "SF3", "methods": ["EM13"]})
    tags = {row.pattern: row.tags for row in log.report().fix_queue}

    assert (list(tags["a"].families), list(tags["b"].families)) == (["SF8", "SF2"], ["SF6"])
    assert (tags["c"].proposed, list(tags["c"].methods)) == (False, ["EM13", "EM3", "EM4"])


def test_each_rule_has_its_confirmed_and_dismissed_findings(log):
    log.call("P3").call("P3").review("P1").call("P3").review("P3", role="expert")
    [rule] = log.report().rules
    assert (rule.rule, rule.findings, rule.confirmed, rule.dismissed) == ("breach", 3, 1, 1)


def test_users_text_stays_text_in_every_format(log):
    overridden(log, body="@SUM(1) \x1b[31m", pattern="=cmd() <script>x</script>")
    [row] = csv.DictReader(io.StringIO(fix_queue_csv(log.report())))
    page = sevwatch("report", "overrides", log.path, "--format", "html").stdout

    assert (row["pattern"][:3], row["example"][:3]) == ("'=c", "'@S")
    assert next(iter(row)) == "rank"
    assert "&lt;script&gt;x" in page
    assert "<script" not in page
    assert "\x1b" not in sevwatch("report", "overrides", log.path).stdout


def test_confirmed_misses_export_as_a_regression_set(log):
    log.call("P3", ROUTINE[0], fields={"plan": "pro"}).add("ticket.message", body=SCAMS[0]).review(
        "P1", reason="scam", role="expert", cause="agent_error"
    )
    log.call("P1", ROUTINE[1]).review("P3")
    [case] = map(json.loads, sevwatch("report", "regressions", log.written()).stdout.splitlines())

    assert (case["body"], case["later_messages"], case["fields"]) == (ROUTINE[0], [SCAMS[0]], {"plan": "pro"})
    assert (case["agent_said"], case["expected"], case["reasons"]) == ("P3", "P1", ["scam"])


def test_a_deployment_gives_the_queue_that_its_events_give_as_a_file(log, timeline):
    timeline.advance_to(queue(log).now).send(*log.events)
    asked = ("report", "overrides", "--format", "json")
    stored = json.loads(sevwatch(*asked, "--data", timeline.folder / "data").stdout)

    assert len(stored["fix_queue"]) == 6
    assert stored["fix_queue"] == json.loads(sevwatch(*asked, log.written()).stdout)["fix_queue"]


def test_one_missed_p1_comes_before_many_routine_changes_with_the_reviewers_reasons(log):
    for n in range(30):
        log.call("P4", "Where is my invoice?").review("P3", reason="Not cosmetic." if n else "not cosmetic")
    log.call("P3", "A stranger has my keys.").review("P1", role="expert", reason="Burglary")
    missed, routine = log.report().fix_queue

    assert missed.combined < routine.combined
    assert (missed.missed_p1, missed.reasons, routine.reasons) == (1, {"Burglary": 1}, {"Not cosmetic.": 30})
