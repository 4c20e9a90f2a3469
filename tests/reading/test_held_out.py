"""`sevwatch check`, with no flags, on real messages that the encoder was not trained on.

Each bound is a ticket or two below what was measured, since processors round a little differently.
"""

import pytest

from benchmarks.detection import SETS, score

pytestmark = pytest.mark.usefixtures("public_data")


def test_support_posts():
    got = score(SETS["support-posts"]())

    assert (got.p1, got.routine) == (20, 483)
    assert got.caught >= 16
    assert got.paged >= 12
    assert got.flagged <= 0.025 * got.routine
    assert got.falsely_paged <= 2


def test_french_reviews():
    got = score(SETS["fitness-app-reviews-fr"]())

    assert got.caught >= 12
    assert got.flagged <= 0.01 * got.routine
    assert got.falsely_paged == 0


def test_airline_reviews():
    got = score(SETS["airline-reviews"]()[::3])

    assert got.flagged <= 0.025 * got.routine
    assert got.falsely_paged == 0


def test_banking77_under_payments():
    got = score(SETS["banking77"](), "--rubric", "payments")

    assert got.caught >= 0.75 * got.p1
    assert got.flagged <= 0.02 * got.routine


def test_hadoop_bug_reports():
    got = score(SETS["hadoop"]())

    assert got.falsely_paged <= 0.002 * got.routine
