"""The console. Each module has one subject: its JSON routes in `router`, and its pages in `pages`.

`rendering` and `charts` also serve the report of `sevwatch check`, so they import no web framework.

A new page is a module with a `page_router()`, listed in `ROUTES` in `web/app.py`, and a `MenuLink` in
`navigation`. Its template extends `base.html` and may have no inline script or style. Every template has the
macros of `parts.html` as `ui`.
"""
