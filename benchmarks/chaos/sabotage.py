"""`python -m benchmarks.chaos.sabotage WHAT worker`: a worker with one safeguard removed.

The chaos run starts these to show that its checks can fail.
"""

import sys

from sevwatch.cli import main
from sevwatch.store.redis import RedisStore
from sevwatch.store.transaction import transact
from sevwatch.streams.kafka import applier
from sevwatch.streams.kafka.positions import POSITIONS, Position
from sevwatch.streams.loop import Loop


def break_fence():
    """A batch is committed whatever happened to its tickets and offsets since it read them."""
    commit = RedisStore.commit

    def unchecked(store, changes):
        for table in ("tickets", POSITIONS.name):
            changes.expected.pop(table, None)
        commit(store, changes)

    def claim(tx, spans):
        for partition, span in spans.items():
            tx.put(POSITIONS, str(partition), Position(span.topic_id, span.end))
        return 0

    RedisStore.commit, applier.claim = unchecked, claim


def break_order():
    """The offsets are committed first, and the batch after them."""
    apply = Loop.apply

    def acknowledged_first(loop, incoming, clock, *, source, fence):
        transact(loop.store, source, fence)
        return apply(loop, incoming, clock, source=source)

    Loop.apply = acknowledged_first


BREAKS = {"fence": break_fence, "order": break_order}

if __name__ == "__main__":
    BREAKS[sys.argv.pop(1)]()
    main()
