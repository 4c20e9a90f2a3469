"""The chaos run: a real cluster under faults must end where `sevwatch check` does.

The events are shuffled. 2% are repeated, 15% have no key or a foreign one, and one in a thousand is poison.
They use only a few distinct texts, which the encoder remembers, so the run says nothing about speed.
Stand-ins for PagerDuty and Slack fail one request in five, and the judge fails every one. The last line is
JSON:

- `lost`: events and dead letters missing from Redis, findings and counts that differ from `check`, output
  records that are missing, open pages without exactly one open incident, and incidents left open.
- `duplicated`: records that were applied twice.
- `commits_lost`: what a fail-over lost, and had to be applied again.
- `pages_repeated`: tickets that are in two incidents, which is allowed only after a fail-over.

Of the tickets that the old release may have judged, only the events and the pages for a rule are compared.
That release comes from the repository's history, so a shallow clone needs `git fetch --unshallow`.
"""
