"""Helpdesk webhooks as events. Whose account made a change decides what the change means."""
