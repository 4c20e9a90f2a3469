"""The consumer of the rubric-refinement topic. It lists the tickets that the override report reads.

It keeps ids only, since the words stay where they can expire or be erased. Listing a ticket twice changes
nothing, so the topic's repeats are harmless, and the position is stored by the commit that lists them.
"""

from contextlib import closing

import msgspec
from kafka import KafkaConsumer, TopicPartition, errors

from sevwatch.refinement.override_index import REFINEMENTS
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction
from sevwatch.streams.kafka.admin import Admin, as_failure
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.live import Live

_AT_ONCE = 2000
_POLL_MS = 500
_MOST_POLLS = 10
_POSITIONS = Table("refinement_positions", dict[str, int])
"""One record, under `ONLY`: the next offset, by topic id and partition."""


class _Record(msgspec.Struct):
    ticket_id: str


class RefinementReader:
    def __init__(self, deployment: Live[KafkaSettings]) -> None:
        self._settings, self._store, self._wall = deployment.settings, deployment.store, deployment.loop.wall
        self._admin = Admin(self._settings)

    def read(self) -> bool:
        """Take in some records. True if more are waiting."""
        tx = Transaction(self._store)
        stored = tx.get(_POSITIONS, ONLY) or {}
        positions: dict[str, int] = {}
        behind: dict[TopicPartition, tuple[str, int]] = {}
        for partition, extent in self._admin.extents([self._settings.kafka_refinement_topic]).items():
            key = f"{extent.topic_id}/{partition}"
            # An offset past the end means that the topic was made anew, on a broker that gives it no id.
            known = stored.get(key, 0)
            positions[key] = max(extent.first, known if known <= extent.end else 0)
            if positions[key] < extent.end:
                behind[TopicPartition(*partition)] = key, extent.end
        if not behind:
            return False
        began = dict(positions)
        for value in self._fetch(behind, positions):
            try:
                tx.rank(REFINEMENTS, msgspec.json.decode(value, type=_Record).ticket_id, self._wall())
            except (msgspec.DecodeError, UnicodeDecodeError):
                tx.tally("unreadable_refinements")
        tx.put(_POSITIONS, ONLY, positions)
        tx.commit()
        return positions != began

    def close(self) -> None:
        self._admin.close()

    def _fetch(self, behind: dict[TopicPartition, tuple[str, int]], positions: dict[str, int]) -> list[bytes]:
        """Moves `positions` past what it returns."""
        values: list[bytes] = []
        options = {"enable_auto_commit": False, "auto_offset_reset": "earliest", "fetch_max_wait_ms": 50}
        try:
            with closing(KafkaConsumer(**self._settings.kafka_connection(), **options)) as consumer:
                consumer.assign(list(behind))
                for partition, (key, _) in behind.items():
                    consumer.seek(partition, positions[key])
                for _ in range(_MOST_POLLS):
                    for partition, records in consumer.poll(_POLL_MS, _AT_ONCE).items():
                        values += (record.value for record in records if record.value is not None)
                        positions[behind[partition][0]] = records[-1].offset + 1
                    if all(positions[key] >= end for key, end in behind.values()):
                        break
        except (errors.KafkaError, OSError) as error:
            raise as_failure(error, self._settings.kafka_brokers) from None
        return values
