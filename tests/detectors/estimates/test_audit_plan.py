import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.detectors.estimates.audit_plan import STRATA, AuditPlan, draw, plan_audits
from sevwatch.model.counts import Bucket, Called, Counts, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.policy import Reviews
from tests.support.audits import Desk

ROUTINE = Stratum("P3")
TICKETS = [f"T-{number}" for number in range(20_000)]


def drawn(probability, key=b"secret"):
    plan = AuditPlan((probability,) * len(STRATA))
    return {ticket for ticket in TICKETS if draw(plan, key, ticket, ROUTINE).drawn}


@given(st.dictionaries(st.sampled_from(STRATA), st.integers(1, 10**6), min_size=1), st.integers(1, 10**5))
def test_a_plan_spends_the_budget_on_a_day_like_the_last_and_leaves_no_stratum_out(tickets, budget):
    counts = Counts()
    for stratum, n in tickets.items():
        counts.add(Bucket("day", 0), Called(Version(), stratum, None), n)

    plan = plan_audits(counts, Reviews(audits_per_day=budget))

    spent = sum(plan.probability(stratum) * n for stratum, n in tickets.items())
    assert spent == pytest.approx(min(budget, sum(tickets.values())))
    assert all(0 < plan.probability(stratum) <= 1 for stratum in STRATA)


def test_the_first_day_is_planned_from_the_setting():
    assert plan_audits(Counts(), Reviews()).probability(ROUTINE) == 0.001
    assert plan_audits(Counts(), Reviews(first_day_tickets=400)).probability(ROUTINE) == 0.05


def test_a_day_whose_tickets_were_all_taken_back_counts_as_no_day():
    assert plan_audits(Desk().called(9).called(-9).counts, Reviews()) == plan_audits(Counts(), Reviews())


@pytest.mark.parametrize(
    "stratum",
    [
        Stratum("P3", flagged=True),
        Stratum("P3", low_confidence=True),
        Stratum("P3", unchecked=True),
        Stratum("P1"),
        Stratum(None),
    ],
)
def test_suspicious_tickets_and_calls_of_p1_are_audited_more_often(stratum):
    plan = plan_audits(Desk().called(20_000).counts, Reviews())

    assert plan.probability(stratum) > plan.probability(ROUTINE)


def test_tickets_are_drawn_as_often_as_their_probability_says():
    assert len(drawn(0.05)) == pytest.approx(1000, abs=100)
    assert len(drawn(1.0)) == len(TICKETS)


def test_a_draw_repeats_under_its_key_and_is_independent_under_another():
    assert drawn(0.05) == drawn(0.05)
    assert len(drawn(0.05) & drawn(0.05, b"other")) == pytest.approx(50, abs=25)


def test_a_draw_records_its_stratum_and_probability_whatever_the_id_holds():
    result = draw(plan_audits(Counts(), Reviews()), b"", "T-\ud800-☃", Stratum("P1"))

    assert (result.stratum, result.probability) == (Stratum("P1"), pytest.approx(0.003))
