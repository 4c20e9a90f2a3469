"""The monitor's own failures, and how each class of them is repaired."""
