import pytest

from sevwatch.model.facts import Reading
from sevwatch.rules import parse_rubric

RUBRIC = parse_rubric("""
signals:
  breach: {phrases: [we were hacked]}
  angry: {phrases: [furious]}
rules:
  - {id: big, rule: IF angry AND order_value > $1000 THEN P2}
  - {id: breach, rule: IF breach THEN P1, category: [security, customer_impact]}
  - {id: upset, rule: IF angry AND NOT breach THEN P3, mode: review}
  - {id: trial, rule: IF breach THEN P2, mode: shadow}
  - {id: idea, rule: IF issue_type = idea THEN AT MOST P4}
risk:
  issue_type: {signals: {breach: 50}, fields: {issue_type: {security: 40, idea: 0}}}
  customer_impact: {fields: {customer_impact: {high: 30, low: 0}}}
  financial_impact: {amounts: {order_value: {1000: 19, 10000: 20}}}
  time_sensitivity: {fields: {deadline: {yes: 20, no: 0}}}
  systemic_risk: {amounts: {affected_users: {100: 40}}}
""")
NONE = frozenset()


def read(body=None, **fields):
    return RUBRIC.read(None, body, fields)


def ids(rules):
    return [rule.id for rule in rules]


def test_a_routine_message_leaves_nothing_to_keep():
    assert read("Where is my invoice?", colour="red", order_value=" ", issue_type=None) == (None, None)


def test_only_fields_the_rubric_reads_are_kept_and_no_free_text():
    reading, _ = read(email="a@example.com", issue_type="call Ann", **{"Order Value": "1.200,50 €"})

    assert reading == Reading(fields=(("issue_type", ""), ("order_value", 1200.5)))


def test_an_unreadable_field_is_named_and_stops_no_other_rule():
    reading, quotes = read("We were hacked and I am furious", order_value="n/a")

    assert reading.unreadable == ("order_value",)
    assert ids(RUBRIC.assess_reading(reading).enforced) == ["breach"]
    assert "We were hacked" in quotes["breach"]


def test_two_spellings_of_a_field_that_disagree_are_unreadable():
    assert read(order_value=5, ORDER_VALUE=5000)[0] == Reading(unreadable=("order_value",))


@pytest.mark.parametrize("true", [True, "true", "Yes", 1])
def test_a_true_field_sets_its_signal(true):
    assert read(breach=true) == (Reading(signals=("breach",)), None)


def test_a_false_field_does_not_clear_a_signal():
    assert read("We were hacked", breach=False)[0].signals == ("breach",)


def test_rules_are_sorted_by_mode_and_most_severe_first():
    assessment = RUBRIC.assess(
        frozenset({"angry", "breach"}), NONE, {"order_value": 2000.0, "issue_type": "idea"}
    )

    assert ids(assessment.enforced) == ["breach", "big"]
    assert (ids(assessment.review), ids(assessment.shadow), ids(assessment.ceilings)) == (
        [],
        ["trial"],
        ["idea"],
    )


def test_a_weak_signal_asks_for_a_review_and_earns_no_points():
    assessment = RUBRIC.assess(frozenset({"angry"}), frozenset({"breach"}), {})

    assert (ids(assessment.enforced), ids(assessment.review)) == ([], ["breach", "upset"])
    assert assessment.risk.score == 0


def test_a_rule_lists_the_signals_it_wants():
    assert RUBRIC.rules["upset"].signals == ("angry",)


@pytest.mark.parametrize("stale", ["", "high", True])
def test_readings_of_another_version_count_as_unknown(stale):
    assessment = RUBRIC.assess(frozenset({"angry", "gone"}), NONE, {"order_value": stale, "gone": 1.0})

    assert (assessment.enforced, assessment.risk.score) == ((), 0)


@pytest.mark.parametrize(
    ("fields", "score", "severity"),
    [
        ({"order_value": 9999}, 19, "P4"),
        ({"order_value": 10000}, 20, "P3"),
        ({"order_value": 1000, "customer_impact": "High"}, 49, "P3"),
        ({"order_value": 10000, "customer_impact": "High"}, 50, "P2"),
        ({"order_value": 1000, "issue_type": "security", "affected_users": 100}, 99, "P2"),
        ({"deadline": True, "issue_type": "security", "affected_users": 100}, 100, "P1"),
        ({"breach": True, "issue_type": "security"}, 50, "P2"),
    ],
)
def test_the_score_adds_each_factors_highest_entry(fields, score, severity):
    risk = RUBRIC.assess_reading(read(**fields)[0]).risk

    assert (risk.score, risk.severity) == (score, severity)


def test_a_factor_is_known_only_from_a_listed_value():
    calm = {"customer_impact": "low", "order_value": 5, "deadline": "no", "affected_users": 1}

    assert RUBRIC.assess_reading(read(issue_type="idea", **calm)[0]).risk.complete
    assert not RUBRIC.assess_reading(read(issue_type="other", **calm)[0]).risk.complete
