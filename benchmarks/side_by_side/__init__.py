"""sevwatch beside its baselines, on real Kafka and Redis. docs/performance.md gives the method."""
