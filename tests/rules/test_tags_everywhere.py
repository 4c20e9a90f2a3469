"""A rule about tags holds wherever the tags come from, and whenever."""

import json

import pytest

from sevwatch.rules import parse_rubric
from sevwatch.rules.gate import Gate
from tests.support.access import client_of
from tests.support.otlp import chat

RULES = """
rules:
  - {id: vip-outage, rule: IF tags IN (vip) AND possible_outage THEN P1}
  - {id: acme-outage, rule: 'IF organization = "Acme Corp" AND plan_tier = gold AND possible_outage THEN P1'}
"""
OUTAGE = "We are having an outage."
VIP = {"tags": ["billing", "VIP"]}


def paged_for(timeline):
    return [rule for finding in timeline.findings("critical_underclassified") for rule in finding.rules]


@pytest.fixture
def ruled(traced):
    return traced.rubric(RULES)


def test_tags_that_come_after_the_call_page_and_their_removal_ends_no_page(ruled):
    ruled.classified("P3", body=OUTAGE, fields={"tags": ["billing"]})
    assert paged_for(ruled) == []

    ruled.at("09:05").message("", author="bot", fields=VIP)
    ruled.at("09:06").message("", author="bot", fields={"tags": []})

    assert (paged_for(ruled), ruled.only("critical_underclassified").status) == (["vip-outage"], "open")


@pytest.mark.parametrize(("later", "rules"), [({"tags": []}, []), ({"plan_tier": "free"}, ["vip-outage"])])
def test_tags_count_for_later_messages_until_they_are_removed(ruled, later, rules):
    ruled.classified("P3", fields=VIP).at("09:01").message("", author="bot", fields=later)

    assert paged_for(ruled.at("09:02").message(OUTAGE)) == rules


@pytest.mark.parametrize(
    ("attributes", "rule"),
    [
        ({"ticket.tags": VIP["tags"]}, "vip-outage"),
        ({"tags": json.dumps(VIP["tags"])}, "vip-outage"),
        ({"ticket.organization": "ACME corp", "ticket.fields.Plan Tier": "Gold"}, "acme-outage"),
    ],
)
def test_the_attributes_of_a_span_reach_the_rules(ruled, attributes, rule):
    ruled.export(ruled.span(chat(OUTAGE, "P3") | {"ticket.id": "T-1"} | attributes))

    assert paged_for(ruled) == [rule]


def test_a_span_may_bring_tags_after_the_call(ruled):
    ruled.classified("P3", body=OUTAGE).at("09:05")

    ruled.export(ruled.span({"ticket.id": "T-1", "ticket.tags": ["vip"]}))

    assert paged_for(ruled) == ["vip-outage"]


def test_the_gate_and_explain_read_tags(ruled):
    gate, client = Gate(parse_rubric("extends: [default]" + RULES)), client_of(ruled)

    assert "vip-outage" in gate.check(body=OUTAGE, fields=VIP).matched_rules
    assert "vip-outage" not in gate.check(body=OUTAGE, fields={"tags": ["billing"]}).matched_rules
    assert (
        "vip-outage" in client.post("/v1/check", json={"body": OUTAGE, "fields": VIP}).json()["matched_rules"]
    )
    for fields in (VIP, "tags=billing, vip", "tags=vip\ntags=billing"):
        explained = client.post("/v1/explain", json={"body": OUTAGE, "fields": fields}).json()
        assert "vip-outage" in explained["answer"]["matched_rules"], fields
