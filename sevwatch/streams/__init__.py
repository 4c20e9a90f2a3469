"""The ways in for live events, and the one loop that applies them.

Events come over HTTP (`local`), from Kafka (`kafka`), from helpdesks (`helpdesks`) or as traces (`otlp`).
`loop` then loads their tickets, steps them and commits once, and `batch` is that work. Nothing else changes
a ticket's facts. It may touch the store, the clock, Kafka and the helpdesks.
"""
