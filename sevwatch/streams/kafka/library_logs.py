"""Keeps the Kafka libraries' logs readable in an outage, when they report every try of every connection."""

import logging

_ONCE_IN = 30.0
_AIOKAFKA = ("", ".conn", ".consumer.fetcher", ".consumer.group_coordinator", ".producer.sender")


class Throttle(logging.Filter):
    """Lets each kind of message through now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        kind = record.pathname, record.lineno
        if abs(record.created - self._last.get(kind, 0.0)) < _ONCE_IN:
            return False
        self._last[kind] = record.created
        return True


def quieten() -> None:
    # Whatever kafka-python gives up on is reported as a `Failure`.
    logging.getLogger("kafka").propagate = False
    for name in _AIOKAFKA:
        logging.getLogger(f"aiokafka{name}").addFilter(Throttle())
