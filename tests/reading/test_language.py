import pytest

from sevwatch.reading.language import KNOWN, covers

ENGLISH, FIVE = frozenset({"en"}), frozenset({"en", "es", "pt", "fr", "de"})


@pytest.mark.parametrize(
    "text",
    [
        *("", "12 :-)", "ok thx", "wifi down", "Invoice #123", "refund", "SSO SAML error", "\ud800"),
        "Kubernetes Grafana Okta",
        "I got hacked",
        "java.lang.NullPointerException at org.example.Till.open(Till.java:12)",
        "Please send the receipt for last month to my new address. 王伟",
    ],
)
def test_sloppy_english_names_and_code_are_covered(text):
    assert covers(text, ENGLISH)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Serveris uzlauzts",
            "Hesabım çalındı",
            "Βοήθεια",
            "被盗",
            "akun dibobol",
            "Mijn account is gehackt",
        ),
        "Hello, can you help with this? Qualcuno ha rubato la mia carta e ha svuotato il conto.",
    ],
)
def test_another_language_is_not_covered_however_short(text):
    assert not covers(text, FIVE)
    assert covers(text, KNOWN)


@pytest.mark.parametrize(
    "text", ["Nos robaron la tarjeta", "Carte volée hier", "Minha conta foi invadida", "Konto wurde gehackt"]
)
def test_a_language_is_covered_only_where_it_is_listed(text):
    assert covers(text, FIVE)
    assert not covers(text, ENGLISH)
