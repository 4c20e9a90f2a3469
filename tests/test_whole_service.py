"""Whatever happens to the service, nothing answers 500, no job fails, and every unhandled P1 rings.

`WALK_SEEDS=100-140` takes other walks. A failure prints every move that led to it.
"""

import os
from typing import get_args

import pytest
from fastapi.routing import iter_route_contexts

from sevwatch.detectors.surges.surge import Surge
from sevwatch.history.surges import SURGES
from sevwatch.model.events import Event
from sevwatch.model.time import DAY, MINUTE
from sevwatch.recovery.record import Counted
from sevwatch.store.transaction import transact
from tests.support.walk import AGENT, Walk

pytestmark = pytest.mark.slow

FIRST, LAST = map(int, os.environ.get("WALK_SEEDS", "1-2").split("-"))
STEPS = 200


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_no_page_is_lost_and_nothing_breaks_on_a_random_walk(tmp_path, seed):
    with Walk(tmp_path, seed) as walk:
        try:
            walk.take(STEPS)
            walk.send("ticket.erased", walk.tickets[0], 0)
            walk.send("customer.erased", None, 0, customer_id="c-0")
            for _ in range(3):
                walk.let_pass(16 * MINUTE)
            open_every_page(walk)
            walk.run_every_job()
            walk.days_pass()
            # The page of a ticket that retention took would end at the next look at its incident.
            walk.let_pass(DAY)
        finally:
            print(*walk.log, sep="\n")

        assert walk.reported_failures() == []
        assert walk.pager.refused == []
        assert walk.ask("GET", "/readyz").status_code == 200
        assert len(walk.expected.met) >= 10
        if "WALK_SEEDS" not in os.environ:
            kinds = {each.model_fields["type"].default for each in get_args(Event)}
            assert {event["type"] for event in walk.sent} == kinds


def open_every_page(walk):
    """A new route is opened without being named here, unless it takes a new kind of id or query."""
    walk.storm()
    ticket = walk.tickets[-1]
    walk.send("ticket.reviewed", ticket, 0, reviewer="x", severity="P1", role="expert")
    walk.let_pass(1)
    patch = "rules: [{id: big, rule: IF amount > 9 THEN P2}]"
    walk.ask("POST", "/v1/rubric/shadow", json={"patch": patch}).raise_for_status()
    surge = Surge("surge", walk.wall, walk.wall, True, 0.1, [ticket])
    surge.add([(int(walk.wall), ticket)])
    transact(walk.deployment.store, "surge", lambda tx: tx.put(SURGES, surge.id, surge))
    ids = {
        "surge_id": surge.id,
        "ticket_id:path": ticket,
        "key": walk.ask("GET", "/v1/incidents").json()["incidents"][0]["key"],
        "session_id": walk.ask("POST", "/v1/calibrations", json={"seed": 1}).raise_for_status().json()["id"],
        "name": "console.css",
    }
    query = f"?id={ticket}&agent_id={AGENT}&look=true"
    queries = dict.fromkeys(("/tickets", "/v1/tickets"), f"?agent={AGENT}") | {
        "/overrides/findings": "?rule=account-takeover",
        "/rubric/tickets": "?rule=big&figure=matched",
        "/recovery/tickets": f"{query}&kind=critical_underclassified&counted={get_args(Counted)[0]}",
    }
    routes = [route.path for route in iter_route_contexts(walk.app.routes) if "GET" in route.methods]
    for name, value in ids.items():
        routes = [path.replace(f"{{{name}}}", value) for path in routes]
    paths = [path + queries.get(path, query) for path in routes]

    assert set(paths) - set(walk.browse("owner-1", paths + walk.ticket_pages())) == set()
    walk.browse("reviewer-1", ["/"])
