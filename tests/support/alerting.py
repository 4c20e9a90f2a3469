"""A timeline whose alerts go to the stand-ins, on the same clock."""

import pytest

from sevwatch.model.findings import as_json
from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.store.transaction import transact
from tests.support.standins import StandIns
from tests.support.timeline import TAKEOVER, Timeline


class Alerting(Timeline):
    """Slack's webhook and PagerDuty are on. Nothing is sent until `deliver` or `wait`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.outside = StandIns(lambda: self.wall)
        self.slack, self.pagerduty = self.outside.slack, self.outside.pagerduty
        self._jobs = None
        self.restart(**self.outside.settings())

    @property
    def store(self):
        return self.deployment.store

    @property
    def jobs(self):
        self._jobs = self._jobs or {job.name: job for job in alert_jobs(self.deployment)}
        return self._jobs

    def close(self):
        for job in (self._jobs or {}).values():
            if job.close:
                job.close()
        self._jobs = None
        super().close()

    def track(self):
        """Update the incidents, and send nothing."""
        while self.jobs["incidents"].run() or self.jobs["incidents"].run():
            pass
        return self

    def deliver(self):
        """Do all that can be done without the clock moving."""
        self.track()
        for name, job in self.jobs.items():
            while name != "heartbeat" and job.run():
                pass
        return self

    def wait(self, seconds, step=1):
        self.deliver()
        for _ in range(round(seconds / step)):
            self.at(self.wall + step).deliver()
        return self

    def takeover(self, ticket_id, **keys):
        return self.ticket(ticket_id).classified("P3", **{"body": TAKEOVER} | keys)

    def takeovers(self, ticket_ids, **keys):
        """As one batch."""
        event = {"severity": "P3", "body": TAKEOVER} | keys
        self.send(*(self.event("ticket.classified", ticket_id=each, **event) for each in ticket_ids))
        return self

    def do(self, action, *arguments):
        """Run one of `alerts.actions` now."""
        return transact(self.store, "test", lambda tx: action(tx, *arguments, self.wall))

    def problems(self):
        return self.pagerduty.problems([as_json(finding, {}) for finding in self.findings()])


@pytest.fixture
def alerting(tmp_path):
    alerting = Alerting(tmp_path)
    with alerting.outside:
        yield alerting.at("09:00")
        alerting.close()
    assert alerting.slack.refused == alerting.pagerduty.refused == []


@pytest.fixture
def stand_ins():
    with StandIns() as stand_ins:
        yield stand_ins
