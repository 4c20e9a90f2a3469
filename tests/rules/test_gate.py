import pytest

import sevwatch
from sevwatch.rules import parse_rubric
from tests.support.labels import RUBRIC

GATE = sevwatch.Gate(parse_rubric(RUBRIC))
GERMAN = "Ich habe mein Passwort vergessen und kann mich nicht mehr anmelden, bitte helfen Sie mir"


@pytest.mark.parametrize(
    ("body", "fields", "severity", "confidence", "needs_review"),
    [
        ("We were hacked", {}, "P1", 0.95, False),
        ("There was a strange login", {}, "P1", 0.5, True),
        ("Our data leaked", {}, "P4", 0.4, False),
        ("Hello", {"customer_impact": "few"}, "P3", 0.5, False),
        ("Hello", {"customer_impact": "all", "issue_type": "outage"}, "P1", 0.6, False),
        ("Hello", {"customer_impact": "all", "issue_type": "idea"}, "P4", 0.95, False),
        ("We were hacked", {"issue_type": "idea"}, "P1", 0.95, False),
        ("I am furious", {"order_value": "n/a"}, "P4", 0.4, True),
        (GERMAN, {}, "P4", 0.0, True),
    ],
)
def test_the_confidence_says_what_decided(body, fields, severity, confidence, needs_review):
    answer = GATE.check(body=body, fields=fields)

    assert (answer.severity_level, answer.confidence_score) == (severity, confidence)
    assert answer.needs_review == needs_review


def test_an_answer_names_the_criteria_and_none_of_the_customers_words():
    answer = GATE.check("Zebra", "Zebra: we were hacked", {"issue_type": "zebra"})

    assert "IF breach THEN P1" in answer.reasoning
    assert "zebra" not in repr(answer).lower()


def test_without_a_rubric_the_gate_uses_the_default():
    assert sevwatch.Gate().check(subject="SECURITY BREACH in progress").severity_level == "P1"
