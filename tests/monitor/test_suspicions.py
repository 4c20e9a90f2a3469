"""Weak evidence in later messages, and how probable a suspicion is. Readings are given, not read."""

import pytest

from sevwatch.model.facts import Classified, Merged, Message, Reading, StatusChanged
from sevwatch.model.ticket import Draw, Ticket
from sevwatch.monitor.step import step
from sevwatch.rules import load_rubric

RUBRIC = load_rubric("default")
BREACH = ("security_breach",)
START = 1_772_442_000


def fact(kind, minute, *values, rubric=RUBRIC, **keys):
    return kind(START + 60 * minute, 0, f"f{minute}", rubric.digest, False, *values, **keys)


def wrote(minute, **reading):
    return fact(Message, minute, "customer", Reading(**reading), ())


def judged(*family, rubric=RUBRIC):
    step(
        family, {RUBRIC.digest: rubric}, START + 3600 * 5, 0.0, lambda _, stratum, at: Draw(stratum, 1, False)
    )
    return family[0]


def filed(severity, *later, **reading):
    return Ticket("T-1", [fact(Classified, 0, severity, reading=Reading(**reading)), *later])


@pytest.mark.parametrize("first", [{"signals": BREACH}, {"weak": BREACH}])
def test_a_quote_of_what_the_ticket_has_had_changes_nothing(first):
    closed = fact(StatusChanged, 10, "resolved")
    quoted = judged(filed("P3", closed, wrote(20, weak=BREACH), **first))
    assert quoted.findings == judged(filed("P3", closed, **first)).findings
    assert "open" not in quoted.listed


def test_nor_does_a_quote_of_a_ticket_that_was_merged_in():
    merged = filed("P1", fact(Merged, 5, "kept"), signals=BREACH)
    kept = Ticket(
        "kept", [fact(Classified, 1, "P3"), fact(StatusChanged, 10, "resolved"), wrote(20, weak=BREACH)]
    )
    assert judged(kept, merged).findings == []


@pytest.mark.parametrize(("severity", "closed"), [("P3", False), ("P3", True), ("P1", True)])
def test_a_weak_signal_that_is_new_asks_for_a_review_and_pages_nobody(severity, closed):
    close = [fact(StatusChanged, 10, "resolved")] * closed
    ticket = judged(filed(severity, *close, wrote(20, weak=BREACH)))
    assert [(f.kind, f.status) for f in ticket.findings] == [("suspected_underclassified", "open")]
    assert "queue" in ticket.listed


@pytest.mark.parametrize(
    ("readings", "probability", "lane"),
    [
        ([{"weak": BREACH}], None, "digest"),
        ([{"weak": BREACH, "probability": 0.84}], 0.84, "digest"),
        ([{"weak": BREACH, "probability": 0.85}], 0.85, "notify"),
        ([{"suspicion": 0.9}], 0.9, "notify"),
        ([{"weak": BREACH, "probability": p} for p in (0.5, 0.95, 0.6)], 0.95, "notify"),
        ([{"weak": BREACH, "probability": 0.5}, {"suspicion": 0.9}], 0.9, "notify"),
    ],
)
def test_a_suspicion_carries_its_highest_probability(readings, probability, lane):
    [finding] = judged(filed("P3", *(wrote(n + 1, **each) for n, each in enumerate(readings)))).findings
    assert (finding.details.get("probability"), finding.lane) == (probability, lane)


def test_a_lane_in_the_rubric_wins():
    quiet = RUBRIC.patched("lanes: {suspected_underclassified: digest}")
    assert judged(filed("P3", suspicion=0.99), rubric=quiet).findings[0].lane == "digest"


def test_the_queue_puts_the_most_probable_first():
    places = [judged(filed("P3", weak=BREACH, probability=p)).listed["queue"] for p in (1.0, 0.6, 0.0, None)]
    assert places == sorted(set(places))
