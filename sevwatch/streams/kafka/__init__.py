"""Kafka: the consumer, the intake and the publisher. Only `settings` can be imported without the extra."""

from sevwatch.streams.kafka.library_logs import quieten

quieten()
