"""From the outbox to the topics for findings, rubric refinement and dead letters. At least once."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import json, structs

from sevwatch.model.findings import Finding, TextKey
from sevwatch.model.time import rfc3339
from sevwatch.store.base import Store, slices
from sevwatch.store.findings import with_text
from sevwatch.store.outbox import FOR_TOPICS, Announcement
from sevwatch.store.tables import DEAD_LETTERS, FINDINGS, DeadLetter, read_texts
from sevwatch.store.transaction import Transaction
from sevwatch.streams.dead_letters import describe
from sevwatch.streams.kafka.producer import OutgoingRecord, Producer
from sevwatch.streams.kafka.settings import KafkaSettings

_SENT_AT_ONCE = 500
"""An entry may hold thousands of findings, and each is sent with its text."""
_MOST_TEXT = 2**16
"""However it is escaped, this much fits in a record. One that Kafka refuses would block the outbox."""


class Publisher:
    """One worker at a time publishes, so that the changes to a finding stay in order."""

    def __init__(self, store: Store, producer: Producer, settings: KafkaSettings) -> None:
        self._store, self._producer, self._settings = store, producer, settings

    def publish(self) -> bool:
        """Send the oldest entries, and only then remove them. True if more may be waiting."""
        if FOR_TOPICS.oldest(self._store) is None:
            return False
        entries, more = FOR_TOPICS.portion(
            Transaction(self._store),
            lambda announcement: len(announcement.findings) + len(announcement.dead_letters),
        )
        self._send(list(entries.values()))
        tx = Transaction(self._store)
        FOR_TOPICS.remove(tx, *entries)
        tx.commit()
        return more

    def _send(self, entries: Sequence[Announcement]) -> None:
        for findings in slices(
            [finding for announcement in entries for finding in announcement.findings], _SENT_AT_ONCE
        ):
            self._send_findings(findings)
        topic = self._settings.kafka_dead_letter_topic
        for keys in slices(
            [key for announcement in entries for key in announcement.dead_letters], _SENT_AT_ONCE
        ):
            letters = DEAD_LETTERS.get_many(self._store, keys).items()
            self._producer.send(
                [OutgoingRecord(topic, key, json.encode(describe(_cut(x)))) for key, x in letters]
            )

    def _send_findings(self, findings: Sequence[Finding]) -> None:
        self._producer.send(list(self._messages(findings)))
        # A publisher that stalled, or a worker whose clock is off, may have put an old status last.
        last = {finding.id: finding.status for finding in findings}
        current = FINDINGS.get_many(self._store, last).values()
        self._producer.send(list(self._messages([f for f in current if f.status != last[f.id]])))

    def _messages(self, findings: Sequence[Finding]) -> Iterator[OutgoingRecord]:
        for finding, published in zip(findings, with_text(self._store, findings), strict=True):
            key = finding.ticket_id or finding.id
            yield OutgoingRecord(self._settings.kafka_findings_topic, key, json.encode(published))
        overrides = [finding for finding in findings if finding.kind == "override"]
        for override, record in zip(overrides, refinements(self._store, overrides), strict=True):
            yield OutgoingRecord(
                self._settings.kafka_refinement_topic, override.ticket_id, json.encode(record)
            )


def refinements(store: Store, overrides: Sequence[Finding]) -> Iterator[dict[str, Any]]:
    """The record of each override, with its reviewers' reasons and the latest annotation."""
    texts = read_texts(store, (key for override in overrides for key in _reviews(override)))
    for override in overrides:
        notes = [texts[key] for key in _reviews(override) if key in texts]
        reasons = "; ".join(dict.fromkeys(note.reason for note in notes if note.reason))
        yield {
            "id": override.id,
            "status": override.status,
            "ticket_id": override.ticket_id,
            "at": rfc3339(override.at),
            "agent_id": override.agent_id,
            "from": override.assigned,
            "to": override.expected,
            "reviewers": override.details.get("reviewers", []),
            "reason": reasons[:_MOST_TEXT] or None,
            "rules": override.rules,
            "rubric_version": override.rubric_version,
            "annotation": next((note.annotation for note in reversed(notes) if note.annotation), None),
            "synthetic": override.synthetic,
        }


def _cut(letter: DeadLetter) -> DeadLetter:
    if len(letter.raw) <= _MOST_TEXT:
        return letter
    return structs.replace(letter, raw=letter.raw[:_MOST_TEXT], truncated=True)


def _reviews(override: Finding) -> list[TextKey]:
    return [(ticket_id, fact_id) for ticket_id, fact_id in override.details.get("reviews", ())]
