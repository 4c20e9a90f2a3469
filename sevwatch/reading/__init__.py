"""Reads a customer's words into signals, minding who is speaking and whether they mean it."""

from sevwatch.reading.markup import plain_text
from sevwatch.reading.scanner import Hit, Ignored, Scan, Scanner, clauses
from sevwatch.reading.spec import SignalError, SignalSpec

__all__ = ["Hit", "Ignored", "Scan", "Scanner", "SignalError", "SignalSpec", "clauses", "plain_text"]
