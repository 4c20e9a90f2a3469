"""The ticket list, where an address names a figure."""

from itertools import islice
from typing import Any

from sevwatch.detectors.estimates.countable import Selection
from sevwatch.history.counted import counted_tickets, figure_total
from sevwatch.history.search import Query
from sevwatch.history.tickets import StoredHistory
from sevwatch.reviews.reviewer import ReviewerView
from sevwatch.store.base import Place
from sevwatch.views.rows import figure_rows
from sevwatch.web.console.charts import spell_day
from sevwatch.web.paging import spell_place


def figure_list(
    view: ReviewerView,
    history: StoredHistory,
    selection: Selection,
    query: Query,
    after: Place | None,
    limit: int,
) -> dict[str, Any]:
    """Over all its pages, the rows' `times`, `withheld` and `expired` add up to `total`.

    Each page starts again from the top, since only the sum so far tells when to stop looking.
    """
    total, skip = figure_total(view.store, selection), int(min(max(after[1], 0), 1e9)) if after else 0
    found = list(islice(counted_tickets(view.store, history, selection, query, total), skip + limit + 1))
    times, more, narrowed = dict(found[skip : skip + limit]), len(found) > skip + limit, query != Query()
    rows, withheld = figure_rows(view, times)
    figure = {
        "title": selection.countable.title,
        "unit": selection.countable.unit,
        "days": " to ".join(map(spell_day, dict.fromkeys((selection.first, selection.last)))),
        "narrowed": narrowed,
        "withheld": withheld,
        "expired": 0 if more or narrowed else max(total - sum(n for _, n in found), 0),
    }
    following = spell_place(("", float(skip + limit))) if more else None
    return {"tickets": rows, "total": total, "next": following, "figure": figure}
