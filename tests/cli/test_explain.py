import json

import pytest

from sevwatch.model.errors import UserError
from tests.support.labels import RUBRIC, run


@pytest.fixture
def explain(tmp_path):
    (tmp_path / "rubric.yaml").write_text(RUBRIC)
    return lambda *given, **more: run("explain", "--rubric", tmp_path / "rubric.yaml", *given, **more).stdout


def test_it_shows_the_sentence_and_the_rule(explain):
    output = explain("Hello. We were hacked.")

    assert output.startswith("P1 (confidence 0.95, rubric small-1)")
    assert "breach: We were hacked." in output
    assert "breach holds\n    IF breach THEN P1" in output


def test_it_says_why_matching_words_do_not_count(explain):
    assert "breach (negated): We were not hacked" in explain("We were not hacked")


def test_it_tells_an_unknown_rule_from_a_false_one(explain):
    unknown = explain("I am furious", "--field", "order_value=n/a")

    assert "order_value: unreadable" in unknown
    assert "big is unknown, lacking order_value" in unknown
    assert "big does not hold" in explain("I am furious", "--field", "Order Value=$1,000")


def test_rules_that_came_nowhere_near_are_listed_on_request(explain):
    assert "IF odd" not in explain("Hello")
    assert "odd does not hold, lacking odd" in explain("Hello", "--all")


def test_it_reads_standard_input_and_writes_json(explain):
    output = explain("-", "--format", "json", stdin="We were hacked".encode("utf-16"))

    assert json.loads(output)["answer"]["matched_rules"] == ["breach"]


def test_a_text_cannot_command_the_terminal(explain):
    output = explain("We were hacked \x1b[2J \udcff")

    assert output.startswith("P1")
    assert "\x1b" not in output


def test_a_field_needs_a_value(explain):
    with pytest.raises(UserError, match="order_value=1500"):
        explain("Hello", "--field", "vip")
