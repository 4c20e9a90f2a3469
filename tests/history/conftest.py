import pytest

from sevwatch.history.search import Query
from tests.support.services import unique


@pytest.fixture(params=["sqlite", "redis"])
def stored(request, timeline):
    """A timeline on each store."""
    if request.param == "redis":
        timeline.restart(
            redis_url=request.getfixturevalue("redis_server").url, redis_prefix=unique("history")
        )
    return timeline.at("09:00")


@pytest.fixture
def found():
    def find(timeline, words="", **query):
        return [ticket_id for ticket_id, _ in timeline.deployment.history().find(Query(words, **query))]

    return find
