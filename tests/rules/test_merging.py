import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.rules.merging import listed, merge

RULE = {"id": "a", "rule": "IF x THEN P1"}
CALENDAR = {"timezone": "UTC", "hours": {"mon": ["09:00-17:00"]}}


def merged(base, edited, new, edits_win=False):
    data = merge(base, edited, new, edits_win=edits_win).data
    return {key: value for key, value in data.items() if value != []}


def test_rules_merge_by_id_and_then_by_key():
    own, other = {"id": "own", "rule": "IF y THEN P2"}, {"id": "other", "rule": "IF z THEN P2"}
    edited, new = [RULE | {"mode": "review"}, own], [other, RULE | {"rule": "IF x THEN P2"}]
    result = merge({"rules": [RULE]}, {"rules": edited}, {"rules": new}, edits_win=False)

    assert result.data["rules"] == [other, {"id": "a", "rule": "IF x THEN P2", "mode": "review"}, own]
    assert listed(result.kept) == "rule a (mode), rule own"
    assert listed(result.taken) == "rule a (rule), rule other"


@pytest.mark.parametrize("edits_win", [False, True])
@pytest.mark.parametrize(
    ("base", "edited", "new"),
    [
        (
            {"signals": {"s": {"phrases": ["a"]}}},
            {"signals": {"s": {"phrases": ["a"], "unless": ["b"]}}},
            {"signals": {"s": {"phrases": ["c"]}}},
        ),
        ({"words": {"w": ["a"]}}, {"words": {"w": ["a", "b"]}}, {}),
        ({"rules": [RULE]}, {"rules": [RULE | {"mode": "review"}]}, {}),
        ({}, {"rules": [RULE | {"mode": "shadow"}]}, {"rules": [RULE]}),
        ({"sla": {"calendar": CALENDAR}}, {"sla": {"calendar": CALENDAR | {"timezone": "CET"}}}, {}),
    ],
    ids=["signal", "list", "removed rule", "added rule", "calendar"],
)
def test_what_both_changed_is_taken_whole_from_one_side(base, edited, new, edits_win):
    assert merged(base, edited, new, edits_win) == (edited if edits_win else new)


def test_settings_merge_key_by_key_even_in_a_section_that_both_added():
    edited, new = {"sla": {"limits": {"P1": "5m"}}}, {"sla": {"limits": {"P2": "1h"}, "track": "all"}}

    assert merged({}, edited, new) == {"sla": {"limits": {"P1": "5m", "P2": "1h"}, "track": "all"}}


values = st.dictionaries(st.sampled_from("ab"), st.sampled_from("xy"))
rules = st.dictionaries(st.sampled_from("ab"), values).map(
    lambda by_id: [{"id": name} | keys for name, keys in sorted(by_id.items())]
)
rubrics = st.fixed_dictionaries(
    {"rules": rules}, optional={"signals": st.dictionaries(st.sampled_from("ab"), values), "lanes": values}
)


@given(rubrics, rubrics, st.booleans())
def test_a_change_on_one_side_alone_comes_through(base, changed, edits_win):
    for edited, new in ((base, changed), (changed, base), (changed, changed)):
        result = merge(base, edited, new, edits_win=edits_win)
        result.data["rules"].sort(key=lambda rule: rule["id"])

        assert (result.data, result.overruled) == (changed, [])
