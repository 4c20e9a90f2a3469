"""Recovery verdicts on open alerts, what people decided about them, and the alerts that were closed."""

from msgspec import Struct

from sevwatch.detectors.recovery import Verdict
from sevwatch.detectors.trends import Closed
from sevwatch.model.findings import Kind
from sevwatch.model.time import Instant
from sevwatch.recovery.record import Verification
from sevwatch.store.transaction import Table


class Decision(Struct, frozen=True):
    """A person confirmed or rejected a verdict."""

    at: Instant
    by: str
    confirmed: bool
    note: str
    agent_id: str
    kind: Kind
    verdict: Verdict
    counted_from: str | None
    """With a new action the count starts again, and the decision no longer applies."""

    def concerns(self, record: Verification) -> bool:
        about = (record.agent_id, record.kind, record.verdict, record.window["counted_from"])
        return (self.agent_id, self.kind, self.verdict, self.counted_from) == about


DECISIONS = Table("verdict_decisions", Decision)
"""Listed by time in the index of the same name."""
VERDICTS = Table("verdicts", dict[str, list[Verification]])
"""One record, under `ONLY`: the latest verdicts on the open alerts, by finding id."""
CLOSED = Table("closed_alerts", dict[str, Closed])
"""One record, under `ONLY`: by condition, the alerts that were closed while it may still hold."""
