from dataclasses import dataclass
from pathlib import Path

import pytest

from sevwatch.check.files import EventFile, ReadOptions, Row, open_events


@dataclass
class Read:
    file: EventFile
    rows: list[Row]

    @property
    def events(self):
        return [event for row in self.rows for event in row.events]

    @property
    def rejected(self):
        return {row.number: row.error for row in self.rows if row.error}

    @property
    def notes(self):
        return " ".join(self.file.notes)

    def of(self, kind):
        return [event for event in self.events if event.type == f"ticket.{kind}"]

    def story(self):
        """Each event as `03-16 09:00 classified P3`."""
        return [
            f"{event.at:%m-%d %H:%M} {event.type.removeprefix('ticket.')} {_detail(event)}".strip()
            for event in self.events
        ]


def _detail(event):
    return next(filter(None, (getattr(event, key, None) for key in ("severity", "status", "author"))), "")


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read a path, or text or bytes saved under a name that gives nothing away."""
    folder = tmp_path_factory.mktemp("files")

    def saved(name, content):
        if isinstance(content, Path) or content == "-":
            return content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    def read(content, mapping=None, **options):
        options = ReadOptions(mapping=mapping and saved("mapping.yaml", mapping), **options)
        with open_events(saved("export", content), options) as file:
            return Read(file, list(file.rows()))

    return read


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[3] / "examples"
