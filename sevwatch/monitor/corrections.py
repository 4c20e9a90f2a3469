"""A person's correction takes the place of their slip, and the ticket is judged as if there had been none.

A review corrects the same person's last one if it names it, if both are audits, or if it gives another
severity within `SLIP_WINDOW` with nothing in between, on the ticket or on one merged with it. Otherwise it is
a new opinion, and the old one counts for the time that it stood. So does every change in an exported history,
which is read as it happened.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from sevwatch.model.facts import Fact, Judged, Merged, Message, Reviewed, in_order
from sevwatch.model.identity import EXPORT, identity
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE, Instant

SLIP_WINDOW = 15 * MINUTE


def corrected(ticket: Ticket, family: Sequence[Ticket] = ()) -> Ticket:
    """The ticket without slips. A correction is dated as its slip, so it answers nothing that came later.

    Do it once only: with a slip gone, the answers on either side of it would look like another.
    """
    if Reviewed not in map(type, ticket.facts):
        return ticket
    standing: dict[str, Reviewed] = {}
    """For each review that is or has a correction, what stands in its place."""
    for attempts in _answers(ticket, family):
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


def _answers(ticket: Ticket, family: Sequence[Ticket]) -> list[list[Reviewed]]:
    """Each answer that took a person more than one attempt. Sending a slip twice is two."""
    answers: list[list[Reviewed]] = []
    latest: dict[tuple[str, str], list[Reviewed]] = {}
    previous: Fact | None = None
    for fact in filter(_matters, ticket.facts):
        if type(fact) is Reviewed:
            author = identity(fact.reviewer), fact.purpose
            attempts = latest.get(author, [])
            at_once = (
                bool(attempts) and previous is attempts[-1] and _at_once(ticket, family, attempts[-1], fact)
            )
            if not (attempts and _continues(fact, attempts, at_once=at_once)):
                answers.append([])
                latest[author] = answers[-1]
            latest[author].append(fact)
        previous = fact
    return [attempts for attempts in answers if len(attempts) > 1]


def _continues(review: Reviewed, attempts: list[Reviewed], *, at_once: bool) -> bool:
    last = attempts[-1]
    # A program may relay a review in anyone's name, and must not undo what that person said themselves.
    if review.edition < 2 or review.relayed_by == EXPORT or review.relayed_by not in (None, last.relayed_by):
        return False
    if review.purpose == "audit" or (review.corrects and any(review.corrects == a.id for a in attempts)):
        return True
    changed = review.cause == "severity_changed" and review.severity != last.severity
    return at_once and not changed


def _matters(fact: Fact) -> bool:
    return not (type(fact) is Judged or (type(fact) is Reviewed and fact.purpose == "calibration"))


def _at_once(ticket: Ticket, family: Sequence[Ticket], first: Fact, second: Fact) -> bool:
    """Whether the two are close in time, and nothing came between them on a ticket merged with theirs."""
    if second.at - first.at > SLIP_WINDOW:
        return False
    others = _merged_by(second.at, ticket.id, family) - {ticket.id}
    facts = (fact for member in family if member.id in others for fact in member.facts)
    return not any(in_order(first) < in_order(fact) < in_order(second) and _matters(fact) for fact in facts)


def _merged_by(at: Instant, ticket_id: str, family: Sequence[Ticket]) -> set[str]:
    """The family as it was then. A later merge must not bring a slip back."""
    links: defaultdict[str, set[str]] = defaultdict(set)
    for member in family:
        for into in (fact.into for fact in member.facts if type(fact) is Merged and fact.at <= at):
            links[member.id].add(into)
            links[into].add(member.id)
    joined, new = {ticket_id}, {ticket_id}
    while new := {link for each in new for link in links[each]} - joined:
        joined |= new
    return joined


def _following(fact: Fact, standing: dict[str, Reviewed]) -> Fact:
    """A message that came after a slip comes after its correction."""
    if type(fact) is Message and fact.after:
        return replace(fact, after=tuple(standing[act].id if act in standing else act for act in fact.after))
    return fact
