"""Roles. Each person's role includes those before it; `ingest` is for programs and stands apart."""

from typing import Literal, NamedTuple

from sevwatch.model import events
from sevwatch.model.identity import Via

Role = Literal["ingest", "viewer", "reviewer", "expert", "owner"]
PersonRole = Literal["viewer", "reviewer", "expert", "owner"]

PEOPLE: tuple[PersonRole, ...] = ("viewer", "reviewer", "expert", "owner")


class Caller(NamedTuple):
    name: str
    role: Role
    via: Via = "token"

    def may(self, role: Role) -> bool:
        if self.role == "ingest" or role == "ingest":
            return self.role in (role, "owner")
        return PEOPLE.index(self.role) >= PEOPLE.index(role)

    @property
    def review_role(self) -> events.Role:
        return "expert" if self.may("expert") else "reviewer"
