import gzip
import json

import pytest
from fastapi.testclient import TestClient

from sevwatch.failures.repairs import Failure
from sevwatch.web.app import create_app
from tests.support.timeline import TAKEOVER

ONE = {
    "type": "ticket.classified",
    "ticket_id": "T-1",
    "at": "2026-03-02T00:00:00Z",
    "severity": "P3",
    "body": TAKEOVER,
}
TWO = ONE | {"ticket_id": "T-2"}
LINES = f"{json.dumps(ONE)}\r\n\r\n{json.dumps(TWO)}\r\n".encode()


@pytest.fixture
def http(timeline):
    return TestClient(
        create_app(timeline.deployment), base_url="http://127.0.0.1", client=("127.0.0.1", 50000)
    )


@pytest.mark.parametrize(
    ("body", "headers", "accepted"),
    [
        (json.dumps(ONE), {}, 1),
        (json.dumps(ONE, indent=2), {}, 1),
        (json.dumps([ONE, TWO]), {}, 2),
        (json.dumps([ONE, TWO | {"confidence": float("nan")}]), {}, 2),
        (b"\xef\xbb\xbf" + LINES, {}, 2),
        (
            gzip.compress(LINES[:50], mtime=0) + gzip.compress(LINES[50:], mtime=0),
            {"Content-Encoding": "gzip"},
            2,
        ),
        (
            json.dumps(ONE),
            {"ce-specversion": "1.0", "ce-id": "1", "ce-source": "s", "ce-type": "ticket.classified"},
            1,
        ),
    ],
)
def test_each_form_is_stored_once(http, body, headers, accepted):
    first, again = (http.post("/v1/events", content=body, headers=headers) for _ in range(2))
    assert (first.status_code, first.json()) == (202, {"accepted": accepted, "duplicate": 0, "rejected": []})
    assert (again.status_code, again.json()["duplicate"]) == (202, accepted)
    assert len(http.get("/v1/findings?kind=critical_underclassified").json()["findings"]) == accepted


def test_a_bad_line_costs_no_other_and_can_be_mended_and_replayed(http):
    answer = http.post("/v1/events", content=b'{"type": "ticket.opened", "ticket_\n' + LINES)
    assert (answer.status_code, answer.json()["accepted"], answer.json()["rejected"][0]["index"]) == (
        202,
        2,
        0,
    )

    [letter] = http.get("/v1/dead-letters").json()["dead_letters"]
    assert "not JSON" in letter["reason"]
    assert http.post(f"/v1/dead-letters/{letter['id']}/replay").status_code == 422
    assert (
        http.post(f"/v1/dead-letters/{letter['id']}/replay", json=ONE | {"ticket_id": "T-3"}).status_code
        == 202
    )
    assert http.get("/v1/dead-letters").json()["dead_letters"] == []
    assert http.get("/v1/findings?ticket_id=T-3").json()["findings"]


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b"", {}, 400, "no event"),
        (b"[]", {}, 400, "no event"),
        (b"[{", {}, 400, "not JSON"),
        (b"{}", {}, 422, "type: must be one of"),
        (b"x", {"Content-Encoding": "gzip"}, 400, "gzip"),
        (b"x", {"Content-Encoding": "br"}, 415, "gzip"),
        pytest.param(b"[" * 500_000, {}, 400, "nested", id="deep"),
        pytest.param(b"{}\n" * 10_001, {}, 413, "10,000 events", id="many"),
        pytest.param(b" " * 10_000_001, {}, 413, "10,000,000 bytes", id="large"),
        pytest.param(
            gzip.compress(b" " * 20_000_000), {"Content-Encoding": "gzip"}, 413, "bytes", id="packed"
        ),
    ],
)
def test_an_unusable_request_is_refused_with_its_cause(http, body, headers, status, cause):
    answer = http.post("/v1/events", content=body, headers=headers)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_overload_and_a_failing_store_ask_for_a_retry(http, timeline, monkeypatch):
    deployment = timeline.deployment
    with monkeypatch.context() as patch:
        patch.setattr("sevwatch.streams.local.MAX_WAITING", 1)
        full = http.post("/v1/events", json=[ONE, TWO])

    def refuse(*_):
        raise Failure("authorization", "the disk is read-only")

    with monkeypatch.context() as patch:
        patch.setattr(deployment.store, "commit", refuse)
        broken = http.post("/v1/events", json=[ONE, TWO])

    assert [(answer.status_code, answer.headers["retry-after"]) for answer in (full, broken)] == [
        (503, "1")
    ] * 2
    assert http.post("/v1/events", json=[ONE, TWO]).json()["accepted"] == 2
    deployment.escalations.save()
    assert [record["kind"] for record in http.get("/v1/failures").json()["failures"]] == ["authorization"]


def test_pages_of_findings_hold_each_once_even_where_times_tie(http):
    http.post("/v1/events", json=[ONE | {"ticket_id": str(n)} for n in range(25)])
    seen, query = [], {"limit": 7}
    while query.get("cursor", "") is not None:
        page = http.get("/v1/findings", params=query).json()
        seen += [finding["ticket_id"] for finding in page["findings"]]
        query["cursor"] = page["next"]
    assert sorted(seen) == sorted(map(str, range(25)))


@pytest.mark.parametrize("query", ["kind=nope", "limit=0", "cursor=nan_0", "cursor=x"])
def test_a_wrong_query_names_the_parameter(http, query):
    answer = http.get(f"/v1/findings?{query}")
    assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (422, query.partition("=")[0])


def test_the_gate_answers(http):
    answer = http.post("/v1/check", json={"subject": "Account question", "body": TAKEOVER}).json()
    assert (answer["severity_level"], answer["confidence_score"]) == ("P1", 0.95)
    assert http.post("/v1/check", json={"text": TAKEOVER}).status_code == 422


@pytest.mark.parametrize("value", [10**30, -(10**400), [{"deep": 10**30}], float("inf"), "\ud83d", "\x00"])
@pytest.mark.parametrize("key", ["severity", "confidence", "fields"])
def test_no_value_in_a_free_field_costs_the_batch(http, key, value):
    odd = ONE | {key: {"order_value": value, "other": value} if key == "fields" else value}
    assert http.post("/v1/events", content=json.dumps([odd, TWO])).json()["accepted"] == 2
    assert len(http.get("/v1/findings?kind=critical_underclassified").json()["findings"]) == 2


def test_a_gzip_body_may_have_a_member_for_each_event_and_no_more(http):
    def post(empty_members):
        body = gzip.compress(b"") * empty_members + gzip.compress(LINES)
        return http.post("/v1/events", content=body, headers={"Content-Encoding": "gzip"})

    assert post(9_999).json()["accepted"] == 2
    refused = post(490_000)
    assert (refused.status_code, "10,000 members" in refused.text) == (413, True)
