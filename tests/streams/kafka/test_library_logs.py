import logging

from sevwatch.streams.kafka.library_logs import Throttle


def test_a_repeated_message_is_logged_now_and_then_and_hides_no_other():
    throttle = Throttle()
    times_and_lines = [(1000, 1), (1001, 1), (1002, 2), (1029, 1), (1031, 1)]
    records = [logging.makeLogRecord({"created": at, "lineno": line}) for at, line in times_and_lines]

    assert [record.created for record in records if throttle.filter(record)] == [1000, 1002, 1031]
