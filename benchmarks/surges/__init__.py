"""Planted surges and quiet cases on real messages. `python -m benchmarks.surges` runs them."""

from sevwatch.cli import use_one_thread_for_matrices

use_one_thread_for_matrices()
