"""Roles. Each person's role includes those before it; `ingest` is for programs and stands apart."""

from typing import Literal, NamedTuple

from sevwatch.model import events

Role = Literal["ingest", "viewer", "reviewer", "expert", "owner"]
PersonRole = Literal["viewer", "reviewer", "expert", "owner"]
Via = Literal["loopback", "setting", "token", "proxy"]

PEOPLE: tuple[PersonRole, ...] = ("viewer", "reviewer", "expert", "owner")
MAX_NAME = 128


class Caller(NamedTuple):
    name: str
    role: Role
    via: Via = "token"
    """What vouches for the name. On `loopback` nothing does, and a token from a `setting` is nobody's own."""

    def may(self, role: Role) -> bool:
        if self.role == "ingest" or role == "ingest":
            return self.role in (role, "owner")
        return PEOPLE.index(self.role) >= PEOPLE.index(role)

    @property
    def review_role(self) -> events.Role:
        return "expert" if self.may("expert") else "reviewer"


def tidy_name(name: str) -> str | None:
    """The one spelling of a name, so that nobody counts as two reviewers. None if it is not usable."""
    tidy = " ".join(name.lower().split())
    return tidy if 0 < len(tidy) <= MAX_NAME and tidy.isprintable() else None
