"""The console: server-rendered pages, and the JSON API behind them.

`rendering` and `charts` also serve the report of `sevwatch check`, so they import no web framework.

A new page is a module with a `page_router()`, listed in `ROUTES` in `web/app.py`, and a `MenuLink` in
`navigation`. Its template extends `base.html` and may have no inline script or style.
"""
