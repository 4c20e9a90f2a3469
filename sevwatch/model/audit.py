"""The audit log's links. Each one's hash covers all it holds, the hash of the link before included."""

from hashlib import sha256
from typing import Any

from msgspec import Struct, json, structs

from sevwatch.model.time import Instant

OPERATORS = "operators"
"""The chain of what people and jobs did. Every other chain is named for a partition of the input."""
CHECKPOINT = "audit.checkpoint"
"""The act that stands in a chain for the links which retention has cut from its start."""
GENESIS = "0" * 64

_canonical = json.Encoder(order="sorted").encode


class Call(Struct, frozen=True, array_like=True, gc=False, forbid_unknown_fields=True):
    at: Instant
    ticket_id: str
    event_id: str
    severity: str | None
    confidence: float | None
    agent_id: str
    model: str
    prompt_version: str
    synthetic: bool


class Review(Struct, frozen=True, array_like=True, gc=False, forbid_unknown_fields=True):
    at: Instant
    ticket_id: str
    event_id: str
    severity: str
    reviewer: str
    role: str
    purpose: str
    relayed_by: str | None
    synthetic: bool


class Act(Struct, frozen=True, forbid_unknown_fields=True):
    by: str
    action: str
    subject: str
    details: dict[str, Any]


class Link(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one commit had to put on record. It gets its last three fields when it is sealed."""

    chain: str
    at: Instant
    rubric: str = ""
    """The digest of the rubric that the calls and reviews arrived under."""
    calls: list[Call] = []
    reviews: list[Review] = []
    acts: list[Act] = []
    number: int = 0
    previous: str = ""
    hash: str = ""


class Head(Struct, frozen=True):
    """The last link of a chain."""

    number: int = 0
    hash: str = GENESIS
    at: Instant = 0.0


def hash_of(link: Link) -> str:
    return sha256(_canonical(structs.replace(link, hash=""))).hexdigest()


def sealed(link: Link, head: Head) -> Link:
    placed = structs.replace(link, at=float(link.at), number=head.number + 1, previous=head.hash)
    return structs.replace(placed, hash=hash_of(placed))
