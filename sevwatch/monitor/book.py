"""The findings of one ticket, as its story is told."""

from collections.abc import Iterator

from sevwatch.detectors.mismatch import MISMATCH, UNDER
from sevwatch.model.findings import Finding, Kind, ReviewStatus
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant


class Book(dict[str, Finding]):
    """Findings by id. After a merge it also holds the merged ticket's, which the survivor now resolves."""

    __slots__ = ()

    def open(self, kinds: tuple[Kind, ...]) -> Iterator[Finding]:
        return (finding for finding in self.values() if finding.status == "open" and finding.kind in kinds)

    def enter(self, finding: Finding) -> Finding:
        """Add a finding. One that is open already keeps its first telling; a resolved one opens again."""
        earlier = self.get(finding.id)
        if earlier is not None and earlier.status == "open":
            return earlier
        self[finding.id] = finding
        return finding

    def enter_mismatch(self, finding: Finding) -> Finding | None:
        """Add a mismatch unless an equal or stronger one stands for its severity. A weaker one gives way."""
        if finding.kind not in UNDER:
            return self.enter(finding)
        for rival in list(self.values()):
            own = (rival.ticket_id, rival.cycle) == (finding.ticket_id, finding.cycle)
            if rival.kind not in UNDER or rival.expected != finding.expected:
                continue
            if rival.status == "open" and UNDER.index(rival.kind) <= UNDER.index(finding.kind):
                return None
            if own and UNDER.index(rival.kind) > UNDER.index(finding.kind):
                del self[rival.id]
        return self.enter(finding)

    def resolve(self, kinds: tuple[Kind, ...], at: Instant) -> None:
        for finding in self.open(kinds):
            resolve(finding, at)

    def reclassified(self, severity: Severity, at: Instant) -> None:
        for finding in self.open(MISMATCH):
            if _bears_out(severity, finding):
                resolve(finding, at)

    def reviewed(self, status: ReviewStatus, cycle: int) -> None:
        """Note a review that is not yet a ruling."""
        for finding in self._under_review(cycle):
            if finding.expert_review_status not in ("confirmed", "dismissed") or status == "disputed":
                finding.expert_review_status = status

    def ruled(self, severity: Severity, cycle: int, at: Instant) -> None:
        """A ruling confirms a mismatch and leaves it open, or dismisses and resolves it."""
        for finding in self._under_review(cycle):
            mismatch = finding.kind in MISMATCH
            confirmed = _bears_out(severity, finding) if mismatch else severity != finding.assigned
            finding.expert_review_status = "confirmed" if confirmed else "dismissed"
            if not (mismatch and confirmed):
                resolve(finding, at)

    def _under_review(self, cycle: int) -> list[Finding]:
        return [
            finding
            for finding in self.values()
            if finding.kind in (*MISMATCH, "low_confidence", "review_disagreement")
            and (finding.cycle == cycle or finding.status == "open")
        ]


def resolve(finding: Finding, at: Instant) -> None:
    if finding.status == "open":
        finding.status, finding.resolved_at = "resolved", max(at, finding.at)


def _bears_out(severity: Severity, mismatch: Finding) -> bool:
    expected = mismatch.expected or severity
    return severity >= expected if mismatch.kind == "overclassified" else severity <= expected
