import pytest

from sevwatch.web.bodies import MAX_BODY_BYTES
from tests.support.access import OWNER_TOKEN, client_of

FINDINGS = "/v1/findings"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 202),
        ({"Origin": "http://127.0.0.1:8080"}, 202),
        ({"Origin": "http://127.0.0.1:8080", "Sec-Fetch-Site": "same-origin"}, 202),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_another_site_cannot_post(timeline, headers, status):
    event = timeline.event("ticket.classified", severity="P7")

    assert client_of(timeline).post("/v1/events", json=event, headers=headers).status_code == status
    assert bool(timeline.findings()) == (status == 202)


@pytest.mark.parametrize(
    ("into", "status"), [("document", 200), ("iframe", 403), ("script", 403), ("empty", 403)]
)
def test_another_site_may_link_here_and_no_more(timeline, into, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": into}

    assert client_of(timeline).get(FINDINGS, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8080", 200),
        ("LOCALHOST.", 200),
        ("[::1]:8080", 200),
        ("watch.internal:8080", 200),
        ("example.com", 403),
        ("localhost.example.com", 403),
        ("127.0.0.1.example.com:8080", 403),
        ("example.com@localhost", 403),
        ("", 403),
    ],
)
def test_loopback_answers_only_to_its_own_names(timeline, host, status):
    client = client_of(timeline.restart(allowed_hosts="watch.internal"))

    for path in (FINDINGS, "/metrics"):
        assert client.get(path, headers={"Host": host, "Authorization": "Bearer x"}).status_code == status


@pytest.mark.parametrize("headers", [{"Host": "watch.example.com"}, {"X-Forwarded-For": "192.0.2.7"}])
def test_a_tunnel_to_loopback_needs_credentials(timeline, headers):
    answer = client_of(timeline.restart(public_url="https://watch.example.com")).get(
        FINDINGS, headers=headers
    )

    assert answer.status_code == 403
    assert "no credentials" in answer.json()["detail"]


def test_an_exposed_service_answers_programs_and_probes_under_any_name(timeline):
    timeline.restart(host="0.0.0.0", token=OWNER_TOKEN, public_url="https://watch.example.com")
    client, name = client_of(timeline), {"Host": "sevwatch.monitoring.svc:8080"}

    assert client_of(timeline, OWNER_TOKEN).get(FINDINGS, headers=name).status_code == 200
    assert {client.get(path, headers=name).status_code for path in ("/healthz", "/readyz", "/metrics")} == {
        200
    }
    assert client.get("/sign-in", headers=name).status_code == 403
    assert client.get("/sign-in", headers={"Host": "watch.example.com"}).status_code == 200


def test_a_made_up_token_does_not_get_an_identity_header_past_the_host_check(timeline):
    timeline.restart(host="0.0.0.0", proxy_header="X-User", proxy_peers="127.0.0.1")

    answer = client_of(timeline, "made-up").get(FINDINGS, headers={"Host": "example.com", "X-User": "r1"})

    assert answer.status_code == 403


def test_a_route_that_sets_no_limit_of_its_own_gets_one(timeline):
    client = client_of(timeline)

    @client.app.post("/length")
    def length(items: list[int]):
        return len(items)

    assert client.post("/length", json=[1, 2]).json() == 2
    assert client.post("/length", content=iter([b" " * MAX_BODY_BYTES, b"[]"])).status_code == 413


def test_metrics_can_have_a_token_of_their_own(timeline):
    token = "a-metrics-token-for-tests"
    timeline.restart(metrics_token=token, token=OWNER_TOKEN)

    assert client_of(timeline).get("/metrics").status_code == 401
    assert client_of(timeline, token).get("/metrics").status_code == 200
    assert client_of(timeline, token).get(FINDINGS).status_code == 401


@pytest.mark.parametrize("path", [FINDINGS, "/sign-in", "/no-such-page"])
def test_every_answer_carries_the_security_headers(timeline, path):
    headers = client_of(timeline).get(path).headers

    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")


def test_a_proxy_that_publishes_the_console_does_not_publish_the_metrics(timeline):
    forwarded, token = {"X-Forwarded-For": "192.0.2.1"}, "a-metrics-token-for-tests"
    assert client_of(timeline).get("/metrics", headers=forwarded).status_code == 403

    timeline.restart(metrics_token=token)
    assert client_of(timeline, token).get("/metrics", headers=forwarded).status_code == 200
