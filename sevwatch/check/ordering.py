"""Findings in order of time, however many there are."""

import sqlite3
from collections.abc import Iterator, Mapping

import msgspec

from sevwatch.model.facts import Text
from sevwatch.model.findings import Finding, TextKey, as_json


class OrderedFindings:
    def __init__(self) -> None:
        # An empty name makes a database that moves to a temporary file once it outgrows its cache.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE findings (at REAL, id TEXT, line BLOB)")

    def add(self, finding: Finding, texts: Mapping[TextKey, Text]) -> None:
        line = msgspec.json.encode(as_json(finding, texts))
        self._db.execute("INSERT INTO findings VALUES (?, ?, ?)", (finding.at, finding.id, line))

    def lines(self) -> Iterator[bytes]:
        """Each finding as JSON."""
        return (line for (line,) in self._db.execute("SELECT line FROM findings ORDER BY at, id"))

    def close(self) -> None:
        self._db.close()
