import pytest

from sevwatch.rules import RubricError, parse_rubric

PLAIN = parse_rubric("")


@pytest.mark.parametrize(
    ("severity", "names"),
    [
        (
            "P1",
            ["P1", " p 1 ", "Urgent", "BLOCKER", "1 - Critical", "sev1", "SEV-1", "P1 (Critical)", "Ｐ１"],
        ),
        ("P2", ["high", "2 - High", "Severity 2", "High (P2)"]),
        ("P3", ["normal", "Medium", "3 - Moderate", "P3: medium"]),
        ("P4", ["low", "Lowest", "4 - Low", "5 - Planning"]),
    ],
)
def test_usual_names_are_built_in(severity, names):
    assert {PLAIN.severity(name) for name in names} == {severity}


@pytest.mark.parametrize(
    "raw", [1, "1", 1.0, True, None, "", "P7", "P1/P2", "4 - Critical", "not urgent", ["P1"]]
)
def test_anything_else_is_no_severity(raw):
    assert PLAIN.severity(raw) is None


def test_aliases_add_numbers_and_override_built_in_names():
    rubric = parse_rubric("aliases: {4: P1, 1: P4, critical: P2, Très Grave: P1}")

    read = [rubric.severity(raw) for raw in (4, "4", 4.0, "Critical", "très grave", True, -4, "-4")]
    assert read == ["P1", "P1", "P1", "P2", "P1", None, None, None]


def test_an_alias_cannot_redefine_a_severity():
    with pytest.raises(RubricError, match="'p1' already means P1"):
        parse_rubric("aliases: {p1: P2}")
