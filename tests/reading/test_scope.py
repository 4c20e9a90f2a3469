import pytest

from sevwatch.reading import clauses, plain_text


@pytest.fixture(scope="module")
def read(scanner_of):
    scanner = scanner_of(s={"patterns": ["hacked", "data breach", "file a chargeback"]})

    def outcome(body, subject=None, *, first=True):
        scan = scanner.scan(subject, body, first=first, explain=True)
        if scan.hits:
            return "weak" if scan.hits[0].weak else "meant"
        return scan.ignored[0].why

    return outcome


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("We were not hacked", "negated"),
        ("I don't think we were hacked", "negated"),
        ("There is no sign of a data breach", "negated"),
        ("No outage, ransomware or data breach", "negated"),
        ("Hacked? No.", "negated"),
        ("Account hacked: N/A", "negated"),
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
        ("Thanks!\n> we were hacked", "quoted"),
        ("Thanks\n\nOn Monday, Ann wrote:\nwe were hacked", "quoted"),
        ("Fine.\n-----Original Message-----\nwe were hacked", "quoted"),
        ("<p>Thanks</p><blockquote>we were hacked</blockquote>", "quoted"),
        ("> How are things?\nWe were hacked\n> Anything else?\nNo", "meant"),
        ("> we were hacked", "weak"),
        ("See below\n\nBegin forwarded message:\nwe were hacked", "weak"),
        ("Send the invoice.\nRegards,\nAnn\nData Breach Response Lead", "signature"),
        ("Send the invoice.\nRegards,\nAnn\nPS we were hacked", "meant"),
        ("Hi.\n\nIf you are not the intended recipient, tell us. A data breach must be reported.", "footer"),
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
    assert bool(scanner_of(s={"phrases": ["refund"]}).scan(None, body, first=True).hits) == found


def test_a_later_message_repeats_no_evidence_through_its_subject_or_a_quote(read):
    assert read("Thanks", "Re: we were hacked", first=False) == "quoted"
    assert read("> we were hacked", first=False) == "quoted"


def test_html_becomes_the_text_a_person_sees():
    html = "<style>p{}</style><p>A&nbsp;<b>b</b>c<br>d</p><!-- x --><ul><li>e &lt; f</li></ul>"

    assert plain_text(html) == "A bc\nd\n\n- e < f"
    assert plain_text("a < b and c > d") == "a < b and c > d"


def test_clauses_are_the_customers_own_words():
    assert clauses("Help", "I can't pay, but try\n> quoted", first=False) == [
        ["help"],
        ["i", "can", "not", "pay"],
        ["but", "try"],
    ]
