"""The helpdesks whose exports are recognised, and their words. All of them come from `vocabulary.yaml`."""

from collections.abc import Collection, Mapping
from importlib.resources import files
from typing import Literal, TypeVar

import msgspec
import yaml
from msgspec import Struct

from sevwatch.check.files.mapping import Role
from sevwatch.check.files.rows import column_key
from sevwatch.model.events import Outcome, Status
from sevwatch.model.severity import Severity

T = TypeVar("T")


class Helpdesk(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    marks: list[list[str]] = []
    columns: dict[Role, str] = {}
    lacks: list[Role | Literal["severity", "ruling"]] = []
    numbers: list[str] = []
    scale: str | None = None
    priorities: dict[Severity, str] = {}
    statuses: dict[Status, str] = {}
    spaces_part_tags: bool = False
    spaced_ids: bool = False
    """Ticket 1201 is written `1 201`."""
    export_limit: int | None = None


class _Scale(Struct, forbid_unknown_fields=True):
    levels: dict[str, Severity]
    proves: set[str] = set()
    supports: set[str] = set()
    opposes: set[str] = set()


class _JsonKeys(Struct, forbid_unknown_fields=True):
    lists: list[str]
    groups: list[str]
    labels: list[str]
    people: list[str]
    custom_lists: list[str]
    comment_time: list[str]
    comment_body: list[str]
    author_id: list[str]
    private: dict[str, list[str]]
    customer: dict[str, list[str]]
    bot: dict[str, list[str]]


class _ExportWords(Struct, forbid_unknown_fields=True):
    columns: dict[Role, str]
    first_priority: str
    severity: str
    custom_field: str
    wrapped: str
    helpdesks: list[Helpdesk]
    priorities: dict[str, tuple[Severity, str]]
    no_priority: str
    scales: dict[str, _Scale]
    statuses: dict[Status, str]
    outcomes: dict[Outcome, str]
    months: list[str]
    totals: list[str]
    private_journals: str
    json: _JsonKeys


def keys_of(names: str) -> list[str]:
    return [column_key(name) for name in names.split()]


def meanings(names: Mapping[T, str]) -> dict[str, T]:
    """From each name's key to what it stands for."""
    return {key: meaning for meaning, listed in names.items() for key in keys_of(listed)}


_written = yaml.load(files(__package__).joinpath("vocabulary.yaml").read_bytes(), yaml.CBaseLoader)
VOCABULARY = msgspec.convert(_written, _ExportWords, strict=False)
STATUSES = meanings(VOCABULARY.statuses)
OUTCOMES = meanings(VOCABULARY.outcomes)
PLAIN = Helpdesk("")


def recognise(keys: Collection[str]) -> Helpdesk:
    present = set(keys)
    for helpdesk in VOCABULARY.helpdesks:
        if any(all(present.intersection(keys_of(names)) for names in mark) for mark in helpdesk.marks):
            return helpdesk
    return PLAIN
