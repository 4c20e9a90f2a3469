from tests.support.access import client_of, token_for
from tests.support.standins import Reply
from tests.support.timeline import TAKEOVER

PATH = "/v1/incidents/sevwatch:ticket:T-1:1"


def test_an_incident_is_listed_acknowledged_and_resolved(alerting):
    http = client_of(alerting.takeover("T-1").deliver(), token_for(alerting, "dana", "reviewer"))
    [listed] = http.get("/v1/incidents").json()["incidents"]
    assert (listed["status"], listed["destinations"]) == ("open", {"slack": "open", "pagerduty": "open"})

    assert http.post(f"{PATH}/acknowledge").json()["acknowledged_by"] == "dana"
    alerting.escalated().deliver()

    assert http.get("/v1/incidents").json()["incidents"] == []
    assert len(http.get("/v1/incidents", params={"status": "resolved"}).json()["incidents"]) == 1
    assert [http.post(f"{path}/acknowledge").status_code for path in (PATH, f"{PATH}0")] == [409, 404]


def test_the_customers_words_are_kept_from_someone_who_reviews(alerting):
    alerting.takeover("T-1").deliver()
    viewer, reviewer = (
        client_of(alerting, token_for(alerting, role, role)) for role in ("viewer", "reviewer")
    )

    assert viewer.get(PATH).json()["alert"]["quote"] == TAKEOVER
    assert TAKEOVER not in reviewer.get(PATH).text
    assert viewer.post(f"{PATH}/acknowledge").status_code == 403


def test_a_folded_ticket_shows_its_storms_deliveries(alerting):
    http = client_of(alerting.takeovers([f"S-{n}" for n in range(8)]).wait(10))

    own, storm = http.get("/v1/incidents", params={"ticket_id": "S-7"}).json()["incidents"]
    told = http.get("/v1/deliveries", params={"ticket_id": "S-7"}).json()["deliveries"]
    members = http.get("/v1/incidents", params={"group": own["group"]}).json()["incidents"]
    assert [(each["incident"], each["told"]) for each in told] == [(storm["key"], "open")] * 2
    assert [each["ticket_id"] for each in members] == ["S-5", "S-6", "S-7"]


def test_a_failed_delivery_is_shown_and_can_be_tried_again_at_once(alerting):
    alerting.pagerduty.script(Reply(403, ""))
    http = client_of(alerting.takeover("T-1").deliver())
    [failed] = http.get("/v1/deliveries", params={"failing": True}).json()["deliveries"]
    assert (failed["attempts"][0]["result"], failed["next_try_at"]) == ("failed", "2026-03-02T09:00:15Z")

    assert http.post("/v1/deliveries/retry").json() == {"retried": 1}

    assert alerting.deliver().pagerduty.actions() == ["trigger"]


def test_a_silence_has_an_owner_and_an_end(alerting):
    http = client_of(alerting, token_for(alerting, "lee", "expert"))
    made = http.post("/v1/silences", json={"duration": "2h", "reason": "A drill", "rules": ["fraud"]}).json()
    assert (made["owner"], made["ends_at"]) == ("lee", "2026-03-02T11:00:00Z")
    assert http.get("/v1/silences").json() == {"silences": [made]}

    assert http.delete(f"/v1/silences/{made['id']}").json()["ended_by"] == "lee"

    assert http.get("/v1/silences").json() == {"silences": []}
    assert http.post("/v1/silences", json={"duration": "2h", "reason": "All"}).status_code == 422
