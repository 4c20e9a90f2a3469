"""The pure steps.

- `arrival` reads an event's text once, into a fact.
- `admission` adds the fact to its ticket.
- `story` replays a ticket's facts in order. Its findings depend on those facts and the clock alone.
- `step` judges a ticket again and returns the difference, so duplicates and order change nothing.
- `periodic` reads the counts for the detectors about many tickets.
"""
