"""The optional judge: a language model that reads suspects, and whose verdicts come back as events.

`monitor.verdicts` says who is a suspect and what a verdict does. `streams.suspects` queues the questions.
"""
