"""Whether a process can take events: its store commits, and in a cluster Kafka answers."""

import os
import time
from contextlib import suppress

from sevwatch.failures.repairs import Failure, unrepairable
from sevwatch.runtime.settings import Settings
from sevwatch.store.base import Store, UnusableStore
from sevwatch.store.escalations import Escalations
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, transact

_STORE_ID = Table("store_id", str)
_ID_FILE = "redis-id"


class Readiness:
    """A cause names hosts and paths, so only the log gives it."""

    def __init__(self, settings: Settings, store: Store, escalations: Escalations) -> None:
        self._settings, self._store, self._escalations = settings, store, escalations
        self.kafka_problems: list[str] = []

    def store_problems(self) -> list[str]:
        try:
            self._store.probe()
        except (Failure, UnusableStore) as error:
            if isinstance(error, Failure) and error.kind == "lost_state":
                self._report_loss(str(error), "readyz", "the service is not ready")
                return ["the store is damaged or may have lost data"]
            return ["the store takes no writes"]
        return []

    def recognise_redis(self) -> None:
        """Without Kafka, only the data folder can tell that Redis was emptied while nothing ran."""

        def stored_id(tx: Transaction) -> str:
            tx.put(_STORE_ID, ONLY, found := tx.get(_STORE_ID, ONLY) or os.urandom(16).hex())
            return found

        found, file = transact(self._store, "start", stored_id), self._settings.data_dir / _ID_FILE
        with suppress(OSError):
            if file.exists() and file.read_bytes() != found.encode():
                message = "Redis does not hold the data that this service last ran on"
                self._report_loss(message, "start", "it goes on with what is there; restore a backup")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(found)

    def _report_loss(self, message: str, origin: str, state: str) -> None:
        self._escalations.report(unrepairable("lost_state", message, origin, state, time.time()))
