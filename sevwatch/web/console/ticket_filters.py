"""The filters of the ticket list, as an address gives them."""

import math
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Literal

import fastapi

from sevwatch.history.search import Query
from sevwatch.model.errors import UserError
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant

Words = Annotated[str, fastapi.Query(max_length=256)]


@dataclass
class Filters:
    """A form sends the boxes that were left empty too."""

    q: Words = ""
    among: Literal["all", "open", "critical", "ruled"] = "all"
    agent: Words = ""
    model: Words = ""
    prompt_version: Words = ""
    rule: Words = ""
    customer: Words = ""
    severity: Severity | Literal[""] = ""
    since: Words = ""
    until: Words = ""

    def given(self) -> dict[str, str]:
        """Those in force."""
        given = {name: value.strip() for name, value in asdict(self).items() if value.strip()}
        return {name: value for name, value in given.items() if (name, value) != ("among", "all")}

    def query(self) -> Query:
        named = (self.agent, self.model, self.prompt_version, self.rule, self.customer)
        agent, model, prompt, rule, customer = map(str.strip, named)
        among = None if self.among == "all" else self.among
        since, until = _instant("since", self.since, -math.inf), _instant("until", self.until, math.inf)
        if since >= until:
            raise UserError("until: give a time after `since`")
        return Query(self.q, among, agent, model, prompt, rule, customer, self.severity or None, since, until)


def _spelt_right(request: fastapi.Request, filters: Annotated[Filters, fastapi.Depends()]) -> Filters:
    """A misspelt filter would list every ticket as if it had matched."""
    known = asdict(filters).keys()
    for name in request.query_params.keys() - known:
        for like in get_close_matches(name.lower(), known, 1, 0.7):
            raise UserError(f"{name}: there is no such filter; did you mean {like!r}?")
    return filters


Filtered = Annotated[Filters, fastapi.Depends(_spelt_right)]


def _instant(name: str, given: str, default: Instant) -> Instant:
    if not given:
        return default
    try:
        time = datetime.fromisoformat(given)
    except ValueError:
        raise UserError(f"{name}: give a date or a time, such as 2026-03-02T09:00Z") from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
