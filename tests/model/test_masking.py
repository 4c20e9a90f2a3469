import pytest

from sevwatch.model.masking import data_without_secrets, masked, masker_of_excerpts, without_secrets


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("My card 4111 1111 1111 1111 was charged", "My card [card] was charged"),
        ("card:4111-1111-1111-1111.", "card:[card]."),
        ("Amex 378282246310005", "Amex [card]"),
        ("４１１１\u200b１１１１\u00a0１１１１ １１１１", "[card]"),
        ("IBAN DE89 3704 0044 0532 0130 00 was emptied", "IBAN [account] was emptied"),
        ("Write to jo.doe+x@mail.example.com now", "Write to [email] now"),
        ("Call +1 (555) 010-9999", "Call [number]"),
        ("SSN 078-05-1120 is exposed", "SSN [number] is exposed"),
        ("A login from 203.0.113.7.", "A login from [address]."),
        ("A login from 2001:db8::ff00:42:8329", "A login from [address]"),
        ("Shipped to 221B Baker Street, NW1 6XE", "Shipped to [address], [address]"),
        ("sent to 12 elm street instead", "sent to [address] instead"),
        ("an die Hauptstraße 12a", "an die [address]"),
        ("My password is swordfish and I was hacked", "My password is [secret] and I was hacked"),
        ("Someone changed my password hunter2", "Someone changed my password [secret]"),
        ("My password was changed to Tr0ub4dor", "My password was changed to [secret]"),
        ('DB_PASSWORD="two words" leaked', "DB_PASSWORD=[secret] leaked"),
        ("PIN: 1234, cvv 123", "PIN: [secret] cvv [secret]"),
        ("Bearer abc123def456 is public", "Bearer [secret] is public"),
        ("They have sk_live_abcdefghijklmnop", "They have [secret]"),
        ("They have 9f8e7d6c5b4a39281706f5e4", "They have [secret]"),
        ("See https://a.example/reset?t=abc now", "See [link] now"),
        ("Leaked: -----BEGIN RSA PRIVATE KEY----- MIIE abc", "Leaked: [secret]"),
    ],
)
def test_numbers_secrets_and_addresses_are_masked(said, shown):
    assert masked(said, 200) == shown


@pytest.mark.parametrize(
    "said",
    [
        "My password was changed and my token was stolen",
        "A password reset I didn't ask for came 2 days ago",
        "I was charged $1,200.50 on 2026-03-02 at 10:15:30 for order 48213",
        "All 300 users are down since version 2.10.3 👩‍👩‍👧",
    ],
)
def test_what_says_what_happened_is_left(said):
    assert masked(said, 200) == said


@pytest.mark.parametrize("before", [190, 985, 990])
def test_a_cut_leaves_no_part_of_a_card_number(before):
    assert "4111" not in masked(f"{'x ' * (before // 2)}4111 1111 1111 1111", 200 if before < 200 else 2000)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Card 5555 5555 5555 4444,\n  exp 01/31, CVC 987", "Card [card],\n  exp 01/31, CVC [secret]"),
        ("5555555555554444 01/31 987", "[card]"),
        ("mistyped: 5555-5555-5555-4445", "mistyped: [card]"),
        ("5555 5555\n5555 4444", "[card]"),
        ("order 77 378282246310005", "order [card]"),
        ("Minha senha é Peixe77z, ajudem", "Minha senha é [secret] ajudem"),
        ("mi clave: Lobo9080", "mi clave: [secret]"),
        ("Die Kartenprüfnummer lautet 407", "Die Kartenprüfnummer lautet [secret]"),
        ("le cryptogramme est 652", "le cryptogramme est [secret]"),
        ("My password is blue garden spoon and I am stuck", "My password is [secret] and I am stuck"),
        ("cvv987", "cvv[secret]"),
        ("<p><b>Password:</b> swordfish</p><p>Help</p>", "<p><b>Password:</b> [secret]</p><p>Help</p>"),
        ("<td>CVV</td><td>987</td>5555&nbsp;5555&nbsp;5555&nbsp;4444", "<td>CVV</td><td>[secret]</td>[card]"),
        ("The security code on the back is 987", "The security code on the back is [secret]"),
        ("Password:\nswordfish\nThanks", "Password:\n[secret]\nThanks"),
        ("my password is 'blue horse' ok", "my password is [secret] ok"),
        ("I changed my password to swordfish and left", "I changed my password to [secret] and left"),
        ("Mein Passwort ist geheim", "Mein Passwort ist [secret]"),
        ("redis://app:swordfish@db/0", "redis://app:[secret]@db/0"),
        ("-----BEGIN PRIVATE KEY-----\nMIIE\n-----END PRIVATE KEY-----\nHelp", "[secret]\nHelp"),
    ],
)
def test_whole_text_loses_its_secrets_and_keeps_its_layout(said, shown):
    assert without_secrets(said) == shown
    assert without_secrets(shown) == shown


@pytest.mark.parametrize(
    "said",
    [
        "Write to jo@example.com or call +1 555 010 9999 about https://a.example/orders",
        "Order 114-3941689-8772232, tracking 9400111899223197428490, at 1772442000000",
        "I reset my password to get back in, but my password is too short",
        "My password was changed and 700 has gone. Every API key gets 401, and hashes leak",
        "They export password hashes 1,000 at a time",
        "My password was changed at 03:15 on 2026-03-02",
        "A password reset arrived on 2026-03-02, and the token costs $1200",
    ],
)
def test_whole_text_keeps_what_a_reviewer_needs(said):
    assert without_secrets(said) == said


def test_fields_are_masked_by_their_value_and_by_their_name():
    fields = {"pan": 5555555555554444, "card_cvv": 987, "notes": ["pin: 4321"], "has_password": True, "n": 3}

    assert data_without_secrets(fields) == fields | {
        "pan": "[card]",
        "card_cvv": "[secret]",
        "notes": ["pin: [secret]"],
    }


def test_an_excerpt_loses_a_secret_that_only_the_whole_text_shows_up():
    whole = "Password:\nSwordfish was changed. My card is 5555 5555 5555 4444"

    shown = masker_of_excerpts(None, whole)

    assert shown("swordfish was changed.") == "[secret] was changed."
    assert shown("…5555 4444") == "…[secret] [secret]"


def test_secrets_are_masked_wherever_they_stand_in_a_long_text():
    talk = "İstanbul was lovely, thank you. " * 200

    shown = without_secrets(f"cvv 987 {talk} password: {'x' * 5000} {talk} I reset my pin to 4321.")

    assert shown == f"cvv [secret] {talk} password: [secret] {talk} I reset my pin to [secret]"
