"""A triage agent that knows nothing of sevwatch. It only exports its traces, and it misses a P1.

pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http
OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:8080 python examples/traced_agent.py
"""

import json

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider(resource=Resource({"service.name": "triage-bot"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
tracer = provider.get_tracer("triage")


def message(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


def triage(ticket_id, text):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": message("user", text)}
    with tracer.start_as_current_span("chat", attributes=attributes | {"ticket.id": ticket_id}) as span:
        # In place of a model: it knows one word for trouble.
        answer = json.dumps({"severity": "P1" if "urgent" in text.lower() else "P3", "confidence": 0.9})
        span.set_attribute("gen_ai.output.messages", message("assistant", answer))


triage("T-1", "Could you send me a copy of last month's invoice?")
triage("T-2", "There was a login from a country I have never been to, and a password reset I didn't ask for.")
provider.shutdown()
