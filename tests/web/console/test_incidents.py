import re

from tests.support.standins import Reply
from tests.support.timeline import ROUTINE

KEY = "sevwatch:ticket:T-1:1"


def test_an_incident_is_acknowledged_from_its_page(alerting, console):
    alerting.takeover("T-1").deliver()
    client = console("reviewer-1", alerting.deployment)
    assert "filed P3, needs P1" in client.get("/").text

    html = client.post("/incidents/acknowledge", data={"key": "sevwatch:ticket:T-1:1"}).text

    assert "Acknowledged by reviewer-1" in html
    alerting.deliver()
    ticket = client.get("/v1/tickets/T-1").json()
    [pagerduty] = [each for each in ticket["deliveries"] if each["destination"] == "pagerduty"]
    assert [attempt["action"] for attempt in pagerduty["attempts"]] == ["trigger", "acknowledge"]
    assert "To pagerduty" in client.get("/tickets/view?id=T-1").text
    assert "Acknowledge: sent" in client.get("/deliveries").text


def test_an_alert_is_acknowledged_on_the_page_it_links_to(alerting, console):
    alerting.takeover("T-1").deliver()
    client = console("reviewer-1", alerting.deployment)
    address = "http://127.0.0.1/tickets/view?id=T-1"
    assert ">Acknowledge<" in client.get(address).text

    answer = client.post("/incidents/acknowledge", data={"key": KEY}, headers={"Referer": address})

    assert (answer.url, ">Acknowledge<" in answer.text) == (address, False)


def test_a_button_from_before_the_last_ring_is_refused_once(alerting, console):
    alerting.takeover("T-1").deliver()
    client = console("reviewer-1", alerting.deployment)
    for path in ("acknowledge", "undo"):
        client.post(f"/incidents/{path}", data={"key": KEY}).raise_for_status()
    alerting.wait(2)

    stale = client.post(
        "/incidents/acknowledge", data={"key": KEY, "seen": 1}, headers={"Sevwatch-Form": "1"}
    )

    assert stale.status_code == 409
    again = client.post("/incidents/acknowledge", data={"key": KEY, "seen": stale.json()["seen"]})
    assert "Acknowledged by reviewer-1" in again.text


def test_an_undo_from_before_a_colleague_took_over_is_refused_once(alerting, console):
    alerting.takeover("T-1").deliver()
    first, second = (console(name, alerting.deployment) for name in ("reviewer-1", "reviewer-2"))
    assert 'name="seen" value="reviewer-1"' in first.post("/incidents/acknowledge", data={"key": KEY}).text
    second.post("/incidents/undo", data={"key": KEY})
    alerting.wait(2)
    second.post("/incidents/acknowledge", data={"key": KEY})

    stale = first.post(
        "/incidents/undo", data={"key": KEY, "seen": "reviewer-1"}, headers={"Sevwatch-Form": "1"}
    )

    assert "reviewer-2 has taken it since" in stale.json()["detail"]
    assert "Acknowledged by reviewer-2" in first.get("/incidents").text
    again = first.post("/incidents/undo", data={"key": KEY, "seen": stale.json()["seen"]})
    assert "Acknowledged by" not in again.text


def test_an_incident_does_not_betray_pending_answers(alerting, console):
    alerting.classified("P3", body=ROUTINE, confidence=0.3).reviewed("P2").at("09:01")
    alerting.reviewed("P4", "reviewer-2").deliver()

    def shown(name):
        return "".join(
            console(name, alerting.deployment).get(path).text for path in ("/incidents", "/v1/overview")
        )

    assert "P2 and P4" in shown("viewer-1")
    assert '"ticket_id":"T-1"' in shown("reviewer-3")
    assert "P2 and P4" not in shown("reviewer-3")
    assert "reviewers differ" not in shown("reviewer-3")
    for path in ("/deliveries", "/v1/deliveries", "/v1/deliveries?ticket_id=T-1", f"/v1/incidents/{KEY}"):
        told = (console(name, alerting.deployment).get(path).text for name in ("viewer-1", "reviewer-3"))
        assert [bool(re.search('Trigger: sent|"action":"trigger"', text)) for text in told] == [True, False]


def test_a_failed_delivery_shows_on_the_overview_and_is_tried_again_from_its_page(alerting, console):
    alerting.pagerduty.script(Reply(403, ""))
    client = console("expert-1", alerting.takeover("T-1").deliver().deployment)
    assert client.get("/v1/overview").json()["waiting"]["failed_deliveries"] == 1
    assert "Try the failed ones now" in client.get("/deliveries?failing=true").text
    assert "HTTP 403" in client.get("/failures").text

    client.post("/deliveries/retry").raise_for_status()
    alerting.deliver()

    assert "No failed delivery" in client.get("/deliveries?failing=true").text
