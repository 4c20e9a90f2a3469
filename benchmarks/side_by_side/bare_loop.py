"""The limit: a bare aiokafka loop that decodes each event and commits each batch to Redis. It checks nothing.

A commit is one read of the batch's tickets, and one script that writes them back, with the new events
appended, and the offsets.
"""

import asyncio
import os
from itertools import chain

from aiokafka import AIOKafkaConsumer
from redis import Redis

from sevwatch.model.decoding import EVENT
from sevwatch.streams.kafka.fetcher import MOST_RECORDS

_COMMIT = """
redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('HSET', KEYS[2], unpack(ARGV, 3, 2 + ARGV[2]))
redis.call('HSET', KEYS[3], unpack(ARGV, 3 + ARGV[2]))
"""


async def main() -> None:
    prefix, redis = os.environ["SEVWATCH_REDIS_PREFIX"], Redis.from_url(os.environ["SEVWATCH_REDIS_URL"])
    commit, decode = redis.register_script(_COMMIT), EVENT.validator.validate_json
    keys = [f"{prefix}:{name}" for name in ("applied", "offsets", "tickets")]
    async with AIOKafkaConsumer(
        os.environ["SEVWATCH_KAFKA_TOPICS"],
        bootstrap_servers=os.environ["SEVWATCH_KAFKA_BROKERS"],
        group_id=prefix,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        fetch_max_wait_ms=100,
    ) as consumer:
        while True:
            fetched = await consumer.getmany(timeout_ms=250, max_records=MOST_RECORDS)
            if not fetched:
                continue
            events = [(decode(r.value).ticket_id, r.value) for records in fetched.values() for r in records]
            ids = list(dict(events))
            tickets = dict(zip(ids, redis.hmget(keys[2], ids), strict=True))
            for ticket_id, raw in events:
                tickets[ticket_id] = (tickets[ticket_id] or b"") + raw + b"\n"
            offsets = [n for p, records in fetched.items() for n in (p.partition, records[-1].offset + 1)]
            commit(keys, [len(events), len(offsets), *offsets, *chain.from_iterable(tickets.items())])


if __name__ == "__main__":
    asyncio.run(main())
