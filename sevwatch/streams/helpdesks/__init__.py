"""Helpdesks, in and out. Whose account made a change decides what the change means.

A helpdesk is one file here, with its settings and a subclass of `base.Connector`, and it is registered in
`settings`. Its webhook route, polling, `sevwatch connect` and write-back all follow from that.
"""
