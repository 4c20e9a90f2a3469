"""Tickets and their alerts as one person may see them, as JSON data for the API and the console.

`rows` has a ticket in a list, `tickets` its whole history, and `alerts` its incidents and deliveries. Each
asks `reviews.reviewer` what would unblind this person, and leaves that out.
"""
