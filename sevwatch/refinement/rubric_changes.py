"""Changing a deployment's rubric. A named person approves each version, and history stays as judged."""

from typing import Any

from msgspec import structs

from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.time import rfc3339
from sevwatch.refinement.backtest import backtest
from sevwatch.refinement.patches import added_rules, live_changes
from sevwatch.rules import Rubric
from sevwatch.rules.succession import after_upgrade
from sevwatch.store.audit_log import record
from sevwatch.store.rubrics import ADOPTIONS, Adoption, How, adopt, log_adoption
from sevwatch.store.transaction import Transaction, transact
from sevwatch.streams.live import Live

_LONGEST_NAME = 256
_LONGEST_NOTE = 2000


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
