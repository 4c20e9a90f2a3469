from decimal import Decimal

import pytest

from sevwatch.rules.values import FieldUse, parse_number


@pytest.mark.parametrize(
    "written",
    [
        *(
            1200.5,
            Decimal("1200.5"),
            "1200.50",
            " $1,200.50 ",
            "1.200,50 €",
            "1 200,50",
            "1\u202f200,50\xa0€",
        ),
        *("CHF 1'200.50", "USD 1200.5", "1200,5", "US$1,200.50", "1.2005e3", "１２００.５"),
    ],
)
def test_an_amount_reads_the_same_however_it_is_written(written):
    assert parse_number(written) == 1200.5


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("1,200", 1200),
        ("1.200 €", 1200),
        ("1.200.000", 1_200_000),
        ("₹1,20,000", 120_000),
        ("0.125", 0.125),
        ("0,125", 0.125),
        ("-$5", -5),
        ("$-5", -5),
        (".5", 0.5),
    ],
)
def test_separators_are_read_by_their_position(written, number):
    assert parse_number(written) == number


@pytest.mark.parametrize(
    "written",
    [
        "1.200",
        "$1.200",
        "1,2,3",
        "10-20",
        "5k",
        "5%",
        "1 2",
        "nan",
        "inf",
        "1e999",
        "1_000",
        True,
        10**400,
        [1],
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_doubtful_number_is_not_guessed(written):
    assert parse_number(written) is None


def test_a_field_read_as_amount_and_as_word_takes_either():
    use = FieldUse(number=True, words={"high"})

    assert [use.parse(raw) for raw in ("$50", "High", "some", "1.200", "N/A")] == [50, "high", "", None, None]
