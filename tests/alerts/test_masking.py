import pytest

from sevwatch.alerts.masking import masked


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
