"""The override report: where reviewers keep correcting the agent, and which rules they keep dismissing."""

import heapq
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from sevwatch.detectors.mismatch import MISMATCH
from sevwatch.history.tickets import History, Past
from sevwatch.history.wording import messages_of
from sevwatch.model.counts import Counts, Found
from sevwatch.model.identity import identity
from sevwatch.model.severity import is_missed_p1
from sevwatch.model.time import Instant, rfc3339
from sevwatch.refinement.fix_queue import ORDERS, Order, Pattern, pattern_of, ranked
from sevwatch.refinement.overrides import Override, notes_of, override_of
from sevwatch.refinement.patterns import group
from sevwatch.refinement.scoring import WEIGHTS_VERSION, Note, ScoreAgreement, score_agreement, settle
from sevwatch.rules.labelled import LabelledMessage

USUAL_SAMPLE = 1000

Total = Literal["tickets", "raised", "lowered", "reverted", "missed_p1"]
COUNTED_IN: Mapping[Total, Callable[[Override], bool]] = {
    "tickets": lambda override: True,
    "raised": lambda override: override.direction == "raised",
    "lowered": lambda override: override.direction == "lowered",
    "reverted": lambda override: override.direction == "reverted",
    "missed_p1": lambda override: is_missed_p1(override.call, override.ruling),
}


class Totals(Struct, frozen=True):
    tickets: int
    raised: int
    lowered: int
    reverted: int
    """A later ruling went back to the agent's call. These are in no pattern."""
    missed_p1: int


class RuleRecord(Struct, frozen=True):
    rule: str
    findings: int
    confirmed: int
    dismissed: int


class Dispute(Struct, frozen=True):
    ticket_id: str
    scores: dict[str, dict[str, int]]
    """For each score that differs, what each reviewer gave."""


class OverrideReport(Struct, frozen=True, kw_only=True):
    since: str | None
    until: str
    rubric_version: str
    weights_version: str
    overrides: Totals
    order: Order
    fix_queue: list[Pattern]
    orders: dict[Order, list[str]]
    rules: list[RuleRecord]
    agreement: ScoreAgreement
    to_adjudicate: list[Dispute]


@dataclass
class Gathered:
    """All that a report is made from."""

    since: Instant
    now: Instant
    rubric_version: str
    overrides: list[Override] = field(default_factory=list)
    usual: list[tuple[LabelledMessage, ...]] = field(default_factory=list)
    """A sample of the tickets that were not overridden."""
    findings: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    """Mismatches, by rule and review status."""

    def count_findings(self, counts: Counts) -> None:
        """Take the rules' findings from a deployment's counts, which cover tickets that were not read."""
        self.findings.clear()
        for cell, amount in counts.summed(Found).items():
            if cell.rule and cell.kind in MISMATCH:
                self.findings[cell.rule, cell.review] += amount.n

    def patterns(self) -> dict[str, list[Override]]:
        return group([each for each in self.overrides if each.direction != "reverted"], self.usual)


def gather(history: History, since: Instant = -math.inf) -> Gathered:
    gathered = Gathered(since, history.now, history.rubric.version)
    usual: list[tuple[int, str, tuple[LabelledMessage, ...]]] = []
    merged: defaultdict[str, list[Note]] = defaultdict(list)
    for past in history.tickets():
        with history.sparing(past):
            if past.state.synthetic:
                continue
            gathered.findings.update(rule_findings(past, since))
            if override := override_of(past):
                gathered.overrides += [override] * (override.at >= since)
            elif past.state.merged_into:
                merged[past.state.merged_into] += notes_of(past)
            else:
                # The hash picks the same sample in whatever order the tickets come.
                rank = zlib.crc32(past.ticket.id.encode(errors="replace"))
                if (len(usual) < USUAL_SAMPLE or rank > usual[0][0]) and (messages := messages_of(past)):
                    push = heapq.heappush if len(usual) < USUAL_SAMPLE else heapq.heappushpop
                    push(usual, (rank, past.ticket.id, messages))
    for override in gathered.overrides:
        own = {identity(note.reviewer) for note in override.notes}
        override.notes.extend(
            n for n in merged.get(override.ticket_id, ()) if identity(n.reviewer) not in own
        )
    gathered.overrides.sort(key=lambda override: (override.at, override.ticket_id))
    gathered.usual = [messages for _, _, messages in usual]
    return gathered


def override_report(gathered: Gathered, order: Order = "combined") -> OverrideReport:
    overrides = gathered.overrides
    patterns = [pattern_of(name, members) for name, members in gathered.patterns().items()]
    return OverrideReport(
        since=rfc3339(gathered.since) if math.isfinite(gathered.since) else None,
        until=rfc3339(gathered.now),
        rubric_version=gathered.rubric_version,
        weights_version=WEIGHTS_VERSION,
        overrides=Totals(**{total: sum(map(counted, overrides)) for total, counted in COUNTED_IN.items()}),
        order=order,
        fix_queue=ranked(patterns, order),
        orders={each: [pattern.pattern for pattern in ranked(patterns, each)] for each in ORDERS},
        rules=_rule_records(gathered.findings),
        agreement=score_agreement([override.notes for override in overrides]),
        to_adjudicate=[dispute for override in overrides if (dispute := _dispute(override)).scores],
    )


def rule_findings(past: Past, since: Instant) -> Iterable[tuple[str, str | None]]:
    mismatches = (each for each in past.findings if each.kind in MISMATCH and each.at >= since)
    return ((rule, finding.expert_review_status) for finding in mismatches for rule in finding.rules)


def _rule_records(findings: Counter[tuple[str, str | None]]) -> list[RuleRecord]:
    totals: Counter[str] = Counter()
    for (rule, _), n in findings.items():
        totals[rule] += n
    records = [
        RuleRecord(rule, n, findings[rule, "confirmed"], findings[rule, "dismissed"])
        for rule, n in totals.items()
    ]
    return sorted(records, key=lambda record: (-record.dismissed, -record.findings, record.rule))


def _dispute(override: Override) -> Dispute:
    notes = override.notes
    return Dispute(
        override.ticket_id,
        {key: {n.reviewer: n.scores[key] for n in notes if key in n.scores} for key in settle(notes)[1]},
    )
