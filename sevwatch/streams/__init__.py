"""The ways in for live events, and the one loop that applies them.

Events come over HTTP (`local`), from Kafka (`kafka`) or as webhooks (`helpdesks`). `loop` then loads their
tickets, steps them and commits once, and `batch` is that work. Nothing else changes a ticket's facts.
It may touch the store, the clock and Kafka.
"""
