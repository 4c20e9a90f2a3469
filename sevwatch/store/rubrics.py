"""Every rubric version a deployment has used, and which is in force. All its processes read it here."""

from typing import Literal

from msgspec import Struct

from sevwatch.model.time import Instant
from sevwatch.rules import Rubric
from sevwatch.store.audit_log import record
from sevwatch.store.base import Store, UnusableStore
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, transact

How = Literal["file", "promoted", "rolled_back"]


class Adoption(Struct, frozen=True):
    """A version was put in force."""

    at: Instant
    digest: str
    version: str
    by: str
    how: How
    note: str = ""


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

    def __init__(self, store: Store) -> None:
        self._store = store

    def __missing__(self, digest: str) -> Rubric:
        dump = _DUMPS.get(self._store, digest)
        if dump is None:
            raise UnusableStore(f"the store has lost rubric {digest}, which its tickets were judged by")
        self[digest] = Rubric.restore(dump)
        return self[digest]

    def in_force(self) -> Rubric | None:
        current = _IN_FORCE.get(self._store, ONLY)
        return self[current.adoption.digest] if current else None

    def adopt_file(self, rubric: Rubric, by: str, now: Instant) -> bool:
        """Put a rubric file in force if it has changed since it was last adopted."""

        def work(tx: Transaction) -> bool:
            current = tx.get(_IN_FORCE, ONLY)
            changed = current is None or current.file_digest != rubric.digest
            if changed:
                adopt(tx, rubric, Adoption(now, rubric.digest, rubric.version, by, "file"))
            return changed

        self[rubric.digest] = rubric
        return transact(self._store, "rubric", work)


def adopt(tx: Transaction, rubric: Rubric, adoption: Adoption) -> None:
    """Put a version in force for events that arrive from now on. History stays as it was judged."""
    current = tx.get(_IN_FORCE, ONLY)
    file_digest = rubric.digest if adoption.how == "file" else current.file_digest if current else ""
    tx.put(_DUMPS, rubric.digest, rubric.dump())
    tx.put(_IN_FORCE, ONLY, _InForce(adoption, file_digest))
    key = f"{adoption.at:.6f}:{rubric.digest}"
    tx.put(ADOPTIONS, key, adoption)
    tx.rank(ADOPTIONS.name, key, adoption.at)
    action = "rubric.adopted" if adoption.how == "file" else f"rubric.{adoption.how}"
    replaces = current.adoption.digest if current else None
    record(tx, adoption.at, adoption.by, action, adoption.version, digest=rubric.digest, replaces=replaces)
