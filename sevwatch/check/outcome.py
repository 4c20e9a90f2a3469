"""Judging a gathered history, and what comes of it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from sevwatch.check.accounts import Accounts
from sevwatch.check.gathering import FileHistory, Progress
from sevwatch.check.shares import Share, in_shares
from sevwatch.check.spill import PARTS
from sevwatch.check.surge_feed import FileFeed, PackedLetter, pack_letter
from sevwatch.check.sweep import labelled_surges, trend_findings
from sevwatch.check.tally import Tally, Texts, stated_probability
from sevwatch.detectors.estimates.audit_plan import AuditPlan, draw
from sevwatch.detectors.surges.label import Label
from sevwatch.detectors.surges.surge import Surge
from sevwatch.history.tickets import Past
from sevwatch.history.versions import list_open_tickets
from sevwatch.model.counts import Counts
from sevwatch.model.findings import Finding
from sevwatch.model.time import Instant, day_of
from sevwatch.monitor.counting import audit_increments
from sevwatch.monitor.sampling import plan_for
from sevwatch.rules import Rubric

Sink = Callable[[Finding, Texts], object]


@dataclass
class Outcome(Tally):
    rubric: Rubric
    accounts: Accounts
    first_at: Instant
    """`NEVER` if there was no event."""
    now: Instant
    too_late: int
    trends: list[Finding] = field(default_factory=list)
    surges: list[tuple[Surge, Label]] = field(default_factory=list)


@dataclass
class _Part:
    """What judging some tickets has to tell, beside its tally."""

    unused: list[tuple[int, str]] = field(default_factory=list)
    findings: list[tuple[Finding, Texts]] = field(default_factory=list)
    letters: list[PackedLetter] = field(default_factory=list)

    def set_aside(self, place: int, reason: str) -> None:
        self.unused.append((place, reason))


def conclude(
    history: FileHistory, audit_key: bytes = b"", sink: Sink | None = None, progress: Progress | None = None
) -> Outcome:
    """Judge every ticket. `sink` gets each finding, in no useful order."""
    outcome = Outcome(history.rubric, history.accounts, history.first_at, history.now, history.too_late)
    judged = in_shares(lambda share: _judge(history, share, bool(sink)), history.processes)
    with closing(FileFeed()) as feed:
        for done, result in enumerate(judged):
            if isinstance(result, Tally):
                outcome.add(result)
                continue
            feed.add(result.letters)
            for place, reason in result.unused:
                history.accounts.set_aside(place, reason)
            for finding, texts in result.findings:
                if sink:
                    sink(finding, texts)
            if progress:
                progress("Judging the tickets", done / PARTS)
        outcome.surges = labelled_surges(feed, history.rubric, history.now)
    if outcome.audited[False]:
        _draw_audits(history, outcome.counts, audit_key, unanswered_too=not outcome.audited[True])
    if outcome.tickets:
        outcome.trends = trend_findings(outcome.counts, history.rubric, history.last_at, history.now)
    list_open_tickets(outcome.trends, history)
    for finding in (*outcome.trends, *(surge.finding() for surge, _ in outcome.surges)):
        outcome.count(finding)
        if sink:
            sink(finding, {})
    return outcome


def _judge(history: FileHistory, share: Share, tell_findings: bool) -> Iterator[_Part | Tally]:
    tally, now = Tally(), history.now

    def take(tickets: Iterable[Past], part: _Part) -> _Part:
        for past in tickets:
            tally.take(past)
            # The survivor of a merge may have no event of its own.
            if past.ticket.facts:
                part.letters.append(pack_letter(past))
            if past.findings:
                quoted = (key for finding in past.findings for key in finding.text_keys())
                texts = {key: text for key in quoted if (text := history.text(past, key))}
                tally.take_findings(past, texts, now)
                if tell_findings:
                    part.findings += [(finding, texts) for finding in past.findings]
        return part

    for index in range(share.first, PARTS, share.of):
        part = _Part()
        yield take(history.alone(index, part.set_aside), part)
    if share.first == 0:
        part = _Part()
        yield take(history.linked(part.set_aside), part)
    yield tally


def _draw_audits(history: FileHistory, counts: Counts, key: bytes, *, unanswered_too: bool) -> None:
    """Make the service's draw. Where the file states probabilities, it came from another draw than ours."""
    plans: dict[int, AuditPlan] = {}
    for past in history.tickets():
        state = past.state
        counted = unanswered_too or bool(state.panel and state.panel.audits)
        if state.first_call and state.stratum and counted and not stated_probability(past):
            day = day_of(state.first_call.at)
            if day not in plans:
                plans[day] = plan_for(day, counts, history.rubric.policy.reviews)
            place = draw(plans[day], key, past.ticket.id, state.stratum)
            if place.drawn:
                counts.apply(audit_increments(state, place.probability))
