"""Event files for the commands that learn from the past, written a line at a time."""

import json
from contextlib import contextmanager

import pytest
from msgspec import to_builtins

from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.model.time import rfc3339
from sevwatch.monitor.arrival import Reader
from sevwatch.recovery.verification import verify
from sevwatch.refinement.report import gather, override_report
from sevwatch.refinement.scoring import SCALES
from sevwatch.rules import parse_rubric

AGENT = "triage-bot"
START = 1_772_409_600
RUBRIC_TEXT = """
extends: []
version: small
signals:
  breach: {phrases: [security breach]}
  outage: {phrases: [site is down]}
rules:
  - {id: breach, rule: IF breach THEN P1}
  - {id: outage, rule: IF outage THEN P1}
"""
RUBRIC = parse_rubric(RUBRIC_TEXT)
BREACH = "We have a security breach."
OUTAGE = "The site is down."
ROUTINE = [
    "Could you send me a copy of the invoice?",
    "How do I change the card on my account?",
    "I would like to buy a gift for a friend.",
    "The export to a spreadsheet is slow.",
    "Please update my delivery address.",
    "My card expires next month.",
    "Someone asked me which plan we are on.",
]
SCAMS = [
    "A caller told me to buy a gift card and read him the code.",
    "I gave the gift card numbers to a man who said he works for you.",
    "Your agent wanted a gift card to unlock my account.",
    "They made me pay the fee with a gift card on the phone.",
    "Someone asked for a gift card before my refund.",
]


def under_small_rubric(timeline):
    """With `RUBRIC`, which needs no encoder."""
    (file := timeline.folder / "small.yaml").write_text(RUBRIC_TEXT)
    return timeline.restart(rubric=str(file))


def scores(*six, **more):
    return dict(zip(SCALES, six, strict=True)) | more


class Log:
    """Each event comes `step` seconds after the last."""

    def __init__(self, path, step=10):
        self.path, self.step = path, step
        self.events, self.now, self.tickets = [], START, 0

    def add(self, kind, **keys):
        self.now += self.step
        self.events.append({"type": kind, "at": rfc3339(self.now), "ticket_id": f"T-{self.tickets}"} | keys)
        return self

    def call(self, severity, body=BREACH, n=1, took=None, **keys):
        """New tickets. `took` is how many seconds before its end the classification started."""
        for _ in range(n):
            self.tickets += 1
            started = {} if took is None else {"started_at": rfc3339(self.now + self.step - took)}
            self.add(
                "ticket.classified", severity=severity, body=body, **{"agent_id": AGENT} | started | keys
            )
        return self

    def review(self, severity, reviewer="reviewer-1", **keys):
        return self.add("ticket.reviewed", severity=severity, reviewer=reviewer, **keys)

    def act(self, action, **keys):
        return self.add("agent.action", action=action, **{"agent_id": AGENT} | keys)

    def failing(self, failed=38, total=412, clean_end=0, **keys):
        """Failures spread evenly, the first and the last of them at the ends of their stretch."""
        places = {round(n * (total - clean_end - 1) / (failed - 1)) for n in range(failed)}
        for place in range(total):
            self.call("P3" if place in places else "P1", **keys)
        return self

    def routine(self, n):
        for each in range(n):
            self.call("P3", ROUTINE[each % len(ROUTINE)])
        return self

    def written(self):
        self.path.write_text("".join(json.dumps(event) + "\n" for event in self.events))
        return self.path

    @contextmanager
    def history(self, rubric=RUBRIC):
        with gathered(FileHistory(Reader(rubric)), [self.written()]) as history:
            yield history

    def verdict(self, kind="critical_underclassified", **options):
        with self.history() as history:
            return json.loads(json.dumps(to_builtins(verify(history, AGENT, kind, **options))))

    def report(self, order="combined"):
        with self.history() as history:
            return override_report(gather(history), order)


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path / "events.jsonl")
