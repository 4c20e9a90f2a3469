import json

import pytest

LEAD = {"displayName": "Lead", "accountId": "s1", "accountType": "atlassian"}
REPORTER = {"displayName": "Buyer", "accountId": "c1", "accountType": "atlassian"}
AUTOMATION = {"displayName": "Automation", "accountType": "app"}


def change(time, author, before, after, field="priority"):
    item = {"field": field, "fromString": before, "toString": after}
    return {"created": f"2026-03-16T{time}:00.000+0000", "author": author, "items": [item]}


def issue(*changes, **log):
    fields = {"summary": "Till", "priority": {"name": "Highest"}, "reporter": REPORTER}
    return json.dumps(
        {
            "key": "OPS-1",
            "fields": fields | {"created": "2026-03-16T09:00:00Z"},
            "changelog": {"histories": changes[::-1], **log},
        }
    )


@pytest.mark.parametrize(
    ("changes", "story"),
    [
        ([], "09:00 classified P1"),
        (
            [change("10:00", LEAD, "Low", "High"), change("11:00", LEAD, "High", "Highest")],
            "09:00 classified P4, 10:00 reviewed P2, 11:00 reviewed P1",
        ),
        ([change("10:00", LEAD, "Major", "Blocker")], "09:00 classified P3, 10:00 reviewed P1"),
        ([change("10:00", LEAD, None, "Highest")], "09:00 opened, 10:00 classified P1"),
        ([change("10:00", REPORTER, "Low", "Highest")], "09:00 classified P4"),
        ([change("09:01", AUTOMATION, "Medium", "Highest")], "09:00 opened, 09:01 classified P1"),
        ([change("12:00", AUTOMATION, "Medium", "Highest")], "09:00 classified P3, 12:00 classified P1"),
        ([change("10:00", LEAD, "Open", "Done", "status")], "09:00 classified P1, 10:00 status resolved"),
    ],
)
def test_the_first_priority_is_the_call_and_only_staff_overrule_it(read, changes, story):
    assert ", ".join(line[6:] for line in read(issue(*changes)).story()) == story


def test_a_ruling_names_who_made_it(read):
    (ruling,) = read(issue(change("10:00", LEAD, "Low", "Highest"))).of("reviewed")

    assert (ruling.reviewer, ruling.purpose) == ("Lead", "override")


def test_the_agent_s_own_account_makes_calls(read):
    result = read(issue(change("09:01", LEAD, "Low", "Highest")), agent_id="Lead")

    assert result.story() == ["03-16 09:00 opened", "03-16 09:01 classified P1"]


def test_a_changelog_that_lacks_entries_is_pointed_out(read):
    assert "it lacks entries" in read(issue(change("10:00", LEAD, "Low", "Highest"), total=140)).notes
