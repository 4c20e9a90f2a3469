import pytest

from sevwatch.reading import SignalError


@pytest.mark.parametrize(
    "body",
    [
        "Jemand hat mein Passwort geändert und ich komme nicht mehr in mein Konto",
        "Quelqu'un a changé mon mot de passe",
        "Alguien entró en mi cuenta",
        "Minha conta foi invadida",
        "Qualcuno ha rubato la mia carta",
        "Mijn account is gehackt",
        "Ktoś włamał się na moje konto",
        "Hesabım çalındı, lütfen yardım edin",
        "Akaunti yangu imeibiwa na mtu nisiyemjua tafadhali nisaidie",
        "Мой аккаунт взломали",
        "アカウントが乗っ取られました",
        "تم اختراق حسابي",
        "Hello support, see below. Jemand hat mein Passwort geändert und ich komme nicht mehr in mein Konto",
    ],
)
def test_another_language_is_unchecked_not_clean(default_rubric, body):
    assert default_rubric.scanner.scan(None, body, first=True).unchecked


@pytest.mark.parametrize(
    "body",
    [
        "Invoice 4471",
        "thx",
        "Please ship it to José de la Cruz in Los Angeles",
        "Please resend my invoice\n\nRegards,\nИван Петров",
        "Upgrade jackson-databind 2.13.2",
        "🙂",
    ],
)
def test_english_with_names_and_codes_is_checked(default_rubric, body):
    assert not default_rubric.scanner.scan(None, body, first=True).unchecked


def test_a_rubric_can_cover_another_language(scanner_of):
    scanner = scanner_of(languages=["en", "de"], s={"phrases": ["Konto wurde gehackt"]})

    scan = scanner.scan(None, "Hilfe, mein Konto wurde gehackt und ich kann nicht zahlen", first=True)

    assert ([hit.signal for hit in scan.hits], scan.unchecked) == (["s"], False)


def test_an_unknown_language_code_is_refused(scanner_of):
    with pytest.raises(SignalError, match="'english' is not a language code"):
        scanner_of(languages=["english"])
