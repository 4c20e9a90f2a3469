"""A live deployment, as the packages below `runtime` see it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sevwatch.history.tickets import StoredHistory
from sevwatch.model.time import Instant
from sevwatch.monitor.step import Listing
from sevwatch.store.base import Store
from sevwatch.store.escalations import Escalations
from sevwatch.store.transaction import Transaction, transact
from sevwatch.streams.batch import Batch
from sevwatch.streams.intake import Intake
from sevwatch.streams.loop import Clock, Loop

S_co = TypeVar("S_co", covariant=True)
T = TypeVar("T")


@dataclass(frozen=True)
class Live(Generic[S_co]):
    """A package names the settings that it may read, as in `Live[AlertSettings]`. `Live[object]` has none."""

    settings: S_co
    store: Store
    loop: Loop
    escalations: Escalations
    intake: Intake
    """Every event goes in here, a review made in the console too."""
    clock: Clock
    turn: AbstractContextManager[object] = field(default_factory=nullcontext)
    """Held while this process changes tickets outside `intake`."""
    settled: Callable[[], bool] = lambda: True
    """False while old input is read into an emptied store. Nothing may be sent or expired until then."""

    def now(self) -> Instant:
        """The monitor's clock. `loop.wall()` is the time of day."""
        return self.clock(Transaction(self.store))

    def history(self, listing: Listing | None = None) -> StoredHistory:
        return StoredHistory(self.store, self.loop.rubrics, self.loop.rubric(), self.now(), listing)

    def change(self, work: Callable[[Batch], T], source: str) -> T:
        with self.turn:
            return self.loop.change(work, self.clock, source)

    def act(self, origin: str, work: Callable[[Transaction, Instant], T]) -> T:
        """Commit what a person does to anything but a ticket. `work` is given the time of day."""
        now = self.loop.wall()
        return transact(self.store, origin, lambda tx: work(tx, now))
