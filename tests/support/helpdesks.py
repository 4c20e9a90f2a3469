"""A timeline that is connected to a helpdesk's stand-in, by webhook, by polling or by both."""

import pytest
from fastapi.testclient import TestClient

from sevwatch.runtime.jobs.helpdesks import polling_jobs
from sevwatch.store.tables import FAILURES, TICKETS, read_texts
from sevwatch.web.app import create_app
from tests.support.standins import StandIns
from tests.support.standins.helpdesks import AGENT, COLLEAGUE, CUSTOMER, STAFF, TRIGGER
from tests.support.timeline import ROUTINE, TAKEOVER, Timeline

HELPDESKS = ("zendesk", "jira", "intercom")
RUBRIC = """rules:
  - {id: vip, rule: "IF tags IN (vip) THEN P2", mode: enforce}
  - {id: plan, rule: "IF support_plan IN (platinum) THEN P1", mode: enforce}
"""
SECRET_WORDS = "My door code is quetzalcoatl."

# The minute, the ticket, who acts, and what they do. No webhook arrives from minute 600 to 660.
DAY = [
    (5, 1, CUSTOMER, "open", TAKEOVER),
    (6, 1, AGENT, "prioritise", "P4"),
    (8, 2, CUSTOMER, "open", ROUTINE),
    (9, 2, AGENT, "prioritise", "P4"),
    (12, 1, STAFF, "note", "Looking."),
    (14, 1, STAFF, "prioritise", "P1"),
    (15, 1, COLLEAGUE, "escalate"),
    (16, 2, CUSTOMER, "say", SECRET_WORDS),
    (30, 2, STAFF, "say", "Here it is."),
    (31, 2, STAFF, "solve"),
    (200, 3, CUSTOMER, "open", TAKEOVER),
    (201, 3, TRIGGER, "prioritise", "P1"),
    (210, 3, STAFF, "escalate"),
    (590, 4, CUSTOMER, "open", TAKEOVER),
    (591, 4, AGENT, "prioritise", "P1"),
    (605, 4, STAFF, "escalate"),
    (610, 5, CUSTOMER, "open", ROUTINE),
    (611, 5, AGENT, "prioritise", "P4"),
    (615, 6, CUSTOMER, "open", TAKEOVER),
    (616, 6, AGENT, "prioritise", "P4"),
    (620, 7, CUSTOMER, "open", ROUTINE),
    (621, 7, AGENT, "prioritise", "P4"),
    (630, 7, STAFF, "tag", "vip"),
    (640, 2, STAFF, "redact", SECRET_WORDS),
    (670, 5, CUSTOMER, "say", TAKEOVER),
    (680, 6, CUSTOMER, "solve"),
    (700, 8, CUSTOMER, "open", ROUTINE),
    (701, 8, AGENT, "prioritise", "P4"),
    (900, 8, STAFF, "plan", "platinum"),
    (1300, 5, STAFF, "solve"),
]
DROPPED = range(600, 660)
_URL = "http://127.0.0.1:8080"


class Connected(Timeline):
    def __init__(self, folder, *names, webhooks=True, polling=True, **settings):
        folder.mkdir(exist_ok=True)
        super().__init__(folder)
        self.outside = StandIns(lambda: self.wall)
        self.helpdesks = [getattr(self.outside, name) for name in names]
        self.helpdesk, self._webhooks, self._jobs = self.helpdesks[0], webhooks, None
        self.helpdesk.data_center = settings.pop("data_center", False)
        self.settings = {}
        for each in self.helpdesks:
            self.settings |= each.meanings() | (each.webhooks() if webhooks else {})
            self.settings |= each.credentials() if polling else {}
        self.restart(**self.settings | settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
        self.outside.close()

    def close(self):
        for job in self._jobs or ():
            job.close()
        self._jobs = self._http = None
        super().close()

    def do(self, number, who, *act, dropped=False, **more):
        """In each helpdesk. Returns the webhooks."""
        sent = [(each, each.do(each.id(number), who, *act, **more)) for each in self.helpdesks]
        for helpdesk, body in sent if self._webhooks and not dropped else ():
            assert self.post(helpdesk, body).json()["rejected"] == []
        return sent

    def post(self, helpdesk, body):
        headers = helpdesk.signed(body, self.wall)
        self._http = self._http or TestClient(create_app(self.deployment, routes=["hooks.helpdesks"]), _URL)
        return self._http.post(f"/v1/hooks/{helpdesk.name}", content=body, headers=headers)

    def poll(self, seconds=0, step=30):
        """Do all that polling can do now, and again at each step."""
        self._jobs = self._jobs or polling_jobs(self.deployment)
        for end in range(0, seconds + 1, step):
            self.advance_to(self.wall + (step if end else 0))
            for job in self._jobs:
                while job.run():
                    pass
        self.deployment.escalations.save()
        return self

    def stored(self, number):
        return TICKETS.get(self.deployment.store, self.helpdesk.id(number))

    def facts(self, number):
        return [type(fact).__name__ for fact in self.stored(number).facts]

    def texts(self, number):
        ticket = self.stored(number)
        return list(read_texts(self.deployment.store, [(ticket.id, f.id) for f in ticket.facts]).values())

    def failures(self):
        return [(f.kind, f.trace[-1].message) for f in FAILURES.listed(self.deployment.store, FAILURES.name)]


@pytest.fixture
def connect(tmp_path):
    """Gives a `Connected` timeline at 09:00, with polling begun."""
    made = []

    def make(*names, **settings):
        made.append(Connected(tmp_path / str(len(made)), *names, **settings))
        return made[-1].at("09:00").poll()

    yield make
    for each in made:
        each.__exit__()
        assert [helpdesk.refused for helpdesk in each.helpdesks] == [[]] * len(each.helpdesks)
