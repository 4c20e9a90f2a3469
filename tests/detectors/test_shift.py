import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.check.outcome import conclude
from sevwatch.detectors.shift import shift_conditions
from sevwatch.model.counts import Bucket, Called, Counts, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.time import DAY
from tests.support.processes import sevwatch
from tests.support.refinement import BREACH, ROUTINE


def serve(log, n=200, p1_every=4, odd=None, **version):
    """Every fourth call is a P1, unless `odd` replaces it."""
    for each in range(n):
        call = {"severity": "P3", "body": ROUTINE[0], "confidence": 0.9}
        if each % p1_every == 0:
            call |= odd or {"severity": "P1", "body": BREACH}
        log.call(**call | version)
    return log


def shifts(log):
    with log.history() as history:
        return [finding for finding in conclude(history).trends if finding.kind == "behaviour_shift"]


@pytest.mark.parametrize(
    ("change", "figure"),
    [
        ({"odd": {"severity": "P3"}}, "P1"),
        ({"odd": {"severity": "P3", "body": BREACH}}, "rule_mismatches"),
        ({"odd": {"severity": "banana"}}, "invalid_output"),
        ({"confidence": 0.75}, "confidence"),
    ],
)
@pytest.mark.parametrize(("old", "new"), [("a", "z"), ("z", "a")])
def test_of_two_versions_in_one_day_the_later_is_named_with_what_changed(log, change, figure, old, new):
    [shift] = shifts(serve(serve(log, model=old), model=new, **change))

    assert (shift.agent_id, shift.details["model"], shift.details["previous_model"]) == (
        "triage-bot",
        new,
        old,
    )
    assert figure in [each["figure"] for each in shift.details["differences"] if each["shifted"]]


def test_check_lists_the_open_tickets_of_a_new_prompt(log):
    serve(serve(log, model="m", prompt_version="1"), 60, model="m", prompt_version="2", confidence=0.7)
    for n in range(201, 259):
        log.add("ticket.status", status="resolved", ticket_id=f"T-{n}")
    found = map(json.loads, sevwatch("check", log.written(), "--format", "jsonl").stdout.splitlines())
    [shift] = (finding for finding in found if finding["kind"] == "behaviour_shift")

    assert (shift["details"]["prompt_version"], shift["details"]["open_tickets"]) == ("2", ["T-259", "T-260"])


@pytest.mark.parametrize(
    "new",
    [
        {"model": "new"},
        {"model": "new", "p1_every": 5},
        {"model": "new", "n": 20, "confidence": 0.3},
        {"model": "new", "confidence": 0.3, "synthetic": True},
        {"model": "new", "confidence": 0.3, "agent_id": "other"},
        {"model": "old", "confidence": 0.3},
    ],
)
def test_nothing_is_raised_without_a_new_version_that_clearly_differs(log, new):
    assert shifts(serve(serve(log, model="old"), **new)) == []


def test_a_version_is_compared_with_the_one_that_served_last_and_a_return_is_no_news(log):
    log.step = 600
    serve(serve(serve(serve(log, model="a"), model="b", confidence=0.7), model="a"), model="c")
    assert [shift.details["model"] for shift in shifts(log)] == ["b"]


def test_it_recovers_on_a_version_that_behaves_like_the_one_before_the_shift(log):
    serve(serve(log, model="a"), model="b", confidence=0.7).act("fix", model="c")
    assert serve(log, model="c", confidence=0.7).verdict("behaviour_shift")["verdict"] == "not_recovered"
    assert serve(log.act("rollback"), 10, model="a").verdict("behaviour_shift")["verdict"] == "recovered"


def raised(old, new):
    """Each version's days, as the number of calls and how many of them are rule mismatches."""
    counts = Counts()
    for day, (n, flagged) in enumerate(old + new):
        version = Version("agent", "old" if day < len(old) else "new")
        counts.add(Bucket("day", day * DAY), Called(version, Stratum("P3", True), None), flagged)
        counts.add(Bucket("day", day * DAY), Called(version, Stratum("P3"), None), n - flagged)
    return any(shift_conditions(counts, day * DAY))


def days(n, least, most, how_many):
    return st.lists(st.tuples(st.just(n), st.integers(least, most)), min_size=how_many, max_size=how_many)


@given(days(20_000, 300, 500, 14), days(20_000, 300, 500, 7))
def test_a_small_drift_is_never_blamed_however_many_tickets_show_it(old, new):
    assert not raised(old, new)


@given(days(200, 3, 5, 14), days(30, 0, 3, 1))
def test_a_large_difference_in_a_few_tickets_is_put_down_to_chance(old, new):
    assert not raised(old, new)


@given(days(200, 2, 6, 14), days(200, 16, 24, 7))
def test_several_times_the_mismatches_are_found_within_a_week(old, new):
    assert raised(old, new)


def test_a_version_is_not_blamed_for_a_swing_like_those_of_the_one_before():
    assert raised([(2000, 60)] * 14, [(2000, 130)])
    assert not raised([(2000, 10), (2000, 110)] * 7, [(2000, 130)])
