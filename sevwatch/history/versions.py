"""After a shift in behaviour: the tickets to look at again, and the versions that still behave so."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import structs

from sevwatch.detectors.recovery import CompletedCall
from sevwatch.detectors.shift import compare_versions, comparisons
from sevwatch.history.tickets import History
from sevwatch.model.counts import Counts
from sevwatch.model.facts import Version
from sevwatch.model.findings import Finding

MOST_LISTED = 500


def version_of(shift: Finding) -> Version:
    details = shift.details
    return Version(shift.agent_id or "", details.get("model") or "", details.get("prompt_version") or "")


def open_tickets(history: History, versions: Iterable[Version]) -> dict[Version, list[str]]:
    """For each version, the unresolved tickets whose standing call it made, oldest first."""
    found: dict[Version, list[tuple[float, str]]] = {version: [] for version in versions}
    for past in history.tickets() if found else ():
        state = past.state
        if (
            state.call
            and state.call.version in found
            and not (state.done or state.merged_into or state.synthetic)
        ):
            found[state.call.version].append((state.received, past.ticket.id))
    return {version: [ticket_id for _, ticket_id in sorted(own)] for version, own in found.items()}


def listing(ticket_ids: list[str]) -> dict[str, Any]:
    return {"open_tickets": ticket_ids[:MOST_LISTED], "open_ticket_count": len(ticket_ids)}


def list_open_tickets(findings: Iterable[Finding], history: History) -> None:
    """Add its version's open tickets to the details of each `behaviour_shift`."""
    shifts = [finding for finding in findings if finding.kind == "behaviour_shift"]
    found = open_tickets(history, map(version_of, shifts))
    for shift in shifts:
        shift.details = shift.details | listing(found[version_of(shift)])


def mark_shifted(calls: Sequence[CompletedCall], counts: Counts) -> list[CompletedCall]:
    """A call fails if its version is unlike the one before the first shift. Until known, it says nothing.

    Comparing each version with its neighbour would call a return to the old behaviour a shift, and a
    second faulty version sound.
    """
    first = next((comparison for comparison in comparisons(counts) if comparison.shifted), None)
    if first is None:
        return list(calls)
    began = min((call.placed for call in calls if call.version == first.version), default=first.first_day)
    failed: dict[Version, bool | None] = {first.previous: False, first.version: True}
    others = {call.version for call in calls} - failed.keys()
    for comparison in compare_versions(counts, others, first.previous):
        failed[comparison.version] = comparison.shifted if comparison.differences else None
    return [
        structs.replace(call, failed=failed[call.version])
        if call.failed is False and call.placed >= began
        else call
        for call in calls
    ]
