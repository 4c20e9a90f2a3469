"""Reads a customer's words into signals, minding who is speaking and whether they mean it."""

from sevwatch.rules.text.markup import plain_text
from sevwatch.rules.text.scanner import Hit, Ignored, Scan, Scanner, clauses
from sevwatch.rules.text.spec import SignalError, SignalSpec

__all__ = ["Hit", "Ignored", "Scan", "Scanner", "SignalError", "SignalSpec", "clauses", "plain_text"]
