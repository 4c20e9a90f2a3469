"""A person's correction takes the place of their slip, and the ticket is judged as if there had been none.

A review corrects the same person's last one if it names it, if both are audits, or if it gives another
severity within `SLIP_WINDOW` with nothing in between. Otherwise it is a new opinion, and the old one counts
for the time that it stood. So does every change in an exported history, which is read as it happened.
"""

from msgspec.structs import replace

from sevwatch.model.facts import Fact, Judged, Message, Reviewed
from sevwatch.model.identity import EXPORT, identity
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE

SLIP_WINDOW = 15 * MINUTE


def corrected(ticket: Ticket) -> Ticket:
    """The ticket without slips. A correction is dated as its slip, so it answers nothing that came later."""
    if Reviewed not in map(type, ticket.facts):
        return ticket
    standing: dict[str, Reviewed] = {}
    """For each review that is or has a correction, what stands in its place."""
    for attempts in _answers(ticket.facts):
        first, last = attempts[0], attempts[-1]
        if any(each.corrects or each.severity != first.severity for each in attempts):
            probability = last.audit_probability or first.audit_probability
            final = replace(
                last, at=first.at, seq=first.seq, corrects=first.id, audit_probability=probability
            )
            standing |= {each.id: final for each in attempts}
    if not standing:
        return ticket
    facts = {(fact := standing.get(each.id, each)).id: fact for each in ticket.facts}
    return replace(ticket, facts=[_following(fact, standing) for fact in facts.values()])


def _answers(facts: list[Fact]) -> list[list[Reviewed]]:
    """Each answer that took a person more than one attempt. Sending a slip twice is two."""
    answers: list[list[Reviewed]] = []
    latest: dict[tuple[str, str], list[Reviewed]] = {}
    previous: Fact | None = None
    for fact in facts:
        if type(fact) is Judged or (type(fact) is Reviewed and fact.purpose == "calibration"):
            continue
        if type(fact) is Reviewed:
            author = identity(fact.reviewer), fact.purpose
            if author not in latest or not _continues(fact, latest[author], previous):
                answers.append([])
                latest[author] = answers[-1]
            latest[author].append(fact)
        previous = fact
    return [attempts for attempts in answers if len(attempts) > 1]


def _continues(review: Reviewed, attempts: list[Reviewed], previous: Fact | None) -> bool:
    last = attempts[-1]
    # A program may relay a review in anyone's name, and must not undo what that person said themselves.
    if review.edition < 2 or review.relayed_by == EXPORT or review.relayed_by not in (None, last.relayed_by):
        return False
    if review.purpose == "audit" or (review.corrects and any(review.corrects == a.id for a in attempts)):
        return True
    changed = review.cause == "severity_changed" and review.severity != last.severity
    return previous is last and review.at - last.at <= SLIP_WINDOW and not changed


def _following(fact: Fact, standing: dict[str, Reviewed]) -> Fact:
    """A message that came after a slip comes after its correction."""
    if type(fact) is Message and fact.after:
        return replace(fact, after=tuple(standing[act].id if act in standing else act for act in fact.after))
    return fact
