"""Who a reviewer is: when two names are one person, and in whose name and role a review is recorded.

A ruling may need two people, so nobody must count twice, or answer in a name that nothing vouches for.
"""

from collections.abc import Mapping
from typing import Literal

from sevwatch.model.events import Role, TicketReviewed

MAX_NAME = 128
EXPORT = "export"
"""Relays the changes in a ticket's exported history."""

Via = Literal["loopback", "setting", "token", "proxy"]
"""What vouches for a sender's name. On `loopback` nothing does, and a `setting`'s token is nobody's own."""


def identity(name: str) -> str:
    """What names are compared by. Neither case nor spacing makes another person."""
    return " ".join(name.casefold().split())


def tidy_name(name: str) -> str | None:
    """A name as it is kept with a token or a role. None if it is not usable."""
    tidy = " ".join(name.lower().split())
    return tidy if 0 < len(tidy) <= MAX_NAME and tidy.isprintable() else None


def account_name(service: str, account: str, names: Mapping[str, str]) -> str:
    """The name that someone reviews under from Slack or a helpdesk. `names` joins a person's accounts."""
    return names.get(f"{service}:{account}", f"{service}:{account}")


def sent_by_person(review: TicketReviewed, sender: str, role: Role, via: Via) -> TicketReviewed:
    """Someone with credentials of their own reviews in their own name and role, whatever the event says."""
    if via in ("token", "proxy"):
        return review.model_copy(update={"reviewer": sender, "role": role, "relayed_by": None})
    return review.model_copy(update={"relayed_by": sender if via == "setting" else None})


def sent_by_program(review: TicketReviewed, program: str) -> TicketReviewed:
    """An ingest token or a helpdesk may name the reviewer, but cannot make them an expert."""
    return review.model_copy(update={"relayed_by": program, "role": "reviewer"})
