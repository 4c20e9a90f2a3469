"""A long list comes in pages. Each has a `next`, which the caller passes back to get the one after it."""

import math
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Query

from sevwatch.model.errors import UserError
from sevwatch.store.base import Place

Limit = Annotated[int, Query(ge=1, le=200)]
LongLimit = Annotated[int, Query(ge=1, le=1000)]
Skip = Annotated[int, Query(ge=0, le=1_000_000)]
"""For a list whose order is worked out each time, so that no place in it lasts."""


def spell_place(place: Place | None) -> str | None:
    """The member is in hex, so that this can go into an address as it is."""
    return place and f"{place[1]!r}_{place[0].encode().hex()}".replace("+", "")


def parse_place(name: str, given: str | None) -> Place | None:
    if given in (None, "", "0"):
        return None
    with suppress(ValueError):
        score, member = str(given).split("_")
        if not math.isnan(float(score)):
            return bytes.fromhex(member).decode(), float(score)
    raise UserError(f"{name}: pass the `next` of the page before")


async def _start(start: str | None = None) -> Place | None:
    return parse_place("start", start)


Start = Annotated[Place | None, Depends(_start)]
