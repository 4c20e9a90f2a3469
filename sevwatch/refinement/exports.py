"""The fix queue as a spreadsheet, and confirmed misses as a regression set for the agent's own team."""

from collections.abc import Callable, Iterator

from msgspec import json

from sevwatch.model.escaping import csv_row
from sevwatch.model.time import rfc3339
from sevwatch.refinement.fix_queue import Pattern, confirmed_families
from sevwatch.refinement.report import Gathered, OverrideReport
from sevwatch.refinement.taxonomy import FAMILIES, METHODS

_COLUMNS: dict[str, Callable[[Pattern], object]] = {
    "pattern": lambda p: p.pattern,
    "occurrences": lambda p: p.occurrences,
    "severity_score": lambda p: p.severity_score,
    "recovery_burden": lambda p: p.recovery_burden,
    "combined": lambda p: p.combined,
    "veto": lambda p: p.veto,
    "proposed": lambda p: p.proposed,
    "direction": lambda p: p.direction,
    "agents": lambda p: "; ".join(p.agents),
    "models": lambda p: "; ".join(p.models),
    "families": lambda p: "; ".join(p.tags.families),
    "methods": lambda p: "; ".join(p.tags.methods),
    "tickets": lambda p: "; ".join(example.ticket_id for example in p.examples),
    "example": lambda p: p.examples[0].text,
    "missed_p1": lambda p: p.missed_p1,
    "reasons": lambda p: "; ".join(p.reasons),
    "what_failed": lambda p: "; ".join(FAMILIES[family].what_failed for family in p.tags.families),
    "test_with": lambda p: "; ".join(METHODS[code].in_words for code in p.tags.methods),
}


def fix_queue_csv(report: OverrideReport) -> str:
    text = csv_row(("rank", *_COLUMNS))
    for rank, pattern in enumerate(report.fix_queue, 1):
        text += csv_row((rank, *(cell(pattern) for cell in _COLUMNS.values())))
    return text


def regression_set(gathered: Gathered) -> Iterator[bytes]:
    """A JSON line for each ticket that a ruling raised, and whose text is still kept."""
    for name, members in gathered.patterns().items():
        for override in members:
            if override.direction == "raised" and override.messages:
                opening, *later = dict.fromkeys((m.subject, m.body) for m in override.messages)
                case = {
                    "id": override.ticket_id,
                    "subject": opening[0],
                    "body": opening[1],
                    "later_messages": [body for _, body in later if body],
                    "fields": {k: v for m in override.messages for k, v in (m.fields or {}).items()},
                    "expected": override.ruling,
                    "agent_said": override.call,
                    "agent_id": override.version.agent,
                    "model": override.version.model or None,
                    "prompt_version": override.version.prompt or None,
                    "pattern": name,
                    "families": confirmed_families(override),
                    "reasons": override.reasons,
                    "ruled_at": rfc3339(override.at),
                }
                yield json.encode(case) + b"\n"
