"""Background work. `runner` gives each job a thread, and in a cluster a `lease`.

The other modules say which jobs a subject has and how often they run. `runtime.service` lists them all.
"""
