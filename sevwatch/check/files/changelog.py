"""A ticket's row as events. In its changelog, the first priority is the call and staff overrule it."""

from collections.abc import Iterator
from datetime import timedelta
from operator import itemgetter

from sevwatch.check.files.comments import read_changelog
from sevwatch.check.files.tickets import TableReading, TicketRow
from sevwatch.model.events import Event, TicketClassified

_TRIAGE_WITHIN = timedelta(minutes=5)
"""An automation that sets the priority this soon is the triage, and what it replaces is only the default."""


def changelog_events(row: TicketRow, reading: TableReading) -> Iterator[Event]:
    listed, whole = read_changelog(row.text("changelog"))
    if not whole:
        row.skip("changelog", "it lacks entries, so the first priority in it may not be the agent's call")
    dated = ((at, change) for change in listed if (at := row.time_in("changelog", change.time)))
    changes = sorted(dated, key=itemgetter(0))
    first = next((each for each in changes if each[1].field == "priority"), None)
    called = first is None or reading.priorities.read(first[1].before) != ""
    if first is None:
        yield row.opening(row.severity())
    else:
        triaged = row.author(first[1].writer) == "bot" and first[0] - row.created <= _TRIAGE_WITHIN
        called = called and not triaged
        yield row.opening(reading.priorities.read(first[1].before) if called else None)
    status = "open"
    for seq, (at, change) in enumerate(changes, 1):
        author = row.author(change.writer)
        if change.field == "status":
            if (new := reading.status(change.after)) and new != status:
                status = new
                yield row.changed_to(new, at, seq, author)
        elif (severity := reading.priorities.read(change.after)) and author != "customer":
            if author == "bot" or not called:
                called = True
                agent = row.name("agent_id") or reading.agent_id
                yield TicketClassified(ticket_id=row.id, at=at, seq=seq, severity=severity, agent_id=agent)
            elif severity != reading.priorities.read(change.before):
                yield from row.ruling(severity, next(iter(change.writer.names), None), at, seq)
    yield from row.handling(len(changes) + 1, review=first is None)
    if status != "resolved" and (resolution := row.resolution(len(changes) + 2)):
        yield resolution
