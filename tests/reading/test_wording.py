import pytest

from sevwatch.reading import SignalError


def fires(scanner, body, subject=None):
    return list(scanner.scan(subject, body).hits) == ["s"]


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("steal card", "they stole cards", "steal a card"),
        ("=fire", "a fire", "he was fired"),
        ("changed", "changed", "changing"),
        ("card|wallet lost", "wallet lost", "phone lost"),
        ("log-in|access", "logged in", "log"),
        ("card was? lost", "card lost", "card is lost"),
        ("card ~2 lost", "card has been lost", "card has now been lost"),
        ("card ~4 lost", "card got itself lost", "card works, keys lost"),
        ("card ~4 lost", "card got itself lost", "card is not lost"),
        ("<who> ~1 called", "a total stranger just called", "a friend called"),
        ("i did not pay", "I didnt pay", "I did pay"),
        ("^is it", "Hello, is it here", "what is it"),
        ("<number> users", "12 users", "many users"),
        ("<large_number> users|500", "500 users", "order 48213 users"),
        ("<large_number> users", "1,200 users", "2024 users"),
        ("at <time>", "at 3am", "at 3"),
        ("in <code_name>", "in FileSystemCache", "in PayPal"),
        ("unauthorized", "unauthorised", "authorized"),
    ],
)
def test_a_pattern_means_what_it_says(scanner_of, pattern, yes, no):
    scanner = scanner_of({"who": ["someone", "total stranger"]}, s={"patterns": [pattern]})

    assert (fires(scanner, yes), fires(scanner, no)) == (True, False)


@pytest.mark.parametrize("typed", ["withdarwal", "withdrawl", "withdrawwal", "withdrawel", "withdrawla"])
def test_a_typo_is_mended(scanner_of, typed):
    assert fires(scanner_of(s={"phrases": ["withdrawal"]}), typed)


def test_a_real_word_is_not_taken_for_a_typo(scanner_of):
    assert not fires(scanner_of(s={"phrases": ["refuse"]}), "we are reusing it")


@pytest.mark.parametrize(
    ("within", "reached"), [("clause", 1), ("sentence", 2), ("passage", 3), ("message", 4)]
)
def test_a_group_holds_within_its_reach(scanner_of, within, reached):
    scanner = scanner_of(s={"together": [{"all": ["smoke", "kettle"], "within": within}]})
    bodies = ["kettle smoke", "kettle, smoke", "Kettle. Aa. Bb. Smoke.", "Kettle. Aa. Bb. Cc. Smoke."]

    assert [fires(scanner, body) for body in bodies] == [True] * reached + [False] * (4 - reached)


def test_a_topic_counts_even_in_a_denial(scanner_of):
    body = "Not my payment, help"

    assert fires(scanner_of(s={"together": [{"all": ["help"], "about": ["payment"]}]}), body)
    assert not fires(scanner_of(s={"together": [{"all": ["help", "payment"]}]}), body)


def test_each_exception_has_its_own_reach(scanner_of):
    spec = {"phrases": ["fire"], "excluding": ["fire sale"], "unless": ["game"], "unless_anywhere": ["drill"]}
    scanner = scanner_of(s=spec)

    assert not any(fires(scanner, body) for body in ["fire sale", "fire in the game", "Fire! A drill."])
    assert all(
        fires(scanner, body) for body in ["fire at the fire sale", "Game over. Fire!", "Fire, not a drill"]
    )


CLUES = {
    "clues": {"smoke": 3, "black smoke": 4, "sparks": 2},
    "context": {"kettle": 2, "baby": 3, "recipe": -3},
    "at_least": 5,
}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("smoke and sparks", True),
        ("The kettle is new. There is smoke.", True),
        ("smoke, smoke and more smoke", False),
        ("black smoke", False),
        ("the baby likes the kettle", False),
        ("no smoke from the kettle", False),
        ("smoke from the kettle. Send the recipe.", False),
        ("Send the recipe. Thanks a lot. There is smoke from the kettle.", True),
        ("Hello. Sparks. Aa. Bb. Cc. Dd. Smoke.", False),
    ],
)
def test_clues_add_up_within_a_passage(scanner_of, body, expected):
    assert fires(scanner_of(s=CLUES), body) is expected


def test_a_hit_lists_its_clues_and_quotes_the_heaviest(scanner_of):
    (hit,) = scanner_of(s=CLUES).scan("Kettle", "I saw sparks. Then smoke.").hits.values()

    assert (hit.sentence, hit.clues) == ("Then smoke.", (("smoke", 3), ("sparks", 2), ("kettle", 2)))


def test_an_including_signal_sets_its_own_threshold_and_points(scanner_of):
    scanner = scanner_of(strong=CLUES, s={"includes": ["strong"], "context": {"recipe": 0}, "at_least": 3})

    assert fires(scanner, "smoke, in the recipe")


def test_an_explanation_says_what_was_set_aside(scanner_of):
    scanner = scanner_of(s=CLUES, t={"phrases": ["hacked"]})
    body = "Smoke from the kettle, as in the recipe. If we were hacked..."

    ignored = scanner.scan(None, body).ignored

    assert [(each.signal, each.why) for each in ignored] == [
        ("s", "outweighed"),
        ("t", "hypothetical"),
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"patterns": ["<woh> called"]}, "did you mean 'who'"),
        ({"patterns": ["<loop>"]}, "no word list"),
        ({"patterns": ["hack.*"]}, "is not a word"),
        ({"patterns": ["a ~40 b"]}, "from ~1 to ~12"),
        ({"patterns": ["~2 b"]}, "must start with a required word"),
        ({"patterns": ["^"]}, "has no words"),
        ({"phrases": ["!!!"]}, "has no words"),
        ({"includes": ["s"]}, "includes itself"),
        ({"clues": {"smoke": 1}}, "give `at_least`"),
        ({"at_least": 3}, "no `clues`"),
        ({"encoder": {"hints": ["smoke"]}}, "go together"),
    ],
)
def test_a_mistake_is_named(scanner_of, spec, message):
    with pytest.raises(SignalError, match=message) as error:
        scanner_of({"who": ["someone"]}, s=spec)

    assert error.value.path[:2] == ("signals", "s")


def test_an_unknown_language_code_is_refused(scanner_of):
    with pytest.raises(SignalError, match="'english' is not a language code"):
        scanner_of(languages=["english"])
