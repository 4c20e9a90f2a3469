import pytest

from sevwatch.model.audit import OPERATORS
from sevwatch.store.audit_log import chains, read_links
from sevwatch.store.tables import FAILURES
from tests.support.standins import Reply
from tests.support.standins.helpdesks import CUSTOMER, OWN, STAFF


@pytest.fixture
def zendesk(alerting):
    zendesk = alerting.outside.zendesk
    alerting.restart(**zendesk.settings(), write_back_on="rule")
    zendesk.change("481", priority="normal")
    yield zendesk
    assert zendesk.refused == []


@pytest.fixture
def jira(alerting):
    jira = alerting.outside.jira
    alerting.restart(**jira.settings(), write_back_on="rule")
    jira.change("OPS-7", "Medium")
    yield jira
    assert jira.refused == []


def failures(alerting):
    return [failure.kind for failure in FAILURES.listed(alerting.store, FAILURES.name)]


def written_back(alerting):
    last = chains(alerting.store)[OPERATORS].head.number
    acts = (act for _, link in read_links(alerting.store, OPERATORS, range(1, last + 1)) for act in link.acts)
    return [act.subject for act in acts if act.action == "ticket.written_back"]


def test_zendesk_is_raised_once_with_a_private_note(alerting, zendesk):
    alerting.takeover("481").wait(2).reviewed("P1", role="expert").wait(2).restart().wait(2)

    assert zendesk.tickets["481"]["priority"] == "urgent"
    note = "sevwatch raised this ticket to P1. Filed P3, but rule account-takeover requires P1."
    assert zendesk.comments == [{"body": note, "public": False}]


def test_by_default_only_a_ruling_is_written_back(alerting, zendesk):
    alerting.restart(write_back_on="ruling").takeover("481").reviewed("P1", "ana").wait(2)
    assert zendesk.requests == []

    alerting.reviewed("P1", "ben").wait(2)

    assert zendesk.tickets["481"]["priority"] == "urgent"


def test_a_ruling_that_lowers_a_test_ticket_old_history_and_a_foreign_id_change_nothing(alerting, zendesk):
    alerting.ticket("481").classified("P2").reviewed("P4")
    alerting.takeover("482", synthetic=True).takeover("../483").takeovers(["484"], at="2026-03-02T06:00:00Z")

    alerting.wait(5)

    assert zendesk.requests == []


def test_a_ticket_that_someone_raised_higher_meanwhile_is_not_lowered(alerting, zendesk):
    zendesk.after_read = lambda: zendesk.tickets["481"].update(priority="urgent", updated_at="later")
    alerting.ticket("481").classified("P4").reviewed("P2").wait(120, step=20)

    assert (zendesk.tickets["481"]["priority"], zendesk.comments) == ("urgent", [])
    assert [request.method for request in zendesk.requests] == ["POST", "GET", "GET", "PUT", "GET"]
    assert failures(alerting) == ["policy"]


def test_an_expired_token_is_renewed(alerting, zendesk):
    zendesk.change("482")
    alerting.takeover("481").wait(1)
    zendesk.tokens.clear()

    alerting.takeover("482").wait(1)

    assert (zendesk.tickets["482"]["priority"], failures(alerting)) == ("urgent", [])


def test_a_closed_ticket_is_left_and_a_missing_one_is_reported(alerting, zendesk):
    zendesk.change("481", status="closed")
    alerting.takeover("481").takeover("999").wait(120, step=20)

    assert (zendesk.comments, failures(alerting)) == ([], ["validation"])


def test_a_dry_run_changes_no_ticket(alerting, zendesk):
    alerting.restart(alert_dry_run=True).takeover("481").wait(2)

    assert zendesk.requests == []


@pytest.mark.parametrize(
    "script", [[], [None, None, Reply(None, acts_after=0)], [None] * 3 + [Reply(429, "", 5)]]
)
def test_jira_is_raised_with_one_internal_comment_whichever_step_fails(alerting, jira, script):
    jira.script(*script)
    alerting.takeover("OPS-7").wait(10)

    [comment] = jira.comments
    assert jira.priority("OPS-7") == "Highest"
    assert comment["properties"] == [{"key": "sd.public.comment", "value": {"internal": True}}]
    assert written_back(alerting) == ["OPS-7"]


@pytest.mark.parametrize(("priority", "failed"), [("Blocker", []), ("Showstopper", ["policy"])])
def test_jira_is_left_alone_at_the_level_or_at_one_that_is_not_known(alerting, jira, priority, failed):
    jira.change("OPS-7", priority)
    alerting.takeover("OPS-7").wait(2)

    assert (jira.priority("OPS-7"), jira.comments, failures(alerting)) == (priority, [], failed)


@pytest.mark.parametrize("reply", [Reply(403, ""), Reply(None)], ids=["refused", "unanswered"])
@pytest.mark.parametrize("then", [("prioritise", "P1"), ("solve",)])
def test_an_update_that_did_not_happen_is_not_recorded_when_a_person_steps_in(alerting, jira, reply, then):
    jira.script(None, None, reply)
    alerting.takeover("OPS-7").deliver()
    jira.do("OPS-7", STAFF, *then)

    alerting.wait(60, step=10)

    assert (written_back(alerting), jira.comments) == ([], [])


def test_a_raise_is_recorded_even_if_its_note_is_refused(alerting, jira):
    jira.broken["/comment"] = Reply(400, "")
    alerting.takeover("OPS-7").wait(5)

    assert (written_back(alerting), failures(alerting)) == (["OPS-7"], ["malformed_output"])


def test_a_zendesk_raise_whose_answer_was_lost_is_recorded_once(alerting, zendesk):
    zendesk.script(None, None, None, Reply(None, acts_after=0))
    alerting.takeover("481").wait(5)

    assert (written_back(alerting), len(zendesk.comments)) == (["481"], 1)


def test_an_expired_jira_token_is_reported_as_such_and_the_raise_waits_for_a_new_one(alerting, jira):
    jira.change("OPS-8", "Medium")
    alerting.takeover("OPS-8").wait(1)
    jira.token = "another"
    alerting.takeover("OPS-7").wait(2)
    assert failures(alerting) == ["authorization"]

    jira.token = "api-token"
    alerting.wait(60, step=10)

    assert jira.priority("OPS-7") == "Highest"


def test_credentials_that_act_as_someone_else_change_nothing(alerting, zendesk):
    zendesk.acts_as = STAFF
    alerting.takeover("481").wait(2)

    [failure] = FAILURES.listed(alerting.store, FAILURES.name)
    assert "act as 5; set SEVWATCH_ZENDESK_OWN_ACCOUNT" in failure.trace[-1].message
    assert zendesk.tickets["481"]["priority"] == "normal"


def test_jira_data_center_is_raised_through_its_own_api(alerting):
    jira = alerting.outside.jira
    jira.data_center = True
    jira.change("OPS-7", "Medium")

    alerting.restart(**jira.settings(), write_back_on="rule").takeover("OPS-7").wait(2)

    assert (jira.priority("OPS-7"), len(jira.comments), jira.refused) == ("Highest", 1, [])


def test_intercom_gets_the_severity_attribute_and_a_note(alerting):
    intercom = alerting.outside.intercom
    intercom.do("7", CUSTOMER, "open", "Hello")

    alerting.restart(**intercom.settings(), write_back_on="rule").takeover("7").wait(2)

    [note] = intercom.comments
    assert intercom.tickets["7"]["custom_attributes"] == {"Severity": "P1"}
    assert (note["message_type"], note["admin_id"], written_back(alerting)) == ("note", OWN, ["7"])
