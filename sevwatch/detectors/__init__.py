"""Whether what happened to a ticket, or to many, is a finding. Each detector is one file.

- About one ticket: `mismatch` and `sla`. The state machine in `monitor` calls them as facts come.
- About many: `confidence`, `outcomes`, `rates`, `shift` and `feed`. Each gives conditions, which `trends`
  turns into findings. Those that read the counts are listed in `monitor.periodic`.
- `surges` is about many tickets too, and reads their words.
- `recovery` says whether a fix to the agent has worked, and `estimates` has the rates from audits.

Nothing here touches the network, the store or the clock. Time is an argument.
"""
