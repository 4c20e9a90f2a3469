"""The console: server-rendered pages, and the JSON API behind them.

`rendering` and `charts` also serve the report of `sevwatch check`, so they import no web framework.
"""
