"""Clients for a timeline's deployment, with and without credentials."""

from fastapi.testclient import TestClient

from sevwatch.governance.access.tokens import create_token
from sevwatch.web.app import create_app

OWNER_TOKEN = "an-owner-token-for-tests"


def client_of(timeline, token=None, peer="127.0.0.1", url="http://127.0.0.1:8080"):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    app = getattr(timeline, "app", None)
    if app is None or app.state.deployment is not timeline.deployment:
        app = timeline.app = create_app(timeline.deployment)
    return TestClient(app, url, headers=headers, follow_redirects=False, client=(peer, 50000))


def token_for(timeline, name, role, **more):
    return create_token(timeline.deployment.store, name, role, "test", timeline.wall, **more)[1]


def stored_bytes(folder):
    """All that the files under a folder hold."""
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
