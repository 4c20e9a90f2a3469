"""Helpdesk webhooks as events. Whose account made a change decides what the change means.

A new helpdesk is a file here that turns its webhook into a `changes.Change`, its fields in `settings`, and a
route in `web.hooks.helpdesks`. Writing a priority back to it is a file in `alerts.destinations`.
"""
