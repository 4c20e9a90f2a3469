from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient

from sevwatch.web.access import NAME_COOKIE

NO_AUDITS = "reviews: {audits_per_day: 1, first_day_tickets: 1000000000}\n"
AUDIT_ALL = "reviews: {audits_per_day: 200, first_day_tickets: 1}\n"


@pytest.fixture
def unaudited(timeline):
    return timeline.rubric(NO_AUDITS).at("09:00")


@pytest.fixture
def audited(timeline):
    return timeline.rubric(AUDIT_ALL).at("09:00")


@pytest.fixture
def console(timeline, app_for):
    """Gives an HTTP client for a name such as `expert-1`, whose first word is the role."""

    def client(name, deployment=None):
        cookies = {NAME_COOKIE: f"{name.partition('-')[0]}.{quote(name)}"}
        return TestClient(
            app_for(deployment or timeline.deployment),
            "http://127.0.0.1",
            cookies=cookies,
            client=("127.0.0.1", 1),
        )

    return client
