import pytest

from sevwatch.detectors.gist import gist_of


@pytest.mark.parametrize(
    ("body", "gist"),
    [
        ("Thanks!", ""),
        (
            "Many thanks for the quick help, much appreciated.\n\nKind regards\nRobin Vale\nHead of Finance",
            "",
        ),
        ("Thanks.\n\n> The checkout is broken and nobody can pay", ""),
        ("Automatic reply: I cannot read mail this week. For urgent failures call the front desk.", ""),
        ("I am on annual leave until 9 March. Please contact my colleague in accounts.", ""),
        ("Thanks for fixing the error, no more crashes here.", "fixed"),
        ("The service is restored.", "fixed"),
        ("We will tell you once it is fixed.", None),
        ("Any update?", "chaser"),
        ("Hello, any news on the slow monthly report? We have been waiting for days.", "chaser"),
        ("Could someone please look at this? It is really urgent.", "chaser"),
        ("Still not working. Any update?", "chaser trouble"),
        ("Thanks, but it is broken again.", "trouble"),
        ("It isn't fixed.", "trouble"),
        ("I am out of the office, but the same problem is here.", "trouble"),
        ("Any update? The nightly run has since billed each customer twice.", "chaser news"),
        ("Thanks. Could you resend the March invoice?", "news"),
    ],
)
def test_a_message_is_read_for_what_it_does(body, gist):
    found = gist_of(body)
    assert "fixed" not in found if gist is None else " ".join(found) == gist
