"""The monitor's own failures, such as a time-out or a bug, and how each class of them is repaired.

It only reads the clock and waits between tries. `store.escalations` records what could not be repaired.
"""
