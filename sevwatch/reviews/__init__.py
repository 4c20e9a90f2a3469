"""People reviewing tickets: the review queue, random audits, calibration sessions and post-incident items.

`reviewer` says who is reviewing and what they may see. An answer leaves here as an event, like any other.
How answers become a ruling is part of a ticket's state machine, in `monitor.consensus`.
"""
