import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.support.services",
    "tests.support.timeline",
    "tests.support.processes",
    "tests.support.refinement",
    "tests.support.alerting",
    "tests.support.helpdesks",
    "tests.support.otlp",
    "tests.support.browser",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


_SLOW_FIXTURES = {"kafka", "redis_server", "browser", "alertmanager", "public_data"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` leaves out what needs a server, the browser or the public data."""
    for item in items:
        needs = {*item.fixturenames, item.path.parent.name}
        if not needs.isdisjoint({*_SLOW_FIXTURES, "deploy"}) or "redis" in item.name.partition("[")[2]:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def public_data():
    folder = Path(os.environ.get("SEVWATCH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public data at {folder}; set SEVWATCH_DATA to its folder")
    return folder
