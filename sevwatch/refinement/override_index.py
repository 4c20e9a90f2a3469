"""A deployment's overrides, read through an index so that the report does not open every ticket."""

import math
from itertools import islice

from sevwatch.history.search import Query
from sevwatch.history.tickets import StoredHistory
from sevwatch.history.wording import messages_of
from sevwatch.model.time import Instant, day_of
from sevwatch.refinement.report import USUAL_SAMPLE, Gathered, gather, rule_findings
from sevwatch.store.base import slices
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import Transaction, first_members, read_counts, stored_buckets
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.live import Live

_READ_AT_ONCE = 200
REFINEMENTS = "refinements"
"""In a cluster: the tickets that the rubric-refinement topic has named, by when it last did."""


def gather_overrides(
    deployment: Live[KafkaSettings], since: Instant = -math.inf, until: Instant = math.inf
) -> Gathered:
    """`until` leaves out later overrides. The rules' findings are counted up to now."""
    store, whole = deployment.store, deployment.history()
    index = REFINEMENTS if deployment.settings.kafka_brokers else "ruled"
    gathered = gather(
        StoredHistory(store, deployment.loop.rubrics, whole.rubric, whole.now, index, since), since
    )
    gathered.overrides = [override for override in gathered.overrides if override.at < until]
    first = day_of(since) if math.isfinite(since) else since
    buckets = (bucket for bucket in stored_buckets(store) if bucket.span == "day" and bucket.start >= first)
    gathered.count_findings(read_counts(store, buckets))
    if any(not (override.pattern or override.rules) for override in gathered.overrides):
        latest = [key for key, _ in islice(whole.find(Query()), USUAL_SAMPLE)]
        usual = (past for past in whole.named(latest) if not (past.state.overridden or past.state.synthetic))
        gathered.usual = list(filter(None, map(messages_of, usual)))
    return gathered


def tickets_of_rule(deployment: Live[object], rule: str, review: str | None, since: Instant) -> list[str]:
    """Those behind a rule's findings in the report or, with `review`, its confirmed or dismissed ones."""
    history, found = deployment.history(), []
    first = day_of(since) if math.isfinite(since) else since
    for some in slices([ticket_id for ticket_id, _ in history.find(Query(rule=rule))], _READ_AT_ONCE):
        for past in history.named(list(some)):
            statuses = [status for name, status in rule_findings(past, first) if name == rule]
            if statuses and not past.state.synthetic and review in (None, *statuses):
                found.append(past.ticket.id)
    return found


def forget_refinements(tx: Transaction, before: Instant) -> None:
    old = first_members(tx.store, REFINEMENTS, 2000, before)
    for ticket_id, stored in zip(old, tx.store.read(TICKETS.name, old), strict=True):
        if stored is None:
            tx.rank(REFINEMENTS, ticket_id, None)
