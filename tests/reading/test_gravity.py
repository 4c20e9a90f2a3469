import pytest

from sevwatch.reading.phrases.gravity import gravity_of

POINTS = {"smoke": 20, "kitchen": 10, "#large": 15, "invoice": -5, "confidential": -30}
SMALL_TALK = "The invoice came on time and reads well. " * 50
FOOTER = "\n\nThis message is confidential and for the intended recipient only."


@pytest.fixture(scope="module")
def scanner(scanner_of):
    return scanner_of(
        gravity=POINTS,
        grave={"gravity": 30, "unless_anywhere": ["false alarm"]},
        danger={
            "patterns": ["gas leak"],
            "clues": {"hot": 1, "hissing": 1, "ablaze": 2},
            "at_least": 2,
            "clues_need_gravity": 10,
        },
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Smoke in the kitchen", {"grave"}),
        ("Smoke at 5,000 desks", {"grave"}),
        ("Smoke in the kitchen invoice", set()),
        ("Smoke in the kitchen. False alarm.", set()),
        ("It is hot and hissing", set()),
        ("The kitchen is hot and hissing", {"danger"}),
        ("The invoice is ablaze", {"danger"}),
        ("The invoice has a gas leak", {"danger"}),
        ("Smoke in the kitchen" + FOOTER, {"grave"}),
        ("> The invoice, the invoice\nSmoke in the kitchen", {"grave"}),
        ("Thanks!\n> Smoke in the kitchen", set()),
        (SMALL_TALK + "Smoke, smoke and more smoke in the kitchen.", {"grave"}),
    ],
    ids=lambda value: value[-45:] if isinstance(value, str) else "",
)
def test_gravity_sets_signals_and_gates_only_clues_that_must_add_up(scanner, body, expected):
    assert {hit.signal for hit in scanner.scan(None, body, first=True).hits} == expected


@pytest.mark.parametrize(
    "filler", [SMALL_TALK, SMALL_TALK.replace(".", "")], ids=["sentences", "one sentence"]
)
def test_the_evidence_is_where_the_heavy_words_are(scanner, filler):
    body = f"{filler}smoke smoke smoke fills the kitchen. {filler}"

    [hit] = scanner.scan(None, body, first=True).hits

    assert "smoke smoke smoke" in hit.sentence
    assert hit.clues[0] == ("smoke", 20)


def test_length_alone_adds_no_gravity():
    assert gravity_of([1] * 40) == gravity_of([1] * 4000) == 40


def test_an_owner_can_change_the_points_of_one_word(default_rubric):
    own = default_rubric.patched("gravity: {ledgerline: 40}")

    assert own.read(None, "About Ledgerline", None, first=True)[0].signals
    assert default_rubric.read(None, "About Ledgerline", None, first=True)[0] is None
