"""Questions about past tickets, with their words.

`tickets.History` is what reports, backtests and verdicts read. This package answers from a store, which it
only reads, and `check` answers from files.
"""
