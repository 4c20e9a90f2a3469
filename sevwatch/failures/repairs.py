"""The monitor's own failures. One table says how each class is repaired; one handler applies it."""

import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct

from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant

FailureClass = Literal[
    "validation", "timeout", "malformed_output", "stale_state", "authorization", "policy", "lost_state", "bug"
]
Symptom = Literal["server_error", "rate_limit", "no_connection"]
"""What else goes in the class `timeout`, since waiting repairs it too."""
Repair = Literal["back_off", "normalise", "refresh", "renew_token"]
T = TypeVar("T")
R = TypeVar("R")

FIRST_WAIT = 0.25
LONGEST_WAIT = 60.0
LONGEST_RETRY_AFTER = 3600.0


class Failure(Exception):
    """Something an edge could not do. The message must hold no secret and no customer text."""

    def __init__(
        self,
        kind: FailureClass,
        message: str,
        *,
        retry_after: float | None = None,
        expired: bool = False,
        symptom: Symptom | None = None,
    ) -> None:
        super().__init__(message)
        self.kind, self.symptom = kind, symptom
        self.retry_after = retry_after
        self.expired = expired
        """The credentials were once good and can be renewed."""


class RepairRule(NamedTuple):
    repair: Repair | None
    tries: int
    then: Literal["dead_letter", "escalate"]
    owner: str
    only_if: Callable[[Failure], bool] = lambda failure: True


TABLE: Mapping[FailureClass, RepairRule] = {
    "validation": RepairRule(None, 0, "dead_letter", "the event's producer"),
    "timeout": RepairRule("back_off", 5, "escalate", "the operator"),
    "malformed_output": RepairRule("normalise", 1, "escalate", "the operator"),
    "stale_state": RepairRule("refresh", 2, "escalate", "the operator"),
    "authorization": RepairRule("renew_token", 1, "escalate", "the credential's owner", lambda f: f.expired),
    "policy": RepairRule(None, 0, "escalate", "the rubric's owner"),
    "lost_state": RepairRule(None, 0, "escalate", "the operator"),
    "bug": RepairRule(None, 0, "escalate", "sevwatch's maintainers"),
}


class RepairStep(Struct, frozen=True):
    """One failure, and what was decided about it."""

    at: Instant
    kind: FailureClass
    message: str
    decision: Repair | Literal["dead_letter", "escalate"]
    wait: float = 0.0
    symptom: Symptom | None = None

    @property
    def terminal(self) -> bool:
        return self.decision in ("dead_letter", "escalate")


class Escalation(Struct, frozen=True):
    """The record of a failure that no repair fixed."""

    at: Instant
    kind: FailureClass
    origin: str
    state: str
    """The last known state of the work."""
    repairs: tuple[str, ...]
    trace: tuple[RepairStep, ...]
    owner: str

    @property
    def cause(self) -> str:
        return self.trace[-1].message


class GaveUp(Exception):
    def __init__(self, escalation: Escalation) -> None:
        super().__init__(f"{escalation.origin}: {escalation.cause}")
        self.escalation = escalation


FORESEEN = (Failure, GaveUp, UserError, MemoryError)
"""What says nothing about the ticket or the event in hand. Any other exception is a bug of sevwatch's."""


def symptom_of(status: int) -> Symptom | None:
    """Of an HTTP answer."""
    return "server_error" if status >= 500 else "rate_limit" if status == 429 else None


def decide(failure: Failure, trace: tuple[RepairStep, ...], now: Instant) -> RepairStep:
    """The next step after `failure`, given the steps already taken for the same piece of work."""
    row = TABLE[failure.kind]
    tried = sum(step.kind == failure.kind for step in trace)
    asked = min(failure.retry_after or 0.0, LONGEST_RETRY_AFTER)
    if row.repair is None or tried >= row.tries or not row.only_if(failure):
        return RepairStep(now, failure.kind, str(failure), row.then, asked, failure.symptom)
    backed_off = min(FIRST_WAIT * 2**tried, LONGEST_WAIT) if row.repair == "back_off" else 0.0
    return RepairStep(now, failure.kind, str(failure), row.repair, asked or backed_off, failure.symptom)


def escalation(origin: str, state: str, trace: tuple[RepairStep, ...]) -> Escalation:
    last = trace[-1]
    repairs = tuple(step.decision for step in trace if not step.terminal)
    return Escalation(last.at, last.kind, origin, state, repairs, trace, TABLE[last.kind].owner)


def unrepairable(kind: FailureClass, message: str, origin: str, state: str, now: Instant) -> Escalation:
    return escalation(origin, state, (RepairStep(now, kind, message, "escalate"),))


def describe_bug(error: BaseException) -> str:
    """Its type and place, innermost call first. Its message is left out, since it may quote a customer."""
    frames = traceback.extract_tb(error.__traceback__)[:-5:-1]
    places = (f"{'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {', from '.join(places)}"


def isolating(
    items: Sequence[T], work: Callable[[Sequence[T]], list[R]], odd: Callable[[T, Exception], list[R]]
) -> list[R]:
    """Do `work` on all items at once. If it trips a bug, halve them until `odd` can be given the culprit."""
    try:
        return work(items)
    except FORESEEN:
        raise
    except Exception as error:
        if not items:
            raise
        if len(items) == 1:
            return odd(items[0], error)
    half = len(items) // 2
    return isolating(items[:half], work, odd) + isolating(items[half:], work, odd)


def attempt(
    work: Callable[[], T],
    origin: str,
    state: str = "nothing was changed",
    *,
    sleep: Callable[[float], object] = time.sleep,
) -> T:
    """Run `work` until it succeeds or the table gives up, which raises `GaveUp`.

    `work` starts afresh each time, so it reads again what was stale and renews an expired token.
    Work that must not block between tries (a delivery) stores its trace and calls `decide` itself.
    """
    trace: tuple[RepairStep, ...] = ()
    while True:
        try:
            return work()
        except Failure as failure:
            step = decide(failure, trace, time.time())
            trace += (step,)
            if step.terminal:
                raise GaveUp(escalation(origin, state, trace)) from failure
            sleep(step.wait)
