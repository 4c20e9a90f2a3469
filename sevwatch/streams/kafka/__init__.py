"""Kafka: the worker, the intake and the publisher. Only `settings` can be imported without the extra."""
