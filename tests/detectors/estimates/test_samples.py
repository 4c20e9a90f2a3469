import pytest

from sevwatch.detectors.estimates.samples import Ledger, Slice, pooled
from tests.support.audits import Desk


def test_an_answer_stands_for_the_inverse_of_its_own_days_probability():
    sample = Desk().audited(2, probability=0.01).next_day().audited(3, probability=0.5).sample

    assert [(answer.weight, answer.n) for answer in sample.answers] == [(100, 2), (2, 3)]


def test_unanswered_audits_are_spread_over_their_own_stratum_only():
    sample = Desk().audited(10).audited(30, truth=None).audited(5, "P2", "P2").sample

    assert {answer.call: answer.weight for answer in sample.answers} == {"P3": 400, "P2": 100}
    assert (sample.answered, sample.drawn) == (15, 45)


def test_a_file_of_audited_tickets_alone_keeps_its_weights():
    answers = Desk().audited_alone(10).sample.answers

    assert sum(answer.weight * answer.n for answer in answers) == pytest.approx(1000)


def test_a_stratum_whose_audits_all_wait_is_unrepresented():
    assert Desk().audited(10).audited(1, "P4", None).sample.unrepresented == 100


@pytest.mark.parametrize(("tickets", "unrepresented"), [(40, 0), (5000, 5000)])
def test_a_stratum_without_draws_is_unrepresented_unless_chance_explains_it(tickets, unrepresented):
    assert Desk().audited(10).called(tickets, "P4").sample.unrepresented == unrepresented


@pytest.mark.parametrize(
    ("part", "tickets"),
    [
        (Slice(), 7),
        (Slice("a"), 3),
        (Slice("a", "new"), 2),
        (Slice(model="new"), 6),
        (Slice("nobody"), 0),
    ],
)
def test_a_slice_holds_its_agents_and_models_tickets(part, tickets):
    desk = Desk().by("a", "old").called(1).by("a", "new").called(2).next_day().by("b", "new").called(4)

    assert pooled(Ledger(desk.counts).daily(part).values()).tickets.total() == tickets
