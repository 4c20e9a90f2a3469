import base64
import json

import pytest

from sevwatch.model.decoding import MAX_EVENT_BYTES, InvalidEvent, decode_event
from sevwatch.monitor.arrival import event_id

NOW = 1_772_442_000
PLAIN = {"type": "ticket.classified", "ticket_id": "7", "at": "2026-03-02T03:07:00Z", "severity": "P3"}


def decode(data):
    return decode_event(data if isinstance(data, bytes) else json.dumps(data).encode(), NOW)


@pytest.mark.parametrize(
    "written",
    [
        PLAIN | {"ticket_id": 7},
        PLAIN | {"at": "2026-03-02T04:07:00+01:00"},
        PLAIN | {"unknown": {"key": [1]}},
        PLAIN | {"type": "Ticket.Classified", "id": "", "seq": None, "agent_id": None},
        dict(reversed(PLAIN.items())),
        b"\xef\xbb\xbf" + json.dumps(PLAIN, indent=2).encode(),
        {"specversion": "1.0", "type": "com.example.ticket.classified", "data": PLAIN},
        {
            "specversion": "1.0",
            "type": "x",
            "data_base64": base64.b64encode(json.dumps(PLAIN).encode()).decode(),
        },
        {
            "specversion": "1.0",
            "type": "ticket.classified",
            "subject": "7",
            "time": PLAIN["at"],
            "data": {"severity": "P3"},
        },
    ],
)
def test_other_ways_to_write_an_event_give_the_same_one(written):
    assert event_id(decode(written)) == event_id(decode(PLAIN))


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (b"{", "not JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"body": "\xe9"}', "not UTF-8"),
        (PLAIN | {"type": "ticket.exploded"}, "type: must be one of"),
        (PLAIN | {"ticket_id": " "}, "ticket_id"),
        (PLAIN | {"at": "2026-03-02T03:07:00"}, "at: has no time zone"),
        (PLAIN | {"at": "yesterday"}, "at: not an RFC 3339 time"),
        (PLAIN | {"at": "2126-03-02T03:07:00Z"}, "in the future"),
        (PLAIN | {"at": "0001-01-01T00:00:00Z"}, "before 1971"),
        (PLAIN | {"type": "ticket.status", "status": "secret words"}, "status: should be"),
        pytest.param(PLAIN | {"body": "x" * MAX_EVENT_BYTES}, "the limit is 1,000,000", id="large"),
        pytest.param(b'{"fields":' + b"[" * 100_000, "nested more than 32", id="deep"),
    ],
)
def test_an_unusable_event_names_its_cause_and_quotes_no_text(written, cause):
    with pytest.raises(InvalidEvent, match=cause) as refusal:
        decode(written)
    assert "secret" not in str(refusal.value)


def test_brackets_in_text_are_not_nesting_and_half_an_emoji_is_forgiven():
    assert decode(PLAIN | {"body": "[" * 100 + "\ud83d"}).body.startswith("[" * 100)
