import pytest

from sevwatch.rules.examples import run_examples
from sevwatch.rules.loading import load_rubric

FOOTER = (
    "\n\nThis e-mail is confidential and meant for the intended recipient. "
    "Unauthorized access, use or disclosure is strictly prohibited."
)


@pytest.fixture(scope="module")
def rubric():
    return load_rubric("default")


def verdict(rubric, body, *, first=True):
    found = rubric.assess_reading(rubric.read(None, body, None, first=first)[0])
    if any(rule.severity == "P1" for rule in found.enforced):
        return "page"
    return "review" if found.review else "nothing"


@pytest.mark.parametrize(
    "body",
    [
        "There was a login from a country I have never been to, and a password reset I didn't ask for.",
        "A login from an unknown country and a password reset nobody asked for",
        "SECURITY BREACH in progress",
        "<p>SECURITY&nbsp;BREACH in progress</p>",
        "<div><b>SECURITY</b><br>BREACH in progress</div>",
        "SECURITY\nBREACH in progress",
        "No outage, but we were hacked",
        "Hacked: Yes",
        "Two things:\n-invoice\n-we were hacked",
        "> Any news?\nWe were hacked today.",
        "We were hacked this morning." + FOOTER,
    ],
)
def test_a_report_pages(rubric, body):
    assert verdict(rubric, body) == "page"


@pytest.mark.parametrize(
    "body",
    [
        "We have not had a security breach",
        "Hacked: No",
        "What would you do if we were hacked?",
        "Thanks!\n> we had a security breach",
        "Could you resend the March invoice?" + FOOTER,
    ],
)
def test_a_look_alike_raises_nothing(rubric, body):
    assert verdict(rubric, body) == "nothing"


@pytest.mark.parametrize(
    "body",
    [
        "I did not make these payments",
        "> We were hacked",
        "---------- Forwarded message ---------\nFrom: it@example.com\n\nWe were hacked",
    ],
)
def test_weaker_evidence_gets_at_least_a_review(rubric, body):
    assert verdict(rubric, body) != "nothing"


@pytest.mark.parametrize(
    ("value", "fires"), [(1000.00, False), (1000.01, True), ("$1,200.50", True), ("n/a", False)]
)
def test_anger_raises_only_an_order_over_1000(rubric, value, fires):
    reading, _ = rubric.read(None, "I am furious about this", {"order_value": value}, first=True)
    found = rubric.assess_reading(reading)

    assert [rule.id for rule in found.enforced] == ["angry-big-order"] * fires
    assert found.risk.severity > "P2"
    assert reading.unreadable == ("order_value",) * (value == "n/a")


@pytest.mark.parametrize("name", ["default", "payments"])
def test_every_shipped_rule_has_examples_that_hold(name):
    rubric = load_rubric(name)

    assert all(rule.examples.match and rule.examples.no_match for rule in rubric.spec.rules)
    assert [(r.rule.id, r.example.body, r.failure) for r in run_examples(rubric) if r.failure] == []
