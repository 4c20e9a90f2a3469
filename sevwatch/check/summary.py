"""The figures of an outcome, shared by the terminal, the JSON summary and the HTML report."""

from collections import Counter
from typing import Any, NamedTuple

from msgspec import to_builtins

from sevwatch.check.outcome import Outcome
from sevwatch.detectors.estimates.figures import overrides, rule_mismatch_rate, severity_changes
from sevwatch.detectors.estimates.metrics import five_metrics
from sevwatch.detectors.surges.label import surge_json
from sevwatch.model.counts import Called, Found
from sevwatch.model.findings import KINDS
from sevwatch.model.time import DAY, NEVER, rfc3339
from sevwatch.rules.unseen import unseen_names

BY_REVIEW = "(a reviewer said P1)"
BY_CLOCK = "(a P1 missed its deadline)"
BY_SURGE = "(a surge of tickets)"


class Pages(NamedTuple):
    cause: str
    """A rule's id, `BY_REVIEW`, `BY_CLOCK` or `BY_SURGE`."""
    pages: int
    per_day: float


def days_covered(outcome: Outcome) -> float:
    """From the day of the first call or miss to the last's, so that a late update does not thin the rates."""
    starts = [start for start, _, _ in outcome.counts.dated(Called)]
    starts += (at for at, cell, _ in outcome.counts.dated(Found) if cell.kind == "critical_underclassified")
    return (max(starts) - min(starts)) / DAY + 1 if starts else 1.0


def pages_by_rule(outcome: Outcome) -> list[Pages]:
    """Most first. A ticket that fires two rules is under both, and pages once."""
    pages: Counter[str] = Counter()
    for cell, amount in outcome.counts.summed(Found).items():
        if cell.lane == "page" and cell.kind != "sla_missed" and cell.rule:
            pages[cell.rule] += amount.n
        elif cell.lane == "page" and cell.kind == "sla_missed" and not cell.rule:
            pages[BY_CLOCK] += amount.n
    pages[BY_REVIEW] = outcome.paged_by_review
    pages[BY_SURGE] = sum(surge.lane == "page" for surge, _ in outcome.surges)
    days = days_covered(outcome)
    return [Pages(cause, n, n / days) for cause, n in sorted(pages.items(), key=lambda p: (-p[1], p[0])) if n]


def headline_without_text(outcome: Outcome) -> str | None:
    """What stands in for the count of likely missed P1s where that count would say nothing of the tickets."""
    if outcome.accounts.text_checked:
        return None
    if not outcome.likely_misses:
        return "No text was checked, so missed P1s could not be looked for"
    return f"No text was checked. Likely missed P1s, from fields and rulings alone: {outcome.likely_misses:,}"


def notes(outcome: Outcome) -> list[str]:
    """Assumptions made, and the checks that this input cannot support."""
    files, called = outcome.accounts.files, outcome.counts.summed(Called)
    said = [f"{file.name}: {note}" if len(files) > 1 else note for file in files for note in file.notes]
    said += _untimed(outcome)
    if unchecked := sum(amount.n for cell, amount in called.items() if cell.stratum.unchecked):
        said.append(
            f"Unchecked, being in a language the rubric does not cover: {unchecked:,} of the tickets."
        )
    said += [
        f"The field {name} was unreadable, and so unknown, on {n:,} of the tickets."
        for name, n in outcome.unreadable.most_common()
    ]
    said += unseen_names(outcome.rubric, outcome.accounts.fields, "event")
    if outcome.too_late:
        said.append(f"Not applied, being dated after --until: {outcome.too_late:,} of the events.")
    return said


def _untimed(outcome: Outcome) -> list[str]:
    """A table of tickets without escalation times has a note of its own."""
    accounts = outcome.accounts
    of_events = any(file.timed_from is None for file in accounts.files)
    if not (outcome.tickets and of_events and outcome.rubric.policy.sla.track == "auto"):
        return []
    if accounts.timed_from == NEVER:
        return ["The SLA is not measured: no event is an escalation, a status or a staff message."]
    if outcome.untimed:
        return [
            f"The SLA is not measured on {outcome.untimed:,} of the tickets. They were due before the first"
            f" escalation, status or staff message, at {rfc3339(int(accounts.timed_from))}."
        ]
    return []


def summary(outcome: Outcome) -> dict[str, Any]:
    accounts, counts = outcome.accounts, outcome.counts
    empty = outcome.first_at == NEVER
    return {
        "input": accounts.totals(),
        "files": [{"name": file.name, "format": file.format} for file in accounts.files],
        "first_rejected": [
            {"file": r.file, "row": r.row, "reason": r.reason} for r in accounts.first_rejected
        ],
        "from": None if empty else rfc3339(outcome.first_at),
        "until": None if empty else rfc3339(outcome.now),
        "rubric_version": outcome.rubric.version,
        "tickets": outcome.tickets,
        "text_checked": accounts.text_checked,
        "findings": {kind: outcome.findings[kind] for kind in KINDS},
        "surges": [surge_json(*each) for each in outcome.surges],
        "pages_by_rule": [pages._asdict() for pages in pages_by_rule(outcome)],
        "rule_mismatches": to_builtins(rule_mismatch_rate(counts)),
        "overrides": to_builtins(overrides(counts)),
        "severity_changes": to_builtins(severity_changes(counts)),
        "metrics": to_builtins(five_metrics(counts, outcome.rubric.policy)),
        "unreadable_fields": dict(outcome.unreadable.most_common()),
        "notes": notes(outcome),
    }
