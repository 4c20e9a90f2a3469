"""Requests from other services. Each proves itself with a signature, not with a role."""
