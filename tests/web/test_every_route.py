"""Every route of the app against every role. A new route is covered without being named here."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from sevwatch.web.access import Needs
from tests.support.access import client_of, token_for
from tests.support.timeline import Timeline

MAY = {
    "ingest": {"ingest"},
    "viewer": {"viewer"},
    "reviewer": {"viewer", "reviewer"},
    "expert": {"viewer", "reviewer", "expert"},
    "owner": {"ingest", "viewer", "reviewer", "expert", "owner"},
}
OPEN = {
    "GET /healthz",
    "GET /readyz",
    "GET /metrics",
    "GET /static/{name}",
    "GET /sign-in",
    "POST /sign-in",
    "POST /sign-out",
}
SIGNED = "/v1/hooks/"
FOR_OWNERS = re.compile("/(audit-log|erasure|dead-letters)")
ONLY_ASKS = re.compile("/explain")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    timeline = Timeline(tmp_path_factory.mktemp("routes"))
    timeline.at("09:00").classified("P3")
    tokens = {role: token_for(timeline, f"the-{role}", role) for role in MAY}
    yield client_of(timeline), tokens
    timeline.close()


def routes(client):
    """Each method and path, with the roles that it declares."""
    for route in iter_route_contexts(client.app.routes):
        for method in route.methods:
            yield method, route.path, declared(route.dependant)


def declared(dependant):
    own = set(dependant.call.roles) if isinstance(dependant.call, Needs) else set()
    return own.union(*map(declared, dependant.dependencies))


def status(client, method, path, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return client.request(method, re.sub(r"\{.*?\}", "x", path), headers=headers).status_code


def test_every_route_declares_its_access(guarded):
    client, _ = guarded

    without_role = {f"{method} {path}" for method, path, roles in routes(client) if not roles}

    assert {route for route in without_role if SIGNED not in route} == OPEN


@pytest.mark.parametrize("role", MAY)
def test_a_role_is_let_in_exactly_where_it_should_be(guarded, role):
    client, tokens = guarded
    wrong = []
    for method, path, roles in routes(client):
        if roles:
            got = status(client, method, path, tokens[role])
            if (got in (401, 403) or got >= 500) if roles & MAY[role] else got != 403:
                wrong.append((method, path, got))

    assert wrong == []


@pytest.mark.parametrize("token", [None, "sevw_000000000000_made-up"])
def test_a_stranger_is_let_in_nowhere(guarded, token):
    client, _ = guarded

    answers = {(m, path): status(client, m, path, token) for m, path, roles in routes(client) if roles}

    assert len(answers) > 15
    assert {route: got for route, got in answers.items() if got != 401} == {}


def test_a_route_that_checks_a_signature_refuses_a_request_without_one(guarded):
    client, _ = guarded
    signed = [(m, path) for m, path, roles in routes(client) if path.startswith(SIGNED) and not roles]

    assert [route for route in signed if status(client, *route) not in (401, 403, 404)] == []


def test_a_viewer_changes_nothing(guarded):
    changing = [path for method, path, roles in routes(guarded[0]) if method != "GET" and "viewer" in roles]

    assert [path for path in changing if not ONLY_ASKS.search(path)] == []


def test_raw_input_the_audit_log_and_erasure_are_for_owners(guarded):
    found = {frozenset(roles) for _, path, roles in routes(guarded[0]) if FOR_OWNERS.search(path)}

    assert found == {frozenset({"owner"})}


def test_an_ingest_token_reads_nothing(guarded):
    reached = {f"{method} {path}" for method, path, roles in routes(guarded[0]) if "ingest" in roles}

    assert {route for route in reached if SIGNED not in route} == {
        "POST /v1/events",
        "POST /v1/traces",
        "POST /v1/logs",
        "POST /v1/check",
    }
