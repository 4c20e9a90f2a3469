import json
import time
from itertools import chain

import pytest

from sevwatch.failures.repairs import Failure
from sevwatch.rules import load_rubric
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.streams.intake import admit
from sevwatch.streams.kafka.publisher import Publisher
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.loop import Loop, stopped_at

TICKET = {"ticket_id": "T-1", "at": "2026-03-02T03:07:00Z"}
UNSURE = TICKET | {"type": "ticket.classified", "severity": "P3", "confidence": 0.2}
RESOLVED = TICKET | {"type": "ticket.status", "status": "resolved"}


class Topics:
    """In the producer's place. `before` runs once, ahead of the next send."""

    def __init__(self):
        self.messages, self.before, self.most = [], None, 0

    def send(self, messages):
        before, self.before = self.before, None
        if before:
            before()
        self.messages += messages
        self.most = max(self.most, len(messages))

    def statuses(self):
        return [json.loads(message.value)["status"] for message in self.messages]


@pytest.fixture
def apply(store):
    loop = Loop(store, load_rubric(None), outboxes=[FOR_TOPICS])

    def apply(*raws):
        loop.apply([admit(raw, "test", loop.reader(), time.time()) for raw in raws], stopped_at(0))

    return apply


@pytest.fixture
def topics():
    return Topics()


@pytest.fixture
def publisher(store, topics):
    return Publisher(store, topics, KafkaSettings())


def test_an_entry_stays_until_kafka_has_it(store, apply, topics, publisher):
    def refuse():
        raise Failure("timeout", "down")

    apply(json.dumps(UNSURE).encode())
    topics.before = refuse
    with pytest.raises(Failure):
        publisher.publish()
    assert FOR_TOPICS.depth(store) == 1

    publisher.publish()
    assert (topics.statuses(), FOR_TOPICS.depth(store)) == (["open"], 0)


def test_a_publisher_that_stalled_does_not_leave_an_old_status_last(store, apply, topics, publisher):
    def overtaken():
        apply(json.dumps(RESOLVED).encode())
        Publisher(store, topics, KafkaSettings()).publish()

    apply(json.dumps(UNSURE).encode())
    topics.before = overtaken
    publisher.publish()

    assert topics.statuses() == ["open", "resolved", "open", "resolved"]


def test_the_largest_dead_letter_fits_in_a_record(apply, topics, publisher):
    apply(b"\x01" * 1_000_000)
    publisher.publish()

    (message,) = topics.messages
    assert len(message.value) < 500_000
    assert json.loads(message.value)["truncated"]


def test_a_backlog_of_large_batches_is_read_and_sent_a_part_at_a_time(store, apply, topics, publisher):
    batches = [[f"T-{batch}-{n}" for n in range(600)] for batch in range(3)]
    for batch in batches:
        apply(*(json.dumps(UNSURE | {"ticket_id": name}).encode() for name in batch))

    assert (publisher.publish(), FOR_TOPICS.depth(store)) == (True, 1)
    assert (publisher.publish(), FOR_TOPICS.depth(store)) == (False, 0)
    assert topics.most == 500
    assert sorted(message.key for message in topics.messages) == sorted(chain(*batches))
