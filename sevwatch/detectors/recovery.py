"""Whether an agent has recovered. A quiet alert is no evidence: a verdict counts completed classifications.

`judge_recovery` is the whole verdict table, in the order in which its rows win: a recurrence, then a
pause, then whatever leaves the evidence short, and only then recovery.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from sevwatch.model.counts import Stratum
from sevwatch.model.facts import Acted, Version
from sevwatch.model.severity import Severity
from sevwatch.model.time import NEVER, Instant

Verdict = Literal["contained", "not_recovered", "insufficient_evidence", "recovered"]
Pause = Literal["enforced", "not_enforced", "undatable"]
Reason = Literal[
    "recurred",
    "enforced",
    "not_enforced",
    "undatable",
    "no_failure",
    "no_action",
    "feed_silent",
    "other_model",
    "other_mix",
    "too_few",
    "bound_too_wide",
    "before_action",
    "after_action",
]

CHANCE = 0.05
LEAST_NEEDED = 10
_FIXES = ("fix", "rollback", "model_switch")
_ORDER = {"pause": 0, "resume": 2}
"""Actions of one instant are taken as a pause, then the fixes, then the resumption."""


class CompletedCall(Struct, frozen=True, gc=False):
    """One real, completed classification."""

    ticket_id: str
    at: Instant
    started_at: Instant | None
    version: Version
    failed: bool | None
    """None where it is not of the failing kind, and so says nothing about it."""
    topics: frozenset[str] = frozenset()
    """The rules that make it of the failing kind. Empty where only a ruling does."""
    confidence: float | None = None
    stratum: Stratum | None = None
    audit: tuple[float, Severity | None] | None = None
    """If it was drawn for audit: the probability, and the answer."""
    ruling: Severity | None = None

    @property
    def placed(self) -> Instant:
        return self.at if self.started_at is None else min(self.started_at, self.at)


class Standard(Protocol):
    """The condition that fired, asked of any stretch of calls."""

    def fails(self, calls: Sequence[CompletedCall]) -> bool: ...
    def clean(self, calls: Sequence[CompletedCall]) -> bool: ...


class Count(Struct, frozen=True):
    failed: int = 0
    total: int = 0


class Judgement(NamedTuple):
    verdict: Verdict
    reason: Reason
    needed: int | None
    """None where nothing failed, so that there is no rate to beat."""
    before: list[CompletedCall]
    """From the first failure up to the first action after it."""
    just_before: list[CompletedCall]
    after: list[CompletedCall]
    """The calls that the verdict rests on."""
    start: Acted | None
    """The action from which `after` is counted."""
    pause: Pause | None
    """How the pause in force is holding, if there is one."""
    in_flight: int
    """Started before the pause and finished after it."""
    others: dict[str, list[CompletedCall]]
    """Calls after the action on another model or another mix, by the name of their slice."""


def needed_for(failures: Count) -> int | None:
    """The shortest clean run that luck gives at most once in twenty at the old failure rate."""
    if not failures.failed:
        return None
    if failures.failed == failures.total:
        return LEAST_NEEDED
    return max(LEAST_NEEDED, math.ceil(math.log(CHANCE) / math.log1p(-failures.failed / failures.total)))


def count(calls: Iterable[CompletedCall]) -> Count:
    """A ticket counts once, however often it was classified, and has failed if any of its calls did."""
    tickets: dict[str, bool] = {}
    for call in calls:
        if call.failed is not None:
            tickets[call.ticket_id] = call.failed or tickets.get(call.ticket_id, False)
    return Count(sum(tickets.values()), len(tickets))


def in_order(actions: Iterable[Acted]) -> list[Acted]:
    return sorted((a for a in actions if a.counts), key=lambda a: (a.at, _ORDER.get(a.action, 1), a.id))


def pause_at(actions: Sequence[Acted], instant: Instant) -> Acted | None:
    """The pause that is in force, given actions in order."""
    last = next((a for a in reversed(actions) if a.action in _ORDER and a.at <= instant), None)
    return last if last and last.action == "pause" else None


def judge_recovery(
    calls: Iterable[CompletedCall], actions: Iterable[Acted], standard: Standard, *, feed_silent: bool = False
) -> Judgement:
    """`calls` are all of one agent's, of the failing kind or not."""
    told = sorted(calls, key=lambda call: (call.placed, call.at, call.ticket_id))
    acted = in_order(actions)
    onset = next((call.placed for call in told if call.failed), NEVER)
    first_at = next((action.at for action in acted if action.at > onset), NEVER)
    before = _between(told, onset, first_at)
    needed = needed_for(count(before))
    just_before = _last(before, needed or 0)

    fix = _latest_fix(told, acted, onset, standard)
    pause = pause_at(acted, NEVER)
    answered = [action for action in acted if action.at > onset]
    start = fix or (answered[-1] if answered else pause)
    after = _between(told, start.at, NEVER) if start else []
    paused_last = next((action for action in reversed(acted) if action.action == "pause"), None)
    in_flight = sum(call.placed < paused_last.at < call.at for call in told) if paused_last else 0
    leaks = [c for c in _between(told, pause.at, NEVER) if c.at > pause.at or c.started_at] if pause else []
    dated = any(call.started_at for call in leaks)
    holding: Pause = "not_enforced" if dated else "undatable" if leaks else "enforced"
    others: dict[str, list[CompletedCall]] = {}

    def say(verdict: Verdict, reason: Reason, counted: list[CompletedCall], since: Acted | None) -> Judgement:
        held = holding if pause else None
        return Judgement(
            verdict, reason, needed, before, just_before, counted, since, held, in_flight, others
        )

    if (fix or not pause) and standard.fails(after):
        return say("not_recovered", "recurred", after, start)

    if pause:
        if not leaks:
            return say("contained", holding, [], pause)
        return say(
            "not_recovered" if standard.fails(leaks) else "insufficient_evidence", holding, leaks, pause
        )

    if needed is None or start is None:
        return say("insufficient_evidence", "no_action" if needed else "no_failure", after, start)

    after, others = _by_model(after, _models_in_question(told, acted, start, needed), acted, start)
    short: Reason | None = None
    if count(after).total < needed:
        short = "other_model" if any(count(part).total for part in others.values()) else "too_few"
    elif not _same_mix(before, after, needed):
        failing = {topic for call in before if call.failed for topic in call.topics}
        others["other rules"] = [call for call in after if call.topics and failing.isdisjoint(call.topics)]
        after, short = [call for call in after if not failing.isdisjoint(call.topics)], "other_mix"
    elif not standard.clean(after):
        short = "bound_too_wide"
    if reason := ("feed_silent" if feed_silent else short):
        return say("insufficient_evidence", reason, after, start)

    # A failure between the first action and the fix shows that an earlier calm was no recovery.
    early = _ended_clean(before, needed, standard) and not standard.fails(_between(told, first_at, start.at))
    return say("recovered", "before_action" if early else "after_action", after, start)


def _between(calls: Sequence[CompletedCall], start: Instant, end: Instant) -> list[CompletedCall]:
    return [call for call in calls if start <= call.placed < end]


def _last(calls: Sequence[CompletedCall], n: int) -> list[CompletedCall]:
    """The shortest final stretch that holds `n` tickets of the failing kind, or all the calls."""
    tickets: set[str] = set()
    position = len(calls)
    while position and len(tickets) < n:
        position -= 1
        if calls[position].failed is not None:
            tickets.add(calls[position].ticket_id)
    return list(calls[position:])


def _ended_clean(before: Sequence[CompletedCall], needed: int, standard: Standard) -> bool:
    """A rate needs a longer stretch than `needed` for its bound, so longer ones are tried too."""
    total = count(before).total
    while needed < total:
        if standard.clean(_last(before, needed)):
            return True
        needed += needed // 2
    return False


def _latest_fix(
    calls: Sequence[CompletedCall], actions: Sequence[Acted], onset: Instant, standard: Standard
) -> Acted | None:
    """A switch of model is a fix only if it answers a failure. After a fix that held, it is just a change."""
    fix = None
    for action in actions:
        if action.action == "model_switch":
            unanswered = fix is None or fix.at <= onset or standard.fails(_between(calls, fix.at, action.at))
            if action.at > onset and unanswered:
                fix = action
        elif action.action in _FIXES:
            fix = action
    if fix and fix.at <= onset and any(action.at > onset for action in actions):
        # It came before the trouble, which a pause or a resumption has answered since.
        return None
    return fix


def _models_in_question(
    calls: Sequence[CompletedCall], actions: Sequence[Acted], start: Acted, needed: int
) -> set[str]:
    """The models that the verdict is about. Empty where the events do not say."""
    earlier = _between(calls, -NEVER, start.at)
    last_failure = max((call.placed for call in earlier if call.failed), default=-NEVER)
    for action in reversed(actions[: actions.index(start) + 1]):
        if action.at <= last_failure:
            break
        if action.model and action.action in _FIXES:
            return {action.model}
        if action.action in ("rollback", "model_switch"):
            until = next((a.at for a in actions if a.at > start.at and a.action == "model_switch"), NEVER)
            return {call.version.model for call in _between(calls, action.at, until)[-1:]} - {""}
    serving = {call.version.model for call in _last(earlier, needed) if call.failed is not None}
    failing = {call.version.model for call in earlier if call.failed}
    return (failing & serving or serving) - {""}


def _by_model(
    after: Sequence[CompletedCall], models: set[str], actions: Sequence[Acted], start: Acted
) -> tuple[list[CompletedCall], dict[str, list[CompletedCall]]]:
    """The calls on those models, and the rest by model. A call that names none follows the actions."""
    switches = [action for action in actions[actions.index(start) + 1 :] if action.action == "model_switch"]
    times = [switch.at for switch in switches]
    own: list[CompletedCall] = []
    others: dict[str, list[CompletedCall]] = {}
    for call in after:
        passed = bisect_right(times, call.placed)
        model = call.version.model or (passed and (switches[passed - 1].model or "the new model")) or ""
        if model in models or not (passed or (models and model)):
            own.append(call)
        else:
            others.setdefault(f"model {model}", []).append(call)
    return own, others


def _same_mix(before: Sequence[CompletedCall], after: Sequence[CompletedCall], needed: int) -> bool:
    """Whether the topics that failed have come up at least half as often as `needed` takes for granted.

    A ticket that only a ruling made critical has no known topic, so it can stand for any.
    """
    seen = Counter(call.topics for call in before if call.failed is not None)
    failed = Counter(call.topics for call in before if call.failed)
    since = Counter(call.topics for call in after if call.failed is not None)
    covered = 0.0
    for topics, failures in failed.items():
        alike = sum(n for other, n in since.items() if not (topics and other) or topics & other)
        covered += failures * min(1.0, alike / (needed * seen[topics] / seen.total()))
    return 2 * covered >= failed.total()
