import random

import pytest

from sevwatch.model.time import DAY, rfc3339
from sevwatch.store.tables import TICKETS

DAYS, A_DAY, BUDGET = 6, 200, 10


@pytest.mark.parametrize(("size", "shuffled"), [(150, False), (1200, False), (150, True), (1200, True)])
def test_importing_history_keeps_to_the_budget(timeline, size, shuffled):
    timeline.rubric(f"reviews: {{audits_per_day: {BUDGET}, first_day_tickets: {2 * A_DAY}}}")
    start = timeline.advance_to("2026-04-01T00:00").time("2026-03-02T00:00")
    events = [
        timeline.event(
            "ticket.classified", ticket_id=f"T-{n}", at=rfc3339(start + n * DAY / A_DAY), severity="P3"
        )
        for n in range(DAYS * A_DAY)
    ]
    if shuffled:
        random.Random(1).shuffle(events)
    for first in range(0, len(events), size):
        timeline.send(*events[first : first + size])

    tickets = TICKETS.listed(timeline.deployment.store, TICKETS.name)
    expected = sum(ticket.draw.probability for ticket in tickets)
    if shuffled:
        assert expected < 1.25 * DAYS * BUDGET
    else:
        # The first two days are planned from `first_day_tickets`.
        assert expected == pytest.approx((DAYS - 1) * BUDGET)
