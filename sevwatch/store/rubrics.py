"""Every rubric version a deployment has used, and which is in force. All its processes read it here."""

import json
from typing import Literal

import structlog
from msgspec import Struct, structs

from sevwatch.model.time import Instant
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.rules import Rubric, RubricError
from sevwatch.rules.rubric import EncoderSource
from sevwatch.rules.succession import Successor, after_file_edit, after_upgrade
from sevwatch.store.audit_log import record
from sevwatch.store.base import Store, UnusableStore
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, transact

log = structlog.get_logger()

How = Literal["file", "promoted", "rolled_back", "upgraded"]


class Adoption(Struct, frozen=True):
    """A version was put in force."""

    at: Instant
    digest: str
    version: str
    by: str
    how: How
    note: str = ""
    file: str = ""
    """For a file or an upgrade, the digest of the rubric file alone, without promotions."""


class _InForce(Struct):
    adoption: Adoption
    file_digest: str = ""
    """The rubric file as last adopted, so that a restart does not undo a later promotion."""


ADOPTIONS = Table("rubric_adoptions", Adoption)
"""Listed by time in the index of the same name."""
_DUMPS = Table("rubrics", bytes)
_IN_FORCE = Table("rubric_in_force", _InForce)


class StoredRubrics(dict[str, Rubric]):
    """Rubrics by digest, compiled when first asked for."""

    def __init__(self, store: Store, encoder: EncoderSource = load_encoder) -> None:
        self._store, self._encoder = store, encoder

    def __setitem__(self, digest: str, rubric: Rubric) -> None:
        super().__setitem__(digest, rubric.reading_with(self._encoder))

    def __missing__(self, digest: str) -> Rubric:
        dump = _DUMPS.get(self._store, digest)
        if dump is None:
            raise UnusableStore(f"the store has lost rubric {digest}, which its tickets were judged by")
        self[digest] = Rubric.restore(dump)
        return self[digest]

    def in_force(self) -> Rubric | None:
        current = _IN_FORCE.get(self._store, ONLY)
        return self[current.adoption.digest] if current else None

    def adopt_file(self, file: Rubric, by: str, now: Instant) -> Adoption | None:
        """Put a rubric file in force if it has changed since it was last adopted. Promotions are kept."""

        def work(tx: Transaction) -> Adoption | None:
            current = tx.get(_IN_FORCE, ONLY)
            if current and current.file_digest == file.digest:
                return None
            successor = Successor(file)
            if current:
                base, in_force = self._file_behind(current.adoption), self[current.adoption.digest]
                successor = after_file_edit(base, in_force, file)
            return _adopt_made(tx, successor, by, "file", now, base=file, last_file=file)

        self.upgrade(now)
        self[file.digest] = file
        return transact(self._store, "rubric", work)

    def upgrade(self, now: Instant) -> None:
        """Bring the version in force up to date. If the result is not valid, it stays as it is."""
        try:
            if adoption := transact(self._store, "rubric", lambda tx: self.upgrade_in(tx, now)):
                log_adoption(adoption)
        except RubricError as error:
            log.error("the rubric in force keeps the shipped wording of an earlier release", why=str(error))

    def upgrade_in(self, tx: Transaction, now: Instant) -> Adoption | None:
        """None if there is nothing to upgrade."""
        if (current := tx.get(_IN_FORCE, ONLY)) is None:
            return None
        successor = after_upgrade(self[current.adoption.digest])
        if successor.rubric.digest == current.adoption.digest:
            return None
        # The files move along, so that what the upgrade changes is taken for no promotion and no file edit.
        base = after_upgrade(self._file_behind(current.adoption)).rubric
        last_file = after_upgrade(self[current.file_digest]).rubric
        return _adopt_made(tx, successor, "sevwatch", "upgraded", now, base=base, last_file=last_file)

    def _file_behind(self, latest: Adoption) -> Rubric:
        """The rubric file that a version descends from, through promotions and roll-backs."""
        behind: dict[str, str] = {}
        file = ""
        for each in (*ADOPTIONS.listed(self._store, ADOPTIONS.name), latest):
            if each.how == "rolled_back":
                file = behind.get(each.digest, file)
            elif each.how != "promoted":
                file = each.file or each.digest
            behind[each.digest] = file
        return self[file]


def log_adoption(adoption: Adoption) -> None:
    log.info("rubric in force", version=adoption.version, digest=adoption.digest, note=adoption.note)


def adopt(tx: Transaction, rubric: Rubric, adoption: Adoption, last_file: Rubric | None = None) -> None:
    """Put a version in force for events that arrive from now on. History stays as it was judged."""
    current = tx.get(_IN_FORCE, ONLY)
    file_digest = last_file.digest if last_file else current.file_digest if current else ""
    for each in filter(None, (rubric, last_file)):
        tx.put(_DUMPS, each.digest, each.dump())
    # A worker of format 1 must get as far as the rubric's format, to stop with a message and not a crash.
    legible = structs.replace(adoption, how="file") if adoption.how == "upgraded" else adoption
    tx.put(_IN_FORCE, ONLY, _InForce(legible, file_digest))
    key = f"{adoption.at:.6f}:{rubric.digest}"
    tx.put_listed(ADOPTIONS, key, adoption, adoption.at)
    action = "rubric.adopted" if adoption.how == "file" else f"rubric.{adoption.how}"
    replaces = current.adoption.digest if current else None
    before = _DUMPS.get(tx.store, replaces) if replaces else None
    modes = {"rules": changed} if before and (changed := _changed_modes(before, rubric)) else {}
    versions = {"digest": rubric.digest, "replaces": replaces}
    record(tx, adoption.at, adoption.by, action, adoption.version, **modes, **versions)


def _changed_modes(dump: bytes, rubric: Rubric) -> dict[str, str]:
    """Such as `shadow to enforce`, for each rule that has another mode or another text."""
    old, new = (
        {rule["id"]: (rule.get("mode", "enforce"), rule.get("rule")) for rule in data.get("rules", ())}
        for data in (json.loads(dump)["rubric"], rubric.data)
    )
    changed = {}
    for rule_id in old | new:
        (was, old_text), (now, text) = old.get(rule_id, ("new", None)), new.get(rule_id, ("removed", None))
        said = [f"{was} to {now}"] * (was != now)
        said += [f"rewritten in {now}"] * bool(old_text and text and old_text != text)
        if said:
            changed[rule_id] = ", ".join(said)
    return changed


def _adopt_made(
    tx: Transaction, made: Successor, by: str, how: How, now: Instant, *, base: Rubric, last_file: Rubric
) -> Adoption:
    current = tx.get(_IN_FORCE, ONLY)
    # Versions are told apart by their time, which must rise even if this machine's clock is behind.
    at = max(now, current.adoption.at + 0.001) if current else now
    adoption = Adoption(at, made.rubric.digest, made.rubric.version, by, how, made.note, base.digest)
    tx.put(_DUMPS, base.digest, base.dump())
    adopt(tx, made.rubric, adoption, last_file)
    return adoption
