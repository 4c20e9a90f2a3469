"""Reviewing through one process and applying in another, on a real broker and Redis."""

from fastapi.testclient import TestClient

from sevwatch.governance.erasure import erase
from sevwatch.runtime.deployment import open_deployment
from sevwatch.web.access import NAME_COOKIE
from sevwatch.web.app import create_app
from tests.support.cluster import classified
from tests.support.timeline import ROUTINE


def test_a_review_is_reserved_corrected_and_erased(cluster):
    def standing():
        cluster.catch_up()
        return sorted(finding.kind for finding in cluster.findings() if finding.ticket_id == "T-1")

    cluster.start()
    cluster.send(*(classified(name, 60, body=ROUTINE, confidence=0.3) for name in ("T-1", "T-2")))
    cluster.catch_up()
    with open_deployment(cluster.settings) as one, open_deployment(cluster.settings) as other:
        ann, bob = (
            TestClient(create_app(each), "http://127.0.0.1", cookies={NAME_COOKIE: f"expert.{name}"})
            for name, each in (("ann", one), ("bob", other))
        )
        assert {each.get("/queue/review").url.params["id"] for each in (ann, bob)} == {"T-1", "T-2"}

        ann.post("/v1/reviews", json={"ticket_id": "T-1", "severity": "P1", "reason": "a slip"})
        assert "critical_underclassified" in standing()

        slip = ann.get("/v1/tickets/T-1").json()["own_answer"]["id"]
        ann.post(
            "/v1/reviews", json={"ticket_id": "T-1", "severity": "P3", "reason": "meant", "corrects": slip}
        )
        assert standing() == ["low_confidence"]
        assert [event.get("reason") for event in bob.get("/v1/tickets/T-1").json()["events"]] == [
            None,
            "meant",
        ]

        assert erase(other, ["T-1"], [], "olga").erased.texts == 3
        ticket = ann.get("/v1/tickets/T-1")
        assert (ticket.json()["ruling"], "meant" in ticket.text, "invoice" in ticket.text) == (
            "P3",
            False,
            False,
        )
        assert cluster.failures() == []
