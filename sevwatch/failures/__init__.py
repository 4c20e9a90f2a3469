"""The monitor's own failures, such as a time-out or a bug, and how each class of them is repaired.

It may wait between tries, and touches nothing else. `store.escalations` records what could not be repaired.
"""
