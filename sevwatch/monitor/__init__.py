"""A ticket's state machine. Nothing here touches the network, the store or the clock.

- `arrival` reads an event's text once, into a fact.
- `admission` adds the fact to its ticket, unless it is a duplicate or the ticket is full.
- `machine` replays a ticket's facts in order. Its findings depend on those facts and the clock alone.
- `consensus` says when reviews become a ruling, and `rulings` what a ruling then does.
- `step` judges a ticket again and returns the difference, so duplicates and order change nothing.
- `periodic` runs the detectors about many tickets over the counts.
"""
