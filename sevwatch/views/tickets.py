"""A ticket's whole history, and what a reviewer needs beside it."""

import json
import re
from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins

from sevwatch.model import facts
from sevwatch.model.facts import Fact, Text
from sevwatch.model.findings import as_json, quote
from sevwatch.model.time import stamp
from sevwatch.monitor.family import Rubrics
from sevwatch.monitor.machine import TicketState
from sevwatch.reading.markup import shown_text
from sevwatch.refinement.overrides import SCORING_SESSION
from sevwatch.reviews.queues import last_ruling, own_answer
from sevwatch.reviews.reviewer import ReviewerView, Shown
from sevwatch.reviews.turns import with_others
from sevwatch.rules import Rubric
from sevwatch.views.rows import clock_json, row


def ticket_json(shown: Shown, rubrics: Rubrics, merged: Iterable[TicketState] = ()) -> dict[str, Any]:
    """`merged` are the tickets that went into this one, whose rules it shows too."""
    ticket, state, texts = shown.ticket, shown.state, shown.texts
    own = {key[1]: text for key, text in texts.items() if key[0] == ticket.id}
    # Of two that share an id the later counts: an enforced one, and then the ticket's own.
    holding = [(rule, enforced, each) for each in (*merged, state) for rule, enforced in each.case.held]
    held = {each[0].id: each for each in sorted(holding, key=lambda each: each[1])}
    return row(shown) | {
        "url": next((text.url for text in own.values() if text.url), None),
        "customer_id": next((text.customer_id for text in own.values() if text.customer_id), None),
        "erased": ticket.erased,
        "merged_into": state.merged_into,
        "linked": ticket.links,
        "first_call": state.first_call.severity if state.first_call else None,
        "pending_reviews": shown.pending,
        "reviews_hidden": shown.hidden,
        "rules": [
            {
                "id": rule.id,
                "rule": rule.text,
                "severity": rule.severity,
                "enforced": enforced,
                "ticket_id": holder.ticket_id,
                "evidence": [
                    {"signal": seen.signal, "text": quote(seen, texts)}
                    for seen in holder.case.evidence(rule.signals)
                ],
            }
            for rule, enforced, holder in sorted(held.values(), key=lambda each: each[0].severity)
        ],
        "risk": to_builtins(state.case.assessment.risk) if state.case.assessment else None,
        "unchecked": state.case.unchecked,
        "unreadable_fields": sorted(state.case.unreadable),
        "clocks": [clock for each in state.clocks if (clock := clock_json(each, state))],
        "events": [
            _event(fact, own.get(fact.id) or Text(), state, rubrics)
            for fact in ticket.facts
            if not _is_score(fact)
        ],
        "findings": [as_json(finding, texts) for finding in shown.findings],
    }


def for_reviewer(view: ReviewerView, shown: Shown) -> dict[str, Any]:
    """What the review form must know, so that nobody overwrites a colleague or is stuck with a slip."""
    data: dict[str, Any] = {"own_answer": None, "last_ruling": last_ruling(shown)}
    if own := own_answer(view, shown):
        said = {"id": own.review.id, "severity": own.review.severity, "purpose": own.review.purpose}
        data["own_answer"] = said | {"at": stamp(own.review.at), "likely_slip": own.likely_slip}
    return data | {"reserved_by": with_others(view, "queue").get(shown.ticket.id)}


def rubric_guide(rubric: Rubric) -> dict[str, Any]:
    """The rubric as a reviewer's reference. It says nothing of any one ticket."""
    enforced = sorted((r for r in rubric.rules.values() if r.mode == "enforce"), key=lambda r: r.severity)
    return {
        "version": rubric.version,
        "rules": [{"id": rule.id, "rule": rule.text, "severity": rule.severity} for rule in enforced],
    }


def _is_score(fact: Fact) -> bool:
    """Scores for the fix queue travel as reviews. They are blind too, and have a page of their own."""
    return isinstance(fact, facts.Reviewed) and (fact.session or "").startswith(SCORING_SESSION)


def _event(fact: Fact, text: Text, state: TicketState, rubrics: Rubrics) -> dict[str, Any]:
    event = {"id": fact.id, "at": stamp(fact.at), "rubric_version": rubrics[fact.rubric].version}
    match fact:
        case facts.Opened():
            return event | {"type": "ticket.opened"} | _words(text)
        case facts.Classified():
            version = fact.version
            call = {"severity": fact.severity, "confidence": fact.confidence, "reasoning": text.reasoning}
            caller = {"agent_id": version.agent, "model": version.model, "prompt_version": version.prompt}
            return event | {"type": "ticket.classified"} | call | caller | _words(text)
        case facts.Message():
            return event | {"type": "ticket.message", "author": fact.author} | _words(text)
        case facts.Escalated():
            return event | {
                "type": "ticket.escalated",
                "severity": fact.severity,
                "to": fact.to,
                "by": fact.by,
            }
        case facts.StatusChanged():
            status = {"status": fact.status, "author": fact.author, "outcome": fact.outcome}
            return event | {"type": "ticket.status"} | status
        case facts.Merged():
            return event | {"type": "ticket.merged", "into": fact.into}
        case facts.Judged():
            verdict = {"verdict": fact.verdict, "holds_page": fact.holds_page, "model": fact.model}
            return event | {"type": "ticket.judged", "about": fact.about} | verdict
        case facts.Reviewed():
            rulings = state.panel.rulings if state.panel else []
            return event | {
                "type": "ticket.reviewed",
                "severity": fact.severity,
                "reviewer": fact.reviewer,
                "role": fact.role,
                "purpose": fact.purpose,
                "relayed_by": fact.relayed_by,
                "reason": text.reason,
                "annotation": text.annotation,
                "in_ruling": any(fact.id == review.id for ruling in rulings for review in ruling.reviews),
                "cause": fact.cause,
                "corrects": fact.corrects,
            }


def _words(text: Text) -> dict[str, Any]:
    quotes = list((text.quotes or {}).values())
    return {
        "subject": passages(text.subject or "", quotes),
        "body": passages(shown_text(text.body or ""), quotes),
        # As text, since a field may hold NaN, which no JSON answer may.
        "fields": {
            name: value if isinstance(value, str) else _spelt(value)
            for name, value in (text.fields or {}).items()
        },
    }


def _spelt(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def passages(text: str, quotes: Iterable[str]) -> list[dict[str, Any]]:
    """The text in pieces, those that a quote covers marked as evidence. Spacing and case may differ."""
    spans = []
    for words in (sentence.strip("…").split() for sentence in quotes):
        if words and (found := re.search(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE)):
            spans.append(found.span())
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces += [(text[done:start], False), (text[max(start, done) : end], True)]
        done = max(done, end)
    pieces.append((text[done:], False))
    return [{"text": piece, "evidence": evidence} for piece, evidence in pieces if piece]
