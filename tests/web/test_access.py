import json

import pytest
from pydantic import ValidationError

from sevwatch.governance.access.sessions import SESSIONS
from sevwatch.governance.access.tokens import revoke_tokens
from sevwatch.governance.retention import expire
from sevwatch.model.errors import UserError
from sevwatch.model.facts import Reviewed
from sevwatch.runtime.settings import Settings
from sevwatch.store.tables import TICKETS
from sevwatch.streams.dead_letters import newest_dead_letters, replay
from sevwatch.web.access import check_exposure
from tests.support.access import OWNER_TOKEN, client_of, stored_bytes, token_for

INGEST_TOKEN = "an-ingest-token-for-tests"
PROXY = {
    "proxy_header": "X-Forwarded-Email",
    "proxy_peers": "10.1.0.0/16, ::1",
    "proxy_roles": {"Lead@example.com": "expert"},
}
FINDINGS = "/v1/findings"


def claimed(timeline, **more):
    """A review that claims all it can."""
    claims = {"reviewer": "someone-else", "severity": "P1", "role": "expert", "relayed_by": "the-helpdesk"}
    return timeline.event("ticket.reviewed", **claims | more)


def reviews(timeline):
    ticket = TICKETS.get(timeline.deployment.store, "T-1")
    facts = ticket.facts if ticket else []
    return [(fact.reviewer, fact.role, fact.relayed_by) for fact in facts if type(fact) is Reviewed]


def signed_in(timeline, token):
    browser = client_of(timeline)
    assert browser.post("/sign-in", data={"token": token}).status_code == 303
    return browser


@pytest.mark.parametrize("media", ["application/x-www-form-urlencoded", "text/plain", "application/json"])
def test_loopback_needs_no_credentials_and_believes_a_review(timeline, media):
    body = json.dumps(claimed(timeline))

    answer = client_of(timeline).post("/v1/events", content=body, headers={"Content-Type": media})

    assert answer.status_code == 202
    assert reviews(timeline) == [("someone-else", "expert", None)]


@pytest.mark.parametrize(
    ("role", "recorded"),
    [
        ("ingest", ("someone-else", "reviewer", "holder")),
        ("reviewer", ("holder", "reviewer", None)),
        ("expert", ("holder", "expert", None)),
        ("owner", ("holder", "expert", None)),
    ],
)
def test_a_reviews_name_role_and_relay_come_from_the_token(timeline, role, recorded):
    client = client_of(timeline, token_for(timeline, " Holder", role))

    assert client.post("/v1/events", json=claimed(timeline)).status_code == 202
    assert reviews(timeline) == [recorded]


@pytest.mark.parametrize(
    ("token", "recorded"),
    [
        (OWNER_TOKEN, ("someone-else", "expert", "owner")),
        (INGEST_TOKEN, ("someone-else", "reviewer", "ingest")),
    ],
)
def test_the_tokens_of_the_settings_relay(timeline, token, recorded):
    timeline.restart(token=OWNER_TOKEN + "\n", ingest_token=INGEST_TOKEN)

    client_of(timeline, token).post("/v1/events", json=claimed(timeline))

    assert reviews(timeline) == [recorded]


def test_a_replayed_dead_letter_gains_no_role(timeline):
    early = claimed(timeline, at="2026-03-04T00:00:00Z")
    assert client_of(timeline, token_for(timeline, "desk", "ingest")).post("/v1/events", json=early).is_error
    assert client_of(timeline, token_for(timeline, "r1", "reviewer")).post("/v1/events", json=early).is_error
    deployment = timeline.advance_to("2026-03-05T00:00").deployment

    [letter] = newest_dead_letters(deployment.store, 10)
    replay(deployment.loop, deployment.intake, letter, "owner")

    assert reviews(timeline) == [("someone-else", "reviewer", "desk")]


def test_a_reviewer_may_send_nothing_but_reviews(timeline):
    client = client_of(timeline, token_for(timeline, "r1", "expert"))

    answer = client.post("/v1/events", json=[claimed(timeline), timeline.event("ticket.escalated")])

    assert answer.status_code == 403
    assert reviews(timeline) == []


def test_an_ingest_token_may_not_erase(timeline):
    timeline.classified("P3", body="Hello")

    answer = client_of(timeline, token_for(timeline, "desk", "ingest")).post(
        "/v1/events", json=timeline.event("ticket.erased")
    )

    assert "owner role" in answer.json()["detail"]
    assert not TICKETS.get(timeline.deployment.store, "T-1").erased


def test_the_first_token_closes_a_running_service_and_revoking_it_does_not_open_it(timeline):
    stranger = client_of(timeline)
    assert stranger.get(FINDINGS).status_code == 200

    token = token_for(timeline, "v1", "viewer")
    assert stranger.get(FINDINGS).status_code == 401
    clients = [client_of(timeline, token), signed_in(timeline, token)]
    assert [client.get(FINDINGS).status_code for client in clients] == [200, 200]

    revoke_tokens(timeline.deployment.store, "V1", "test", timeline.wall)
    assert [client.get(FINDINGS).status_code for client in (stranger, *clients)] == [401, 401, 401]


def test_a_token_and_its_session_expire(timeline):
    token = token_for(timeline, "v1", "viewer", lifetime=3600)
    clients = [client_of(timeline, token), signed_in(timeline, token)]

    timeline.advance_to("00:59")
    assert [client.get(FINDINGS).status_code for client in clients] == [200, 200]
    timeline.advance_to("01:00")
    assert [client.get(FINDINGS).status_code for client in clients] == [401, 401]


def test_a_tokens_id_with_another_secret_is_refused(timeline):
    token = token_for(timeline, "v1", "viewer")

    assert client_of(timeline, token[:-1] + "x").get(FINDINGS).status_code == 401


def test_no_token_or_cookie_is_stored(timeline):
    token = token_for(timeline, "a-named-viewer", "viewer")
    cookie = signed_in(timeline, token).cookies["sevwatch_session"]

    stored = stored_bytes(timeline.folder)

    assert b"a-named-viewer" in stored
    assert token[-64:].encode() not in stored
    assert cookie.encode() not in stored


@pytest.mark.parametrize("name", ["", " ", "a" * 129, "tab\x1b[2J", "Owner"])
def test_an_unusable_name_is_refused(timeline, name):
    with pytest.raises(UserError, match="name"):
        token_for(timeline, name, "viewer")


def test_a_browser_is_sent_to_sign_in_and_back(timeline):
    token, browser = token_for(timeline, "o1", "owner"), client_of(timeline)

    sent_to = browser.get("/audit-log?chain=operators", headers={"Accept": "text/html"}).headers["location"]
    assert 'value="/audit-log?chain=operators"' in browser.get(sent_to).text
    answer = browser.post("/sign-in", data={"token": token, "next": "/audit-log?chain=operators"})

    assert "httponly" in answer.headers["set-cookie"].lower()
    assert "Session started" in browser.get(answer.headers["location"]).text


@pytest.mark.parametrize(
    "then", ["//example.com", "https://example.com", "/\\example.com", "/\t/example.com"]
)
def test_signing_in_leads_to_no_other_site(timeline, then):
    answer = client_of(timeline).post("/sign-in", data={"name": "r1", "next": then})

    assert answer.headers["location"] == "/"


def test_neither_a_wrong_token_nor_an_ingest_token_signs_in(timeline):
    for token in (token_for(timeline, "desk", "ingest"), "sevw_wrong", "sevw_ü", ""):
        answer = client_of(timeline).post("/sign-in", data={"token": token, "name": "r1", "role": "owner"})

        assert (answer.status_code, answer.cookies) == (401, {})


def test_a_session_ends_with_signing_out_with_time_and_with_a_changed_setting(timeline):
    def works(cookie):
        return client_of(timeline).get(FINDINGS, headers={"Cookie": f"sevwatch_session={cookie}"}).is_success

    timeline.restart(token=OWNER_TOKEN)
    leaving, staying = signed_in(timeline, OWNER_TOKEN), signed_in(timeline, OWNER_TOKEN)
    left, stayed = leaving.cookies["sevwatch_session"], staying.cookies["sevwatch_session"]

    leaving.post("/sign-out")
    assert (works(left), works(stayed)) == (False, True)
    timeline.restart(token=OWNER_TOKEN + "2")
    assert not works(stayed)
    timeline.restart(token=OWNER_TOKEN).advance_to("11:59")
    assert works(stayed)
    timeline.advance_to("12:00")
    assert not works(stayed)
    expire(timeline.deployment.store, timeline.wall, 1e9, 1e9)
    assert list(SESSIONS.listed(timeline.deployment.store, SESSIONS.name)) == []


def test_the_cookie_is_for_https_only_behind_an_https_address(timeline):
    timeline.restart(token=OWNER_TOKEN, public_url="https://watch.example.com")

    answer = client_of(timeline, url="http://watch.example.com").post("/sign-in", data={"token": OWNER_TOKEN})

    assert "; secure" in answer.headers["set-cookie"].lower()


def test_a_name_and_role_chosen_on_loopback_hold_only_while_it_is_open(timeline):
    browser = client_of(timeline)
    browser.post("/sign-in", data={"name": "Révi; Ewer.2", "role": "owner"})
    assert "révi; ewer.2" in browser.get("/erasure").text

    browser.post("/sign-in", data={"name": "r2", "role": "reviewer"})
    assert browser.get("/erasure").status_code == 403

    token_for(timeline, "o1", "owner")
    assert browser.get(FINDINGS).status_code == 401


@pytest.mark.parametrize(
    ("peer", "status"),
    [("10.1.2.3", 202), ("::ffff:10.1.2.3", 202), ("::1", 202), ("10.2.0.1", 401), ("127.0.0.1", 401)],
)
def test_the_identity_header_is_believed_only_from_the_proxy(timeline, peer, status):
    headers = {
        "X-Forwarded-Email": "LEAD@example.com",
        "X-Forwarded-For": "10.1.2.3",
        "Authorization": "Bearer jwt",
    }

    answer = client_of(timeline.restart(**PROXY), peer=peer).post(
        "/v1/events", json=claimed(timeline, role="reviewer"), headers=headers
    )

    assert answer.status_code == status
    assert reviews(timeline) == ([("lead@example.com", "expert", None)] if status == 202 else [])


@pytest.mark.parametrize(
    ("names", "default", "status"),
    [
        (["new@example.com"], "viewer", 200),
        (["new@example.com"], "none", 403),
        (["lead@example.com", "new@example.com"], "viewer", 403),
        (["lead@example.com, new@example.com"], "viewer", 403),
        ([""], "viewer", 403),
        ([], "viewer", 401),
    ],
)
def test_the_proxy_must_send_one_name_that_has_a_role(timeline, names, default, status):
    client = client_of(timeline.restart(**PROXY, proxy_default_role=default), peer="10.1.2.3")

    assert client.get(FINDINGS, headers=[("X-Forwarded-Email", name) for name in names]).status_code == status


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"proxy_header": "X-User"}, "together"),
        (PROXY | {"proxy_peers": "0.0.0.0/0"}, "every address"),
        (PROXY | {"proxy_peers": "proxy.internal"}, "network"),
        ({"token": OWNER_TOKEN, "ingest_token": OWNER_TOKEN}, "their own"),
        ({"token": "short" + " " * 16}, "16 or more"),
    ],
)
def test_unsafe_settings_are_refused(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(**settings)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "watch.example.com", ""])
def test_any_address_but_loopback_needs_credentials(timeline, host):
    with pytest.raises(UserError, match="SEVWATCH_TOKEN"):
        check_exposure(timeline.restart(host=host).deployment)
    assert client_of(timeline).get(FINDINGS).status_code == 401

    token_for(timeline, "o1", "owner")
    check_exposure(timeline.deployment)
