"""The filters of the ticket list, as an address gives them."""

import math
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Literal

import fastapi

from sevwatch.detectors.estimates.countable import COUNTABLES, Countable, Selection
from sevwatch.detectors.estimates.samples import Slice
from sevwatch.history.search import Query
from sevwatch.model.errors import UserError
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, Instant, day_of
from sevwatch.web.inputs import Words

_LONGEST_FIGURE = 366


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
    figure: Words = ""
    first_day: Words = ""
    last_day: Words = ""

    def given(self) -> dict[str, str]:
        """Those in force."""
        given = {name: value.strip() for name, value in asdict(self).items() if value.strip()}
        return {name: value for name, value in given.items() if (name, value) != ("among", "all")}

    def query(self) -> Query:
        named = (self.agent, self.model, self.prompt_version, self.rule, self.customer)
        agent, model, prompt, rule, customer = map(str.strip, named)
        if self.figure.strip() and not self._countable().of_the_team:
            # The figure knows whose first call it was, which the index does not.
            agent = model = ""
        among = None if self.among == "all" else self.among
        since, until = _instant("since", self.since, -math.inf), _instant("until", self.until, math.inf)
        if since >= until:
            raise UserError("until: give a time after `since`")
        return Query(self.q, among, agent, model, prompt, rule, customer, self.severity or None, since, until)

    def selection(self) -> Selection | None:
        """The figure whose tickets are asked for."""
        if not self.figure.strip():
            if self.first_day or self.last_day:
                raise UserError("first_day and last_day go with `figure`; else use `since` and `until`")
            return None
        first, last = (_instant(name, getattr(self, name), math.nan) for name in ("first_day", "last_day"))
        if not 0 <= last - first <= _LONGEST_FIGURE * DAY:
            raise UserError(f"figure: give first_day and then last_day, within {_LONGEST_FIGURE} days of it")
        part = Slice(self.agent.strip() or None, self.model.strip() or None)
        return Selection(self._countable(), part, day_of(first), day_of(last))

    def _countable(self) -> Countable:
        if countable := COUNTABLES.get(self.figure.strip()):
            return countable
        raise UserError("figure: there is no such figure; follow a link from the overview")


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
