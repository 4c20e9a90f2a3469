"""How the wording and the encoder combine, with an encoder that says what each test needs."""

import pytest

from sevwatch.reading.estimate import KINDS, Estimate
from sevwatch.rules import parse_rubric
from sevwatch.rules.explanation import explain

PLAIN, HINTED, BARE = "My account was hacked.", "A stranger is posting as me.", "The playlists are in Thai."


class Says:
    def __init__(self, probability, kind="takeover"):
        self.kinds = dict.fromkeys(KINDS, 0.0) | {kind: probability}

    def estimate(self, sentences, suspects, hinted):
        return Estimate(self.kinds, lambda: len(sentences) - 1) if sentences else None


@pytest.mark.parametrize(
    ("body", "encoder", "expected"),
    [
        (PLAIN, Says(0.99), "page"),
        (PLAIN, Says(0.99, "breach"), "page"),
        (PLAIN, Says(0.001), "review"),
        (PLAIN, None, "page"),
        (HINTED, Says(0.99), "page"),
        (HINTED, Says(0.2), "review"),
        (HINTED, Says(0.001), "nothing"),
        (HINTED, None, "nothing"),
        (BARE, Says(0.99), "review"),
        ("* " * 200, Says(0.99), "review"),
        ("I wonder if a stranger is posting as me.", Says(0.99), "review"),
        (f"See below.\n> {PLAIN}", Says(0.99), "review"),
        (f"{PLAIN} Never mind, false alarm.", Says(0.001), "nothing"),
    ],
)
def test_a_page_takes_both_readers_and_a_review_either(verdict, default_rubric, body, encoder, expected):
    assert verdict(body, rubric=default_rubric.reading_with(lambda: encoder)) == expected


def test_a_field_and_a_teams_own_signal_need_no_agreement(default_rubric):
    own = "{signals: {mine: {phrases: [playlists]}}, rules: [{id: mine, rule: IF mine THEN P1}]}"
    rubric = default_rubric.patched(own).reading_with(lambda: Says(0.0))

    reading, _ = rubric.read(None, BARE, {"security_breach": True})

    assert {rule.id for rule in rubric.assess_reading(reading).enforced} == {"mine", "security-breach"}


def test_a_rubric_that_does_not_use_the_encoder_never_asks_for_it():
    rubric = parse_rubric("{extends: [], signals: {mine: {phrases: [playlists]}}}")

    assert rubric.reading_with(lambda: pytest.fail("asked")).read(None, BARE)[0].signals == ("mine",)


def test_what_the_encoder_finds_alone_has_a_sentence_and_a_probability(default_rubric):
    reading, quotes = default_rubric.reading_with(lambda: Says(0.9)).read("Hello", f"I like you. {BARE}")

    assert (reading.probability, quotes["possible_takeover"]) == (0.9, BARE)


def test_a_possible_footer_asks_for_a_review_but_is_never_highly_probable(default_rubric):
    class ReadsWords(Says):
        def estimate(self, sentences, *more):
            return super().estimate(sentences, *more) if "hacked" in " ".join(sentences) else None

    body = "Please resend the quote.\n\nBest regards,\nSales\nAccount hacked? Call our hotline."
    reading, _ = default_rubric.reading_with(lambda: ReadsWords(0.99)).read(None, body)

    assert ("possible_takeover" in reading.weak, reading.probability) == (True, None)


def test_explain_says_what_each_reader_said(default_rubric):
    found = explain(default_rubric.reading_with(lambda: Says(0.001)), None, PLAIN)

    assert [(seen.signal, seen.by) for seen in found.signals] == [("possible_takeover", "wording")]
    assert [(each.signal, each.why) for each in found.set_aside] == [
        ("account_takeover", "encoder disagrees")
    ]
    assert (found.encoder.probability, found.encoder.kinds["takeover"]) == (0.001, 0.001)


def test_without_the_encoder_only_english_is_covered(default_rubric):
    french = "Bonjour, je voudrais recevoir la facture du mois de mars"

    assert not default_rubric.reading_with(lambda: Says(0.0)).scan(None, french).unchecked
    assert default_rubric.reading_with(lambda: None).scan(None, french).unchecked
