"""Planted surges and quiet cases on real messages. `python -m benchmarks.surges` runs them."""
