"""What the rules in shadow would have done, counted only under their present wording."""

from collections import Counter
from typing import Literal, NamedTuple

from msgspec import Struct

from sevwatch.history.tickets import StoredHistory
from sevwatch.model.counts import Shadowed, days
from sevwatch.model.time import DAY, Instant, day_of, rfc3339
from sevwatch.refinement.backtest import days_between
from sevwatch.refinement.patches import shadow_rules, wording_of
from sevwatch.refinement.rubric_changes import adoptions
from sevwatch.store.transaction import read_counts
from sevwatch.streams.live import Live

_DAYS = 90

ShadowFigure = Literal["matched", "findings", "confirmed", "dismissed"]


class ShadowRecord(Struct, frozen=True):
    rule: str
    text: str
    matched: int
    findings: int
    findings_per_day: float
    confirmed: int
    dismissed: int
    since: str
    """When it went into shadow as it is worded now."""


class _Trial(NamedTuple):
    """The latest versions, which all have one rule in shadow and word it alike."""

    rule: str
    digests: set[str]
    since: Instant
    rewritten: bool

    def figures_of(self, day: Instant, cell: Shadowed) -> list[ShadowFigure]:
        # Earlier releases counted without the version, so there the day decides.
        unversioned = not cell.rubric and (not self.rewritten or day > self.since)
        if cell.rule != self.rule or not (cell.rubric in self.digests or unversioned):
            return []
        holds: dict[ShadowFigure, bool] = {
            "matched": True,
            "findings": cell.above_call,
            "confirmed": cell.confirmed is True,
            "dismissed": cell.confirmed is False,
        }
        return [figure for figure, held in holds.items() if held]


def shadow_records(deployment: Live[object]) -> list[ShadowRecord]:
    rubric, now, records = deployment.loop.rubric(), deployment.now(), []
    cells = list(read_counts(deployment.store, days(now - _DAYS * DAY, now)).dated(Shadowed))
    for rule in shadow_rules(rubric):
        trial, first = _trial(deployment, rule), now
        tally: Counter[ShadowFigure] = Counter()
        for day, cell, amount in cells:
            for figure in trial.figures_of(day, cell):
                tally[figure] += amount.n
                first = min(first, day)
        start = max(min(first, trial.since), now - _DAYS * DAY)
        record = ShadowRecord(
            rule,
            rubric.rules[rule].text,
            tally["matched"],
            tally["findings"],
            round(tally["findings"] / days_between(start, now), 2),
            tally["confirmed"],
            tally["dismissed"],
            rfc3339(int(trial.since)),
        )
        records.append(record)
    return records


def shadow_tickets(deployment: Live[object], rule: str, figure: ShadowFigure) -> list[str]:
    """Those behind a figure of a rule's record, the latest first."""
    loop, now, trial = deployment.loop, deployment.now(), _trial(deployment, rule)
    # Tickets are listed by the day on which their last event arrived.
    history = StoredHistory(loop.store, loop.rubrics, loop.rubric(), now, low=day_of(trial.since) - DAY)
    found = []
    for past in history.tickets():
        counted = (each for each in past.ticket.increments if each.start >= day_of(now - _DAYS * DAY))
        if any(
            type(each.cell) is Shadowed and figure in trial.figures_of(each.start, each.cell)
            for each in counted
        ):
            found.append((past.state.received, past.ticket.id))
    return [ticket_id for _, ticket_id in sorted(found, reverse=True)]


def _trial(deployment: Live[object], rule: str) -> _Trial:
    wording, since = wording_of(deployment.loop.rubric(), rule), deployment.now()
    digests: set[str] = set()
    for adoption in reversed(adoptions(deployment)):
        rubric = deployment.loop.rubrics[adoption.digest]
        if rule not in shadow_rules(rubric) or wording_of(rubric, rule) != wording:
            return _Trial(rule, digests, since, rule in rubric.rules)
        digests.add(adoption.digest)
        since = adoption.at
    return _Trial(rule, digests, since, False)
