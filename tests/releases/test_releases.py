"""What each released format stored still opens, answers as it did, and goes on working."""

import base64
import gzip
import json

import pytest
import redis

from sevwatch.governance.audit_verification import verify_store
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.store.base import FORMAT
from tests.releases.record import HERE, PREFIX, RECORDED_AT, answers
from tests.support.services import unique
from tests.support.timeline import Timeline

FORMATS = [HERE / f"format-{number}" for number in range(1, FORMAT + 1)]


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def as_far_as(then, now):
    """`now` without the keys that were added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def reopened(release, store, folder, request):
    if store == "sqlite":
        (folder / "data").mkdir()
        (folder / "data" / "sevwatch.db").write_bytes(unpacked(release / "sevwatch.db.gz"))
        return Timeline(folder)
    url, prefix = request.getfixturevalue("redis_server").url, unique("released")
    with redis.Redis.from_url(url) as db:
        for key, value in json.loads(unpacked(release / "redis-dump.json.gz")).items():
            db.restore(prefix + key.removeprefix(PREFIX), 0, base64.b64decode(value))
    return Timeline(folder, redis_url=url, redis_prefix=prefix)


@pytest.mark.parametrize("store", ["sqlite", "redis"])
@pytest.mark.parametrize("release", FORMATS, ids=lambda path: path.name)
def test_a_released_store_opens_whole(release, store, tmp_path, request):
    recorded = json.loads(unpacked(release / f"{store}.json.gz"))
    timeline = reopened(release, store, tmp_path, request)
    request.addfinalizer(timeline.close)
    timeline.shows_handling = False
    timeline.wall = timeline.time(RECORDED_AT)

    assert as_far_as(recorded["answers"], answers(timeline)) == recorded["answers"]
    assert verify_store(timeline.deployment.store, {}, 0).problems == []
    assert "accepted" not in timeline.send(*recorded["events"])
    missed = timeline.advance_to("09:31").findings("sla_missed")
    assert [(finding.ticket_id, finding.rubric_version) for finding in missed] == [
        ("late", "released"),
        ("takeover", "released"),
    ]


@pytest.mark.parametrize("release", FORMATS, ids=lambda path: path.name)
def test_a_released_model_still_flags(release):
    model = SecondOpinion.load(release / "model.json")
    assert model.flag(None, "Someone has stolen my wallet")
    assert not model.flag(None, "Send the invoice copy to my new address")
