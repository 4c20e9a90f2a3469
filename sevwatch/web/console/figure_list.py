"""The ticket list, where an address names a figure."""

from itertools import islice
from typing import Any

from sevwatch.detectors.estimates.countable import Selection
from sevwatch.history.counted import counted_tickets, figure_total
from sevwatch.history.search import Query
from sevwatch.history.tickets import StoredHistory
from sevwatch.reviews.attention import Attention
from sevwatch.reviews.reviewer import ReviewerView, Shown
from sevwatch.store.base import Place
from sevwatch.web.console.charts import spell_day
from sevwatch.web.console.ticket_view import row
from sevwatch.web.paging import spell_place

_CONCLUSIONS = ("sentence", "assigned", "confidence", "expected", "ruling", "clock")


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
    rows, withheld = [], 0
    for ticket, attention in view.tickets(times):
        shown = view.show(ticket)
        # To be in a figure gives away the agent's call, or a colleague's answer.
        if shown is None or view.withholds(ticket, attention) or (shown.hidden and view.hiding([ticket.id])):
            withheld += times[ticket.id]
        else:
            rows.append(listed(view, shown, attention) | {"times": times[ticket.id]})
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


def listed(view: ReviewerView, shown: Shown, attention: Attention) -> dict[str, Any]:
    """A row of the list, without the conclusions if this person may yet answer blind."""
    blind = view.awaited(shown.ticket, attention)
    hidden: dict[str, Any] = dict.fromkeys(_CONCLUSIONS) | {"review_reasons": []} if blind else {}
    return row(shown) | hidden | {"blind": blind}
