import json
import random

import krippendorff
import msgspec
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from sevwatch.model.severity import SEVERITIES
from sevwatch.reviews.agreement import measure_agreement


def labelled(seed, reviewers, blank=0.0):
    """Fifty tickets, labelled with a care that varies with the seed."""
    rng = random.Random(seed)
    care = rng.random()

    def label(truth):
        if rng.random() < blank:
            return None
        return truth if rng.random() < care else rng.choice(SEVERITIES)

    return [
        {name: label(truth) for name in reviewers} for truth in rng.choices(SEVERITIES, [1, 2, 6, 3], k=50)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_kappa_its_interval_and_the_matrix_agree_with_scikit_learn_and_statsmodels(seed):
    tickets = labelled(seed, "ba")
    first, second = ([ticket[name] for ticket in tickets] for name in "ab")
    table = confusion_matrix(first, second, labels=SEVERITIES)
    reference = cohens_kappa(table)

    agreement = measure_agreement(tickets)

    assert [list(row.values()) for row in agreement.confusion.values()] == table.tolist()
    assert agreement.kappa.value == pytest.approx(cohen_kappa_score(first, second))
    assert agreement.kappa.low == pytest.approx(reference.kappa_low)
    assert agreement.kappa.high == pytest.approx(min(reference.kappa_upp, 1))


@pytest.mark.parametrize("reviewers", ["ab", "abc", "abcde"])
@pytest.mark.parametrize("seed", range(5))
def test_alpha_agrees_with_the_krippendorff_package_despite_blanks(seed, reviewers):
    tickets = labelled(seed, reviewers, blank=0.25)
    rows = [[int(ticket[name][1]) if ticket[name] else np.nan for ticket in tickets] for name in reviewers]

    assert measure_agreement(tickets).alpha == pytest.approx(
        krippendorff.alpha(rows, level_of_measurement="nominal")
    )


def test_two_reviewers_who_mark_all_fifty_p3_agree_fully_with_no_kappa_in_valid_json():
    report = json.loads(msgspec.json.encode(measure_agreement([{"a": "P3", "b": "P3"}] * 50)))

    assert (report["percent"], report["kappa"], report["alpha"]) == (100, None, None)


def test_undefined_figures_are_none_and_never_nan():
    for tickets in ([], [{"a": "P3"}], [{"a": "P3", "b": "P3"}], [{"a": "P1", "b": "P2"}]):
        plain = msgspec.to_builtins(measure_agreement(tickets))

        assert json.loads(json.dumps(plain, allow_nan=False))["kappa"] == plain["kappa"]


def test_thirty_six_of_forty_with_ten_blank_is_ninety_percent_of_forty():
    tickets = [{"a": "P3", "b": "P3"}] * 36 + [{"a": "P3", "b": "P2"}] * 4 + [{"a": "P3", "b": None}] * 10

    agreement = measure_agreement(tickets)

    assert (agreement.percent, agreement.n) == (90, 40)
    assert (agreement.low / 100, agreement.high / 100) == pytest.approx(
        proportion_confint(36, 40, method="beta")
    )


def test_more_reviewers_give_more_pairs_but_no_narrower_interval_and_no_cohens_kappa():
    two, five = (
        measure_agreement([dict.fromkeys(names, "P3"), dict.fromkeys(names, "P1")] * 10)
        for names in ("ab", "abcde")
    )

    assert (five.pairs, five.low, five.kappa, five.alpha) == (200, two.low, None, 1)
