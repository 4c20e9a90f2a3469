"""The erasures among the events of files. They hold whatever `--until` is, and do not move the clock."""

from sevwatch.check.spill import Entry
from sevwatch.model.events import Erasure
from sevwatch.model.facts import Text
from sevwatch.model.time import Instant
from sevwatch.monitor.erasure import reaches_in_file


class FileErasures:
    def __init__(self) -> None:
        self._tickets: dict[str, set[str | None]] = {}
        """For each ticket, the ids of its redacted events. None stands for the whole ticket."""
        self._customers: dict[str, tuple[Instant, int]] = {}
        """Up to when each is erased, and the place in the input of their last erasure."""

    def add(self, erasure: Erasure, place: int) -> bool:
        """False for a repeat."""
        if erasure.type == "ticket.erased":
            erased = self._tickets.setdefault(erasure.ticket_id, set())
            new = erasure.redacts not in erased
            erased.add(erasure.redacts)
            return new
        before, _ = self._customers.get(erasure.customer_id, (0.0, place))
        self._customers[erasure.customer_id] = max(before, erasure.at.timestamp()), place
        return before < erasure.at.timestamp()

    def texts_left(self, ticket_id: str, entries: list[Entry]) -> dict[str, Text] | None:
        """A ticket's texts by the ids of their facts. None if the ticket is erased."""
        erased = self._tickets.get(ticket_id, ())
        if None in erased or (self._customers and any(map(self._of_erased_customer, entries))):
            return None
        return {fact.id: text.redacted() if fact.id in erased else text for fact, text, _ in entries if text}

    def _of_erased_customer(self, entry: Entry) -> bool:
        fact, text, place = entry
        if text is None or text.customer_id not in self._customers:
            return False
        until, its_place = self._customers[text.customer_id]
        return reaches_in_file(until, fact.at, stands_before=place < its_place)
