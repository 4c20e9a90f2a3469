"""From the places where agents put a ticket, a severity and the customer's words, to one call."""

import json
from itertools import permutations

import pytest

from sevwatch.store.tables import FAILURES
from sevwatch.streams.otlp.clues import ClueFinder
from sevwatch.streams.otlp.receiving import TRACES
from sevwatch.streams.otlp.records import read_export
from sevwatch.streams.otlp.traces import MOST_CLUES, Trace, settle
from tests.support.otlp import Traced, chat, pairs, says, tool, tool_call
from tests.support.timeline import ROUTINE, TAKEOVER

TICKET = {"ticket.id": "T-1"}
ANSWER = '{"severity": "P3", "confidence": 0.9}'


@pytest.fixture(scope="module")
def events_of(tmp_path_factory):
    """The events of one trace. Each set of attributes is a span, and the last is the parent of the rest."""
    traced = Traced(tmp_path_factory.mktemp("otlp")).at("09:00")
    rubric = traced.deployment.loop.rubric()
    finder = ClueFinder(traced.deployment.settings, rubric)

    def events_of(*spans, **resource):
        children = [traced.span(each, 2 + n, parent=1) for n, each in enumerate(spans[:-1])]
        request = traced.request(*children, traced.span(spans[-1]), **resource)
        trace = Trace("a")
        for record in read_export("traces", json.dumps(request).encode(), is_json=True).records:
            for clue in finder.clues(record):
                trace.add(clue, 0)
        settled = settle(trace, rubric, 0)
        return settled.events + settled.without_severity

    yield events_of
    traced.close()


PLACES = {
    "attributes": [TICKET | {"ticket.severity": "P3", "ticket.confidence": 0.9, "ticket.body": TAKEOVER}],
    "answer": [TICKET | chat(TAKEOVER, ANSWER)],
    "fenced answer": [TICKET | chat(TAKEOVER, f"Here it is:\n```json\n{ANSWER}\n```\nAnything else?")],
    "wrapped answer": [chat(TAKEOVER, f'{{"ticketId": "T-1", "classification": {ANSWER}}}')],
    "lines": [TICKET | chat(TAKEOVER, "**Severity:** P3\nConfidence: 0.9")],
    "tool call": [chat(TAKEOVER, tool_call("set_priority", ticket_id="T-1", priority="P3", confidence=0.9))],
    "parent": [chat(TAKEOVER, ANSWER), TICKET | {"ticket.priority": "urgent"}],
    "sibling": [chat(TAKEOVER, "Filing."), tool("file", ticket_id="T-1", severity="P3", confidence=0.9), {}],
    "fetched": [
        tool("get_ticket", {"ticket": {"description": TAKEOVER, "priority": "urgent"}}, ticket_id="T-1"),
        chat("Triage the ticket.", ANSWER),
        {},
    ],
    "ticket as JSON": [chat(json.dumps({"id": "T-1", "body": TAKEOVER, "priority": "P1"}), ANSWER)],
    "structured": [
        {
            "app.ticket_id": "T-1",
            "gen_ai.input.messages": [says("user", TAKEOVER)],
            "gen_ai.output.messages": [says("assistant", ANSWER)],
        }
    ],
    "numbered": [
        {
            "traceloop.association.properties.ticket_id": "T-1",
            "gen_ai.prompt.0.role": "user",
            "gen_ai.prompt.0.content": TAKEOVER,
            "gen_ai.completion.0.tool_calls.0.name": "triage",
            "gen_ai.completion.0.tool_calls.0.arguments": ANSWER,
        }
    ],
    "among searches": [
        chat(TAKEOVER, ANSWER),
        tool("searchTickets", priority="P1"),
        tool("get_ticket", {"description": ROUTINE}, ticket_id="T-9"),
        TICKET,
    ],
    "after a draft": [chat(TAKEOVER, '{"severity": "P1"}'), chat("Check: it is a fire.", ANSWER), TICKET],
}


@pytest.mark.parametrize("place", PLACES)
def test_the_call_is_found_where_agents_put_it(events_of, place):
    [call] = events_of(*PLACES[place])

    assert (call["ticket_id"], call["severity"], float(call["confidence"])) == ("T-1", "P3", 0.9)
    assert (call["body"], call["agent_id"]) == (TAKEOVER, "support")


def test_the_resource_may_name_the_ticket_and_a_bare_level_is_an_answer(events_of):
    [call] = events_of(chat(TAKEOVER, "P3"), **{"ticket.id": 4711})

    assert (call["ticket_id"], call["severity"]) == ("4711", "P3")


@pytest.mark.parametrize(
    ("answer", "severity"),
    [
        ("**P3**, as nothing is broken.", "P3"),
        ("Priority: P3 (not urgent)", "P3"),
        ("Priority: low.", "low"),
        ("P1 is not called for, so P3.", None),
        ("Dear customer,\nPriority: we will see to it soon.", None),
    ],
)
def test_prose_is_an_answer_only_where_it_is_clear(events_of, answer, severity):
    [call] = events_of(TICKET | chat(TAKEOVER, answer))

    assert call.get("severity") == severity


def test_instructions_examples_tools_and_the_models_answers_are_not_the_customers_words(events_of):
    prompt = [
        says("system", TAKEOVER),
        says("user", TAKEOVER),
        says("assistant", '{"severity": "P1"}'),
        says("user", ROUTINE),
        says("assistant", TAKEOVER),
        says("user", {"type": "tool_call_response", "response": TAKEOVER}, "No."),
    ]
    answer = json.dumps({"severity": "P4", "ticket": {"body": TAKEOVER, "tags": ["vip"]}})

    [call] = events_of(TICKET | chat(prompt, answer) | {"gen_ai.system_instructions": TAKEOVER})

    assert (call["body"], call.get("fields")) == (f"{ROUTINE}\n\nNo.", None)


def test_later_turns_of_a_conversation_in_one_trace_are_read(events_of):
    later = [says("user", ROUTINE), says("assistant", ANSWER), says("user", TAKEOVER)]

    [call] = events_of(chat(ROUTINE, ANSWER), chat(later, ANSWER), TICKET)

    assert call["body"] == f"{ROUTINE}\n\n{TAKEOVER}"


def test_a_tickets_text_in_a_later_trace_without_a_call_is_read(traced):
    traced.classified("P3").at("09:05")

    traced.export(traced.span(TICKET | {"ticket.body": TAKEOVER} | chat("Draft a reply.", "Dear customer")))

    assert (traced.kinds(), traced.letters()) == (["critical_underclassified"], [])


def test_a_prompt_that_the_exporter_cut_short_is_still_read(events_of):
    span = TICKET | chat(TAKEOVER + " And more besides.", ANSWER)

    [call] = events_of(span | {"gen_ai.input.messages": span["gen_ai.input.messages"][:-20]})

    assert call["body"].startswith(TAKEOVER)


def test_one_prompt_about_two_tickets_gives_its_words_to_neither(events_of):
    calls = [tool_call("file", ticket_id=name, severity="P3") for name in ("T-1", "T-2")]

    found = events_of(chat(TAKEOVER + ROUTINE, *calls))

    assert [(call["ticket_id"], call.get("body")) for call in found] == [("T-1", None), ("T-2", None)]


def test_tags_organization_and_custom_fields_become_fields(events_of):
    own = {"ticket.tags": ["vip"], "organization": "Acme", "ticket.fields.Order Value": 5, "http.route": "/"}

    [call] = events_of(chat(ROUTINE, ANSWER), TICKET | own | {"customer.id": 7})

    assert call["fields"] == {"tags": ["vip"], "organization": "Acme", "order_value": 5}
    assert call["customer_id"] == "7"


def test_settings_name_other_attributes(traced):
    traced.restart(otlp_ticket="gen_ai.conversation.id", otlp_severity=["urgency"], otlp_confidence="score")

    traced.export(
        traced.span(chat(TAKEOVER, '{"urgency": "low", "score": 0.8}') | {"gen_ai.conversation.id": "T-1"})
    )

    assert [(call.severity, call.confidence) for call in traced.calls()] == [("P4", 0.8)]


def test_a_call_in_three_spans_is_one_call_in_any_order_and_across_a_restart(traced):
    filing = {"priority": "P3", "confidence": 0.9}
    for n, order in enumerate(permutations(range(3)), 1):
        spans = [
            traced.span(chat(TAKEOVER, tool_call("file", **filing)), 2, parent=1, trace=n),
            traced.span(tool("file", **filing), 3, parent=1, trace=n),
            traced.span({"ticket.id": f"T-{n}", "gen_ai.agent.name": "triage-bot"}, trace=n),
        ]
        for place in order * 2:
            traced.export(spans[place])
            if n == 1:
                traced.restart()

    traced.wait(60)
    assert [[call.version.agent for call in traced.calls(f"T-{n}")] for n in range(1, 7)] == [
        ["triage-bot"]
    ] * 6
    assert (len(traced.findings("critical_underclassified")), traced.letters()) == (6, [])


def test_a_call_whose_parent_is_slow_is_sent_after_ten_seconds_and_what_follows_still_counts(traced):
    traced.export(traced.span(tool("file", ticket_id="T-1", severity="P3"), 2, parent=1))
    assert (traced.wait(9).calls(), len(traced.wait(1).calls())) == ([], 1)

    traced.export(traced.span(TICKET | {"ticket.body": TAKEOVER, "ticket.severity": "P3"}))

    assert (len(traced.calls()), traced.kinds()) == (1, ["critical_underclassified"])


def test_a_later_severity_in_the_same_trace_is_a_new_call(traced):
    for number, severity in enumerate(("P1", "P3", "P1"), 2):
        traced.export(traced.span(tool("file", ticket_id="T-1", severity=severity), number, parent=1))
        traced.wait(10)

    assert [call.severity for call in traced.calls()] == ["P1", "P3", "P1"]


@pytest.mark.parametrize("span_first", [True, False])
def test_the_older_events_in_logs_join_their_span(traced, span_first):
    span = traced.span(TICKET | {"gen_ai.operation.name": "chat"})
    logs = [
        traced.log("gen_ai.system.message", body={"content": ROUTINE}),
        traced.log("gen_ai.user.message", body={"content": TAKEOVER}),
        traced.log("gen_ai.choice", body={"message": {"content": ANSWER}}),
    ]
    sends = [lambda: traced.export(span), *(lambda log=log: traced.export_logs(log) for log in logs)]
    for send in sends if span_first else [*sends[1:], sends[0]]:
        send()

    assert [text.body for text in traced.wait(60).texts()] == [TAKEOVER]
    assert (traced.kinds(), traced.letters()) == (["critical_underclassified"], [])


def test_a_span_event_and_the_same_log_record_are_one_call(traced):
    name, details = "gen_ai.client.inference.operation.details", chat(TAKEOVER, ANSWER)

    traced.export(traced.span(TICKET, events=[{"name": name, "attributes": pairs(details)}]))
    traced.export_logs(traced.log(name, details))

    assert (len(traced.wait(60).calls()), traced.kinds()) == (1, ["critical_underclassified"])


def test_other_work_is_ignored_without_dead_letters(traced):
    traced.classified("P3")

    traced.export(
        traced.span({"http.route": "/tickets", "ticket.id": "T-2", "priority": 5}),
        traced.span(chat("Translate this.", "Voilà."), trace=2),
        traced.span(TICKET | chat("Draft a reply about: " + TAKEOVER, "Dear customer"), trace=3),
    )
    traced.export_logs(traced.log("", {"ticket.id": "T-2", "severity": "INFO"}, "saved"))

    assert (traced.wait(600).letters(), traced.kinds(), traced.calls("T-2")) == ([], [], [])


def test_an_agent_that_gave_no_severity_is_a_dead_letter_and_its_emergency_still_pages(traced):
    partial = traced.export(
        traced.span(TICKET | chat(TAKEOVER, "I cannot help with that.")),
        traced.span({"ticket.id": "T-2"} | chat(ROUTINE, ANSWER), trace=2),
    )

    [letter] = traced.letters()
    assert (partial["rejectedSpans"], letter.ticket_id, len(traced.calls("T-2"))) == ("1", "T-1", 1)
    assert "SEVWATCH_OTLP_SEVERITY" in partial["errorMessage"] == letter.reason
    assert "critical_underclassified" in traced.wait(600).kinds()


def test_an_unusable_id_or_time_is_a_dead_letter_and_an_unusable_severity_a_finding(traced):
    partial = traced.export(
        traced.span({"ticket.id": "x" * 300} | chat(ROUTINE, ANSWER)),
        traced.span(TICKET | chat(ROUTINE, ANSWER), trace=2, endTimeUnixNano=2**64 - 1),
        traced.span(TICKET | chat(ROUTINE, f'{{"severity": "soon", "confidence": {10**30}}}'), trace=3),
    )

    assert sorted(letter.reason.split(":")[0] for letter in traced.letters()) == ["at", "ticket_id"]
    assert (partial["rejectedSpans"], traced.kinds()) == ("2", ["invalid_classification"])
    assert traced.deployment.store.size(FAILURES.name) == 0


def test_the_sender_is_told_of_a_call_without_a_ticket_or_without_text(traced):
    assert "SEVWATCH_OTLP_TICKET" in traced.export(traced.span(chat(TAKEOVER, ANSWER)))["errorMessage"]

    partial = traced.export(traced.span(TICKET | {"ticket.severity": "P3"}, trace=2))

    assert ("SEVWATCH_OTLP_BODY" in partial["errorMessage"], traced.letters()) == (True, [])


def test_a_feed_in_which_nothing_maps_is_a_finding_though_other_feeds_are_alive(traced):
    for trace in range(1, 9):
        partial = traced.export(traced.span({"case": "T-1", "level": "P3"}, trace=trace))
        traced.ticket(f"E-{trace}").classified("P3").look_at_trends().wait(600)

    assert "no triage call" in partial["errorMessage"]
    assert (traced.only("feed_silent").status, "OTLP" in traced.only("feed_silent").summary) == ("open", True)

    traced.export(traced.span(TICKET | chat(ROUTINE, ANSWER), trace=9))
    assert traced.look_at_trends().only("feed_silent").status == "resolved"


def test_words_leave_a_trace_once_the_ticket_has_them_and_the_rest_after_half_an_hour(traced):
    traced.export(
        traced.span(TICKET | chat(TAKEOVER, ANSWER)), traced.span(chat(ROUTINE, "?"), 2, 1, trace=2)
    )
    store = traced.deployment.store

    kept = repr(list(TRACES.listed(store, TRACES.name)))
    assert ("password reset" in kept, "invoice" in kept) == (False, True)
    assert traced.wait(1800).deployment.store.size(TRACES.name) == 0


def test_a_trace_that_never_ends_loses_no_call_and_stays_small(traced):
    calls = ({"ticket.id": f"T-{n}", "ticket.severity": "P3"} for n in range(MOST_CLUES + 1))

    traced.export(*(traced.span(call, 2 + n, parent=1) for n, call in enumerate(calls)))

    [trace] = TRACES.listed(traced.deployment.store, TRACES.name)
    assert (len(traced.calls("T-0")), len(traced.calls(f"T-{MOST_CLUES}"))) == (1, 1)
    assert len(trace.clues) <= MOST_CLUES
