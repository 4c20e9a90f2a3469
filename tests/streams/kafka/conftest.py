from contextlib import ExitStack

import pytest

from sevwatch.store.sqlite import SqliteStore
from tests.support.cluster import Cluster


@pytest.fixture
def store(tmp_path):
    store = SqliteStore(tmp_path / "store.db")
    yield store
    store.close()


@pytest.fixture
def new_cluster(kafka, redis_server):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Cluster(kafka, redis_server, **settings))


@pytest.fixture
def cluster(new_cluster):
    """Topics, and no worker yet."""
    return new_cluster()
