import pytest

from sevwatch.store.tables import TICKETS
from sevwatch.web.hooks.slack import is_signed
from tests.support.access import client_of
from tests.support.standins.slack import SIGNING_SECRET, click, signed


@pytest.fixture
def paged(alerting):
    return (
        alerting.restart(slack_signing_secret=SIGNING_SECRET, slack_reviewers="all").takeover("T-1").wait(5)
    )


def press(paged, button, **more):
    request = click(paged.slack.messages[0], button, paged.wall, **more)
    status = client_of(paged).post("/v1/hooks/slack", **request).status_code
    paged.wait(5)
    return status


def reviews(paged):
    return [(f.reviewer, f.severity, f.relayed_by) for f in TICKETS.get(paged.store, "T-1").facts[1:]]


def test_acknowledging_in_slack_quiets_pagerduty_and_is_no_review(paged):
    assert press(paged, "acknowledge") == 200

    assert (paged.pagerduty.actions(), reviews(paged)) == (["trigger", "acknowledge"], [])
    assert "dana (slack:U01) is on it" in paged.slack.texts()[-1]


def test_dismissing_a_p1_takes_two_people_and_hides_the_first_answer(paged):
    press(paged, "dismiss")
    press(paged, "dismiss")
    assert paged.pagerduty.actions() == ["trigger"]
    assert [text.split(". ")[-1] for text in paged.slack.texts()[1:]] == ["dana (slack:U01) gave a review."]

    press(paged, "dismiss", user="U02")

    assert reviews(paged)[-1] == ("slack:U02", "P3", "slack")
    assert paged.pagerduty.actions() == ["trigger", "resolve"]
    assert paged.slack.texts()[-1].endswith("Reviewed as P3.")


def test_confirming_leaves_the_page_open_and_a_name_can_be_given(paged):
    paged.restart(reviewer_names={"slack:U01": "dana"})
    press(paged, "confirm")
    press(paged, "confirm", user="U02")

    assert reviews(paged) == [("dana", "P1", "slack"), ("slack:U02", "P1", "slack")]
    assert paged.only("critical_underclassified").expert_review_status == "confirmed"
    assert paged.pagerduty.actions() == ["trigger"]


def test_someone_who_is_not_listed_cannot_review_and_is_told_so(paged):
    press(paged.restart(slack_reviewers="U02, U03"), "dismiss")

    assert reviews(paged) == []
    assert "was not recorded" in paged.slack.texts()[-1]


def test_by_default_only_someone_whom_the_settings_name_can_review(paged):
    paged.restart(slack_reviewers="", reviewer_names={"slack:U02": "lee"})
    press(paged, "dismiss")
    press(paged, "dismiss", user="U02")

    assert reviews(paged) == [("lee", "P3", "slack")]


def test_a_click_on_a_resolved_alert_is_no_review(paged):
    press(paged.escalated().wait(5), "dismiss")

    assert len(TICKETS.get(paged.store, "T-1").facts) == 2


def test_a_replayed_click_is_one_review_and_a_forged_or_old_one_is_refused(paged):
    request, http = click(paged.slack.messages[0], "confirm", paged.wall), client_of(paged)
    assert [http.post("/v1/hooks/slack", **request).status_code for _ in range(2)] == [200, 200]
    assert press(paged, "dismiss", secret="wrong") == 401

    assert client_of(paged.at("09:06")).post("/v1/hooks/slack", **request).status_code == 401
    assert len(reviews(paged)) == 1


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"ssl_check=1", 200), (b"\xff", 200), (b'payload={"type":"shortcut"}', 200), (b"payload=[", 422)],
)
def test_other_signed_requests_change_nothing(paged, body, status):
    assert client_of(paged).post("/v1/hooks/slack", **signed(body, paged.wall)).status_code == status


def test_there_are_no_buttons_without_a_signing_secret(alerting):
    assert "Acknowledge" not in alerting.takeover("T-1").deliver().slack.texts()[0]


def test_the_signature_is_that_of_slacks_sdk():
    right = "v0=878ae12d85f2afeab6249e0c9c094f757604fec72424cebeaab0b1b0808f3634"
    given = [("1700000000", right), ("soon", right), ("²", right), ("1700000000", "é")]

    assert [is_signed("test-secret", b'{"a":1}', *each, 1700000000) for each in given] == [
        True,
        False,
        False,
        False,
    ]
