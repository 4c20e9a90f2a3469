from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sevwatch.store.base import Conflict
from sevwatch.store.transaction import Transaction
from sevwatch.streams.kafka.admin import Extent, Partition
from sevwatch.streams.kafka.positions import (
    Misplaced,
    Position,
    Span,
    claim,
    count,
    halves,
    lag,
    read_positions,
    resume,
)
from tests.support.spans import stand_at

P = Partition("events", 0)


def test_of_two_workers_with_the_same_span_one_commits(store):
    stand_at(store, P, 10)
    first, second = Transaction(store), Transaction(store)
    claim(first, {P: Span("id", 10, 20, [])})
    claim(second, {P: Span("id", 10, 25, [])})
    first.commit()

    with pytest.raises(Conflict):
        second.commit()
    assert read_positions(store, [P]) == {P: Position("id", 20)}


@pytest.mark.parametrize("span", [Span("id", 5, 20, []), Span("id", 11, 20, []), Span("other", 10, 20, [])])
def test_a_span_must_start_exactly_where_the_store_stands(store, span):
    stand_at(store, P, 10)

    with pytest.raises(Misplaced):
        claim(Transaction(store), {P: span})


def test_an_emptied_store_takes_no_span(store):
    with pytest.raises(Misplaced):
        claim(Transaction(store), {P: Span("id", 0, 1, [])})


@given(st.lists(st.sets(st.integers(0, 9)), max_size=4))
def test_halves_cover_every_offset_once_and_in_order(offsets):
    spans = {
        Partition("events", n): Span("id", 0, 10, [SimpleNamespace(offset=offset) for offset in sorted(some)])
        for n, some in enumerate(offsets)
    }
    assume(count(spans) > 1)

    parts = halves(spans)

    assert count(parts[0]) == count(spans) // 2
    for partition, span in spans.items():
        pieces = [part[partition] for part in parts if partition in part]
        assert [offset for piece in pieces for offset in range(piece.start, piece.end)] == list(range(10))
        assert [record for piece in pieces for record in piece.records] == span.records
        assert all(piece.start <= record.offset < piece.end for piece in pieces for record in piece.records)


@pytest.mark.parametrize(
    ("stored", "acknowledged", "offset", "trouble", "rebuilds"),
    [
        (None, 0, 100, None, False),
        (Position("id", 150), 140, 150, None, False),
        (Position("id", 200), 200, 200, None, False),
        (Position("id", 200), 500, 200, None, False),
        (Position("id", 150), 160, 150, "is back at offset 150", True),
        (None, 160, 100, "offsets 0 to 99 have left Kafka", True),
        (Position("id", 40), 40, 100, "offsets 40 to 99 have left Kafka", False),
        (Position("id", 230), 230, 100, "Kafka lost offsets 200 to 229", False),
        (Position("old", 150), 150, 100, "created anew", False),
    ],
)
def test_where_to_resume_in_offsets_100_to_200(stored, acknowledged, offset, trouble, rebuilds):
    resumption = resume(stored, Extent("id", 100, 200), acknowledged)

    assert (resumption.position, resumption.rebuilds) == (Position("id", offset), rebuilds)
    assert trouble in resumption.trouble if trouble else resumption.trouble is None


@pytest.mark.parametrize(
    ("position", "expected"),
    [(None, 100), (Position("id", 150), 50), (Position("id", 20), 100), (Position("old", 200), 100)],
)
def test_lag_counts_only_what_this_topic_still_holds(position, expected):
    assert lag(Extent("id", 100, 200), position) == expected
