"""A small rubric, generated labelled tickets, and a way to run a command on them."""

import csv
import json
import random

from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.rules.labelled import LabelledMessage, LabelledTicket

RUBRIC = """
extends: []
version: small-1
signals:
  breach: {phrases: [hacked]}
  odd: {phrases: [strange login]}
  angry: {phrases: [furious]}
  leak: {phrases: [leaked]}
aliases: {showstopper: P1}
rules:
  - id: breach
    rule: IF breach THEN P1
    category: security
    examples: {match: [We were hacked], no_match: [We were not hacked]}
  - {id: odd, rule: IF odd THEN P1, mode: review}
  - {id: big, rule: IF angry AND order_value > $1000 THEN P2}
  - {id: trial, rule: IF leak THEN P1, mode: shadow}
  - {id: idea, rule: IF issue_type = idea THEN AT MOST P4}
risk:
  issue_type: {fields: {issue_type: {outage: 100, idea: 0}}}
  customer_impact: {fields: {customer_impact: {all: 100, few: 20}}}
"""

_GRAVE = ["wallet stolen", "account drained", "thief withdrew", "stranger spent"]
_ROUTINE = ["invoice copy", "delivery date", "change address", "opening hours"]
_FILLER = [
    "hello",
    "please",
    "today",
    "my",
    "the",
    "team",
    "thanks",
    "again",
    "about",
    "soon",
    "order",
    "help",
]


def ticket(severity, *bodies, ticket_id="T", **fields):
    messages = (LabelledMessage(None, body, fields or None) for body in bodies)
    return LabelledTicket(ticket_id, severity, tuple(messages))


def generated(p1_tickets, others, seed=0):
    draw = random.Random(seed)
    return [
        ticket(severity, " ".join([draw.choice(topics), *draw.sample(_FILLER, 6)]), ticket_id=f"T-{n}")
        for n, (severity, topics) in enumerate([("P1", _GRAVE)] * p1_tickets + [("P3", _ROUTINE)] * others)
    ]


def write_table(path, tickets):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "label"), *((t.id, t.text, t.severity) for t in tickets)])
    return path


def event(kind, ticket_id, minute=0, **keys):
    return {"type": f"ticket.{kind}", "ticket_id": ticket_id, "at": f"2026-03-02T09:{minute:02}:00Z", **keys}


def reviewed_events(tickets):
    for each in tickets:
        yield event("classified", each.id, severity="P3", body=each.text)
        yield event("reviewed", each.id, 1, reviewer="a", severity=each.severity)


def write_lines(path, objects):
    path.write_text("".join(json.dumps(each) + "\n" for each in objects))
    return path


def run(*arguments, stdin=None):
    """The result of a command. A UserError is raised, not printed."""
    return CliRunner().invoke(build(arguments[:1]), list(map(str, arguments)), stdin, catch_exceptions=False)
