"""Fields that hold several values."""

import pytest

from sevwatch.rules import parse_rubric

RUBRIC = parse_rubric("""
rules:
  - {id: in, rule: 'IF tags IN (vip, "key account") THEN P2'}
  - {id: equal, rule: IF tags = vip THEN P2}
  - {id: not-in, rule: 'IF tags NOT IN (vip, "key account") THEN P3'}
  - {id: unequal, rule: IF tags != vip THEN P3}
  - {id: verified, rule: IF status = verified THEN P3}
  - {id: plan, rule: 'IF plans IN (12, 15) THEN P3'}
  - {id: other-plan, rule: 'IF plans != 12 THEN P3'}
risk: {issue_type: {fields: {tags: {billing: 15, outage: 60}}}}
""")


def read(**fields):
    return RUBRIC.read(None, None, fields)[0]


def held(**fields):
    return [rule.id for rule in RUBRIC.assess_reading(read(**fields)).enforced]


@pytest.mark.parametrize(
    "tags",
    ["vip", ["vip"], ["Billing", "VIP", None], "vip, billing", "billing vip", "a;vip", '["vip", "billing"]'],
    ids=str,
)
def test_any_value_of_a_list_may_match(tags):
    assert held(tags=tags) == ["in", "equal"]


@pytest.mark.parametrize(
    "tags", [[], ["billing"], "non-vip billing", "not vip, billing", ["not vip"]], ids=str
)
def test_a_list_without_the_value_is_known_not_to_have_it(tags):
    assert held(tags=tags) == ["not-in", "unequal"]


@pytest.mark.parametrize("tags", ["Key Account", "key account, new", ["key-account"]], ids=str)
def test_a_value_may_have_spaces(tags):
    assert held(tags=tags) == ["in", "unequal"]


@pytest.mark.parametrize("tags", ["n/a", [{"name": "vip"}], {"vip": True}], ids=str)
def test_what_is_no_list_of_values_is_unreadable(tags):
    assert (held(tags=tags), read(tags=tags).unreadable) == ([], ("tags",))


def test_spaces_do_not_part_the_value_of_an_ordinary_field():
    assert (held(status="not verified"), held(status="new, verified")) == ([], ["verified"])


def test_a_list_may_hold_numbers():
    assert (held(plans=[3, "12"]), held(plans=[3])) == (["plan"], ["other-plan"])


def test_the_risk_score_takes_the_highest_value():
    assert RUBRIC.assess_reading(read(tags="billing outage vip")).risk.score == 60


def test_only_values_that_the_rubric_mentions_are_kept():
    assert read(tags=["vip", "Jane Doe", 4111111111111111, "billing"]).fields == (("tags", "billing vip"),)
