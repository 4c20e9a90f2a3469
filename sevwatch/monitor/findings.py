"""The findings of one ticket, as its facts are applied."""

from collections.abc import Callable, Iterator, Mapping

from sevwatch.detectors.mismatch import MISMATCH, UNDER
from sevwatch.detectors.sla import Clock
from sevwatch.model.findings import Finding, Kind, ReviewStatus, TicketKind, finding_id
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE, NEVER, Instant, spell_duration

ABOUT_THE_CALL: tuple[TicketKind, ...] = ("low_confidence", "invalid_classification", "unclassified")

_Claim = tuple[Kind, Severity | None]
"""A finding's kind, and the severity that it expects."""


class TicketFindings(dict[str, Finding]):
    """Findings by id. After a merge it also holds the merged ticket's, which the survivor now resolves.

    Merges and reopenings can fill it with thousands, so what is done for every fact goes by the indexes.
    """

    __slots__ = ("_cycles", "_entered", "_open", "_owned")

    def __init__(self) -> None:
        self._entered: dict[_Claim, set[str]] = {}
        self._open: dict[_Claim, dict[str, Finding]] = {}
        """Findings are resolved in place, so some of these may no longer be open."""
        self._owned: dict[str | None, dict[str, Finding]] = {}
        self._cycles: dict[int | None, dict[str, Finding]] = {}

    def of_ticket(self, ticket_id: str) -> list[Finding]:
        return list(self._owned.get(ticket_id, {}).values())

    def has(self, kind: Kind, expected: Severity) -> bool:
        """Whether there is such a finding, open or not."""
        return bool(self._entered.get((kind, expected)))

    def enter(self, finding: Finding) -> Finding:
        """Add a finding. One that is open already keeps its first telling; a resolved one opens again."""
        earlier = self.get(finding.id)
        if earlier is not None and earlier.status == "open":
            return earlier
        self._put(finding)
        return finding

    def enter_mismatch(self, finding: Finding) -> Finding | None:
        """Add a mismatch unless an equal or stronger one stands for its severity. A weaker one gives way."""
        if finding.kind not in UNDER:
            return self.enter(finding)
        first_weaker = UNDER.index(finding.kind) + 1
        for kind in UNDER[first_weaker:]:
            if weaker := self.get(finding_id(kind, finding.ticket_id, finding.cycle, finding.expected)):
                self.remove(weaker)
        if any(self._has_open((kind, finding.expected)) for kind in UNDER[:first_weaker]):
            return None
        return self.enter(finding)

    def remove(self, finding: Finding) -> None:
        claim = finding.kind, finding.expected
        del self[finding.id], self._owned[finding.ticket_id][finding.id]
        del self._cycles[finding.cycle][finding.id]
        self._entered[claim].remove(finding.id)
        self._open.get(claim, {}).pop(finding.id, None)

    def joined(self, other: "TicketFindings") -> "TicketFindings":
        """The larger of the two, with the findings of both."""
        smaller, larger = sorted((other, self), key=len)
        for finding in smaller.values():
            larger._put(finding)
        return larger

    def more_probable(self, draft: Finding) -> None:
        """An open suspicion is told again from more probable evidence, and dated anew if it gets louder."""
        earlier = self.get(draft.id)
        if earlier and earlier.status == "open" and (draft.probability or 0) > (earlier.probability or 0):
            draft.expert_review_status = earlier.expert_review_status
            if draft.lane == earlier.lane:
                draft.at = earlier.at
            self._put(draft)

    def resolve(self, kinds: tuple[Kind, ...], at: Instant) -> None:
        for kind, expected in self._open_claims(kinds):
            for finding in self._take_open(kind, expected):
                resolve(finding, at)

    def reclassified(self, severity: Severity, at: Instant) -> None:
        for kind, expected in self._open_claims(MISMATCH):
            if _bears_out(severity, kind, expected):
                for finding in self._take_open(kind, expected):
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
            confirmed = _bears_out(severity, finding.kind, finding.expected) if mismatch else call_was_wrong
            finding.expert_review_status = "confirmed" if confirmed else "dismissed"
            if not (mismatch and confirmed):
                resolve(finding, at)

    def settle(self, clock: Clock, at: Instant) -> None:
        """Resolve warnings and misses that no longer ask for anything. A miss stays on record."""
        for kind, expected in self._open_claims(("sla_warning", "sla_missed")):
            if clock.severity and expected and clock.severity > expected:
                for finding in self._take_open(kind, expected):
                    resolve(finding, at)
            elif clock.met_at != NEVER:
                for finding in self._take_open(kind, expected):
                    resolve(finding, clock.met_at)
                    if kind == "sla_missed" and finding.due_at and clock.met_at > finding.due_at:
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

    def _put(self, finding: Finding) -> None:
        claim = finding.kind, finding.expected
        self[finding.id] = finding
        self._entered.setdefault(claim, set()).add(finding.id)
        self._open.setdefault(claim, {})[finding.id] = finding
        self._owned.setdefault(finding.ticket_id, {})[finding.id] = finding
        self._cycles.setdefault(finding.cycle, {})[finding.id] = finding

    def _open_claims(self, kinds: tuple[Kind, ...]) -> list[_Claim]:
        return [claim for claim in self._open if claim[0] in kinds]

    def _take_open(self, kind: Kind, expected: Severity | None) -> Iterator[Finding]:
        """The open findings of a claim, for the caller to resolve."""
        return (finding for finding in self._open.pop((kind, expected)).values() if finding.status == "open")

    def _has_open(self, claim: _Claim) -> bool:
        findings = self._open.get(claim, {})
        while findings and next(reversed(findings.values())).status != "open":
            findings.popitem()
        return bool(findings)

    def _under_review(self, cycle: int) -> list[Finding]:
        kinds: tuple[Kind, ...] = (*MISMATCH, "low_confidence", "review_disagreement")
        of_cycle = [finding for finding in self._cycles.get(cycle, {}).values() if finding.kind in kinds]
        others = (finding for claim in self._open_claims(kinds) for finding in self._open[claim].values())
        return of_cycle + [
            finding for finding in others if finding.status == "open" and finding.cycle != cycle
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


def _bears_out(severity: Severity, kind: Kind, expected: Severity | None) -> bool:
    expected = expected or severity
    return severity >= expected if kind == "overclassified" else severity <= expected
