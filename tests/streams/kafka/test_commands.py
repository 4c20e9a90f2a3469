"""`sevwatch kafka`."""

import json

from msgspec import to_builtins

from sevwatch.detectors.estimates.figures import overrides
from sevwatch.store.transaction import read_counts, stored_buckets
from tests.support.cluster import classified
from tests.support.services import free_port


def test_topics_are_missing_until_they_are_created(new_cluster):
    cluster = new_cluster(partitions=0)
    missing = cluster.run("kafka", "check")
    created = cluster.run("kafka", "create", "--partitions", 5)
    present = cluster.run("kafka", "check")

    assert (missing.returncode, missing.stdout.count("missing")) == (1, 4)
    assert (created.returncode, created.stdout.count("created")) == (0, 4)
    assert present.returncode == 0
    assert f"{cluster.topic}: partitions 5, replicas 1\n  warning: there is one replica" in present.stdout


def test_a_sent_file_shows_as_lag_and_its_bad_rows_are_named(cluster):
    file = cluster.folder / "events.jsonl"
    file.write_text("\n".join([json.dumps(classified("T-1")), "{oops", json.dumps(classified("T-2"))]))

    sent = cluster.run("kafka", "send", file)
    lag = json.loads(cluster.run("kafka", "lag", "--format", "json").stdout)

    assert "sent 2 events; rows rejected: 1" in sent.stdout
    assert "row 2: not JSON" in sent.stderr
    assert (lag["lag"], lag["seconds"], lag["settled"]) == (2, None, False)


def test_a_broker_that_is_down_is_one_line_and_exit_2(cluster):
    address = f"127.0.0.1:{free_port()}"
    done = cluster.run("kafka", "check", kafka_brokers=address)

    assert done.returncode == 2
    assert done.stderr.startswith(f"sevwatch: Kafka at {address}: ")
    assert done.stderr.count("\n") == 1


def test_the_servicenow_log_gives_the_override_counts_of_check(cluster, public_data):
    log = public_data / "servicenow" / "incident_event_log.csv.gz"
    rubric = cluster.folder / "rubric.yaml"
    rubric.write_text("extends: [default]\nversion: untimed\nsla: {track: 'off'}\n")
    cluster.start(rubric=rubric)

    sent = cluster.run("kafka", "send", log)
    expected = json.loads(cluster.run("check", log, "--format", "json").stdout)["overrides"]
    cluster.catch_up(240)

    assert "it has no escalation times" in sent.stderr
    assert expected["tickets"] == 299
    assert to_builtins(overrides(read_counts(cluster.store, stored_buckets(cluster.store)))) == expected
