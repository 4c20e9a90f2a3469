"""People reviewing tickets: the review queue, random audits, calibration sessions and post-incident items.

`reviewer` says what each person may see. An answer leaves here as an event, like any other. A ticket's state
machine then needs two more things, so they lie below: `model.identity` says who a reviewer is, and
`monitor.consensus` when answers become a ruling. It reads and writes the store, and uses no network.
"""
