"""Questions about past tickets, with their words.

`tickets.History` is what reports, backtests and verdicts read. This package answers from a store, and
`check` answers from files. `search` has the filters, `terms` says what counts as a word, and `index` keeps
the search index, which is all that this package changes.
"""
