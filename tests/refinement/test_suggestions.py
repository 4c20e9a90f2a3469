import random

import pytest

from benchmarks import suggestions as banking
from sevwatch.history.wording import assess
from sevwatch.refinement.patches import as_if_enforced
from sevwatch.refinement.suggestions import patch_of, suggest
from sevwatch.rules.examples import run_examples
from sevwatch.rules.labelled import LabelledMessage
from tests.support.refinement import BREACH, ROUTINE, RUBRIC, SCAMS


def suggested(log, rubric=RUBRIC):
    with log.history(rubric) as history:
        return suggest(history).suggestions


def holds(found, body, **fields):
    rubric = as_if_enforced(RUBRIC, patch_of(found))
    assert [result.failure for result in run_examples(rubric) if result.failure] == []
    return [rule.severity for rule in assess(rubric, [LabelledMessage(None, body, fields)]).enforced]


def scams(log, n=15, between=10):
    for each in range(n):
        log.routine(between).call("P3", SCAMS[each % len(SCAMS)]).review("P1")
    return log


def test_a_repeated_miss_becomes_a_shadow_rule_with_its_evidence(log):
    [found] = suggested(scams(log).call("P3", SCAMS[0]))

    assert (found.reads_as, found.support, found.added_pages_per_day) == ('"gift card"', 15, 16)
    assert (found.validated_right, found.validated_wrong, found.precision_lower_bound) == (8, 0, 0.687)
    assert found.patch["rules"][0]["mode"] == "shadow"
    assert holds([found], "He wants two gift cards from me") == ["P1"]
    assert holds([found], "I did not buy a gift card") == holds([found], ROUTINE[2]) == []


def test_a_burst_after_a_calm_is_found(log):
    assert [each.reads_as for each in suggested(scams(log.routine(200), 8, between=0))] == ['"gift card"']


def test_what_a_rule_already_catches_or_shadows_is_not_suggested_again(log):
    assert suggested(log, RUBRIC.patched(patch_of(suggested(scams(log))))) == []


def test_a_pattern_that_later_tickets_do_not_bear_out_is_dropped(log):
    scams(log, 6)
    for each in range(6):
        log.routine(5).call("P3", SCAMS[each % 5]).review("P3").call(
            "P3", f"Trouble {'x' * (each + 1)}"
        ).review("P1")
    assert suggested(log) == []


def test_too_few_overrides_or_synthetic_ones_suggest_nothing(log):
    scams(log, 5)
    for scam in SCAMS * 3:
        log.call("P3", scam, synthetic=True).review("P1")
    assert suggested(log) == []


def test_wording_that_routine_tickets_share_is_not_a_rule_even_if_only_misses_were_reviewed(log):
    for _ in range(15):
        log.routine(20).call("P3", ROUTINE[1]).review("P1")
    assert suggested(log) == []


def test_a_rule_may_join_a_phrase_and_a_field(log):
    chance = random.Random(0)
    for _ in range(300):
        body, value = (
            chance.choice(["I want a refund.", *ROUTINE[:2]]),
            chance.choice([20, 90, 300, 1000, 2500]),
        )
        log.call("P3", body, fields={"Order value": f"${value}"})
        log.review("P2" if "refund" in body and value >= 1000 else "P3")
    found = suggested(log)

    assert holds(found, "I want a refund.", order_value=1200) == ["P2"]
    assert (
        holds(found, "I want a refund.", order_value=300) == holds(found, ROUTINE[0], order_value=2500) == []
    )
    assert found[0].added_pages_per_day == 0


def test_a_number_that_only_counts_up_is_no_condition(log):
    for n in range(200):
        log.call("P3", ROUTINE[0], fields={"order_number": n}).review("P1" if n >= 180 else "P3")
    assert suggested(log) == []


@pytest.mark.parametrize("real_one_too", [False, True])
def test_a_dismissed_rule_gets_an_exception_unless_that_costs_a_confirmed_finding(log, real_one_too):
    log.call("P3", f"During the drill: {BREACH}").review("P1" if real_one_too else "P4", role="expert")
    for n in range(24):
        log.call("P3", BREACH).review("P1").call("P3", f"{BREACH} {ROUTINE[n % 7]}").review("P1")
        log.call("P3", f"Drill number {n}. {BREACH}").review("P4", role="expert")
    found = suggested(log)

    assert holds(found, f"In the drill. {BREACH}") == ["P1"] if real_one_too else found[0].kind == "exception"
    assert holds(found, BREACH) == ["P1"]
    if not real_one_too:
        assert holds(found, f"Another drill. {BREACH}") == []
        assert found[0].added_pages_per_day == -25


def test_on_banking77_the_rules_catch_most_later_fraud_and_noise_gives_none(public_data):
    rows = banking.messages(public_data)
    chance = random.Random(100)
    order = chance.sample(rows, len(rows))
    known, later = order[:3000], order[3000:]

    recall, precision = banking.scored(banking.fires(banking.suggested(known, 3000), later), later)
    labels = chance.sample([fraud for _, fraud in known], 3000)

    assert recall >= 0.6
    assert precision >= 0.8
    assert not banking.suggested(
        [(text, label) for (text, _), label in zip(known, labels, strict=True)], 3000
    ).suggestions


@pytest.mark.parametrize("shared", ["on Friday", "last weekend", "in March", "with my payment", "by phone"])
def test_a_date_or_an_everyday_word_that_only_the_misses_share_is_no_rule(log, shared):
    for n in range(15):
        log.routine(10).call("P3", f"Z{'z' * n} {shared}").review("P1")
    assert suggested(log) == []


def test_a_suggestion_that_now_asks_for_a_review_is_not_offered_as_new(log):
    patch = patch_of(suggested(scams(log))).replace("mode: shadow", "mode: review")
    assert suggested(log, RUBRIC.patched(patch)) == []
