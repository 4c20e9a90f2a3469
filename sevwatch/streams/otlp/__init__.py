"""OpenTelemetry's traces and logs as a way in.

`records` decodes a request, `clues` says what one span or log record tells of a ticket, `traces` puts a
trace's clues together into events, and `receiving` keeps traces until the rest of them has come.
`kept` and `waiting` mask and erase the words that are in the store meanwhile.
"""
