"""The fix queue as a spreadsheet, and confirmed misses as a regression set for the agent's own team."""

from collections.abc import Iterable, Iterator

from msgspec import json

from sevwatch.model.escaping import csv_header, csv_row
from sevwatch.model.time import rfc3339
from sevwatch.refinement.fix_queue import confirmed_families
from sevwatch.refinement.report import Gathered, OverrideReport
from sevwatch.refinement.taxonomy import FAMILIES, METHODS


def fix_queue_csv(report: OverrideReport) -> str:
    columns = ("pattern", "occurrences", "severity_score", "recovery_burden", "combined", "veto", "proposed")
    text = csv_header(
        (
            "rank",
            *columns,
            "direction",
            "agents",
            "models",
            "families",
            "methods",
            "tickets",
            "example",
            "missed_p1",
            "reasons",
            "what_failed",
            "test_with",
        )
    )
    for rank, pattern in enumerate(report.fix_queue, 1):
        tickets = [example.ticket_id for example in pattern.examples]
        lists: tuple[Iterable[str], ...] = (
            pattern.agents,
            pattern.models,
            pattern.tags.families,
            pattern.tags.methods,
            tickets,
        )
        figures = (getattr(pattern, column) for column in columns)
        row = (rank, *figures, pattern.direction, *map("; ".join, lists), pattern.examples[0].text)
        faults = (FAMILIES[family].what_failed for family in pattern.tags.families)
        methods = (METHODS[code].in_words for code in pattern.tags.methods)
        in_words = map("; ".join, (pattern.reasons, faults, methods))
        text += csv_row((*row, pattern.missed_p1, *in_words))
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
