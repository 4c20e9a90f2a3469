"""Clients for a timeline's deployment, with and without credentials."""

from fastapi.testclient import TestClient

from sevwatch.access.tokens import create_token
from sevwatch.web.app import PROBES, create_app

OWNER_TOKEN = "an-owner-token-for-tests"
# Building every route takes most of a second, and each test has an app of its own.
SOME_ROUTES = (
    *PROBES,
    "events",
    "findings",
    "audit_log",
    "erasure",
    "console.sign_in",
    "console.audit_log",
    "console.erasure",
)


def client_of(timeline, token=None, peer="127.0.0.1", url="http://127.0.0.1:8080", routes=SOME_ROUTES):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    app = getattr(timeline, "app", None)
    if app is None or app.state.deployment is not timeline.deployment:
        app = timeline.app = create_app(timeline.deployment, routes=routes)
    return TestClient(app, url, headers=headers, follow_redirects=False, client=(peer, 50000))


def token_for(timeline, name, role, **more):
    return create_token(timeline.deployment.store, name, role, "test", timeline.wall, **more)[1]


def stored_bytes(folder):
    """All that the files under a folder hold."""
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
