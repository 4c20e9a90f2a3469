"""Spans and log records in OTLP's JSON, and a timeline that takes them."""

import json

import pytest

from sevwatch.model.facts import Classified
from sevwatch.store.tables import TICKETS, read_texts
from sevwatch.streams.dead_letters import newest_dead_letters
from sevwatch.streams.otlp.receiving import finish_traces
from tests.support.access import client_of
from tests.support.timeline import Timeline


def value(data):
    if isinstance(data, dict):
        return {"kvlistValue": {"values": pairs(data)}}
    if isinstance(data, list):
        return {"arrayValue": {"values": list(map(value, data))}}
    return {{str: "stringValue", int: "intValue", float: "doubleValue", bool: "boolValue"}[type(data)]: data}


def pairs(data):
    return [{"key": key, "value": value(each)} for key, each in data.items()]


def says(role, *parts):
    parts = [{"type": "text", "content": part} if isinstance(part, str) else part for part in parts]
    return {"role": role, "parts": parts}


def tool_call(name, **arguments):
    return {"type": "tool_call", "name": name, "arguments": arguments}


def chat(prompt, *answer):
    """A model call's attributes. The prompt is the user's text, or a list of messages."""
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "small-1",
        "gen_ai.input.messages": json.dumps([says("user", prompt)] if isinstance(prompt, str) else prompt),
        "gen_ai.output.messages": json.dumps([says("assistant", *answer)]),
    }


def tool(name, result="done", **arguments):
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.arguments": json.dumps(arguments),
        "gen_ai.tool.call.result": json.dumps(result),
    }


class Traced(Timeline):
    """Spans are numbered. One that is made later ends later."""

    made = 0

    def span(self, attributes, number=1, parent=None, trace=1, **more):
        self.made += 1
        ids = {"traceId": f"{trace:032X}", "spanId": f"{number:016X}"}
        ids |= {"parentSpanId": f"{parent:016X}"} if parent else {}
        end = int(self.wall - 1) * 10**9 + self.made * 10**5
        times = {"startTimeUnixNano": str(end - 10**9), "endTimeUnixNano": end}
        return ids | times | {"name": "step", "attributes": pairs(attributes)} | more

    def log(self, event, attributes=(), body="", number=1):
        span = self.span(dict(attributes), number)
        return span | {"timeUnixNano": span["endTimeUnixNano"], "eventName": event, "body": value(body)}

    def request(self, *spans, **resource):
        resource = {"attributes": pairs({"service.name": "support"} | resource)}
        return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}

    def export(self, *spans, **resource):
        return self._post("/v1/traces", self.request(*spans, **resource))

    def export_logs(self, *records):
        return self._post("/v1/logs", {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})

    def wait(self, seconds):
        finish_traces(self.at(self.wall + seconds).deployment)
        return self

    def calls(self, ticket_id="T-1"):
        ticket = TICKETS.get(self.deployment.store, ticket_id)
        return [fact for fact in ticket.facts if isinstance(fact, Classified)] if ticket else []

    def texts(self, ticket_id="T-1"):
        facts = TICKETS.get(self.deployment.store, ticket_id).facts
        return list(read_texts(self.deployment.store, [(ticket_id, fact.id) for fact in facts]).values())

    def letters(self):
        return newest_dead_letters(self.deployment.store, 100)

    def _post(self, path, request):
        return client_of(self).post(path, json=request).raise_for_status().json().get("partialSuccess", {})


@pytest.fixture
def traced(tmp_path):
    traced = Traced(tmp_path)
    yield traced.at("09:00")
    traced.close()
