import pytest

from sevwatch.check.files import PriorityScale
from sevwatch.model.errors import UserError


def table(priorities):
    rows = (f"{number},2026-03-16,{priority}\n" for number, priority in enumerate(priorities.split("|")))
    return "id,created,priority\n" + "".join(rows)


def levels(result):
    return " ".join(event.severity for event in result.events)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Urgent|HIGH|Normal.|low", "P1 P2 P3 P4"),
        ("Highest|High|Medium|Low|Lowest", "P1 P2 P3 P4 P4"),
        ("Blocker|Critical|Major|Minor|Trivial", "P1 P2 P3 P4 P4"),
        ("Critical|Major|Minor", "P1 P2 P3"),
        ("1 - Critical|2 - High|3 - Moderate|4 - Low|5 - Planning", "P1 P2 P3 P4 P4"),
        ("4 - Urgent|1 - Low|High (3)", "P1 P4 P2"),
        ("Critical (P1)|High (P3)|P1 - High|Low (P5)", "P1 P3 P1 P4"),
        ("Sev 1|SEV-2|S3|Priority 4|ｐ２", "P1 P2 P3 P4 P2"),
    ],
)
def test_a_scale_is_told_from_all_its_values(read, written, expected):
    assert levels(read(table(written))) == expected


def test_bare_numbers_name_the_flag(read):
    with pytest.raises(UserError, match=r"row 2 .*--priority-scale"):
        read(table("1|2|4"))


@pytest.mark.parametrize(
    ("scale", "written", "expected"),
    [
        ("1-highest", "1|2.0|4|5", "P1 P2 P4 P4"),
        ("4-highest", "1|2|4", "P4 P3 P1"),
        ("5-highest", "5|4|1", "P1 P2 P4"),
        ("0-highest", "P0|P1|2|Sev0", "P1 P2 P3 P1"),
        ("1-highest", "1 - High|2 - Mittel", "P1 P2"),
        ("blocker-highest", "Critical|Major", "P2 P3"),
        ("critical-highest", "Blocker|Critical|Major", "P1 P1 P2"),
    ],
)
def test_a_stated_scale_decides(read, scale, written, expected):
    assert levels(read(table(written), priority_scale=PriorityScale(scale))) == expected


def test_an_unknown_priority_is_passed_on_and_named(read):
    result = read(table("P3|P7|P1 or P2|Not P1"))

    assert levels(result) == "P3 P7 P1 or P2 Not P1"
    assert "'P7' (row 3)" in result.notes


def test_p0_names_the_flag(read):
    assert "--priority-scale 0-highest" in read(table("P0|P1|P2")).notes


def test_a_ticket_without_a_priority_is_only_opened(read):
    assert [event.type for event in read(table("|--|No priority")).events] == ["ticket.opened"] * 3


def test_the_rubric_s_aliases_are_asked(read):
    assert levels(read(table("Red|Low"), severity={"red": "P1"}.get)) == "P1 P4"
