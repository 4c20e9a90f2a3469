import json
import math

import pytest

from sevwatch.model.decoding import decode_event
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from sevwatch.streams.kafka.records import event_message, read_records
from tests.support.spans import Record

AT = "2026-03-02T03:07:00Z"
EVENT = {"type": "ticket.opened", "ticket_id": "T-1", "at": AT}
RAW = json.dumps(EVENT).encode()
ATTRIBUTES = {"specversion": "1.0", "id": "7", "source": "desk", "type": "com.desk.ticket.opened", "time": AT}
HEADERS = tuple((f"ce_{name}", value.encode()) for name, value in ATTRIBUTES.items())


@pytest.fixture(scope="module")
def reader():
    return Reader(load_rubric(None))


@pytest.fixture
def read(reader):
    return lambda *records: read_records(records, reader, 2e9)


def test_a_tombstone_is_neither_an_event_nor_a_dead_letter(read):
    assert read(Record(None), Record(None, HEADERS)) == []


def test_a_cloud_event_reads_the_same_in_both_modes(read):
    data = {"ticket_id": "T-1"}
    content_type = ("Content-Type", b"Application/CloudEvents+json; charset=utf-8")
    whole = json.dumps(ATTRIBUTES | {"data": data}).encode()

    binary, structured = read(
        Record(json.dumps(data).encode(), HEADERS), Record(whole, (content_type, *HEADERS))
    )

    assert binary == structured
    assert (binary.type, binary.id, binary.ticket_id) == ("ticket.opened", "desk#7", "T-1")


@pytest.mark.parametrize(
    "record",
    [Record(RAW, (("trace", None), ("x", b"\xff"))), Record(b"\0\0\0\0\x07" + RAW), Record(RAW + b"\n")],
)
def test_other_headers_and_a_schema_registrys_prefix_are_passed_over(read, record):
    assert read(record) == read(Record(RAW))


def test_a_dead_letter_names_its_place_and_keeps_its_id_when_read_again(read):
    first, again, other = read(Record(b"", offset=4), Record(b"", offset=4), Record(b"", offset=5))

    assert first.origin == "events/0@4"
    assert first.id == again.id != other.id


@pytest.mark.parametrize(
    "more",
    [
        '"confidence":NaN',
        '"confidence":1e999',
        '"confidence":"0.5","severity":1',
        '"fields":{"a":null,"b":1.0,"c":"é💥"}',
        '"started_at":"2026-03-02T08:30:00.123456+05:30","body":""',
    ],
)
def test_an_event_gives_the_same_fact_after_passing_through_kafka(reader, read, more):
    event = decode_event(
        f'{{"type":"ticket.classified","ticket_id":7,"at":"{AT}",{more}}}'.encode(), math.inf
    )
    message = event_message("events", event)

    assert message.key == "7"
    assert reader.read(*read(Record(message.value))) == reader.read(event)
