"""Counts: how tickets add up, for everything that is about many of them.

A ticket contributes to a few cells, each in an event-time bucket. When it is judged again the
difference is stored, so the counts always equal those of the final facts. Synthetic events count
nowhere. Cells are stored by position: a new field goes last and has a default.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct

from sevwatch.model.facts import Version
from sevwatch.model.findings import FindingStatus, Kind, Lane, ReviewStatus
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, MINUTE, Instant

MICRO = 1_000_000
"""Confidences are summed in millionths, so that adding and taking back cancel exactly."""
SLOT = 5 * MINUTE
SPEED_BOUNDS = (60, 300, 900, 1800, 3600, 4 * 3600, 8 * 3600, DAY, 2 * DAY, 7 * DAY)

MissCause = Literal["rule", "review", "new_facts", "review_of_new_facts", "repeat"]
"""What raised a critical finding. All but one of a ticket's are repeats, so that it counts once."""


class Stratum(Struct, frozen=True, array_like=True, gc=False):
    """The kind of ticket, as it looked at its first classification, that sets its chance of an audit."""

    severity: Severity | None
    flagged: bool = False
    low_confidence: bool = False
    unchecked: bool = False


class _Cell(Struct, frozen=True, array_like=True, gc=False):
    pass


class Called(_Cell, frozen=True, tag="called"):
    """A ticket's first classification, on its day. `total` sums the confidences."""

    version: Version
    stratum: Stratum
    band: int | None
    """The confidence in tenths, 0 to 9; None where there was none."""
    floor: Severity | None = None
    """What the enforced rules required, on the evidence that the agent had."""
    invalid: bool = False
    unreadable: bool = False


class Confident(_Cell, frozen=True, tag="confident"):
    """A first classification with a confidence, in its five-minute slot. `total` sums the confidences."""

    agent: str


class Clocked(_Cell, frozen=True, tag="clocked"):
    """A clock that was met or fell due, on the day it started. `total` sums the seconds to escalation."""

    severity: Severity
    met: bool
    speed: int | None
    """The index of the first of `SPEED_BOUNDS` that holds the time taken; None if not yet escalated."""


class Ended(_Cell, frozen=True, tag="ended"):
    """A P1 or P4 with an outcome (escalated, ruled or resolved), on the day of its first call."""

    agent: str
    first: Severity
    raised: bool
    """It ended up escalated or ruled at a higher severity."""
    no_action: bool | None
    """None until it is resolved with a stated outcome."""


class Ruled(_Cell, frozen=True, tag="ruled"):
    """A ticket with a ruling, on the day of its first call. `total` sums the confidences."""

    version: Version
    first: Severity | None
    ruling: Severity
    """The last ruling on what the agent could see. A change of severity upholds the call."""
    overridden: bool
    """Some ruling differed from the agent's call at the time."""
    band: int | None


class Changed(_Cell, frozen=True, tag="changed"):
    """A ticket whose severity changed through no error of the agent, on the day of its first call."""

    version: Version
    raised: bool
    """The direction of its first change."""


class Audited(_Cell, frozen=True, tag="audited"):
    """A ticket drawn for audit, on the day of its first call. `stratum.severity` is that call."""

    version: Version
    stratum: Stratum
    probability: float
    truth: Severity | None
    """The auditors' answer; None while there is none."""


class Paired(_Cell, frozen=True, tag="paired"):
    """Two blind reviews of one ticket by different people, on the day of the second."""

    first: Severity
    second: Severity


class Found(_Cell, frozen=True, tag="found"):
    """A finding that stands (not withdrawn), on its day: once with rule "", and once for each rule."""

    kind: Kind
    lane: Lane
    status: FindingStatus
    rule: str = ""
    review: ReviewStatus | None = None
    cause: MissCause | None = None
    """This and the rest are given for a critical miss with rule "", unless an earlier release counted it."""
    version: Version | None = None
    speed: int | None = None
    """The index of the first of `SPEED_BOUNDS` that holds the time since the ticket was received."""


class Shadowed(_Cell, frozen=True, tag="shadowed"):
    """A ticket on which a shadow rule held, on the day it was received."""

    rule: str
    above_call: bool
    """Enforced, the rule would have raised a finding."""
    confirmed: bool | None
    """Whether the ruling is at least as severe as the rule; None without a ruling."""
    rubric: str = ""
    """The digest of the version under which it held, since a rule may be rewritten and keep its id."""


class Served(_Cell, frozen=True, tag="served"):
    """A first classification that names a model or prompt. `total` sums the seconds into its day."""

    version: Version


class Total(_Cell, frozen=True, tag="total"):
    """Something the service did, in `ALL_TIME`. It only ever grows, as a Prometheus counter must."""

    name: str
    labels: tuple[str, ...] = ()


Cell = (
    Called
    | Confident
    | Clocked
    | Ended
    | Ruled
    | Changed
    | Audited
    | Paired
    | Found
    | Shadowed
    | Served
    | Total
)
CellT = TypeVar("CellT", bound=_Cell)


class Bucket(NamedTuple):
    span: Literal["day", "slot", "all"]
    start: int


ALL_TIME = Bucket("all", 0)
_bucket = lru_cache(maxsize=4096)(Bucket)


def days(first: Instant, last: Instant) -> list[Bucket]:
    """The day buckets from the one that holds `first` to the one that holds `last`."""
    return [Bucket("day", day * DAY) for day in range(int(first // DAY), int(last // DAY) + 1)]


def slots(first: Instant, last: Instant) -> list[Bucket]:
    return [Bucket("slot", slot * SLOT) for slot in range(int(first // SLOT), int(last // SLOT) + 1)]


class Increment(Struct, frozen=True, array_like=True, gc=False):
    """One ticket's contribution to one cell. Its bucket is a slot for `Confident`, else a day."""

    start: int
    cell: Cell
    total: int = 0


class Amount(Struct, gc=False):
    n: int = 0
    total: int = 0


class Counts:
    """Amounts by bucket and cell: those read from a store, a batch's changes, or a whole file's."""

    def __init__(self) -> None:
        self.buckets: dict[Bucket, dict[Cell, Amount]] = {}

    def add(self, bucket: Bucket, cell: Cell, n: int = 1, total: int = 0) -> None:
        cells = self.buckets.get(bucket)
        if cells is None:
            cells = self.buckets[bucket] = {}
        amount = cells.get(cell)
        if amount is None:
            cells[cell] = Amount(n, total)
        else:
            amount.n += n
            amount.total += total

    def update(self, other: "Counts") -> None:
        """Add all of `other`."""
        for bucket, cells in other.buckets.items():
            for cell, amount in cells.items():
                self.add(bucket, cell, amount.n, amount.total)

    def apply(self, increments: Iterable[Increment], sign: int = 1) -> None:
        for increment in increments:
            cell = increment.cell
            self.add(
                _bucket("slot" if type(cell) is Confident else "day", increment.start),
                cell,
                sign,
                sign * increment.total,
            )

    def within(self, buckets: Iterable[Bucket]) -> "Counts":
        """A view of some buckets."""
        view = Counts()
        view.buckets = {bucket: self.buckets[bucket] for bucket in buckets if bucket in self.buckets}
        return view

    def dated(self, kind: type[CellT]) -> Iterator[tuple[int, CellT, Amount]]:
        """Each non-empty cell of a kind, with the start of its bucket, oldest first."""
        for bucket in sorted(self.buckets):
            for cell, amount in self.buckets[bucket].items():
                if isinstance(cell, kind) and amount.n:
                    yield bucket.start, cell, amount

    def summed(self, kind: type[CellT]) -> Mapping[CellT, Amount]:
        """The cells of a kind, added up over all buckets."""
        sums: dict[CellT, Amount] = {}
        for _, cell, amount in self.dated(kind):
            running = sums.setdefault(cell, Amount())
            running.n += amount.n
            running.total += amount.total
        return sums
