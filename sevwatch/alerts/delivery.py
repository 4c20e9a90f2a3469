"""One incident at one destination: what it was told, and what to tell it next.

Nothing queues messages. The next one is always worked out from the incident as it stands, so they cannot
overtake each other, and what is resolved before it was sent is never sent.

- A send is claimed in the store first. A claim that runs out was a send with an unknown outcome.
- Such a send may still land, even after a later one. Where repeats are harmless, the later state is
  therefore repeated a few times: a trigger that lands after its resolve is resolved again.
- A pager stays quiet about a key that it knows, so each ring has its own. Earlier rings stay open until
  they are acknowledged or resolved with the incident: ending one would restart the pager's escalation.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from sevwatch.alerts.incidents import DesiredState, Incident, Status
from sevwatch.failures.repairs import Failure, RepairStep, decide
from sevwatch.model.time import DAY, MINUTE, Instant
from sevwatch.streams.http_client import Unanswered

Action = Literal["trigger", "update", "edit", "remark", "acknowledge", "resolve", "note", "repeat"]
"""An update notifies people and an edit does not. A repeat says again what was said last."""
Result = Literal["sent", "dry_run", "retrying", "failed"]

_SHARE_FOR_THE_REST = 0.7
GIVE_UP_AFTER = 3 * DAY
_ECHOES = (10.0, MINUTE, 5 * MINUTE)
_DOUBT_LASTS = 10 * MINUTE
_FIRST_REST, _LONGEST_REST = 15.0, 5 * MINUTE
_FIRST_GAP, _LONGEST_GAP = 10.0, 15 * MINUTE
_MOST_ATTEMPTS_KEPT = 20


class Traits(NamedTuple):
    """What a kind of destination can do."""

    most: int
    seconds: float
    """It takes `most` messages in this many seconds."""
    edits: bool = False
    chat: bool = False
    repeats: bool = False
    """Saying the same again disturbs nobody."""
    forgets_after: float | None = None
    """An open alert must be repeated this often."""
    resolves_again: tuple[float, ...] = ()
    """It may miss a resolve, which is therefore repeated after these many seconds."""
    pager: bool = False
    """It rings once for each key, and keeps each open until told otherwise."""


class Attempt(Struct, frozen=True):
    at: Instant
    action: Action
    result: Result
    error: str | None = None


class Claim(Struct, frozen=True):
    id: str
    until: Instant
    action: Action
    wanted: DesiredState
    revision: int
    remarked_at: Instant
    earlier_ring: int | None = None


class Delivery(Struct, omit_defaults=True):
    incident: str
    destination: str
    ticket_id: str | None = None
    told: Claim | None = None
    told_at: Instant = 0.0
    updates: int = 0
    handle: dict[str, str] = {}
    """The destination's own notes, such as the id of a message to edit."""
    claim: Claim | None = None
    unsure: bool = False
    """A send since the last good one has an unknown outcome."""
    doubts: dict[Status, Instant] = {}
    """When a send of each status last had an unknown outcome."""
    echoes: tuple[Instant, ...] = ()
    trace: tuple[RepairStep, ...] = ()
    not_before: Instant = 0.0
    failing_since: Instant | None = None
    rounds: int = 0
    """How often the failure table has given up since the last good send."""
    abandoned: int | None = None
    """The revision of the incident that is no longer tried."""
    attempts: tuple[Attempt, ...] = ()
    ring: int = 1
    ring_since: Instant | None = None
    """The `since` of what was last sent, or tried, under this ring."""
    earlier_rings: dict[int, Status] = {}
    """Those that a pager may still have open, with the status that each was last given."""

    @property
    def shown(self) -> bool:
        return self.told is not None and self.told.wanted.live

    def shows(self, wanted: DesiredState) -> bool:
        """Whether it is open there and, for a page, has rung for this call."""
        return self.told is not None and self.shown and not _rings(wanted, self.told.wanted.since)


class Next(NamedTuple):
    action: Action
    due: Instant
    earlier_ring: int | None = None


def next_send(delivery: Delivery, incident: Incident, traits: Traits) -> Next | None:
    """None if the destination is up to date."""
    wanted = incident.audience.get(delivery.destination)
    if wanted is None or delivery.abandoned == incident.revision:
        return None
    options = [
        _change(delivery, incident, wanted, traits),
        _earlier_ring(delivery, wanted),
        _repeat(delivery, wanted, traits),
    ]
    found = min(filter(None, options), key=lambda option: option.due, default=None)
    if found is None and delivery.claim:
        found = Next("repeat", 0.0)
    earliest = max(delivery.not_before, delivery.claim.until if delivery.claim else 0.0)
    return found and found._replace(due=max(found.due, earliest))


def _change(delivery: Delivery, incident: Incident, wanted: DesiredState, traits: Traits) -> Next | None:
    told = delivery.told
    if told is None or not told.wanted.live:
        if wanted.status == "open":
            return Next("trigger", 0.0)
        if wanted.status == "noted":
            is_news = told is None or told.wanted.news != wanted.news
            return Next("note", _after_gap(delivery, incident) if told else 0.0) if is_news else None
        if delivery.unsure or delivery.claim or (wanted.blind and told is None):
            return Next("acknowledge" if wanted.live else "resolve", 0.0)
        return None
    if not wanted.live:
        return Next("resolve", 0.0)
    if not delivery.shows(wanted):
        return Next("trigger" if traits.pager else "update", 0.0)
    if wanted.status != told.wanted.status:
        return Next("acknowledge" if wanted.status == "acknowledged" else "update", 0.0)
    if wanted.status == "open" and wanted.lane != told.wanted.lane:
        return Next("update", 0.0)
    options = []
    if wanted.status == "open" and not set(wanted.news) <= set(told.wanted.news):
        options.append(Next("update", _after_gap(delivery, incident)))
    if traits.chat and remarked_at(incident) > told.remarked_at:
        options.append(Next("remark", 0.0))
    if traits.edits and incident.revision != told.revision and not options:
        options.append(Next("edit", delivery.told_at + _FIRST_GAP if incident.members else 0.0))
    return min(options, key=lambda option: option.due, default=None)


def _rings(wanted: DesiredState, since: Instant) -> bool:
    return wanted.status == "open" and wanted.lane == "page" and wanted.since != since


def _earlier_ring(delivery: Delivery, wanted: DesiredState) -> Next | None:
    behind = [ring for ring, status in delivery.earlier_rings.items() if status != wanted.status]
    if not behind or wanted.status == "open":
        return None
    # A trigger that got no answer may still land, and must not land last.
    due = delivery.doubts.get("open", -MINUTE) + MINUTE
    return Next("acknowledge" if wanted.live else "resolve", due, behind[0])


def _repeat(delivery: Delivery, wanted: DesiredState, traits: Traits) -> Next | None:
    if not traits.repeats or delivery.told is None:
        return None
    times = [0.0] if delivery.unsure else list(delivery.echoes[:1])
    if traits.forgets_after and wanted.live and delivery.shown:
        times.append(delivery.told_at + traits.forgets_after)
    return Next("repeat", min(times)) if times else None


def _after_gap(delivery: Delivery, incident: Incident) -> Instant:
    """A group grows by the second, so news of it comes at ever longer gaps."""
    gap = min(_FIRST_GAP * 2.0 ** min(delivery.updates, 10), _LONGEST_GAP)
    return delivery.told_at + gap if incident.members else 0.0


def remarked_at(incident: Incident) -> Instant:
    return incident.remarks[-1][0] if incident.remarks else 0.0


def take(delivery: Delivery, claim: Claim, traits: Traits) -> None:
    """Claim a send. The ring is chosen in the same commit, so a retry uses the same key."""
    delivery.claim, told = claim, delivery.told
    if claim.wanted.status != "open":
        return
    since = delivery.ring_since or (told and told.wanted.since)
    if since and _rings(claim.wanted, since) and (delivery.shown or delivery.unsure):
        if traits.pager:
            delivery.earlier_rings[delivery.ring] = "open"
        delivery.ring += 1
    delivery.ring_since = claim.wanted.since


def lapse(delivery: Delivery, now: Instant) -> None:
    """Drop a claim that has run out."""
    if (claim := delivery.claim) and claim.until <= now:
        delivery.claim = None
        doubt(delivery, claim, now)


def doubt(delivery: Delivery, claim: Claim, now: Instant) -> None:
    delivery.unsure = True
    delivery.doubts[claim.wanted.status] = now


def succeed(delivery: Delivery, claim: Claim, now: Instant, result: Result, traits: Traits) -> None:
    status = claim.wanted.status
    if claim.earlier_ring is not None:
        delivery.earlier_rings[claim.earlier_ring] = status
        delivery.earlier_rings = {n: told for n, told in delivery.earlier_rings.items() if told != "resolved"}
        delivery.claim = None
        recover(delivery)
        return
    delivery.doubts = {each: at for each, at in delivery.doubts.items() if now - at < _DOUBT_LASTS}
    if claim.action == "repeat" and not delivery.unsure:
        delivery.echoes = tuple(at for at in delivery.echoes if at > now)
    else:
        may_be_undone = traits.repeats and any(each != status for each in delivery.doubts)
        gaps = _ECHOES if may_be_undone else traits.resolves_again if status == "resolved" else ()
        delivery.echoes = tuple(now + gap for gap in gaps)
    if claim.action != "repeat" or delivery.failing_since or not delivery.shown:
        _log(delivery, Attempt(now, claim.action, result))
    delivery.updates = (
        0 if claim.action == "trigger" else delivery.updates + (claim.action in ("update", "note"))
    )
    delivery.told, delivery.told_at, delivery.claim, delivery.unsure = claim, now, None, False
    recover(delivery)


def recover(delivery: Delivery) -> None:
    delivery.trace, delivery.not_before, delivery.failing_since, delivery.rounds = (), 0.0, None, 0


def fail(
    delivery: Delivery, claim: Claim, failure: Failure, now: Instant, *, final: bool
) -> tuple[RepairStep, ...]:
    """Apply the failure table, and return the trace. Where it gives up, a new round follows a rest.

    `final` says that no later round could do better.
    """
    step = decide(failure, delivery.trace, now)
    trace = (*delivery.trace, step)
    if isinstance(failure, Unanswered):
        doubt(delivery, claim, now)
    delivery.claim, delivery.trace, delivery.not_before = None, trace, now + step.wait
    delivery.failing_since = delivery.failing_since or now
    if step.terminal:
        rest = min(_FIRST_REST * 2.0 ** min(delivery.rounds, 10), _LONGEST_REST)
        rest = min(rest, MINUTE) if claim.wanted.lane == "page" else rest
        delivery.trace, delivery.not_before = (), now + max(step.wait, rest)
        delivery.rounds += 1
        if final or now - delivery.failing_since > GIVE_UP_AFTER:
            delivery.abandoned = claim.revision
    _log(delivery, Attempt(now, claim.action, "failed" if step.terminal else "retrying", step.message))
    return trace


def _log(delivery: Delivery, attempt: Attempt) -> None:
    """A run of failures pushes out only other failures, so what was sent stays on record."""
    attempts = [*delivery.attempts, attempt]
    if len(attempts) > _MOST_ATTEMPTS_KEPT:
        attempts.remove(next((each for each in attempts[:-1] if each.error), attempts[1]))
    delivery.attempts = tuple(attempts)


class Pace(Struct):
    """A destination's rate. It is stored, so that all workers share it and a restart does not reset it."""

    sent: list[Instant] = []
    paused_until: Instant = 0.0
    """Set by `Retry-After`."""

    def allows(self, traits: Traits, now: Instant, *, page: bool) -> bool:
        """Part of the rate is kept for pages, so that a run of resolves cannot delay one."""
        most = traits.most if page else max(1, int(traits.most * _SHARE_FOR_THE_REST))
        return now >= self.paused_until and len(self._recent(traits, now)) < most

    def spend(self, traits: Traits, now: Instant) -> None:
        self.sent = [*self._recent(traits, now), now]

    def _recent(self, traits: Traits, now: Instant) -> list[Instant]:
        return [at for at in self.sent if abs(now - at) < traits.seconds]
