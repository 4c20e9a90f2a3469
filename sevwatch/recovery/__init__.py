"""Verdicts on fixes."""
