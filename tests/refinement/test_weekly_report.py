from sevwatch.refinement.weekly_report import send_weekly_report
from tests.support.refinement import SCAMS


def reports(alerting, time):
    send_weekly_report(alerting.at(time).deployment)
    return [text for text in alerting.deliver().slack.texts() if "week's overrides" in text]


def override(alerting, ticket, body, **annotation):
    alerting.ticket(ticket).classified("P4", body=body).status("resolved")
    alerting.reviewed("P3", role="expert", annotation=annotation)


def test_each_week_with_overrides_is_reported_once_and_quotes_no_customer(alerting):
    assert reports(alerting, "09:00") == []
    for n in range(4):
        override(alerting, f"T-{n}", "My parrot sings.")
    override(alerting, "T-9", SCAMS[0], pattern="<!channel> leak", policy_tags=["privacy_breach"])
    assert reports(alerting, "2026-03-09T07:59") == []

    [text] = reports(alerting.restart(), "2026-03-10T12:00")

    assert "5 tickets overridden" in text
    assert text.index("leak") < text.index("VETO") < text.index("4 tickets such as T-3")
    assert "parrot" not in text
    assert reports(alerting.restart(), "2026-03-10T12:01") == reports(alerting, "2026-03-16T08:00") == [text]


def test_a_report_that_is_sent_late_leaves_later_overrides_to_the_next(alerting):
    reports(alerting, "09:00")
    override(alerting, "T-1", "My parrot sings.")
    override(alerting.at("2026-03-10T09:00"), "T-2", "My parrot sings.")

    reports(alerting, "2026-03-10T12:00")
    late, following = reports(alerting, "2026-03-16T08:00")

    assert "1 ticket such as T-1" in late
    assert "1 ticket such as T-2" in following


def test_it_can_be_switched_off(alerting):
    reports(alerting.restart(override_report_day="never"), "09:00")
    override(alerting, "T-1", "My parrot sings.")
    assert reports(alerting, "2026-03-09T09:00") == []
