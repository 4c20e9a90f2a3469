import pytest

from sevwatch.reading import Scanner, SignalSpec
from sevwatch.rules.loading import load_rubric


@pytest.fixture(scope="session")
def default_rubric():
    return load_rubric("default")


@pytest.fixture(scope="session")
def payments_rubric():
    return load_rubric("payments")


@pytest.fixture(scope="session")
def verdict(default_rubric):
    """What becomes of a message on a ticket filed P3: "page", "review" or "nothing"."""

    def judge(body, subject=None, *, rubric=default_rubric):
        found = rubric.assess_reading(rubric.read(subject, body)[0])
        if any(rule.severity == "P1" for rule in found.enforced):
            return "page"
        return "review" if found.review else "nothing"

    return judge


@pytest.fixture(scope="session")
def scanner_of():
    def build(words=None, languages=("en",), **signals):
        specs = {name: SignalSpec(**spec) for name, spec in signals.items()}
        return Scanner(specs, words or {}, languages)

    return build
