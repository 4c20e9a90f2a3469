"""Searches, filtered lists and a customer's tickets on SQLite with a million tickets.

    python -m benchmarks.history [TICKETS]

A thousand generated tickets go through the real loop, without the encoder. Their stored rows (tickets,
texts, search entries and ticket indexes) are then copied by SQL, with other ids, times and customers and
an order number each. Findings and counts are not copied, since no list reads them.
"""

import sqlite3
import struct
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from sevwatch.demo.traffic import GOOD, POOR, Traffic
from sevwatch.governance.erasure import preview
from sevwatch.history.index import customer_index
from sevwatch.model.decoding import parse_event
from sevwatch.model.time import DAY, day_of, rfc3339
from sevwatch.runtime.deployment import Deployment, open_deployment
from sevwatch.runtime.settings import Settings
from sevwatch.store import sqlite_search
from sevwatch.store.tables import TEXTS, TICKETS, text_key
from sevwatch.web.app import create_app

ORIGINALS = 1000
_PER_CUSTOMER = 5
_SPAN = 90 * DAY
_ORDER, _CUSTOMER = "x0000000", "C0000000"


def originals(deployment: Deployment) -> list[tuple]:
    store, now, traffic = deployment.store, deployment.loop.wall(), Traffic(prefix="O-00")
    deployment.loop.encoder.warning = "not needed here"
    lives = [traffic.ticket(now - _SPAN - DAY, GOOD if n % 4 else POOR) for n in range(ORIGINALS)]
    calls = [life.events[0][1] | life.events[1][1] | {"customer_id": _CUSTOMER} for life in lives]
    deployment.intake.submit(
        [parse_event(call | {"body": f"{call['body']} {_ORDER}"}, now) for call in calls]
    )
    while deployment.history().index_some():
        pass
    found = []
    for key, entry in store.entries([life.ticket_id for life in lives]).items():
        ticket = TICKETS.get(store, key)
        [stored] = store.read(TICKETS.name, [key])
        [text] = store.read(TEXTS.name, [text_key((key, ticket.facts[0].id))])
        own = {key[2:], f"o{key[2:]}", _ORDER, _CUSTOMER.lower(), customer_index(_CUSTOMER)}
        terms = " ".join(term for term in entry.terms.split() if term not in own)
        found.append((ticket, stored, text, terms, struct.pack(">d", entry.at)))
    return found


def copy(db: sqlite3.Connection, found: list[tuple], tickets: int) -> None:
    """Each id is as long as the one that it replaces, so the records stay well formed."""
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;")
    now = time.time()
    for start in range(ORIGINALS, tickets, ORIGINALS):
        records, scores, entries = [], [], []
        for n, (ticket, stored, text, terms, old_at) in enumerate(found, start):
            at, number = now - _SPAN * (1 - n / tickets), f"{n:07}"
            key, customer = f"T-{number}", f"C{n % (tickets // _PER_CUSTOMER):07}"
            stored = stored.replace(ticket.id.encode(), key.encode()).replace(old_at, struct.pack(">d", at))
            text = text.replace(_ORDER.encode(), f"x{number}".encode())
            text = text.replace(_CUSTOMER.encode(), customer.encode())
            records += [(TICKETS.name, key, stored), (TEXTS.name, text_key((key, ticket.facts[0].id)), text)]
            theirs = customer_index(customer)
            scores += [(TICKETS.name, key, day_of(at)), (theirs, key, at)]
            scores += [(index, key, at) for index in ("open", "critical") if index in ticket.listed]
            own = f"t {number} t{number} x{number} {customer.lower()} {theirs}"
            entries.append((sqlite_search.first_id(at) + n, key, at, f"{terms} {own}"))
        db.executemany("INSERT INTO records VALUES (?, ?, ?)", records)
        db.executemany("INSERT INTO scores VALUES (?, ?, ?)", scores)
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", entries)
    sqlite_search.rebuild(db)
    db.commit()


def questions(tickets: int) -> dict[str, str]:
    since, until = (rfc3339(int(time.time() - days * DAY)) for days in (80, 73))
    return {
        "The latest tickets": "",
        "A word of one old ticket": f"q=x{ORIGINALS + 1:07}",
        "A word of no ticket": "q=zyzzyva",
        "Three common words": "q=the+order+thanks",
        "An old ticket's id": f"q=%23T-{ORIGINALS + 1:07}",
        "Agent, model and severity": "agent=triage-bot&model=triage-2&severity=P1",
        "Filters, a word and an old week": f"model=triage-2&severity=P3&q=order&since={since}&until={until}",
        "Two large filters that share no ticket": "model=triage-1&severity=P4&among=critical",
        "A customer's tickets": f"customer=C{ORIGINALS + 2:07}",
    }


def main() -> None:
    tickets = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with TemporaryDirectory() as folder, ExitStack() as stack:
        settings = Settings(data_dir=Path(folder))
        with open_deployment(settings) as deployment:
            found = originals(deployment)
        with closing(sqlite3.connect(Path(folder) / "sevwatch.db")) as db:
            copy(db, found, tickets)
        deployment = stack.enter_context(open_deployment(settings))
        size = (Path(folder) / "sevwatch.db").stat().st_size
        print(f"{tickets:,} tickets in {size / 1e9:.1f} GB, after {time.process_time():.0f} s of CPU time")
        client = TestClient(create_app(deployment), "http://127.0.0.1", client=("127.0.0.1", 1))
        client.get("/v1/tickets?limit=1&among=ruled").raise_for_status()
        print("| Question | Rows | CPU time | Wall time |\n|---|---|---|---|")
        asks = {
            name: lambda query=query: client.get(f"/v1/tickets?{query}").json()["tickets"]
            for name, query in questions(tickets).items()
        }
        asks["An erasure's preview for a customer"] = lambda: preview(deployment, [], ["C0001001"]).tickets
        for name, ask in asks.items():
            cpu, wall = time.process_time(), time.perf_counter()
            rows = len(ask())
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            print(f"| {name} | {rows} | {1000 * cpu:,.0f} ms | {1000 * wall:,.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
