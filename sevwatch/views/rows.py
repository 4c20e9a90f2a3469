"""A ticket as a row of a list. Each kind of list has its own way to keep a review blind."""

from collections.abc import Iterable
from typing import Any

from sevwatch.detectors.sla import Clock
from sevwatch.history.search import Query
from sevwatch.model.findings import Evidence, quote
from sevwatch.model.time import NEVER, stamp
from sevwatch.monitor.machine import TicketState
from sevwatch.monitor.review_reasons import suspected_probability
from sevwatch.reading.markup import shown_text
from sevwatch.reviews.attention import Attention
from sevwatch.reviews.queues import reasons_for
from sevwatch.reviews.reviewer import ReviewerView, Shown

WORDS = ("subject", "opening", "sentence")
_CONCLUSIONS = ("sentence", "assigned", "confidence", "expected", "ruling", "clock")


def row(shown: Shown) -> dict[str, Any]:
    state, case = shown.state, shown.state.case
    quotes = (quote(seen, shown.texts) for seen in _evidence(state))
    texts = shown.texts.values()
    opening = next((shown_text(text.body[:20_000])[:200] for text in texts if text.body), None)
    return {
        "ticket_id": shown.ticket.id,
        "subject": next((text.subject for text in texts if text.subject), opening),
        "opening": opening,
        "sentence": next(filter(None, quotes), None),
        "received_at": stamp(state.received),
        "status": "merged" if state.merged_into else "resolved" if state.done else "open",
        "assigned": state.call.severity if state.call else None,
        "confidence": state.call.confidence if state.call else None,
        "expected": min((rule.severity for rule, _ in case.held), default=None),
        "ruling": state.ruling,
        "review_reasons": reasons_for(shown),
        "probability": suspected_probability(shown.findings),
        "clock": clock_json(state.clock, state),
        "blind": False,
    }


def queue_row(view: ReviewerView, shown: Shown, attention: Attention) -> dict[str, Any]:
    """To be in a queue at all gives the call away, so it is the words that stay back."""
    blind = view.withholds(shown.ticket, attention)
    hidden = dict.fromkeys((*WORDS, "probability")) if blind else {}
    return row(shown) | hidden | {"blind": blind}


def search_rows(view: ReviewerView, query: Query, ticket_ids: Iterable[str]) -> list[dict[str, Any]]:
    """A search by severity or rule would give the call away, so it leaves out what is to be seen blind."""
    by_call = query.severity or query.rule
    return [
        _without_conclusions(view, shown, attention)
        for ticket, attention in view.tickets(ticket_ids)
        if not (by_call and view.withholds(ticket, attention)) and (shown := view.show(ticket))
    ]


def figure_rows(view: ReviewerView, times: dict[str, int]) -> tuple[list[dict[str, Any]], int]:
    """The rows of tickets that count so many `times` in a figure, and the sum of those that are withheld."""
    rows, withheld = [], 0
    for ticket, attention in view.tickets(times):
        shown = view.show(ticket)
        # To be in a figure gives away the agent's call, or a colleague's answer.
        if shown is None or view.withholds(ticket, attention) or (shown.hidden and view.hiding([ticket.id])):
            withheld += times[ticket.id]
        else:
            rows.append(_without_conclusions(view, shown, attention) | {"times": times[ticket.id]})
    return rows, withheld


def revealed_rows(view: ReviewerView, ticket_ids: Iterable[str]) -> list[dict[str, Any]]:
    """With the first call and the ruling, so the reader is no longer asked to audit these tickets."""
    return [
        row(shown) | {"assigned": shown.state.first_call and shown.state.first_call.severity}
        for shown in filter(None, map(view.open, ticket_ids))
    ]


def clock_json(clock: Clock, state: TicketState) -> dict[str, Any] | None:
    if clock.severity is None or not state.tracked:
        return None
    measured = state.measures(clock)
    running = measured and clock.met_at == NEVER and clock.due != NEVER
    unmet = "running" if running else "paused" if measured else "not_measured"
    met = measured and clock.met_at != NEVER
    return {
        "severity": clock.severity,
        "state": "missed" if clock.missed else "met" if met else unmet,
        "started_at": stamp(clock.start),
        "due_at": stamp(clock.due),
        "met_at": stamp(clock.met_at),
        "seconds_left": round(clock.due - state.now) if running else None,
        "arithmetic": clock.explain(),
    }


def _without_conclusions(view: ReviewerView, shown: Shown, attention: Attention) -> dict[str, Any]:
    """They are left out if this person may yet answer blind."""
    blind = view.awaited(shown.ticket, attention)
    hidden: dict[str, Any] = dict.fromkeys(_CONCLUSIONS) | {"review_reasons": []} if blind else {}
    return row(shown) | hidden | {"blind": blind}


def _evidence(state: TicketState) -> tuple[Evidence, ...]:
    rules = sorted(state.case.held, key=lambda each: (each[0].severity, not each[1]))
    return state.case.evidence(signal for rule, _ in rules for signal in rule.signals)
