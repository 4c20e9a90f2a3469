"""The optional judge: a language model that reads suspects, and whose verdicts come back as events.

`monitor.suspicions` says who is a suspect and what a verdict does, and `streams.suspects` queues the
questions. This package asks them, and notes in the store which it has taken. Only `client` touches the
network.
"""
