"""What an error means to the caller. The API, the pages and OTLP each put that in their own form."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sevwatch.failures.repairs import Failure, GaveUp, describe_bug, unrepairable
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.store.base import UnusableStore
from sevwatch.streams.intake import Overloaded

T = TypeVar("T")

TROUBLE = (Overloaded, Failure, GaveUp, UnusableStore)
"""The request was sound, and may be sent again."""
EXPECTED = (HTTPException, UserError, RequestValidationError, ClientDisconnect, *TROUBLE)
"""Any other error is a bug."""


class Refusal(NamedTuple):
    status: int
    cause: str
    headers: Mapping[str, str] | None = None
    seen: str | None = None
    """Of a stale form: the version that stands now."""


def or_404(found: T | None, cause: str) -> T:
    if found is None:
        raise HTTPException(404, cause)
    return found


def refusal_for(request: Request, error: Exception) -> Refusal:
    """For one of the `EXPECTED`. A failure that no repair fixed is also put on record."""
    match error:
        case HTTPException():
            return Refusal(error.status_code, error.detail, error.headers)
        case StaleForm():
            return Refusal(409, str(error), seen=error.seen)
        case UserError() | ClientDisconnect():
            return Refusal(422, str(error))
        case RequestValidationError():
            # The default answer repeats the input, which may be huge or not even encodable.
            named = (f"{'.'.join(map(str, p['loc'][1:])) or 'body'}: {p['msg']}" for p in error.errors()[:5])
            return Refusal(422, "; ".join(named))
        case Overloaded():
            return ask_again("too much is waiting")
        case GaveUp():
            request.app.state.deployment.escalations.report(error.escalation)
            if error.escalation.kind == "bug":
                return ask_again("sevwatch fails on all events, through a fault of its own")
    return ask_again("the store or the broker did not answer")


def ask_again(cause: str) -> Refusal:
    return Refusal(503, f"{cause}; send it again", {"Retry-After": "1"})


def report_bug(request: Request, error: Exception, status: int) -> str:
    """Puts it on record with the status that the caller is given, and returns the words for them."""
    deployment, route = request.app.state.deployment, getattr(request.scope.get("route"), "path", "http")
    bug = unrepairable("bug", describe_bug(error), route, f"it answered {status}", deployment.loop.wall())
    deployment.escalations.report(bug)
    return "sevwatch failed through a fault of its own"
