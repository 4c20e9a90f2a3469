"""Intake in a cluster: `serve` writes events to Kafka, and the workers apply them."""

import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress

from sevwatch.failures.repairs import Failure, attempt
from sevwatch.model.decoding import MAX_EVENT_BYTES
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import Incoming, Overloaded, Result, dead_letter
from sevwatch.streams.kafka.admin import Admin, Partition
from sevwatch.streams.kafka.positions import read_positions
from sevwatch.streams.kafka.producer import Producer
from sevwatch.streams.kafka.records import TOO_LARGE, event_message
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.local import MAX_WAITING
from sevwatch.streams.loop import Loop, stopped_at

_BY_PEOPLE = ("ticket.reviewed", "agent.action")
_PATIENCE = 2.0


class KafkaIntake:
    """An event is "accepted" once Kafka has it. Only a worker can tell that it is a duplicate."""

    def __init__(self, settings: KafkaSettings, producer: Producer, loop: Loop) -> None:
        self._settings, self._producer, self._loop = settings, producer, loop
        self._topic = settings.input_topics[0]
        self._first = True
        self._waiting = 0
        self._counting = threading.Lock()

    def submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        with self._counting:
            if self._waiting + len(incoming) > MAX_WAITING:
                raise Overloaded
            self._waiting += len(incoming)
        try:
            return self._submit(incoming)
        finally:
            with self._counting:
                self._waiting -= len(incoming)

    def _submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        messages, letters = [], []
        results: list[Result] = []
        for item in incoming:
            if not isinstance(item, DeadLetter):
                message = event_message(self._topic, item)
                if len(message.value) <= MAX_EVENT_BYTES:
                    messages.append(message)
                    results.append("accepted")
                    continue
                item = dead_letter(message.value, "http", TOO_LARGE, self._loop.wall())
            letters.append(item)
            results.append("set_aside" if item.bug else "rejected")
        if messages and self._first:
            self._first = False
            # `serve` may get events before any worker has started. If this fails, the write says why.
            with suppress(Failure), closing(Admin(self._settings)) as admin:
                admin.create_missing()
        ends = attempt(lambda: self._producer.send(messages), "intake", "the events may not be in Kafka")
        if letters:
            self._loop.apply(letters, stopped_at(0))
        if len(incoming) == 1 and getattr(incoming[0], "type", None) in _BY_PEOPLE:
            self._await_applied(ends)
        return results

    def _await_applied(self, ends: Mapping[Partition, int]) -> None:
        """Give the workers a moment, so that a person's next page shows what they have just done."""
        deadline = time.monotonic() + _PATIENCE
        with suppress(Failure):
            while time.monotonic() < deadline:
                positions = read_positions(self._loop.store, list(ends))
                if all(p in positions and positions[p].offset >= end for p, end in ends.items()):
                    return
                time.sleep(0.02)
