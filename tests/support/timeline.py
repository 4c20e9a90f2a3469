"""A ticket's life as a few lines, played through a real deployment on a clock that the test moves."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from sevwatch.model.findings import as_json
from sevwatch.model.time import rfc3339
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.jobs.trends import watch_trends
from sevwatch.runtime.settings import Settings
from sevwatch.store.feed import TIMED_FROM
from sevwatch.store.findings import list_findings
from sevwatch.store.tables import ONLY, read_texts
from sevwatch.store.transaction import transact
from sevwatch.streams.intake import admit

TAKEOVER = "There was a login from a country I have never been to, and a password reset I didn't ask for."
ROUTINE = "Could you send me a copy of last month's invoice?"
MONDAY = "2026-03-02"


class Timeline:
    """Times are `HH:MM[:SS]` on the day last named, or whole ISO times. Without a zone they are UTC."""

    shows_handling = True
    """The feed has long shown what staff do, so clocks are measured. False is a deployment's first day."""

    def __init__(self, folder, **settings):
        self.folder, self.events = folder, []
        self._settings = settings
        self._day, self._ticket = MONDAY, "T-1"
        self.wall = self._at = self.time("00:00")
        self._stack, self._deployment = ExitStack(), None

    @property
    def deployment(self):
        if self._deployment is None:
            settings = Settings(data_dir=self.folder / "data", **self._settings)
            self._deployment = self._stack.enter_context(open_deployment(settings, wall=lambda: self.wall))
            store = self._deployment.store
            if self.shows_handling and TIMED_FROM.get(store, ONLY) is None:
                transact(store, "test", lambda tx: tx.put(TIMED_FROM, ONLY, 0.0))
            if settings.rubric:
                loop = self._deployment.loop
                loop.rubrics.adopt_file(loop.given_rubric, settings.rubric, self.wall)
        return self._deployment

    def restart(self, **settings):
        self.close()
        self._settings |= settings
        return self

    def close(self):
        self._stack.close()
        self._deployment = None

    def rubric(self, text):
        """Put in force the default rubric with this on top."""
        path = self.folder / "rubric.yaml"
        path.write_text("extends: [default]\n" + text)
        return self.restart(rubric=str(path))

    def time(self, text):
        time = datetime.fromisoformat(text if "-" in text[:5] else f"{self._day}T{text}")
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()

    def advance_to(self, time):
        """Let the clock run, firing timers."""
        self.wall = max(self.wall, self._move(time))
        while self.deployment.loop.fire_timers(self.deployment.clock):
            pass
        return self

    def look_at_trends(self):
        watch_trends(self.deployment.loop, self.deployment.clock)
        return self

    def at(self, time):
        """Date the next events. A time that has passed makes them arrive late."""
        self._at = self._move(time)
        return self.advance_to(self._at)

    def ticket(self, ticket_id):
        self._ticket = ticket_id
        return self

    def event(self, kind, **keys):
        return {
            "type": kind,
            "ticket_id": self._ticket,
            "at": rfc3339(self._at),
            "seq": len(self.events),
        } | keys

    def send(self, *events):
        """Send events as one batch, and return what became of each."""
        self.events += events
        reader = self.deployment.loop.reader()
        incoming = [admit(json.dumps(event).encode(), "test", reader, self.wall) for event in events]
        return self.deployment.intake.submit(incoming)

    def opened(self, **keys):
        return self._tell("ticket.opened", **keys)

    def classified(self, severity, **keys):
        return self._tell("ticket.classified", severity=severity, **{"agent_id": "triage-bot"} | keys)

    def message(self, body, author="customer", **keys):
        return self._tell("ticket.message", body=body, author=author, **keys)

    def escalated(self, **keys):
        return self._tell("ticket.escalated", **keys)

    def status(self, status, **keys):
        return self._tell("ticket.status", status=status, **keys)

    def merged(self, into):
        return self._tell("ticket.merged", into=into)

    def reviewed(self, severity, reviewer="reviewer-1", **keys):
        return self._tell("ticket.reviewed", severity=severity, reviewer=reviewer, **keys)

    def acted(self, action, agent_id="triage-bot", **keys):
        return self._tell("agent.action", action=action, agent_id=agent_id, **keys)

    def findings(self, kind=None, *, withdrawn=False):
        """Oldest first."""
        found = list_findings(self.deployment.store, kind=kind, limit=100_000)
        return [finding for finding in reversed(found) if withdrawn or finding.status != "withdrawn"]

    def kinds(self):
        return sorted(finding.kind for finding in self.findings())

    def only(self, kind):
        [finding] = self.findings(kind)
        return finding

    def published(self, finding):
        return as_json(finding, read_texts(self.deployment.store, finding.text_keys()))

    def _move(self, time):
        if not isinstance(time, str):
            return time
        if "-" in time[:5]:
            self._day = time[:10]
        return self.time(time)

    def _tell(self, kind, **keys):
        assert self.send(self.event(kind, **keys)) == ["accepted"]
        return self


@pytest.fixture
def timeline(tmp_path):
    timeline = Timeline(tmp_path)
    yield timeline
    timeline.close()
