"""OTLP's protocol, with OpenTelemetry's own SDK as the client where that can show it."""

import gzip
import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor

from sevwatch.streams.intake import Overloaded
from sevwatch.web.bodies import MAX_BODY_BYTES, MAX_OTLP_BYTES
from tests.support.access import OWNER_TOKEN, client_of, token_for
from tests.support.otlp import chat, says
from tests.support.processes import environment
from tests.support.services import eventually
from tests.support.timeline import TAKEOVER

EXAMPLE = Path(__file__).parents[2] / "examples" / "traced_agent.py"
CALL = {"ticket.id": "T-1"} | chat(TAKEOVER, "P3")
JSON, PROTOBUF = {"Content-Type": "application/json"}, {"Content-Type": "application/x-protobuf"}
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.slow
def test_the_example_agent_and_an_agent_that_logs_have_their_missed_p1s_paged(serve, stand_ins, caplog):
    served = serve(token=OWNER_TOKEN, **stand_ins.pagerduty.settings())
    exporting = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": served.url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{OWNER_TOKEN}",
        "NO_PROXY": "127.0.0.1",
    }
    own = {name: value for name, value in environment().items() if not name.startswith("OTEL_")}
    agent = subprocess.run([sys.executable, EXAMPLE], env=own | exporting, capture_output=True, text=True)

    logs, headers = LoggerProvider(), {"Authorization": f"Bearer {OWNER_TOKEN}"}
    exporter = OTLPLogExporter(f"{served.url}/v1/logs", headers=headers, compression=Compression.Gzip)
    logs.add_log_record_processor(SimpleLogRecordProcessor(exporter))
    logs.get_logger("triage").emit(
        event_name="gen_ai.client.inference.operation.details",
        attributes={
            "ticket.id": "T-3",
            "gen_ai.input.messages": [says("user", TAKEOVER)],
            "gen_ai.output.messages": [says("assistant", '{"priority": "low"}')],
        },
    )
    logs.shutdown()

    pages = eventually(lambda: len(stand_ins.pagerduty.pages) == 2 and stand_ins.pagerduty.pages)
    assert sorted(page.details["ticket_id"] for page in pages) == ["T-2", "T-3"]
    assert (agent.stderr, [r.message for r in caplog.records if r.levelno >= logging.WARNING]) == ("", [])


def test_success_is_an_empty_message_of_the_type_that_was_sent(traced):
    body = gzip.compress(json.dumps(traced.request(traced.span(CALL, unknownKey=1))).encode())

    as_json = client_of(traced).post("/v1/traces", content=body, headers=JSON | GZIP)
    empty = client_of(traced).post("/v1/logs", content=b"", headers=PROTOBUF)

    assert (as_json.status_code, as_json.json(), traced.kinds()) == (200, {}, ["critical_underclassified"])
    assert traced.calls()[0].id.startswith(f"otlp:{1:032x}:{1:016x}:")
    assert (empty.status_code, empty.content, empty.headers["content-type"]) == (200, b"", *PROTOBUF.values())


def test_the_specifications_examples_are_taken_and_ignored(traced, public_data):
    for path, name in (("traces", "trace"), ("logs", "logs"), ("logs", "events")):
        body = (public_data / "payloads" / "opentelemetry" / f"{name}.json").read_bytes()
        answer = client_of(traced).post(f"/v1/{path}", content=body, headers=JSON)

        assert (answer.status_code, list(answer.json()["partialSuccess"])) == (200, ["errorMessage"])
    assert traced.letters() == []


def test_what_cannot_be_read_is_refused_with_its_cause(traced):
    for status, cause, body, headers in (
        (400, "not JSON", b"{", JSON),
        (400, "resourceSpans", b'{"resourceLogs": []}', JSON),
        (400, "resourceSpans", b'{"resourceSpans": "my password"}', JSON),
        (400, "resourceSpans", b"[1]", JSON),
        (400, "nested", b"[" * 5000, JSON),
        (400, "protobuf", b"\xff\xff", PROTOBUF),
        (400, "gzip", b"plain", PROTOBUF | GZIP),
        (413, "limit", gzip.compress(bytes(MAX_OTLP_BYTES + 1), 1), PROTOBUF | GZIP),
        (415, "Content-Type", b"{}", {"Content-Type": "text/plain"}),
    ):
        answer = client_of(traced).post("/v1/traces", content=body, headers=headers)

        in_protobuf = headers["Content-Type"] in PROTOBUF.values()
        message = Status.FromString(answer.content).message if in_protobuf else answer.json()["message"]
        assert (answer.status_code, cause in message, "password" in message) == (status, True, False), cause


def test_a_batch_may_be_larger_than_one_of_events(traced):
    traced.export(traced.span(CALL | {"gen_ai.system_instructions": "x" * MAX_BODY_BYTES}))

    assert len(traced.calls()) == 1


def test_a_malformed_span_costs_no_other(traced):
    partial = traced.export(traced.span(CALL, trace=2, endTimeUnixNano="yesterday"), traced.span(CALL))

    assert (partial["rejectedSpans"], len(traced.calls())) == ("1", 1)
    assert "spans[0]" in traced.letters()[0].reason


@pytest.mark.parametrize("trouble", [Overloaded, ZeroDivisionError])
def test_a_failure_is_a_503_and_the_batch_counts_once_when_it_is_sent_again(traced, monkeypatch, trouble):
    intake, request = traced.deployment.intake, traced.request(traced.span(CALL))
    submit = intake.submit

    def fail_afterwards(incoming):
        submit(incoming)
        raise trouble

    with monkeypatch.context() as patch:
        patch.setattr(intake, "submit", fail_afterwards)
        answer = client_of(traced).post("/v1/traces", json=request)

    assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")
    assert client_of(traced).post("/v1/traces", json=request).json() == {}
    assert len(traced.calls()) == 1


def test_it_takes_the_tokens_that_events_take(traced):
    tokens = [None, token_for(traced, "reader", "viewer"), token_for(traced, "agent", "ingest")]

    answers = [client_of(traced, token).post("/v1/traces", json={}) for token in tokens]

    assert [(a.status_code, list(a.json())) for a in answers] == [
        (401, ["message"]),
        (403, ["message"]),
        (200, []),
    ]
