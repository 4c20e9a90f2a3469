import pytest

from sevwatch.reading import clauses, plain_text


@pytest.fixture(scope="module")
def read(scanner_of):
    scanner = scanner_of(s={"patterns": ["hacked", "data breach", "file a chargeback"]})

    def outcome(body, subject=None):
        scan = scanner.scan(subject, body)
        if scan.hits:
            return "weak" if scan.hits["s"].weak else "meant"
        return next((each.why for each in scan.ignored), "unread")

    return outcome


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("We were not hacked", "negated"),
        ("I don't think we were hacked", "negated"),
        ("There is no sign of a data breach", "negated"),
        ("No outage, ransomware or data breach", "negated"),
        ("Hacked? No.", "unread"),
        ("Account hacked: N/A", "unread"),
        ("I can't believe we were hacked", "meant"),
        ("No outage, but we were hacked", "meant"),
        ("Not a joke we were hacked", "meant"),
        ("I did not sleep my account was hacked", "meant"),
        ("No invoice\nWe were hacked", "meant"),
        ("What if we get hacked", "hypothetical"),
        ("How do you protect us against a data breach", "hypothetical"),
        ("We could get hacked", "hypothetical"),
        ("If you have a minute, we were hacked", "meant"),
        ("Sorry if this is the wrong inbox we were hacked", "meant"),
        ("I will file a chargeback", "meant"),
        ("We'll file a chargeback", "meant"),
        ("What should I do if I am hacked", "advice"),
        ("What should I do if I think I was hacked", "uncertain"),
        ("Maybe we were hacked", "uncertain"),
        ("Were we hacked?", "uncertain"),
        ("Do you know why we were hacked?", "meant"),
        ("We were hacked two years ago", "resolved"),
        ("We were hacked last year and again today", "meant"),
        ('The "data breach" template is ugly', "cited"),
        ("I read about the data breach", "hearsay"),
    ],
)
def test_a_doubt_holds_within_its_clause(read, body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Thanks!\n> we were hacked", "weak"),
        ("Thanks\n\nOn Monday, Ann wrote:\nwe were hacked", "weak"),
        ("Fine.\n-----Original Message-----\nwe were hacked", "weak"),
        ("<p>Thanks</p><blockquote>we were hacked</blockquote>", "weak"),
        ("> How are things?\nWe were hacked\n> Anything else?\nNo", "meant"),
        ("> we were hacked", "weak"),
        ("See below\n\nBegin forwarded message:\nwe were hacked", "weak"),
        ("Send the invoice.\nRegards,\nAnn\nData Breach Response Lead", "weak"),
        ("Send the invoice.\nRegards,\nAnn\nPS we were hacked", "meant"),
        ("Hi.\n\nIf you are not the intended recipient, tell us. A data breach must be reported.", "weak"),
        ("The log says\n```\nhacked\n```", "weak"),
        ("```\nlog\n```\nWe were hacked", "meant"),
        ("A stray ``` mark.\nWe were hacked", "meant"),
    ],
)
def test_only_the_customers_own_words_are_strong_evidence(read, body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    ("body", "found"),
    [("Can I get a refund?", True), ("Is a refund possible?", True), ("I want no refund", False)],
)
def test_a_plain_phrase_counts_in_a_question(scanner_of, body, found):
    assert bool(scanner_of(s={"phrases": ["refund"]}).scan(None, body).hits) == found


def test_the_subject_of_a_reply_is_weak_evidence(read):
    assert read("Thanks", "Re: we were hacked") == "weak"


def test_html_becomes_the_text_a_person_sees():
    html = "<style>p{}</style><p>A&nbsp;<b>b</b>c<br>d</p><!-- x --><ul><li>e &lt; f</li></ul>"

    assert plain_text(html) == "A bc\nd\n\n- e < f"
    assert plain_text("a < b and c > d") == "a < b and c > d"


def test_clauses_are_the_customers_own_words():
    assert clauses("Help", "I can't pay, but try\n> quoted") == [
        ["help"],
        ["i", "can", "not", "pay"],
        ["but", "try"],
    ]
