"""Changing a deployment's rubric. A named person approves each version, and history stays as judged."""

from functools import partial
from typing import Any, NamedTuple

from msgspec import structs

from sevwatch.history.tickets import Past
from sevwatch.history.wording import messages_of, read_whole
from sevwatch.model import facts
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET
from sevwatch.model.time import rfc3339
from sevwatch.refinement.backtest import backtest
from sevwatch.refinement.patches import added_rules, live_changes
from sevwatch.rules import Rubric
from sevwatch.rules.succession import after_upgrade
from sevwatch.store.audit_log import record
from sevwatch.store.rubrics import ADOPTIONS, Adoption, How, adopt, log_adoption
from sevwatch.store.transaction import Transaction, transact
from sevwatch.streams.batch import Batch
from sevwatch.streams.live import Live

_RECHECKED_AT_ONCE = 200
_LONGEST_NAME = 256
_LONGEST_NOTE = 2000


class Rechecked(NamedTuple):
    open_tickets: int
    matched: list[str]
    """The tickets on which a rule holds that did not before."""


def signature(by: str, note: str = "") -> tuple[str, str]:
    if not by.strip() or len(by) > _LONGEST_NAME:
        raise UserError(f"name the person who answers for this, in at most {_LONGEST_NAME} characters")
    if len(note) > _LONGEST_NOTE:
        raise UserError(f"a note may have {_LONGEST_NOTE:,} characters at most")
    return by.strip(), note.strip()


def adoptions(deployment: Live[object]) -> list[Adoption]:
    """Oldest first. The last is in force."""
    deployment.loop.rubric()
    return list(ADOPTIONS.listed(deployment.store, ADOPTIONS.name))


def published(adoption: Adoption) -> dict[str, Any]:
    return structs.asdict(adoption) | {"at": rfc3339(adoption.at)}


def check_is_new(deployment: Live[object], old: Rubric, new: Rubric) -> None:
    if new.digest == old.digest:
        raise UserError("that is the rubric in force already")
    if any(each.version == new.version and each.digest != new.digest for each in adoptions(deployment)):
        raise UserError(f"another rubric was called {new.version!r}; give this version a new name")


def put_in_force(
    deployment: Live[object], old: Rubric, new: Rubric, by: str, note: str = "", *, accept_loss: bool = False
) -> Adoption:
    """Refuses a version that loses a confirmed P1, unless `by` signs for that."""
    check_is_new(deployment, old, new)
    lost = 0
    if live_changes(old, new):
        lost = backtest(deployment.history("ruled"), old, new).confirmed_p1s_lost
    if lost and not accept_loss:
        raise UserError(
            f"this version loses {lost:,} confirmed P1(s), which a backtest lists; to go on, accept the loss"
        )
    changed = ", ".join(f"{rule}: {new.rules[rule].mode}" for rule in added_rules(old, new)[:5])
    return _adopt(deployment, old, new, by, "promoted", note or changed, lost)


def roll_back(
    deployment: Live[object], version: str | None, by: str, note: str = "", old: Rubric | None = None
) -> Adoption:
    """Given `old`, it refuses unless that is still in force."""
    old = old or deployment.loop.rubric()
    return _adopt(deployment, old, earlier_version(deployment, version), by, "rolled_back", note, 0)


def earlier_version(deployment: Live[object], version: str | None) -> Rubric:
    """By name or digest or, without one, a step back. Rolling back twice goes two steps."""
    past = adoptions(deployment)
    choices = (
        [each for each in past if version in (each.version, each.digest)] if version else _trail(past)[:-1]
    )
    if not choices:
        known = ", ".join(dict.fromkeys(each.version for each in reversed(past)))
        raise UserError(
            f"there is no {repr(version) if version else 'earlier version'}; the versions are {known}"
        )
    old, new = deployment.loop.rubric(), deployment.loop.rubrics[choices[-1].digest]
    if old.digest in (new.digest, after_upgrade(new).rubric.digest):
        raise UserError("that is the rubric in force already")
    return new


def _trail(past: list[Adoption]) -> list[Adoption]:
    """The steps that lead to the version in force. A version and its upgrade are one step."""
    trail: list[Adoption] = []
    upgrade_of: dict[str, str] = {}
    for each in past:
        earlier = [upgrade_of.get(step.digest, step.digest) for step in trail]
        same = upgrade_of.get(each.digest, each.digest)
        if each.how == "upgraded":
            upgrade_of[trail.pop().digest] = each.digest
        elif each.how == "rolled_back" and same in earlier:
            del trail[earlier.index(same) :]
        elif earlier[-1:] == [same]:
            trail.pop()
        trail.append(each)
    return trail


def recheck(deployment: Live[object], by: str, *, dry_run: bool = False) -> Rechecked:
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
        part = found[start : start + _RECHECKED_AT_ONCE]
        for ticket_id, reading, quotes in part:
            if (ticket := batch.ticket(ticket_id)).facts and not ticket.erased:
                last = ticket.facts[-1]
                head = (
                    max(batch.now, last.at),
                    max(last.seq, 0),
                    f"recheck:{rubric.digest}",
                    rubric.digest,
                    False,
                )
                text = facts.Text(body=f"Re-checked under rubric {rubric.version} by {by}.", quotes=quotes)
                batch.add(ticket, facts.Message(*head, "bot", reading), text)
        record(batch.tx, batch.wall, by, "rubric.rechecked", rubric.version, tickets=len(part))

    for start in range(0, 0 if dry_run else len(found), _RECHECKED_AT_ONCE):
        deployment.change(partial(add, start=start), "recheck")
    return Rechecked(total, [ticket_id for ticket_id, _, _ in found])


def _brings_up_a_rule(rubric: Rubric, reading: facts.Reading, past: Past) -> bool:
    assessment = rubric.assess_reading(reading)
    held = {(rule.id, rule.severity, enforced) for rule, enforced in past.state.case.held}
    now = [(rule, True) for rule in assessment.enforced] + [(rule, False) for rule in assessment.review]
    return any((rule.id, rule.severity, enforced) not in held for rule, enforced in now)


def _adopt(
    deployment: Live[object], old: Rubric, new: Rubric, by: str, how: How, note: str, lost: int
) -> Adoption:
    by, note = signature(by, note)
    # Versions are told apart by their time, which must rise even if this machine's clock is behind.
    at = max(deployment.loop.wall(), adoptions(deployment)[-1].at + 0.001)
    adoption = Adoption(at, new.digest, new.version, by, how, note)

    def work(tx: Transaction) -> Adoption | None:
        # `adopt` reads what is in force, so a change after the check below makes the commit start again.
        adopt(tx, new, adoption)
        if deployment.loop.rubric().digest != old.digest:
            raise StaleForm("someone changed the rubric meanwhile; look at it and try again")
        if lost:
            record(tx, at, by, "rubric.loss_accepted", new.version, confirmed_p1s_lost=lost)
        return deployment.loop.rubrics.upgrade_in(tx, at) if how == "rolled_back" else None

    if upgrade := transact(deployment.store, "rubric", work):
        log_adoption(upgrade)
        return structs.replace(adoption, digest=upgrade.digest, version=upgrade.version)
    return adoption
