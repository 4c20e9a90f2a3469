"""From a message to its signals.

`layout` says which words are the customer's own, and `language` whether they can be read. Two readers then
look at them: `phrases` finds the rubric's wording, and `encoder` says how probable an emergency is.
`scanner` puts the two together. Nothing here touches the store or the clock, and only `encoder.supply`
the network.
"""

from sevwatch.reading.markup import plain_text
from sevwatch.reading.scanner import Scan, Scanner, clauses
from sevwatch.reading.spec import SignalError, SignalSpec

__all__ = ["Scan", "Scanner", "SignalError", "SignalSpec", "clauses", "plain_text"]
