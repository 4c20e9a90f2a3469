"""The findings of one ticket, as its story is told."""

from collections.abc import Callable, Iterator, Mapping

from sevwatch.detectors.mismatch import MISMATCH, UNDER
from sevwatch.detectors.sla import Clock
from sevwatch.model.findings import Finding, Kind, ReviewStatus, TicketKind
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE, NEVER, Instant, spell_duration

ABOUT_THE_CALL: tuple[TicketKind, ...] = ("low_confidence", "invalid_classification", "unclassified")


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

    def more_probable(self, draft: Finding) -> None:
        """An open suspicion is told again from more probable evidence, and dated anew if it gets louder."""
        earlier = self.get(draft.id)
        if earlier and earlier.status == "open" and (draft.probability or 0) > (earlier.probability or 0):
            draft.expert_review_status = earlier.expert_review_status
            if draft.lane == earlier.lane:
                draft.at = earlier.at
            self[draft.id] = draft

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

    def ruled(
        self,
        severity: Severity,
        cycle: int,
        at: Instant,
        *,
        call_upheld: bool = False,
        only_open: bool = False,
    ) -> None:
        """A ruling confirms a mismatch and leaves it open, or dismisses and resolves it."""
        for finding in self._under_review(cycle):
            if only_open and finding.status != "open":
                continue
            mismatch, call_was_wrong = (
                finding.kind in MISMATCH,
                severity != finding.assigned and not call_upheld,
            )
            confirmed = _bears_out(severity, finding) if mismatch else call_was_wrong
            finding.expert_review_status = "confirmed" if confirmed else "dismissed"
            if not (mismatch and confirmed):
                resolve(finding, at)

    def settle(self, clock: Clock, at: Instant) -> None:
        """Resolve warnings and misses that no longer ask for anything. A miss stays on record."""
        for finding in self.open(("sla_warning", "sla_missed")):
            if clock.severity and finding.expected and clock.severity > finding.expected:
                resolve(finding, at)
            elif clock.met_at != NEVER:
                resolve(finding, clock.met_at)
                if finding.kind == "sla_missed" and finding.due_at and clock.met_at > finding.due_at:
                    _note_lateness(finding, clock, finding.due_at)

    def hold_pages(self, waits: Mapping[str, float], reached: Callable[[Instant], bool]) -> None:
        """Where a category asks for consensus first, its page waits for a ruling or the time-out."""
        for finding in self.values() if waits else ():
            asked = [waits[tag] for tag in finding.categories if tag in waits]
            if asked and finding.kind in MISMATCH and finding.lane == "page":
                timeout = finding.at + min(asked)
                in_time = (finding.resolved_at or NEVER) <= timeout or not reached(timeout)
                if in_time and finding.expert_review_status != "confirmed":
                    finding.lane = "notify"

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


def _note_lateness(finding: Finding, clock: Clock, due: Instant) -> None:
    finding.details["late_minutes"] = round((clock.met_at - due) / MINUTE, 1)
    finding.summary += f" Met {spell_duration(clock.met_at - due)} late"
    if clock.corrected_at is not None and clock.corrected_at <= clock.met_at:
        finding.details["minutes_since_correction"] = round((clock.met_at - clock.corrected_at) / MINUTE, 1)
        finding.summary += f", {spell_duration(clock.met_at - clock.corrected_at)} after the correction"
    finding.summary += "."


def _bears_out(severity: Severity, mismatch: Finding) -> bool:
    expected = mismatch.expected or severity
    return severity >= expected if mismatch.kind == "overclassified" else severity <= expected
