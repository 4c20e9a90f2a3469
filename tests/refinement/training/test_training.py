import random
from collections import Counter

import pytest

from benchmarks.second_opinion import banking77
from sevwatch.model.errors import UserError
from sevwatch.refinement.training.fitting import train
from sevwatch.rules import load_rubric
from sevwatch.rules.evaluation import evaluate
from sevwatch.rules.opinion import SecondOpinion
from tests.support.labels import generated, ticket

pytestmark = pytest.mark.slow


def saved(tickets, path):
    train(tickets)[0].save(path)
    return path


def test_a_saved_model_flags_unseen_tickets_like_the_p1s(tmp_path):
    model = SecondOpinion.load(saved(generated(30, 150), tmp_path / "model.json"))

    assert (
        model.flag("Hello", "Someone has stolen my wallet. Thanks.").sentence
        == "Someone has stolen my wallet."
    )
    assert model.flag(None, "Send the invoice copy to my new address") is None


def test_the_encoder_carries_a_model_to_other_words_and_without_it_the_words_count_alone():
    model, _ = train(generated(30, 150))
    unseen = "Un voleur a dérobé mon portefeuille"

    assert model.flag(None, unseen).sentence == unseen
    assert not model.flag(None, "Send the invoice copy to my new address", lambda: None)
    assert model.flag(None, "Someone has stolen my wallet", lambda: None)


def test_training_reports_its_progress():
    shown = []
    train(generated(30, 150), progress=lambda doing, share: shown.append((doing, share)))

    assert {("Reading the tickets", 0.5), ("Learning", 0.8)} <= set(shown)


def test_order_and_copies_do_not_change_the_model(tmp_path):
    tickets = generated(30, 150)

    assert (
        saved(tickets, tmp_path / "a").read_bytes() == saved(tickets[::-1] * 2, tmp_path / "b").read_bytes()
    )


def test_what_one_customer_wrote_and_digits_stay_out_of_the_model(tmp_path):
    private = [ticket("P1", "wallet stolen, signed Zyxwv, card 41111"), ticket("P1", "stolen card 41111")]
    content = saved(generated(30, 150) + private, tmp_path / "model.json").read_text()

    assert "zyx" not in content
    assert '41111"' not in content


def test_the_false_flag_rate_holds_for_tickets_of_several_messages():
    def conversations(seed):
        """One routine ticket in three has an alarming message among its five."""
        texts = iter(each.text for each in generated(0, 2000, seed))
        alarming = [each.text for each in generated(173, 0, seed)]
        others = [[next(texts) for _ in range(5)] for _ in range(400)]
        for messages, text in zip(others, alarming[40:], strict=False):
            messages[2] = text
        return [ticket("P1", f"{text} police") for text in alarming[:40]] + [
            ticket("P3", *said) for said in others
        ]

    model, _ = train(conversations(1), 0.05)
    flagged = [any(model.flag(None, m.body) for m in each.messages) for each in conversations(2)[40:]]

    assert sum(flagged) / len(flagged) < 0.15


@pytest.mark.parametrize(
    ("p1_tickets", "others", "rate", "problem"),
    [
        (19, 150, 0.01, "19 P1 tickets and 150 others"),
        (30, 50, 0.01, "at least 20 P1 tickets and 100 others"),
        (30, 150, 0.001, "1,000 others"),
        (0, 0, 0.01, "too few labels"),
        (30, 150, 1, "write 0.01 for 1%"),
        (30, 150, float("nan"), "write 0.01 for 1%"),
    ],
)
def test_too_few_labels_or_a_senseless_rate_is_refused(p1_tickets, others, rate, problem):
    with pytest.raises(UserError, match=problem):
        train(generated(p1_tickets, others), rate)


@pytest.mark.parametrize("seed", range(4))
def test_labels_that_have_nothing_to_do_with_the_words_are_refused(seed):
    draw = random.Random(seed)
    tickets = [ticket(draw.choice(["P1", "P3", "P3"]), each.text) for each in generated(0, 300, seed)]
    with pytest.raises(UserError, match="do not tell the P1s from the others"):
        train(tickets)


def thinned(tickets, p1_tickets, others):
    """Every so many of each."""
    grave, routine = ([t for t in tickets if (t.severity == "P1") == wanted] for wanted in (True, False))
    return grave[::p1_tickets] + routine[::others]


def test_on_unseen_banking77_rules_and_model_catch_95_percent_and_flag_under_3(public_data):
    tickets = banking77(public_data)
    # Fewer routine tickets than the benchmark has, since reading them is what takes the time.
    model, _ = train(thinned(tickets[::2], p1_tickets=1, others=4))
    unseen = thinned(tickets[1::2], p1_tickets=2, others=8)
    result = evaluate(load_rubric("payments"), unseen, model)

    assert result.overall.caught / result.p1_tickets >= 0.95
    assert (result.overall.falsely_paged + result.overall.falsely_queued) / result.other_tickets <= 0.03
    by_words = Counter(each.severity for each in unseen if model.flag(None, each.text, lambda: None))
    assert by_words["P1"] / result.p1_tickets >= 0.75
    assert by_words["P3"] / result.other_tickets <= 0.03
    calibrated = sum(model.probability(None, each.text) for each in unseen)
    assert calibrated == pytest.approx(result.p1_tickets, rel=0.1)
