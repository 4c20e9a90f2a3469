"""However the same events are delivered, the final findings and counts are the same, live or from a file."""

import json
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.check.outcome import conclude
from sevwatch.model.counts import Audited
from sevwatch.model.time import rfc3339
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import parse_rubric
from sevwatch.store.transaction import read_counts, stored_buckets
from tests.support.timeline import ROUTINE, TAKEOVER, Timeline

START = 1_772_442_000
END = START + 4 * 86400
RUBRIC = """
sla:
  track: all
  pause_while_pending: [P2, P3]
  calendar: {applies_to: [P3], hours: {mon-fri: ["09:00-17:00"]}}
reviews: {consensus_before_paging: {financial: 10m}}
"""
one_of = st.sampled_from
tickets = one_of(["a", "b", "c"])
severities = one_of(["P1", "P2", "P3", "P4"])
bodies = one_of(
    [
        ROUTINE,
        TAKEOVER,
        "Thanks, it is fixed.",
        "Still not working.",
        "> We were hacked",
        "I am furious!",
        "Someone used my card without my permission.",
    ]
)
fields = one_of([{}, {"order_value": 2000}, {"order_value": "n/a"}])
authors = one_of(["customer", "staff", "bot"])


def kind(name, **keys):
    minutes = one_of([0, 1, 5, 20, 30, 31, 240, 300, 1500, 3000])
    at = minutes.map(lambda minute: rfc3339(START + 60 * minute))
    return st.fixed_dictionaries({"type": st.just(f"ticket.{name}"), "ticket_id": tickets, "at": at} | keys)


streams = st.lists(
    st.one_of(
        kind("opened", body=bodies, fields=fields),
        kind(
            "classified",
            severity=severities | st.just("P7"),
            body=bodies,
            confidence=one_of([0.4, 0.9, None]),
        ),
        kind("classified", severity=st.just("P3")),
        kind("message", body=bodies, author=authors),
        kind("escalated"),
        kind("status", status=one_of(["open", "pending", "resolved"]), author=authors),
        kind("merged", into=tickets),
        kind(
            "reviewed",
            reviewer=one_of(["x", "y", "z"]),
            severity=severities,
            role=one_of(["reviewer", "expert"]),
            purpose=one_of(["override", "calibration"]),
            cause=one_of([None, None, "agent_error", "severity_changed"]),
        ),
    ),
    min_size=3,
    max_size=16,
)


def cells(counts):
    return {
        (bucket, cell): (amount.n, amount.total)
        for bucket, held in counts.buckets.items()
        for cell, amount in held.items()
        if amount.n and not isinstance(cell, Audited)
    }


@pytest.fixture(scope="module")
def rubric():
    """Read once, by the service too: reading the shipped files takes far longer than an example."""
    rubric = parse_rubric(f"extends: [default]\n{RUBRIC}")
    with patch("sevwatch.runtime.deployment.load_rubric", return_value=rubric):
        yield rubric


def from_a_file(folder, rubric, events):
    path = folder / "events.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    found = {}
    history = FileHistory(Reader(rubric), until=END)
    with gathered(history, [path]):
        outcome = conclude(history, sink=lambda finding, _: found.update({finding.id: finding}))
    return {key: finding for key, finding in found.items() if finding.ticket_id}, cells(outcome.counts)


@settings(max_examples=80)
@given(streams, st.randoms(use_true_random=False))
def test_duplicates_order_batch_size_and_restarts_change_nothing_and_check_agrees(rubric, events, random):
    delivered = events + random.choices(events, k=random.randint(0, 5))
    random.shuffle(delivered)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        live = Timeline(folder).rubric(RUBRIC).advance_to(START + 3000 * 60 - 86400)
        waiting = list(delivered)
        while waiting:
            size = random.randint(1, 6)
            live.send(*waiting[:size])
            del waiting[:size]
            live.advance_to(min(END, live.wall + random.choice([0, 600, 20_000])))
            if random.random() < 0.1:
                live.restart()
        live.advance_to(END)
        store = live.deployment.store
        served = (
            {finding.id: finding for finding in live.findings()},
            cells(read_counts(store, stored_buckets(store))),
        )
        live.close()

        assert served == from_a_file(folder, rubric, events)
        with patch("sevwatch.check.spill.IN_MEMORY", 2):
            assert served == from_a_file(folder, rubric, delivered)
