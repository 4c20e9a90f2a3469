"""The audit log as others read it: whole links, which can be verified, or one row an entry."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import json, structs

from sevwatch.model.audit import Call, Link, Review
from sevwatch.model.escaping import csv_row
from sevwatch.model.time import rfc3339
from sevwatch.store.audit_log import chains, read_links
from sevwatch.store.base import Store


class AuditEntry(NamedTuple):
    chain: str
    link: int
    recorded_at: str
    by: str
    action: str
    subject: str
    details: dict[str, Any]


def entries_of(link: Link) -> Iterator[AuditEntry]:
    place = (link.chain, link.number, rfc3339(link.at))
    for call in link.calls:
        yield AuditEntry(*place, call.agent_id, "ticket.classified", call.ticket_id, _details(call, link))
    for review in link.reviews:
        yield AuditEntry(*place, review.reviewer, "ticket.reviewed", review.ticket_id, _details(review, link))
    for act in link.acts:
        yield AuditEntry(*place, act.by, act.action, act.subject, act.details)


def all_links(store: Store) -> Iterator[Link]:
    """Chain by chain, oldest first. An unreadable link is left out; verifying the export shows the gap."""
    for name, chain in chains(store).items():
        numbers = range(chain.first, chain.head.number + 1)
        yield from (link for _, link in read_links(store, name, numbers) if link)


def as_jsonl(store: Store) -> Iterator[str]:
    return (json.encode(link, order="sorted").decode() + "\n" for link in all_links(store))


def as_csv(store: Store, subject: str | None = None) -> Iterator[str]:
    yield csv_row(AuditEntry._fields)
    for link in all_links(store):
        entries = (entry for entry in entries_of(link) if subject in (None, entry.subject))
        if rows := "".join(csv_row((*entry[:-1], json.encode(entry.details).decode())) for entry in entries):
            yield rows


def _details(entry: Call | Review, link: Link) -> dict[str, Any]:
    stated = structs.asdict(entry) | {"at": rfc3339(entry.at), "rubric": link.rubric}
    return {
        name: value
        for name, value in stated.items()
        if name not in ("ticket_id", "agent_id", "reviewer")
        and value not in (None, "")
        and value is not False
    }
