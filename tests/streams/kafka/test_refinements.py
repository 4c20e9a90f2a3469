"""In a cluster, the override report reads what the rubric-refinement topic has delivered."""

import json
from contextlib import closing

from sevwatch.refinement.override_index import REFINEMENTS, gather_overrides
from sevwatch.refinement.report import override_report
from sevwatch.refinement.topic import RefinementReader
from sevwatch.runtime.deployment import open_deployment
from sevwatch.streams.intake import admit
from sevwatch.streams.kafka.producer import OutgoingRecord
from sevwatch.streams.kafka.publisher import Publisher
from tests.support.cluster import Cluster
from tests.support.refinement import ROUTINE
from tests.support.services import eventually


def test_the_report_follows_the_topic_through_repeats_junk_and_a_restart(kafka, redis_server, log):
    for _ in range(3):
        log.call("P3", ROUTINE[0]).review("P2", annotation={"pattern": "late invoice"})
    with Cluster(kafka, redis_server, 1) as cluster, open_deployment(cluster.settings) as deployment:
        loop, topic = deployment.loop, cluster.settings.kafka_refinement_topic
        raw = (json.dumps(event).encode() for event in log.events)
        loop.apply([admit(each, "test", loop.reader(), loop.wall()) for each in raw], deployment.clock)

        def queue():
            return [
                (row.pattern, row.occurrences)
                for row in override_report(gather_overrides(deployment)).fix_queue
            ]

        Publisher(cluster.store, cluster.producer, cluster.settings).publish()
        repeat = json.dumps(cluster.published(topic)[0]).encode()
        cluster.producer.send([OutgoingRecord(topic, None, value) for value in (b"\xff", b"[]", repeat)])
        assert queue() == []

        with closing(RefinementReader(deployment)) as reader:
            eventually(lambda: not reader.read() and queue() == [("late invoice", 3)])
        listed = cluster.store.scan(REFINEMENTS, 0, float("inf"), 10)
        with closing(RefinementReader(deployment)) as reader:
            assert not reader.read()
        assert cluster.store.scan(REFINEMENTS, 0, float("inf"), 10) == listed
