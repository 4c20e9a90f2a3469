from collections import Counter

import pytest
from msgspec.structs import replace

from sevwatch.model.errors import UserError
from sevwatch.model.policy import Targets
from sevwatch.model.severity import SEVERITIES
from sevwatch.reviews.calibration import (
    Adjudication,
    Session,
    SessionLabel,
    draw_tickets,
    report_session,
    with_adjudication,
    with_label,
)


def candidates(*sizes):
    return [
        (f"{level}-{n}", level) for level, size in zip(SEVERITIES, sizes, strict=True) for n in range(size)
    ]


def session(agreed, differed=0, size=50, reviewers="ab"):
    """The first reviewer says P3 throughout; the others say P2 where they differ."""
    held = Session("march", 0, "seed", "v3", tuple(f"T-{n}" for n in range(size)))
    for n in range(agreed + differed):
        for name in reviewers:
            held = with_label(held, SessionLabel(f"T-{n}", name, "P3" if n < agreed or name == "a" else "P2"))
    return held


def report(held):
    return report_session(held, Targets())


@pytest.mark.parametrize(
    ("sizes", "drawn"),
    [
        ((100, 100, 900, 100), [13, 13, 12, 12]),
        ((2, 100, 900, 100), [2, 16, 16, 16]),
        ((0, 3, 4, 0), [0, 3, 4, 0]),
    ],
)
def test_the_draw_takes_severities_equally_as_far_as_they_go(sizes, drawn):
    levels = Counter(ticket[:2] for ticket in draw_tickets(candidates(*sizes), 50, "seed"))

    assert [levels[level] for level in SEVERITIES] == drawn


def test_the_seed_alone_decides_the_draw():
    tickets = candidates(100, 100, 100, 100)

    assert draw_tickets(tickets, 50, "march") == draw_tickets(reversed(tickets * 2), 50, "march")
    assert set(draw_tickets(tickets, 50, "march")) != set(draw_tickets(tickets, 50, "april"))


def test_the_order_shown_gives_no_severity_away():
    levels = [ticket[:2] for ticket in draw_tickets(candidates(99, 99, 99, 99), 48, "seed")]

    assert levels != sorted(levels)
    assert levels[:-4] != levels[4:]


@pytest.mark.parametrize(
    ("held", "verdict"),
    [
        (session(46, 4), "calibrated"),
        (session(45, 5), "off_target"),
        (session(36, 4), "off_target"),
        (session(44, 6), "retrain"),
        (session(0), "incomplete"),
        (session(50, reviewers="a"), "incomplete"),
        (session(5), "incomplete"),
        (session(5, reviewers="abcde"), "incomplete"),
        (session(10, size=10), "calibrated"),
        (session(8, 2, size=10), "retrain"),
    ],
)
def test_the_verdict_needs_enough_tickets_and_over_ninety_percent(held, verdict):
    assert report(held).verdict == verdict


def test_blanks_are_left_out_and_counted():
    held = with_label(
        with_label(session(36, 4), SessionLabel("T-49", "a", "P1")), SessionLabel("T-49", "b", None)
    )

    assert (report(held).agreement.n, report(held).left_out, len(report(held).disagreements)) == (40, 10, 4)


def test_labels_stay_as_given():
    held = session(1)

    assert with_label(held, SessionLabel("T-0", "a", "P3")) == held
    with pytest.raises(UserError, match="already labelled T-0"):
        with_label(held, SessionLabel("T-0", "a", "P1"))


def test_one_person_labelling_twice_is_one_opinion():
    held = replace(session(0), labels=(SessionLabel("T-0", "a", "P3"), SessionLabel("T-0", "a", "P3")))

    assert report(held).agreement.n == 0


def test_adjudication_stands_beside_the_labels_and_never_improves_agreement():
    held = session(44, 6)
    last = Adjudication("T-44", "expert", "P2", "a payment is blocked")

    after = report(with_adjudication(with_adjudication(held, Adjudication("T-44", "expert", "P3")), last))

    assert after.agreement == report(held).agreement
    assert after.disagreements[0].adjudication == last
    assert [label.severity for label in after.disagreements[0].labels] == ["P3", "P2"]


def test_only_a_disagreement_can_be_adjudicated():
    with pytest.raises(UserError, match="do not differ on T-0"):
        with_adjudication(session(1), Adjudication("T-0", "expert", "P1"))


def test_a_ticket_outside_the_session_is_refused():
    with pytest.raises(UserError, match="T-99 is not in calibration session march"):
        with_label(session(0), SessionLabel("T-99", "a", "P1"))
