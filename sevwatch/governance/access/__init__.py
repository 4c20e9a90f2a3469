"""Who may do what: roles, tokens and browser sessions. `sevwatch.web.access` applies them to requests."""
