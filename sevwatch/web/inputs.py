"""What routes take: the caller as a reviewer, and a body that may be JSON or a form."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import Depends, Query, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sevwatch.model.decoding import MAX_EVENT_BYTES, InvalidEvent, check_nesting, load_json
from sevwatch.model.errors import UserError
from sevwatch.model.severity import Severity
from sevwatch.reviews.reviewer import Person, ReviewerView
from sevwatch.runtime.deployment import Deployment
from sevwatch.views.alerts import AlertView
from sevwatch.web.access import Caller
from sevwatch.web.bodies import read_body

M = TypeVar("M")

MAX_REASON = 4000

Words = Annotated[str, Query(max_length=256)]
Skipped = Annotated[tuple[str, ...], Query(max_length=100)]
Level = Annotated[Severity, BeforeValidator(lambda given: given.upper() if isinstance(given, str) else given)]


class Posted(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True, frozen=True)


class Verdict(Posted):
    severity: Level
    reason: str = Field(min_length=1, max_length=MAX_REASON)


def view_of(deployment: Deployment, caller: Caller) -> ReviewerView:
    person = Person(caller.name, caller.may("reviewer"), caller.may("expert"), caller.may("owner"))
    return ReviewerView(deployment.loop, deployment.intake, deployment.now(), person)


def alerts_for(deployment: Deployment, caller: Caller) -> AlertView:
    return AlertView(deployment, view_of(deployment, caller))


if TYPE_CHECKING:
    Body = Annotated[M, ...]
else:

    class Body:
        """`Body[Model]` is the request's body. Put it after the caller, who is then checked first."""

        def __class_getitem__(cls, model: type[BaseModel]) -> Any:
            return Annotated[model, _read_as(model)]


def _read_as(model: type[BaseModel]) -> Any:
    async def read(request: Request) -> BaseModel:
        body = (await read_body(request, MAX_EVENT_BYTES)).strip()
        try:
            # curl sends JSON as a form unless it is told otherwise, so the content decides.
            if body.startswith((b"{", b"[")) or "json" in request.headers.get("content-type", ""):
                check_nesting(body)
                return model.model_validate(load_json(body or b"{}"))
            return model.model_validate(dict(parse_qsl(body.decode(errors="replace"))))
        except InvalidEvent as error:
            raise UserError(str(error)) from None
        except ValidationError as error:
            problems = error.errors(include_input=False)[:5]
            raise UserError("; ".join(map(_in_words, problems))) from None

    return Depends(read)


def _in_words(problem: Mapping[str, Any]) -> str:
    empty = problem["type"] == "missing" or problem.get("ctx") == {"min_length": 1}
    cause = "this is required" if empty else problem["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, problem['loc'])) or 'body'}: {cause}"
