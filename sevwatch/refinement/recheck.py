"""Applying the rubric in force to the tickets that were open before it."""

from functools import partial
from typing import NamedTuple

from sevwatch.history.tickets import Past
from sevwatch.history.wording import messages_of, read_whole
from sevwatch.model import facts
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET
from sevwatch.refinement.rubric_changes import signature
from sevwatch.rules import Rubric
from sevwatch.store.audit_log import record
from sevwatch.streams.batch import Batch
from sevwatch.streams.live import Live

_AT_ONCE = 200


class Rechecked(NamedTuple):
    open_tickets: int
    matched: list[str]
    """The tickets on which a rule holds that did not before."""


def recheck_open_tickets(deployment: Live[object], by: str, *, dry_run: bool = False) -> Rechecked:
    """Read open tickets again under the rubric in force. It adds a fact to each and rewrites none.

    A ticket with a ruling is left alone: a person has seen its words.
    """
    by, _ = signature(by)
    history = deployment.history("open")
    rubric, total = history.rubric, 0
    found: list[tuple[str, facts.Reading, dict[str, str]]] = []
    for past in history.tickets():
        total += 1
        if past.state.ruling is None and len(past.ticket.facts) < MAX_EVENTS_PER_TICKET:
            reading, quotes = read_whole(rubric, messages_of(past))
            if _brings_up_a_rule(rubric, reading, past):
                found.append((past.ticket.id, reading, quotes))

    def add(batch: Batch, start: int) -> None:
        part = found[start : start + _AT_ONCE]
        for ticket_id, reading, quotes in part:
            if (ticket := batch.ticket(ticket_id)).facts and not ticket.erased:
                last = ticket.facts[-1]
                at, seq = max(batch.now, last.at), max(last.seq, 0)
                head = (at, seq, facts.RECHECK + rubric.digest, rubric.digest, False)
                text = facts.Text(body=f"Re-checked under rubric {rubric.version} by {by}.", quotes=quotes)
                batch.add(ticket, facts.Message(*head, "bot", reading), text)
        record(batch.tx, batch.wall, by, "rubric.rechecked", rubric.version, tickets=len(part))

    for start in range(0, 0 if dry_run else len(found), _AT_ONCE):
        deployment.change(partial(add, start=start), "recheck")
    return Rechecked(total, [ticket_id for ticket_id, _, _ in found])


def _brings_up_a_rule(rubric: Rubric, reading: facts.Reading, past: Past) -> bool:
    assessment = rubric.assess_reading(reading)
    held = {(rule.id, rule.severity, enforced) for rule, enforced in past.state.case.held}
    now = [(rule, True) for rule in assessment.enforced] + [(rule, False) for rule in assessment.review]
    return any((rule.id, rule.severity, enforced) not in held for rule, enforced in now)
