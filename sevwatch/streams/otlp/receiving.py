"""Taking spans and log records in, and keeping each trace in the store until the rest of it has come.

Events are handed in before the trace that says so is committed. If that commit fails they are handed in
again, and their ids make them duplicates.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sevwatch.detectors.trends import Condition
from sevwatch.model.facts import Classified
from sevwatch.model.policy import Policy
from sevwatch.model.ticket import TICKET_IS_FULL
from sevwatch.model.time import Instant, rfc3339
from sevwatch.store.base import Store, slices
from sevwatch.store.escalations import sparing
from sevwatch.store.tables import TICKETS, DeadLetter
from sevwatch.store.transaction import Transaction, first_members, transact
from sevwatch.streams.intake import Incoming, admit, dead_letter, relayed_by
from sevwatch.streams.live import Live
from sevwatch.streams.otlp.clues import Clue, ClueFinder
from sevwatch.streams.otlp.records import Export
from sevwatch.streams.otlp.settings import OtlpSettings
from sevwatch.streams.otlp.traces import Trace, digest, opening, settle
from sevwatch.streams.otlp.waiting import TRACES, conceal

_FEED = "otlp:feed"
"""When a record was last `heard`, and the first that was `unmapped` since the last call."""

_ORIGIN = relayed_by("otlp")
_AT_ONCE = 500
_SEE_SETTINGS = "SEVWATCH_OTLP_TICKET and SEVWATCH_OTLP_SEVERITY name the attributes that are read"
_NO_SEVERITY = "severity: the trace names this ticket, and nothing in it that SEVWATCH_OTLP_SEVERITY names"
_NO_TICKET = "a trace has a severity, and no single ticket under a name in SEVWATCH_OTLP_TICKET"
_NO_TEXT = "a call came without the ticket's text; capture the model's messages, or set SEVWATCH_OTLP_BODY"


class Reception(NamedTuple):
    rejected: list[str]
    """A reason for each span or log record that could not be used."""
    warnings: list[str]


def receive(deployment: Live[OtlpSettings], export: Export) -> Reception:
    """Return once all is stored durably."""
    store, now = deployment.store, deployment.loop.wall()
    finder, reception = ClueFinder(deployment.settings, deployment.loop.rubric()), Reception([], [])
    traces: dict[str, list[Clue]] = defaultdict(list)
    for record in export.records:
        clues = None
        with sparing(store, "otlp", "the span or log record was rejected"):
            clues = finder.clues(record if record.end else record._replace(start=now, end=now))
        if clues is None:
            reception.rejected.append("sevwatch failed on a record through a fault of its own")
        else:
            traces[record.trace or "".join(map(digest, clues))[:64]] += clues
    if export.malformed:
        reasons = [f"{place} is not OTLP: a value in it has the wrong type" for place in export.malformed]
        reception.rejected.extend(reasons)
        deployment.intake.submit([dead_letter(why.encode(), _ORIGIN, why, now) for why in reasons[:_AT_ONCE]])
    if export.records:
        transact(store, "otlp", lambda tx: _note_heard(tx, now))
    for some in slices(list(traces), _AT_ONCE):
        part = _advance(deployment, {key: traces[key] for key in some})
        reception.rejected.extend(part.rejected)
        reception.warnings.extend(part.warnings)
    if export.records and "mapped" not in _feed(store) and not store.size(TRACES.name):
        reception.warnings.append(f"no triage call has been found yet; {_SEE_SETTINGS}")
    return reception


def finish_traces(deployment: Live[object]) -> bool:
    """Send on what has waited long enough, and forget old traces. True if more is due."""
    due = first_members(deployment.store, TRACES.name, _AT_ONCE, deployment.loop.wall())
    if due:
        _advance(deployment, dict.fromkeys(due, ()))
    return len(due) == _AT_ONCE


def unmapped_feed(store: Store, policy: Policy, since: Instant, now: Instant) -> list[Condition]:
    """Other feeds may be alive, so this one's silence is watched apart."""
    feed, patience = _feed(store), policy.thresholds.feed_silent_after
    if "heard" not in feed:
        return []
    first = feed.get("unmapped", now)
    silent = feed["heard"] - first > patience and now - feed["heard"] <= patience
    summary = (
        f"Spans or logs have come since {rfc3339(int(first))} with no triage call in them. {_SEE_SETTINGS}."
    )
    details = {"since": rfc3339(int(first))}
    return [Condition("feed_silent", "raised" if silent else "clear", summary, scope="otlp", details=details)]


def _feed(store: Store) -> dict[str, Instant]:
    return dict(store.scan(_FEED, -math.inf, math.inf, 3))


def _note_heard(tx: Transaction, now: Instant) -> None:
    tx.rank(_FEED, "heard", now)
    tx.rank(_FEED, "unmapped", _feed(tx.store).get("unmapped", now))


def _advance(deployment: Live[object], arrived: Mapping[str, Sequence[Clue]]) -> Reception:
    def work(tx: Transaction) -> Reception:
        now, rubric, stored = deployment.loop.wall(), deployment.loop.rubric(), tx.get_many(TRACES, arrived)
        events, lacking, updates, warnings = [], [], [], []
        for key, clues in arrived.items():
            trace, look_again = stored.get(key) or Trace(key), None
            for clue in clues:
                trace.add(clue, now)
            with sparing(tx.store, "otlp", "the trace was dropped"):
                if not trace.tells_nothing:
                    settled = settle(trace, rubric, now)
                    events += settled.events
                    lacking += settled.without_severity
                    updates += settled.updates
                    warnings += [_NO_TICKET] * settled.without_ticket
                    conceal(tx, trace, rubric)
                    look_again = settled.look_again if trace.clues else None
            if look_again is not None:
                tx.put_listed(TRACES, key, trace, look_again)
            elif key in stored or not clues:
                tx.delete_listed(TRACES, key)
        calls = [event for event in events if event["type"] == "ticket.classified"]
        warnings += [_NO_TEXT for call in calls if not call.keys() & {"subject", "body"}]
        rejected = _hand_in(deployment, events, lacking, updates, now)
        if any(rubric.severity(call["severity"]) for call in calls):
            tx.rank(_FEED, "mapped", now)
            tx.rank(_FEED, "unmapped", None)
        return Reception(rejected, warnings)

    return transact(deployment.store, "otlp", work)


def _hand_in(
    deployment: Live[object],
    events: list[dict[str, Any]],
    lacking: list[dict[str, Any]],
    updates: list[dict[str, Any]],
    now: Instant,
) -> list[str]:
    """A ticket on which the agent gave no answer is still opened, so that the rules read it and can page."""
    known = TICKETS.get_many(deployment.store, {call["ticket_id"] for call in lacking + updates})
    called = {ticket.id for ticket in known.values() if any(type(f) is Classified for f in ticket.facts)}
    called |= {event["ticket_id"] for event in events if "severity" in event}
    # Once a ticket is triaged, an agent has other work on it, such as drafting a reply.
    lacking = [call for call in lacking if call["ticket_id"] not in called]
    events = events + [update for update in updates if update["ticket_id"] in called]
    reader = deployment.loop.reader()
    incoming: list[Incoming] = [admit(_encoded(event), _ORIGIN, reader, now) for event in events]
    for call in lacking:
        opened = admit(_encoded(opening(call)), _ORIGIN, reader, now)
        letter = dead_letter(_encoded(call), _ORIGIN, _NO_SEVERITY, now)
        incoming += [opened] if isinstance(opened, DeadLetter) else [opened, letter]
    results = [result for some in slices(incoming, _AT_ONCE) for result in deployment.intake.submit(some)]
    return [
        item.reason if isinstance(item, DeadLetter) else TICKET_IS_FULL
        for item, result in zip(incoming, results, strict=True)
        if isinstance(item, DeadLetter) or result == "rejected"
    ]


def _encoded(event: dict[str, Any]) -> bytes:
    return json.dumps(event, ensure_ascii=False).encode()
