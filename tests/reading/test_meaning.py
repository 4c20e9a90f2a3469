import json

import pytest

from benchmarks.own_signals import INTENTS, scanner_for, score
from sevwatch.reading.encoder.network import Network
from sevwatch.reading.meaning import MOST_TOKENS
from sevwatch.rules import parse_rubric
from sevwatch.rules.document import RubricError
from sevwatch.rules.explanation import explain
from tests.support.labels import run
from training import corpus

RUBRIC = """
extends: []
languages: [en, es, pt, fr, de]
signals:
  tampered:
    means: a parcel arrived opened or tampered with
    examples:
      - Someone had opened my package before it got here
      - The seal on the box was broken and it was taped up again
      - My order came with the box cut open
    unless: [customs]
  no_driver:
    means: the driver never came to pick up a child
    examples: [Nobody picked my daughter up from school, The driver didn't show up for my son]
rules:
  - {id: tampered, rule: IF tampered THEN P1}
"""
REPORT = "The box arrived ripped open and resealed."


@pytest.fixture(scope="module")
def rubric():
    return parse_rubric(RUBRIC)


@pytest.mark.parametrize(
    "sentence",
    [
        REPORT,
        "El paquete llegó abierto y con el precinto roto.",
        "My parcel was opened and I am not happy about it.",
    ],
)
def test_other_words_and_languages_set_the_signal_and_show_their_sentence(rubric, sentence):
    reading, quotes = rubric.read("Order 1182", f"Good morning. {sentence} Please call me.")

    assert (reading.signals, quotes) == (("tampered",), {"tampered": sentence})


@pytest.mark.parametrize(
    "body",
    [
        "Where is my parcel?",
        "How do I open an account?",
        "The parcel was not opened.",
        "The package wasn't tampered with.",
        "Le colis n'était pas ouvert.",
        "El paquete no llegó abierto.",
        "Das Paket war nicht geöffnet.",
        "What happens if a parcel arrives opened?",
        "The parcel arrived opened by customs.",
        "?! …",
    ],
)
def test_neighbours_denials_suppositions_and_exceptions_do_not(rubric, body):
    assert not rubric.scan(None, body).hits


@pytest.mark.parametrize(
    "body",
    [
        "Your driver never arrived to collect my son.",
        "Le chauffeur n'est pas venu chercher ma fille.",
        "O motorista não veio buscar a minha filha.",
    ],
)
def test_a_negation_that_is_the_emergency_is_no_denial(rubric, body):
    assert rubric.read(None, body)[0].signals == ("no_driver",)


@pytest.mark.parametrize("body", ["Das Paket kam geöffnet an.", "Mon colis est arrivé ouvert."])
def test_a_report_that_sounds_calm_is_not_lost(rubric, body):
    assert "tampered" in rubric.scan(None, body).hits


@pytest.mark.parametrize(
    "body",
    [
        "My order came with a lovely box",
        "The seal on the box looks very nice",
        "My parcel arrived well sealed, thank you!",
        "How do I open the box?",
    ],
)
def test_praise_and_questions_in_the_words_of_an_example_do_not_count(rubric, body):
    assert not rubric.scan(None, body).hits


def test_an_example_unlike_the_others_still_sets_the_signal(rubric):
    odd = "The courier's friend had a look inside"
    spec = rubric.data["signals"]["tampered"]
    taught = rubric.patched(
        json.dumps({"signals": {"tampered": spec | {"examples": [*spec["examples"], odd]}}})
    )

    assert not rubric.scan(None, odd).hits
    assert not taught.scan(None, odd).hits["tampered"].weak


def test_a_guess_is_weak(rubric):
    assert rubric.scan(None, "Maybe the parcel was opened and resealed.").hits["tampered"].weak


def test_a_no_match_example_sets_its_like_aside():
    def hits(no_match, body):
        signal = f"{{means: a parcel arrived opened, examples: {{no_match: [{no_match}]}}}}"
        return parse_rubric(f"extends: []\nsignals: {{opened: {signal}}}").scan(None, body).hits

    assert hits("", "I opened the parcel when it arrived")
    assert not hits("When the parcel arrived I opened it", "I opened the parcel when it arrived")
    assert hits("When the parcel arrived I opened it", "The parcel arrived open")


def test_a_sentence_that_just_falls_short_is_weak(rubric):
    likeness = rubric.scan(None, REPORT).likeness["tampered"]

    def hit(needed):
        spec = rubric.data["signals"]["tampered"] | {"likeness": needed}
        return (
            rubric.patched(json.dumps({"signals": {"tampered": spec}}))
            .scan(None, REPORT)
            .hits.get("tampered")
        )

    assert (hit(likeness - 0.01).weak, hit(likeness + 0.14).weak, hit(likeness + 0.16)) == (False, True, None)


def test_in_a_quote_it_is_weak(rubric):
    reading, _ = rubric.read(None, f"See below.\n\n> {REPORT}")

    assert (reading.signals, reading.weak) == ((), ("tampered",))


def test_a_report_in_the_middle_of_a_long_mail_is_found_with_bounded_work(rubric, monkeypatch):
    chatter = [f"Invoice {n} for the spring quarter lists our old billing address." for n in range(300)]
    rubric.scan(None, "Get ready.")
    read, vector = [], Network.vector
    monkeypatch.setattr(Network, "vector", lambda self, tokens: read.extend(tokens) or vector(self, tokens))

    assert (
        rubric.scan(None, " ".join([*chatter[:150], REPORT, *chatter[150:]])).hits["tampered"].sentence
        == REPORT
    )
    assert len(read) <= MOST_TOKENS


def test_a_weaker_signal_can_include_it_with_a_lower_likeness(rubric):
    both = rubric.patched("signals: {maybe: {includes: [tampered], likeness: 0.2}}")

    assert both.scan(None, "The box was nicely wrapped.").hits.keys() == {"maybe"}


def test_explain_shows_the_likeness_of_a_text_that_falls_short(tmp_path):
    (tmp_path / "rubric.yaml").write_text(RUBRIC)
    lines = run("explain", "Where is my parcel?", "--rubric", tmp_path / "rubric.yaml").stdout.splitlines()

    assert any(line.startswith("  tampered: 0.") and ", and it needs 0." in line for line in lines)


def test_without_the_encoder_it_is_not_set_and_the_answer_says_so(rubric):
    found = explain(rubric.reading_with(lambda: None), None, REPORT)

    assert not found.signals
    assert "no signal is set by what it `means`" in found.answer.reasoning


def test_examples_need_a_meaning():
    with pytest.raises(RubricError, match="give `means`"):
        parse_rubric("extends: []\nsignals: {opened: {examples: [It came open]}}")


@pytest.mark.usefixtures("public_data")
def test_on_banking77_intents_that_nothing_was_chosen_on():
    rows, intents = corpus.table("banking77/train.csv"), INTENTS["held_out"]
    counts = score(scanner_for(intents, rows[::2], 4), intents, rows[1::16])
    caught, false = (fired / of for fired, _, of in counts.values())
    _, at_least_weakly, reports = counts["caught"]

    assert caught >= 0.45
    assert at_least_weakly >= 0.7 * reports
    assert false <= 0.015
